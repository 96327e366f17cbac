// Where a project's algorithms begin.

import { groupBy } from '../../base/text/collections.ts';
import type { Definition } from '../../evidence/code/definition.ts';
import { isPublic } from '../../evidence/code/exports.ts';
import { isConstructor, linesIn, symbolOf } from '../../evidence/code/symbols.ts';
import type { Survey } from '../../watch/map/survey.ts';
import { type Calls, heaviest, MAX_NAMED, walk } from './calls.ts';

/** Only so many functions are weighed in full: a library may have thousands. */
const MAX_WEIGHED = 200;
/** One start that reaches this share of what all the starts reach is the main path. */
const MAIN_SHARE = 0.8;
/** In a large program, a function forks if this many of its callees each reach this share of the code. */
const FORK = { ways: 3, share: 0.4 };
const MAX_ROOTS = 8;
const MAX_SUGGESTIONS = 5;

const calleesOf = (caller: Definition, calls: Calls): Definition[] => [
  ...new Set(calls(caller).map(({ target }) => target)),
];

/** The steps of one path run different code. The commands of a program each run much the same. */
function forksIn(root: readonly Definition[], calls: Calls): Definition[] {
  const all = walk(root, calls);
  const trunk = new Set(all.length > MAX_NAMED ? root : []);
  const least = FORK.share * linesIn(all);
  const forks: Definition[] = [];
  // Iteration also visits the ways that it adds.
  for (const one of trunk) {
    const isBehind = (other: Definition): boolean => other === one || root.includes(other);
    const sizes = calleesOf(one, calls).map((way) => ({ way, lines: linesIn(walk([way], calls, isBehind)) }));
    const ways = sizes.filter(({ lines }) => lines >= least);
    if (ways.length >= FORK.ways) forks.push(one);
    for (const { way, lines } of ways) if (lines >= MAIN_SHARE * linesIn(all) && trunk.size < MAX_ROOTS) trunk.add(way);
  }
  return forks;
}

/** The starts to draw a map from, each with its overloads. Each is the one that adds most to those before it. */
export function rootsOf(code: Survey, calls: Calls): { roots: Definition[][]; hasMainPath: boolean } {
  const { starts, chosen, isAlgorithm, routines } = code;
  const isScript = ({ kind, name }: Definition): boolean => kind === 'file' || name === '__main__';
  const explained = new Set(routines);
  const doors = (isAlgorithm ? chosen : starts).flatMap((start) => {
    if (!isScript(start)) return explained.has(start) ? start : [];
    // A script whose only step is `main()` starts at main.
    const steps = calleesOf(start, calls);
    return steps.length > 1 ? start : steps;
  });
  const overloads = [...groupBy([...new Set(doors)], symbolOf).values()];
  if (isAlgorithm && overloads.length <= MAX_ROOTS) {
    const inner = new Set(chosen.flatMap((one) => calleesOf(one, calls)));
    const outer = overloads.filter((leads) => !leads.some((lead) => inner.has(lead) && lead.owner));
    return { roots: outer.length ? outer : overloads, hasMainPath: true };
  }
  const reaches = heaviest(overloads, (leads) => leads.flatMap(calls).length)
    .slice(0, MAX_WEIGHED)
    .map((leads) => ({ leads, below: walk(leads, calls) }));
  const roots: typeof reaches = [];
  const taken = new Set<Definition>();
  const gain = ({ below }: (typeof reaches)[number]): number => linesIn(below.filter((one) => !taken.has(one)));
  while (roots.length < MAX_ROOTS) {
    const [best] = heaviest(reaches, gain);
    if (!best || !gain(best)) break;
    roots.push(best);
    for (const one of best.below) taken.add(one);
  }
  const [main = { leads: [], below: [] }] = roots;
  const hasMainPath =
    linesIn(main.below) >= MAIN_SHARE * linesIn(walk(doors, calls)) && !forksIn(main.leads, calls).length;
  if (hasMainPath || isAlgorithm || routines.length <= MAX_NAMED)
    return { roots: roots.slice(0, hasMainPath ? 1 : MAX_ROOTS).map(({ leads }) => leads), hasMainPath };
  return { roots: algorithmsIn(code, calls, MAX_ROOTS).map((one) => [one]), hasMainPath };
}

/** The functions that look most like an algorithm: those with many steps that do much, and that few others take. */
function algorithmsIn({ routines }: Survey, calls: Calls, most: number): Definition[] {
  const functions = routines.filter((one) => one.kind === 'function' && !isConstructor(one));
  const callers = groupBy(
    functions.flatMap((caller) => calleesOf(caller, calls)),
    (callee) => callee,
  );
  const reaches = new Map<Definition, Definition[]>();
  const reachOf = (root: Definition): Definition[] =>
    reaches.get(root) ?? reaches.set(root, walk([root], calls)).get(root) ?? [];
  const worth = (callee: Definition): number =>
    Math.min(linesIn(reachOf(callee)), 150) / (callers.get(callee)?.length ?? 1);
  const score = (root: Definition): number =>
    calleesOf(root, calls).reduce((sum, callee) => sum + worth(callee), 1) * (isPublic(root) ? 2 : 1);
  const busy = heaviest(functions, (one) => calleesOf(one, calls).length).slice(0, MAX_WEIGHED);
  const picked: Definition[] = [];
  const ranked = heaviest(busy, score);
  for (const one of ranked) {
    if (picked.length >= most) break;
    // A namesake with as many steps is as a rule the same algorithm in another flavour, and the plainer name is shorter.
    const flavours = ranked.filter((other) => other.name === one.name && Math.abs(score(other) / score(one) - 1) < 0.2);
    const [plain = one] = heaviest(flavours, (other) => -symbolOf(other).length);
    const isKnown = picked.some((other) => other === plain || calleesOf(other, calls).includes(plain));
    const isProgram = reachOf(plain).length > routines.length * (2 / 3) && forksIn([plain], calls).length > 0;
    if (!isKnown && !isProgram) picked.push(plain);
  }
  return picked.length ? picked : ranked.slice(0, most);
}

/** `entry` is for `--entry`, from the project's root. */
export type Suggestion = { entry: string; functions: number };

export const suggestionsIn = (code: Survey, calls: Calls): Suggestion[] =>
  algorithmsIn(code, calls, MAX_SUGGESTIONS).map((one) => ({
    entry: symbolOf(one),
    functions: walk([one], calls).length,
  }));
