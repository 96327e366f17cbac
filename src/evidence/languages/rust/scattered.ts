// Rust lets an `impl` stand in any file, even for a type of another crate, and a macro be used with no import.
import { type CodeGraph, groupBy } from '../../code/graph.ts';
import type { Definition } from '../../code/outline.ts';

type Scattered = {
  /** By type or trait: the methods that stand apart from it. */
  members: Map<string | undefined, Definition[]>;
  /** Methods of another crate's trait for another crate's type. Nothing of ours names them. */
  foreign: Set<Definition>;
  macros: Map<string, Definition[]>;
};

const known = new WeakMap<CodeGraph, Promise<Scattered>>();

/** The trait that a method's `impl` block is for. */
export function traitOf({ parent }: Definition): string | undefined {
  if (parent?.kind !== 'group' || !parent.name.startsWith('impl ')) return undefined;
  let head = parent.code.slice(0, 2000).split('{', 1)[0]?.replaceAll('->', '') ?? '';
  while (/<[^<>]*>/.test(head)) head = head.replace(/<[^<>]*>/g, '');
  return /(\w+)\s+for\b/.exec(head.split(/\bwhere\b/, 1)[0] ?? '')?.[1];
}

async function gather(graph: CodeGraph): Promise<Scattered> {
  const files = await Promise.all(graph.sources.paths.filter((path) => path.endsWith('.rs')).map(graph.outline));
  const definitions = files.flatMap((file) => file?.definitions ?? []);
  const types = groupBy(
    definitions.filter(({ kind }) => kind === 'type'),
    ({ name }) => name,
  );
  const apart = definitions.filter(({ owner, path }) => owner && !types.get(owner)?.some((type) => type.path === path));
  const members = groupBy(apart, (one) => [one.owner, traitOf(one)].find((name) => types.has(name ?? '')));
  const macros = definitions.filter(({ kind, code }) => kind === 'function' && /^\s*macro_rules!/m.test(code));
  return { members, foreign: new Set(members.get(undefined)), macros: groupBy(macros, ({ name }) => name) };
}

export function scatteredRust(graph: CodeGraph): Promise<Scattered> {
  const found = known.get(graph) ?? gather(graph);
  known.set(graph, found);
  return found;
}

/** The members of a type, in whichever file they stand. */
export async function allMembersOf(graph: CodeGraph, type: Definition): Promise<Definition[]> {
  const isRust = type.kind === 'type' && type.path.endsWith('.rs');
  const elsewhere = isRust ? (await scatteredRust(graph)).members.get(type.name) : undefined;
  return [...(await graph.membersOf(type)), ...(elsewhere ?? [])];
}
