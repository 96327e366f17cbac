import { type Candidate, linked } from './parts.ts';
import type { Failure, Removal } from './sampler.ts';

const MAX_KNOTS = 16;

export type Check = (removal: Removal) => Promise<Failure | undefined>;

export const union = (...parts: Iterable<number>[]): Set<number> => new Set(parts.flatMap((part) => [...part]));

/** These changes, and those still in place that cannot stay without them. */
export function withDependants(candidates: readonly Candidate[], leads: readonly number[], gone: Removal): number[] {
  const group = new Set(leads);
  for (let size = 0; size < group.size; ) {
    size = group.size;
    for (const [index, { needs }] of candidates.entries())
      if (!gone.has(index) && needs.some((need) => group.has(need))) group.add(index);
  }
  return [...group];
}

/** Groups of changes that may need only each other, such as the parts of a rename: by a link, all, each file's, then pairs. */
export function knotsAmong(candidates: readonly Candidate[], stuck: readonly number[]): number[][] {
  const files = new Set(stuck.flatMap((index) => candidates[index]?.files ?? []));
  const groups = [
    ...linked(candidates, stuck),
    [...stuck],
    ...[...files].map((file) => stuck.filter((index) => candidates[index]?.files.includes(file))),
    ...stuck.flatMap((_, gap) => stuck.slice(gap + 1).map((second, at) => [stuck[at] ?? second, second])),
  ].filter((group) => group.length > 1);
  return [...new Map(groups.map((group) => [group.join(), group])).values()].slice(0, MAX_KNOTS);
}

/** How many of the first items fit together. It tries all of them, then halves. */
export async function longestFit<Item>(
  items: readonly Item[],
  fits: (first: Item[]) => Promise<boolean>,
): Promise<number> {
  let [good, bad] = [0, items.length + 1];
  for (let size = items.length; size > good; size = (good + bad) >> 1) {
    if (await fits(items.slice(0, size))) good = size;
    else bad = size;
  }
  return good;
}

/** What to take out so that a failing check passes: one change if that is enough. Undefined where nothing helps. */
export async function culpritsOf(candidates: readonly Candidate[], check: Check): Promise<Removal | undefined> {
  const groups = candidates
    .map((_, index) => withDependants(candidates, [index], new Set()))
    .filter((group) => group.every((index) => candidates[index]?.standing !== 'aside'));
  for (const group of groups.toReversed()) if (!(await check(new Set(group)))) return new Set(group);
  const out = union(...groups);
  if (await check(out)) return undefined;
  for (const [index, { needs }] of candidates.entries()) {
    if (!out.has(index) || needs.some((need) => out.has(need))) continue;
    if (!(await check(new Set([...out].filter((other) => other !== index))))) out.delete(index);
  }
  return out;
}
