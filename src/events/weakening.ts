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
};

export const isRestatement = ({ shape }: Pick<Weakening, 'shape'>): boolean =>
  shape === 'expectation-changed' || shape === 'snapshot-updated';
