import { oneLine } from '../../base/text/plain.ts';
import { LANGUAGES } from '../languages/registry.ts';
import type { Definition, Outline } from './definition.ts';
import type { CodeGraph, Reached } from './graph.ts';
import { anyOf, type CauseKind, type Hazard } from './hazard.ts';

const MAX_DEFINITIONS = 1500;
const MAX_LINE_CHARACTERS = 400;
const MAX_PER_KIND = 2;
const MAX_CAUSES = 5;
/** How many calls further from the test a cause may be and still rank first. Randomness is seldom innocent. */
const HEAD_START: Record<CauseKind, number> = {
  randomness: 4,
  network: 2,
  concurrency: 1,
  ordering: 1,
  clock: 0,
  'shared-state': -1,
};
const SET_UP = /^(?:set_?up(?:_?(?:class|module|method|function))?|TestMain|init)$/i;
const MUTATION = String.raw`(?:\[[^\]]{0,80}\]|\.\w+)?\s*(?:[-+*|]?=(?![=>])|\+\+|--)|\.(?:push|pop|shift|append|add|set|put|insert|extend|update|delete|remove|clear)\(`;

export type Cause = {
  kind: CauseKind;
  path: string;
  line: number;
  /** The line's text. */
  code: string;
  /** The calls that lead from the test to it. */
  via: string[];
  remedy: string;
};

/** The test, and what its runner calls before it. */
async function entryPoints(graph: CodeGraph, test: Definition): Promise<Definition[]> {
  const own = (await graph.outline(test.path))?.definitions ?? [];
  if (test.kind === 'file') return own;
  const outlines = await Promise.all(graph.neighbours(test.path).map(graph.outline));
  const shared = outlines.flatMap((file) => (file?.language.hasBareMembers ? [] : (file?.definitions ?? [])));
  const covers = ({ parent, path }: Definition): boolean =>
    path !== test.path || (parent !== undefined && parent.start <= test.start && test.end <= parent.end);
  const runsFirst = ({ name, code }: Definition): boolean => SET_UP.test(name) || /autouse=True|@Before/.test(code);
  return [test, ...[...own, ...shared].filter((other) => other !== test && runsFirst(other) && covers(other))];
}

const chainTo = ({ definition, from }: Reached): string[] =>
  from ? [...chainTo(from), ...(definition.kind === 'function' ? [definition.name] : [])] : [];

/** Spells imported names in full, so that `from random import choice` reads as `random.choice`. */
function qualified(code: string, { language, imports }: Outline): string {
  if (!language.hasDottedModules) return code;
  const full = new Map(imports.map(({ from, name, as }) => [as, name === '*' ? from : `${from}.${name}`]));
  return code.replace(/(?<![\w.])\w+/g, (word) => full.get(word) ?? word);
}

/** Hazards that go by the names in this code: variables that outlive a test, and what the languages add. */
function hazardsByName(reached: readonly Definition[], allCode: string): Hazard[] {
  const lasting = reached.filter(({ kind, owner, code }) => kind === 'variable' && (!owner || /\bstatic\b/.test(code)));
  const resets = reached.filter(({ name, code }) => SET_UP.test(name) || /autouse=True|@Before/.test(code));
  const neverReset = lasting.filter(({ name }) => !resets.some(({ code }) => code.includes(name)));
  return [
    {
      kind: 'shared-state',
      pattern: new RegExp(`(?<![\\w.]|(?:let|const|var) )${anyOf(neverReset.map(({ name }) => name))}(?:${MUTATION})`),
      remedy: 'This variable outlives the test, so the order of tests matters: create or reset it before each test.',
    },
    ...LANGUAGES.flatMap((language) => language.hazardsIn?.(allCode) ?? []),
  ];
}

export const reachOf = async (graph: CodeGraph, test: Definition, limit = MAX_DEFINITIONS): Promise<Reached[]> =>
  graph.reach(await entryPoints(graph, test), limit);

/** What could make this test flaky, in the code that it reaches, most likely first. */
export const likelyCauses = async (graph: CodeGraph, test: Definition): Promise<Cause[]> =>
  causesIn(graph, await reachOf(graph, test));

export async function causesIn(graph: CodeGraph, code: readonly Reached[]): Promise<Cause[]> {
  const parts: { reached: Reached; file: Outline; code: string }[] = [];
  for (const reached of code) {
    const file = await graph.outline(reached.definition.path);
    if (file) parts.push({ reached, file, code: qualified(reached.definition.code, file) });
  }
  const allCode = parts.map(({ code }) => code.replace(/\s+/g, ' ')).join('\n');
  const byName = hazardsByName(
    parts.map(({ reached }) => reached.definition),
    allCode,
  );
  const live = (parts[0]?.file.language.hazards ?? []).filter(
    ({ given, unless }) => (given?.test(allCode) ?? true) && !unless?.test(allCode),
  );

  const causes = parts.flatMap(({ reached, file, code }): Cause[] => {
    const { path, line, kind } = reached.definition;
    const hazards = [...live, ...(kind === 'function' || kind === 'test' ? byName : [])].filter(
      ({ unlessBeside }) => !unlessBeside?.test(code),
    );
    return code.split('\n').flatMap((text, index) => {
      const hazard = hazards.find(({ pattern }) => pattern.test(text.slice(0, MAX_LINE_CHARACTERS)));
      if (!hazard) return [];
      const shown = oneLine(file.text.split('\n')[line + index - 1] ?? '');
      return [
        { kind: hazard.kind, path, line: line + index, code: shown, via: chainTo(reached), remedy: hazard.remedy },
      ];
    });
  });
  const distance = ({ via, kind }: Cause): number => via.length - HEAD_START[kind];
  const taken = new Map<CauseKind, number>();
  return causes
    .sort((a, b) => distance(a) - distance(b))
    .filter(({ kind }) => (taken.set(kind, (taken.get(kind) ?? 0) + 1).get(kind) ?? 0) <= MAX_PER_KIND)
    .slice(0, MAX_CAUSES);
}
