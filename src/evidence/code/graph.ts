import { groupBy, memoised } from '../../base/text/collections.ts';
import { LANGUAGES, languageOf } from '../languages/registry.ts';
import { type Definition, type Import, identifiersIn, type Outline } from './definition.ts';
import { outlineOf } from './outline.ts';
import { type Resolver, resolverFor, type Sources } from './resolve.ts';

const MAX_REEXPORTS = 6;
/** Members that run without being named. */
export const IMPLICIT = /^(?:constructor|__\w+__|default|drop|fmt|next|String)$/;

/** A definition that is reached, and the one that it was first reached from. */
export type Reached = { definition: Definition; from?: Reached };

/** Who uses what, by name. Files are parsed when first needed. Calls through values and reflection are not seen. */
export type CodeGraph = Resolver & {
  sources: Sources;
  outline(path: string): Promise<Outline | undefined>;
  /** What `names` mean in a file, and what `qualified` means in the modules among them. Members are left out. */
  meanings(path: string, names: Set<string>, qualified: Set<string>): Promise<Definition[]>;
  /** The methods and fields of a type, as far as its own file or package has them. */
  membersOf(type: Definition): Promise<Definition[]>;
  /** Everything that these definitions use, nearest first. A method counts once its type and its name are both used. */
  reach(starts: readonly Definition[], limit?: number): Promise<Reached[]>;
};

const isUsable = ({ kind }: Definition): boolean => kind !== 'test' && kind !== 'group';

