import { posix } from 'node:path';
import { groupBy } from '../../base/text/collections.ts';
import { languageOf } from '../languages/registry.ts';
import type { Definition } from './definition.ts';
import { exportsOf } from './exports.ts';
import { allMembersOf, type CodeGraph, IMPLICIT, traitOf } from './graph.ts';
import { type Mention, type Mentions, mentionsIn } from './mentions.ts';
import { methodFinder } from './receivers.ts';
import { isRegistered, isRoutine, isTestCode } from './symbols.ts';

const CONSTRUCTOR = /^(?:constructor|__init__)$/;
/** Methods of built-in types. A call to one of these says nothing about which type is meant. */
const COMMON =
  /^(?:get|set|has|add|map|push|pop|append|keys|values|items|join|split|len|close|read|write|update|copy|clone|find|filter|match|test|next|new|from|into|iter|string|error|format|encode|decode|replace|remove|delete|clear|insert|toString)$/i;

export type Use = Mention & { target: Definition };

/** All that a set of entry points can run. */
export type Program = {
  /** Each definition that is reached, nearest first, with the one that it was first reached from. */
  reached: Map<Definition, Definition | undefined>;
  /** What a definition uses, once for each call, in the order in which that runs. A method whose type cannot be told is left out. */
  usesOf(definition: Definition): Use[];
  /** What would be reached as well if `root` ran, apart from what earlier calls gave. `reached` stays as it is. */
  beyond(root: Definition): Promise<Definition[]>;
};

const runsUnnamed = (member: Definition): boolean =>
  IMPLICIT.test(member.name) ||
  member.kind === 'variable' ||
  languageOf(member.path)?.runsUnnamed?.(member) ||
  /^\s*@Override\b/m.test(member.code.split('{', 1)[0] ?? '') ||
  /^(?:\w+ )?override /.test(member.code) ||
  traitOf(member) !== undefined;

