// Changes as a tree: a commit or an attempt, the session's edits in it, and their hunks.
import { groupBy } from '../../base/text/collections.ts';

/** All that the search knows of a change. */
export type Candidate = {
  /** The earlier changes whose lines it alters. It cannot stay without them. */
  needs: readonly number[];
  /** Lines added, less lines removed. */
  growth: number;
  files: readonly string[];
  /** `aside`: tests, docs or the benchmark, never taken out. `tested`: measured, but it has a purpose of its own. */
  standing?: 'aside' | 'tested';
  /** The change that it is a part of. */
  parent?: number;
  /** The names that it brings in or does away with, and its lines. Changes that share one may need each other. */
  links?: readonly string[];
};

type Tree = readonly Pick<Candidate, 'parent'>[];

export const wholesOf = (tree: Tree): number[] =>
  tree.flatMap(({ parent }, index) => (parent === undefined ? index : []));

/** Two or more, or none. */
export function partsOf(tree: Tree, whole: number): number[] {
  const parts = tree.flatMap(({ parent }, index) => (parent === whole ? index : []));
  return parts.length === 1 ? partsOf(tree, parts[0] as number) : parts;
}

/** The change, then each that it is a part of. */
export const lineageOf = (tree: Tree, index: number | undefined): number[] =>
  index === undefined ? [] : [index, ...lineageOf(tree, tree[index]?.parent)];

/** The candidates as they are when only the `listed` ones are weighed, each as one. */
export function asListed(candidates: readonly Candidate[], listed: ReadonlySet<number>): Candidate[] {
  const holderOf = (need: number): number[] => lineageOf(candidates, need).filter((index) => listed.has(index));
  return candidates.map((candidate, index) =>
    listed.has(index)
      ? { ...candidate, needs: candidate.needs.flatMap(holderOf).filter((need) => need !== index) }
      : { ...candidate, needs: [], standing: 'aside' },
  );
}

/** For each link that several of these changes share, those changes. */
export function linked(candidates: readonly Candidate[], among: readonly number[]): number[][] {
  const pairs = among.flatMap((index) => (candidates[index]?.links ?? []).map((link) => ({ link, index })));
  const groups = [...groupBy(pairs, ({ link }) => link).values()];
  return groups.filter((group) => group.length > 1).map((group) => group.map(({ index }) => index));
}

/** Changes that are linked, however indirectly, in the order of the first of each. */
export function clustersOf(candidates: readonly Candidate[], among: readonly number[]): number[][] {
  const clusters = new Map(among.map((index) => [index, [index]]));
  for (const group of linked(candidates, among)) {
    const joined = [...new Set(group.map((index) => clusters.get(index) ?? []))].flat().sort((a, b) => a - b);
    for (const index of joined) clusters.set(index, joined);
  }
  return [...new Set(clusters.values())];
}

/**
 * Offers all the clusters for removal, then each half of what has to stay, down to single changes. The later half is
 * offered first, since later changes use earlier ones. `goes` removes what it is offered if it can, and says so.
 */
export async function dropByHalves(
  clusters: readonly number[][],
  goes: (changes: number[]) => Promise<boolean>,
  mustStay = false,
): Promise<boolean> {
  const all = clusters.flat();
  if (!mustStay && (await goes(all))) return true;
  if (all.length < 2) return false;
  const pieces = clusters.length > 1 ? clusters : all.map((index) => [index]);
  const middle = pieces.length >> 1;
  await dropByHalves(pieces.slice(0, middle), goes, await dropByHalves(pieces.slice(middle), goes));
  return false;
}