/** Top-level statements also list what a file exports, so there only calls count. */
const usesOf = ({ kind, code }: Definition): Set<string> =>
  kind === 'file' ? new Set(code.match(/\b\w{1,100}(?=[(.])/g)) : identifiersIn(code);

export function codeGraph(sources: Sources): CodeGraph {
  const resolver = resolverFor(sources, LANGUAGES);
  const outline = memoised(async (path) => {
    const file = await outlineOf(path, sources.read(path) ?? '\0');
    for (const one of sources.holdsNoTests?.(path) ? (file?.definitions ?? []) : [])
      if (one.kind === 'test') one.kind = 'function';
    return file;
  });
  const neighbours = memoised(resolver.neighbours);
  const modulesFrom = memoised((path) => memoised((module) => resolver.resolve(path, module)));
  const definitionsIn = async (paths: readonly string[]): Promise<Definition[]> =>
    (await Promise.all(paths.map(outline))).flatMap((found) => found?.definitions ?? []);

  /** The definitions behind an import, given the words around its use. */
  async function through(file: Outline, entry: Import, words: Set<string>, seen: string[]): Promise<Definition[]> {
    const { from, name } = entry;
    const resolve = modulesFrom(file.path);
    const lookUpAll = async (paths: string[], wanted: Set<string>): Promise<Definition[]> =>
      (await Promise.all(paths.map((path) => lookUp(path, wanted, words, seen)))).flat();
    if (name === '*' || name === 'default') return lookUpAll(resolve(from), new Set([...words, 'default']));
    const found = await lookUpAll(resolve(from), new Set([name]));
    const submodule = found.length ? undefined : file.language.submodule?.(entry);
    return submodule === undefined ? found : lookUpAll(resolve(submodule), words);
  }

  /** What these names mean in a file: its own definitions, or what it imports under them. */
  async function lookUp(path: string, asked: Set<string>, words: Set<string>, seen: string[]): Promise<Definition[]> {
    const file = await outline(path);
    if (!file || seen.includes(path) || seen.length > MAX_REEXPORTS) return [];
    const inner = seen.length ? [...file.renamed].flatMap(([outer, own]) => (asked.has(outer) ? own : [])) : [];
    const names = inner.length ? new Set([...asked, ...inner]) : asked;
    const isWanted = (found: Definition): boolean =>
      (names.has(found.name) || (names.has('default') && found.code.startsWith('export default'))) &&
      isUsable(found) &&
      (!found.owner || !!file.language.hasBareMembers);
    const found = file.definitions.filter(isWanted);
    // A module's own imports are its exports only in an index file, where it says so, or when asked for by name.
    const showsAll = !seen.length || asked.size === 1 || /(?:index\.\w+|__init__\.py|(?:lib|mod)\.rs)$/.test(path);
    const isShown = ({ statement }: Import): boolean =>
      showsAll || (!!statement && /^(?:export|pub )/.test(file.text.slice(statement.start, statement.start + 6)));
    for (const entry of file.imports.filter((one) => (one.as === undefined || names.has(one.as)) && isShown(one))) {
      found.push(...(await through(file, entry, entry.as ? words : names, [...seen, path])));
    }
    return found;
  }

  /** The files of a package share one index, so a large package costs no more than its size. */
  const packageIndex = memoised(async (paths) => {
    const definitions = (await definitionsIn(paths.split('\0').filter(Boolean))).filter(isUsable);
    return groupBy(definitions, ({ owner, name }) => (owner ? `${owner}.` : name));
  });
  const indexAround = memoised((path) => packageIndex(neighbours(path).join('\0')));

  async function meanings(path: string, names: Set<string>, qualified: Set<string>): Promise<Definition[]> {
    const around = await indexAround(path);
    return [...(await lookUp(path, names, qualified, [])), ...[...names].flatMap((name) => around.get(name) ?? [])];
  }

  async function membersOf(type: Definition): Promise<Definition[]> {
    const { path, name, kind } = type;
    const language = languageOf(path);
    if (kind !== 'type' && !(kind === 'function' && language?.isConstructor?.(type))) return [];
    return (await (language?.isFolderOneScope ? indexAround(path) : packageIndex(path))).get(`${name}.`) ?? [];
  }

  async function usedBy({ path, parent, owner }: Definition, words: Set<string>): Promise<Definition[]> {
    const names = owner ? new Set([...words, owner]) : words;
    return [...(await meanings(path, names, words)), ...(parent ? [parent] : [])];
  }

  async function reach(starts: readonly Definition[], limit = Number.POSITIVE_INFINITY): Promise<Reached[]> {
    const reached = new Map<Definition, Reached>(starts.map((definition) => [definition, { definition }]));
    const firstUser = new Map<string, Reached>();
    const waiting = new Map<string, Definition[]>();
    const add = (definition: Definition, from: Reached): void => {
      if (!reached.has(definition) && reached.size < limit) reached.set(definition, { definition, from });
    };
    // Iteration also visits the entries that it adds.
    for (const current of reached.values()) {
      const { definition } = current;
      const words = usesOf(definition);
      for (const word of words) {
        if (!firstUser.has(word)) firstUser.set(word, current);
        for (const member of waiting.get(word) ?? []) add(member, current);
        waiting.delete(word);
      }
      for (const used of await usedBy(definition, words)) add(used, current);
      for (const member of await membersOf(definition)) {
        const user = IMPLICIT.test(member.name) ? current : firstUser.get(member.name);
        if (user) add(member, user);
        else waiting.set(member.name, [...(waiting.get(member.name) ?? []), member]);
      }
    }
    return [...reached.values()];
  }

  return {
    sources,
    outline,
    neighbours,
    resolve: (path, module) => modulesFrom(path)(module),
    meanings,
    membersOf,
    reach,
  };
}

/** The members of a type, in whichever file they stand. */
export async function allMembersOf(graph: CodeGraph, type: Definition): Promise<Definition[]> {
  const elsewhere = type.kind === 'type' ? await languageOf(type.path)?.scattered?.membersOf(graph, type) : undefined;
  return [...(await graph.membersOf(type)), ...(elsewhere ?? [])];
}

/** The trait or interface that a method is written for, where that stands apart from its type. */
export const traitOf = (member: Definition): string | undefined => languageOf(member.path)?.scattered?.traitOf(member);
