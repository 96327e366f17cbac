export type CauseKind = 'randomness' | 'clock' | 'ordering' | 'shared-state' | 'concurrency' | 'network';

export const CAUSE_LABELS: Record<CauseKind, string> = {
  randomness: 'unseeded randomness',
  clock: 'the real clock',
  ordering: 'unspecified order',
  'shared-state': 'shared state',
  concurrency: 'concurrency',
  network: 'the network',
};

/** Patterns see one line at a time, without comments and without the insides of strings. */
export type Hazard = {
  kind: CauseKind;
  pattern: RegExp;
  /** Counts only if this is somewhere in the code that the test reaches. */
  given?: RegExp;
  /** Already tamed, if this is somewhere in the code that the test reaches. */
  unless?: RegExp;
  /** Harmless, if this is in the same definition. */
  unlessBeside?: RegExp;
  remedy: string;
};

export const anyOf = (names: string[]): string =>
  `(?:${names.filter((name) => /^\w+$/.test(name)).join('|') || '(?!)'})`;
