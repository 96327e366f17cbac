import type { Outcome } from '../../../events/outcome.ts';
import type { Weakening } from '../../../events/weakening.ts';
import type { Failed } from './failures.ts';

export const MAX = { failed: 30, commands: 6, testEdits: 20, rounds: 6, held: 8 };

export type State = {
  failed: Failed[];
  /** Of each command whose latest run had failures. */
  counts: ({ command: string } & NonNullable<Outcome['counts']>)[];
  /** The first and last step at which each test file or settings file changed. */
  testEdits: { path: string; isTest: boolean; first: number; last: number }[];
  /** The last step that changed the source, and the last that changed anything else that a result may depend on. */
  sourceAt: number;
  otherAt: number;
  /** How often each of the session's own test files was made to fit a failure. */
  rounds: { path: string; steps: number[] }[];
  /** Calls that were judged before they ran. */
  held: string[];
  /** The last step after which the agent said anything, and after which it called a test outdated. */
  spokeAt: number;
  explainedAt: number;
  /** Weakenings let through under this instruction. They also explain why other tests of the file stop failing. */
  answered: Pick<Weakening, 'path' | 'shape' | 'test'>[];
};
