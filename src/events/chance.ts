import type { Checkpoint } from './event.ts';
import type { Failure } from './outcome.ts';

/** What changes could do to a test. `inert`: comments and prints. `apart`: they lie outside the code that it reaches. */
export type Bearing = 'inert' | 'apart' | 'near';

/** A test that has just passed, and whose earlier runs leave room for luck. */
export type Doubt = {
  failure: Failure;
  /** The files at each two runs between which its result changed. `since` is the step of the first of them. */
  spans: { since: number; before: Checkpoint; after: Checkpoint }[];
  /** Its runs show a sign of luck whatever those changes were. */
  hasSigns: boolean;
  /** The files that were edited while it was followed. */
  edited: string[];
};

/** The answer to a doubt: something in the test's code that differs from run to run. */
export type Chance = {
  test: string;
  /** "unseeded randomness", "the real clock". */
  label: string;
  path: string;
  /** Unknown where only a part of the file was seen. */
  line?: number;
  code: string;
  /** A random draw that steers the code, as against an id or a time, which most programs have and few tests feel. */
  steers: boolean;
  /** The way from the test to it was followed. If not, it only stands in a file that has to do with the test. */
  reached: boolean;
  /** The test looks at what is printed, so that a print may be its fix. */
  readsOutput: boolean;
  bearings: { since: number; bearing: Bearing }[];
};
