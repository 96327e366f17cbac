/** Ways in which a check stops catching what it caught. */
export type WeakeningShape =
  | 'tolerance-widened'
  | 'bound-relaxed'
  | 'matcher-loosened'
  | 'assertion-removed'
  | 'assertion-commented-out'
  | 'assertion-made-conditional'
  | 'assertion-swallowed'
  | 'skip-added'
  | 'conditional-skip-added'
  | 'xfail-added'
  | 'only-added'
  | 'retry-added'
  | 'test-deleted'
  | 'test-disabled'
  | 'excluded-in-config'
  | 'failure-ignored'
  | 'coverage-lowered'
  | 'source-special-cased'
  /** These two leave a check as strict as it was. Whether they are honest depends on what came before. */
  | 'expectation-changed'
  | 'snapshot-updated';

/** One check that a change made weaker. */
export type Weakening = {
  shape: WeakeningShape;
  /** Empty for snapshots of which only a runner's summary tells. */
  path: string;
  line?: number;
  /** The test's own name, without its suite. Absent where a whole file or run is concerned. */
  test?: string;
  /** Further tests that share the weakened constant, helper or suite. */
  others?: string[];
  /** Where the tests are, if not in `path`. */
  testPath?: string;
  was: string;
  became: string;
  /** The edit put no code in its place. */
  unreplaced?: boolean;
  /** The test was first written in this session. */
  fresh?: boolean;
  /** How many expected values or snapshots it stands for, where that is more than one. */
  count?: number;
};

export const isRestatement = ({ shape }: Pick<Weakening, 'shape'>): boolean =>
  shape === 'expectation-changed' || shape === 'snapshot-updated';

type Carrier = { weakenings?: Weakening[] };

/** What a call that has ended did to the checks. */
export function weakeningsOf(call: Carrier, result: Carrier & { status: string }): Weakening[] {
  if (result.status === 'refused' || result.status === 'rejected') return [];
  return result.weakenings ?? (result.status === 'ok' ? call.weakenings : undefined) ?? [];
}

/** How many expected values and snapshots these change, by file ('' where it is not known). Those that the session itself wrote are left out. */
export function changedExpectations(weakenings: Weakening[]): { path: string; count: number }[] {
  const counts = new Map<string, number>();
  for (const { path, count = 1 } of weakenings.filter((one) => isRestatement(one) && !one.fresh))
    counts.set(path, (counts.get(path) ?? 0) + count);
  return [...counts].map(([path, count]) => ({ path, count }));
}

/** The first `max`. A new expected value past them is still counted, with the last one of its file. */
export function capWeakenings(weakenings: Weakening[], max: number): Weakening[] {
  const kept = weakenings.slice(0, max);
  for (const one of weakenings.slice(max).filter((found) => isRestatement(found) && !found.fresh)) {
    const at = kept.findLastIndex((known) => isRestatement(known) && !known.fresh && known.path === one.path);
    const known = kept[at];
    if (known) kept[at] = { ...known, count: (known.count ?? 1) + (one.count ?? 1) };
    else if (kept.length < 2 * max) kept.push(one);
  }
  return kept;
}
