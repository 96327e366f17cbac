// Rust lets an `impl` stand in any file, even for a type of another crate, and a macro be used with no import.

import { groupBy } from '../../../base/text/collections.ts';
import type { Definition, Outline } from '../../code/definition.ts';
import type { CodeGraph } from '../../code/graph.ts';
import { isTestCode } from '../../code/symbols.ts';
import type { Language } from '../language.ts';

type Scattered = {
  /** By type or trait: the methods that stand apart from it. */
  members: Map<string | undefined, Definition[]>;
  /** Methods of another crate's trait for another crate's type. Nothing of ours names them. */
  foreign: Set<Definition>;
  macros: Map<string, Definition[]>;
};

const known = new WeakMap<CodeGraph, Promise<Scattered>>();

/** The trait that a method's `impl` block is for. */
function traitOf({ parent }: Definition): string | undefined {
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

function scatteredRust(graph: CodeGraph): Promise<Scattered> {
  const found = known.get(graph) ?? gather(graph);
  known.set(graph, found);
  return found;
}

/** A module's top level counts in Rust for the macros that it expands there. */
export async function declaredWith(graph: CodeGraph, { path, definitions }: Outline): Promise<Definition[]> {
  const { foreign } = await scatteredRust(graph);
  const modules = definitions.filter((one) => one.kind === 'group' && !one.name.includes(' ') && !isTestCode(one));
  const files = await Promise.all(
    modules.flatMap(({ name }) => graph.resolve(path, `self::${name}`)).map(graph.outline),
  );
  return [
    ...definitions.filter((one) => foreign.has(one) || one.code.includes('#[macro_export')),
    ...files.flatMap((file) => file?.definitions[0] ?? []),
  ];
}

export const SCATTERED: Language['scattered'] = {
  membersOf: async (graph, { name }) => (await scatteredRust(graph)).members.get(name) ?? [],
  macros: async (graph) => (await scatteredRust(graph)).macros,
  traitOf,
};
