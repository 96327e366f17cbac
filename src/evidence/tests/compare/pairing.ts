import { likeness, spelling, termsOf } from '../code.ts';
import type { Check, Test } from '../model.ts';
import { keywordsOf } from '../source-change.ts';

const MAX_TEST_PAIRINGS = 250_000;

/** Takes out of both lists the items that have the same key. */
export function withoutCommon<Item>(
  before: Item[],
  after: Item[],
  keyOf: (item: Item) => string,
  onPair?: (a: Item, b: Item) => void,
): [Item[], Item[]] {
  const waiting = new Map<string, Item[]>();
  for (const item of after) {
    const key = keyOf(item);
    if (!waiting.get(key)?.push(item)) waiting.set(key, [item]);
  }
  const taken = new Set<Item>();
  const lost = before.filter((item) => {
    const twin = waiting.get(keyOf(item))?.shift();
    if (twin === undefined) return true;
    taken.add(twin);
    onPair?.(item, twin);
    return false;
  });
  return [lost, after.filter((item) => !taken.has(item))];
}

/** Pairs the most alike first; each item is in one pair at most. A score of 0 is no pair. */
export function bestPairs<Item>(before: Item[], after: Item[], score: (a: Item, b: Item) => number): [Item, Item][] {
  const scored = before.flatMap((a, i) =>
    after.map((b, j) => ({ a, b, score: score(a, b), apart: Math.abs(i - j) })).filter((pair) => pair.score > 0),
  );
  const taken = new Set<Item>();
  const pairs: [Item, Item][] = [];
  for (const { a, b } of scored.sort((x, y) => y.score - x.score || x.apart - y.apart)) {
    if (taken.has(a) || taken.has(b)) continue;
    taken.add(a).add(b);
    pairs.push([a, b]);
  }
  return pairs;
}

const termCache = new WeakMap<Check | Test, Set<string>>();

function cachedTerms(owner: Check | Test, collect: () => string[]): Set<string> {
  const terms = termCache.get(owner) ?? new Set(collect());
  termCache.set(owner, terms);
  return terms;
}

export const termsOfCheck = (check: Check): Set<string> =>
  cachedTerms(check, () => [...termsOf(check.subject), ...(check.expected ? termsOf(check.expected) : [])]);

export const termsOfTest = (test: Test): Set<string> =>
  cachedTerms(test, () => [...termsOf(test.body), ...test.checks.flatMap((check) => [...termsOfCheck(check)])]);

function resemblance(a: Test, b: Test): number {
  if (a.role !== b.role || a.role === 'hook') return 0;
  const byName = 0.5 * Number(a.name === b.name) + 0.3 * likeness(keywordsOf(a.name), keywordsOf(b.name));
  const score = likeness(termsOfTest(a), termsOfTest(b)) + byName;
  return score >= 0.7 ? score : 0;
}

export type Pairing = { pairs: [Test, Test][]; gone: Test[]; added: Test[] };

/** First those that did not change, then by name in the same place, then by what they do. */
export function pairTests(before: Test[], after: Test[]): Pairing {
  const pairs: [Test, Test][] = [];
  const named = ({ role, name }: Test): string => `${role}\0${name}`;
  const placed = (test: Test): string => `${test.file.path}\0${test.suites}\0${named(test)}`;
  const keys: ((test: Test) => string)[] = [
    (test) => `${placed(test)}\0${spelling(test.body)}`,
    (test) => `${test.role === 'hook' ? placed(test) : named(test)}\0${spelling(test.body)}`,
    placed,
  ];
  let [gone, added] = [before, after];
  for (const keyOf of keys) [gone, added] = withoutCommon(gone, added, keyOf, (a, b) => pairs.push([a, b]));
  if (gone.length * added.length <= MAX_TEST_PAIRINGS) pairs.push(...bestPairs(gone, added, resemblance));
  const paired = new Set(pairs.flat());
  return { pairs, gone: gone.filter((test) => !paired.has(test)), added: added.filter((test) => !paired.has(test)) };
}
