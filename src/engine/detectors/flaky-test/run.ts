import { fingerprint } from '../../../base/text/hash.ts';
import { oneLine } from '../../../base/text/plain.ts';
import type { Outcome } from '../../../events/outcome.ts';

/** Failures that come from the machine or from a first run, and that a rerun cures for a reason. */
const NOT_THE_TEST =
  /not permitted|permission denied|EPERM|EACCES|sandbox|read-only file system|no space left|ENOSPC|ENOTFOUND|EAI_AGAIN|could not (?:resolve|transfer)|no such host|no module named|cannot find module|command not found|is not recognized as|missing script|(?:snapshot|baseline|golden).{0,80}(?:n't exist|not exist|written|writing|created)/i;

export const isOfTheMachine = (reason: string): boolean => NOT_THE_TEST.test(reason);

const MAX_FAILURES = 8;

/** A test run, in as little as a later one needs to be compared with it. */
export type Run = {
  step: number;
  verdict: 'pass' | 'fail';
  /** A failure without `test` is that of the whole command. */
  failures: { test?: string; reason: string; path?: string; line?: number }[];
  /** Fingerprints of the names that passed, and that were skipped. */
  passed: string;
  skipped: string;
  counts?: Outcome['counts'];
  /** A known runner reported on it. */
  known: boolean;
  /** The list of failures is whole. */
  complete: boolean;
};

const mark = (test: string): string => `${fingerprint(test).slice(-6)},`;

export function toRun(step: number, outcome: Outcome): Run | undefined {
  const { verdict, counts, partial } = outcome;
  if (verdict === 'unclear') return undefined;
  const named = outcome.failures.filter(({ test }) => test);
  const failures = (named.length > 0 ? named : [outcome.failures[0] ?? { reason: '' }])
    .slice(0, verdict === 'fail' ? MAX_FAILURES : 0)
    .map((failure) => ({ ...failure, reason: oneLine(failure.reason, 160) }));
  const complete =
    verdict === 'pass' ? !partial || Boolean(counts) : counts?.failed === named.length && named.length <= MAX_FAILURES;
  const [passed = '', skipped = ''] = [outcome.passed, outcome.skipped].map((names) => names.map(mark).join(''));
  return { step, verdict, failures, passed, skipped, counts, complete, known: Boolean(outcome.runner) };
}

/** Whether `run` shows a pass of a test that failed in `other`: by name, or because it ran the same tests. */
export function showsPass(run: Run, test: string | undefined, other?: Run): boolean {
  if (test && run.passed.includes(mark(test))) return true;
  // A run that never reached its tests says nothing about them, whichever way it ended.
  if (other && (run.known !== other.known || (other.known && !test && !other.counts?.failed))) return false;
  if (!run.complete || (test && run.skipped.includes(mark(test)))) return false;
  const [mine, theirs] = [run.counts, other?.counts];
  if (mine && theirs && mine.skipped > theirs.skipped && theirs.passed + theirs.failed > mine.passed) return false;
  if (run.verdict === 'pass') return true;
  const sameTests = mine && theirs && mine.passed + mine.failed === theirs.passed + theirs.failed;
  return Boolean(test && sameTests) && !run.failures.some((failure) => failure.test === test);
}

export type Flip = { failure: Run['failures'][number]; failedAt: number; passedAt: number };

/** The tests that failed in one of two runs and passed in the other. */
export function flipsBetween(earlier: Run, later: Run): Flip[] {
  const oneWay = (failing: Run, passing: Run): Flip[] =>
    failing.failures
      .filter(({ test }) => showsPass(passing, test, failing))
      .map((failure) => ({ failure, failedAt: failing.step, passedAt: passing.step }));
  return [...oneWay(earlier, later), ...oneWay(later, earlier)];
}