/** What runs because a file is loaded. */
async function loadedWith(graph: CodeGraph, { path }: Definition): Promise<Definition[]> {
  const file = await graph.outline(path);
  if (!file) return [];
  const { language } = file;
  if (language.loadedWith) return language.loadedWith(graph, file);
  const modules = file.imports
    .filter(({ loadedAt }) => loadedAt === undefined)
    .flatMap((entry) => [entry.from, language.submodule?.(entry)])
    .flatMap((module) => (module === undefined ? [] : graph.resolve(path, module)));
  modules.push(...(language.alsoLoads?.(graph, file) ?? []));
  const others = await Promise.all(modules.map(graph.outline));
  const isRun = (definition: Definition): boolean => {
    const { name, kind, owner, inline, code } = definition;
    const isComputed = kind === 'variable' && !isRoutine(definition) && /\w\(/.test(code);
    const isHook = language.moduleHooks?.test(name) ?? false;
    return !owner && (inline || isComputed || isHook || isRegistered(definition));
  };
  return [...file.definitions.filter(isRun), ...others.flatMap((other) => other?.definitions[0] ?? [])];
}

async function namedBy(graph: CodeGraph, definition: Definition, { names, qualified }: Mentions): Promise<Use[]> {
  const { path, start, code } = definition;
  const file = await graph.outline(path);
  const targets = await graph.meanings(path, new Set(names.keys()), new Set(qualified.keys()));
  for (const { from, loadedAt = -1 } of file?.imports ?? []) {
    if (!/[ir]/.test(code.charAt(loadedAt - start))) continue;
    for (const module of graph.resolve(path, from)) {
      const exported = await exportsOf(graph, module);
      const picked = exported.filter(({ name }) => qualified.has(name) || names.has(name));
      targets.push(
        ...(picked.length ? picked : exported),
        ...((await graph.outline(module))?.definitions.slice(0, 1) ?? []),
      );
    }
  }
  if (file?.language.scattered) {
    const macros = await file.language.scattered.macros(graph);
    for (const [name, { start }] of names)
      if (code.startsWith(`${name}!`, start)) targets.push(...(macros.get(name) ?? []));
  }
  // `exports.a()` and `this.a()` in a CommonJS module.
  const isCommonJs = names.has('exports') || (names.has('this') && !definition.owner);
  if (isCommonJs) targets.push(...(file?.definitions.filter(({ name, owner }) => !owner && qualified.has(name)) ?? []));
  const aliasOf = (target: Definition): string =>
    file?.imports.find(
      ({ from, name, as = '' }) =>
        names.has(as) &&
        [target.name, 'default', '*'].includes(name) &&
        graph.resolve(path, from).includes(target.path),
    )?.as ?? '';
  const unplaced = { at: code.length, start: code.length, called: true, onSelf: false };
  return [...new Set(targets)].map((target) => {
    const mentions = [names.get(target.name), qualified.get(target.name)].flatMap((mention) => mention ?? []);
    // A function that is handed in as `deps = { load }` runs where `deps.load()` stands.
    const mention = mentions.find(({ called }) => called) ?? mentions[0] ?? names.get(aliasOf(target));
    return { ...(mention ?? unplaced), target };
  });
}

const eachCall = <First extends Mention>(first: First): First[] => [
  first,
  ...(first.again ?? []).map((later) => ({ ...first, ...later })),
];

/** A variable or parameter that only has a function's name. */
function isShadowed({ code, kind }: Definition, { called, start, target }: Use): boolean {
  if (called || kind !== 'function' || target.kind !== 'function' || !code.startsWith(target.name, start)) return false;
  return /^(?:(?:, *\w+)* *:?=[^=>]|\??:|\.| +(?:in |of |[*[A-Z]))/.test(
    code.slice(start + target.name.length).slice(0, 60),
  );
}

/** Follows names from the entries. A method counts once its type and its name are both used. `onStep` may throw. */
export async function programFrom(
  graph: CodeGraph,
  entries: readonly Definition[],
  onStep?: () => void,
): Promise<Program> {
  const met: Program['reached'] = new Map();
  const seen = new Map<Definition, Mentions & { named: Use[] }>();
  const firstUser = new Map<string, Definition>();
  const waiting = new Map<string, Definition[]>();
  const memberNames = ({ path }: Definition, { names, qualified }: Mentions): [string, Mention][] =>
    languageOf(path)?.hasBareMembers ? [...names, ...qualified] : [...qualified];

  async function follow(roots: readonly Definition[]): Promise<Definition[]> {
    const found: Definition[] = [];
    const add = (definition: Definition | undefined, from?: Definition): void => {
      if (!definition || met.has(definition) || isTestCode(definition)) return;
      met.set(definition, from);
      found.push(definition);
    };
    for (const root of roots) add(root);
    // Iteration also visits the entries that it adds.
    for (const current of found) {
      onStep?.();
      const mentions = mentionsIn(current);
      const named = await namedBy(graph, current, mentions);
      seen.set(current, { ...mentions, named });
      for (const { target } of named) add(target, current);
      add(current.parent, current);
      if (current.kind === 'file') for (const loaded of await loadedWith(graph, current)) add(loaded, current);
      const unpacked = languageOf(current.path)?.unpackedIn?.(current.code) ?? [];
      for (const name of [...memberNames(current, mentions).map(([name]) => name), ...unpacked]) {
        if (!firstUser.has(name)) firstUser.set(name, current);
        for (const member of waiting.get(name) ?? []) add(member, current);
        waiting.delete(name);
      }
      for (const member of await allMembersOf(graph, current)) {
        const user = runsUnnamed(member) ? current : firstUser.get(member.name);
        if (user) add(member, user);
        else waiting.set(member.name, [...(waiting.get(member.name) ?? []), member]);
      }
    }
    return found;
  }
  await follow(entries);
  const reached = new Map(met);

  const methods = groupBy(
    [...reached.keys()].filter(({ owner, kind }) => owner && kind === 'function'),
    ({ name, owner }) => (CONSTRUCTOR.test(name) ? `new ${owner}` : name),
  );
  let byType: ReturnType<typeof methodFinder> | undefined;
  function methodMeant(user: Definition, name: string, mention: Mention, { names }: Mentions): Definition[] {
    const { onSelf, called, start } = mention;
    const all = methods.get(name) ?? [];
    const own = all.filter(({ owner, path }) => owner === user.owner && path === user.path);
    const isBare = !/[.:]/.test(user.code.charAt(start));
    if (!all.length || ((onSelf || (isBare && called)) && own.length)) return own;
    byType ??= methodFinder([...reached.keys()]);
    const typed = isBare ? undefined : byType(user, name, start);
    if (typed) return typed;
    const ofNamedType = all.filter((method) => called && method !== user && names.has(method.owner ?? ''));
    if (ofNamedType.length) return ofNamedType.slice(0, 2);
    const others = all.filter((method) => method !== user);
    const [only] = new Set(others.map(({ path }) => path)).size === 1 ? others : [];
    if (!only || COMMON.test(name) || !called) return [];
    // Far from its type, the name is more likely that of some library's method.
    const isNear = onSelf || posix.dirname(only.path) === posix.dirname(user.path) || !languageOf(user.path)?.scattered;
    return isNear || graph.sources.read(user.path)?.includes(only.owner ?? '') ? [only] : [];
  }
  const uses = new Map<Definition, Use[]>();
  function usesOf(user: Definition): Use[] {
    const mentions = seen.get(user);
    if (!mentions || uses.has(user)) return uses.get(user) ?? [];
    const made = mentions.named.flatMap((use) =>
      (methods.get(`new ${use.target.name}`) ?? [])
        .filter(({ path }) => use.called && path === use.target.path)
        .map((target) => ({ ...use, target })),
    );
    const called = memberNames(user, mentions).flatMap(([name, first]) =>
      eachCall(first).flatMap((mention) =>
        methodMeant(user, name, mention, mentions).map((target) => ({ ...mention, target })),
      ),
    );
    const named = [...mentions.named, ...made].filter((use) => !isShadowed(user, use)).flatMap(eachCall);
    const all = [...named, ...called].filter(({ target }) => target !== user && reached.has(target));
    uses.set(
      user,
      all.sort((a, b) => a.at - b.at),
    );
    return all;
  }
  return { reached, usesOf, beyond: (root) => follow([root]) };
}
