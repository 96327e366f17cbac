import { UserError } from '../../base/system/errors.ts';
import { listed } from '../../base/text/plain.ts';
import type { Failure, Outcome } from '../../events/outcome.ts';
import type { Sources } from '../../evidence/code/resolve.ts';
import { readOutput } from '../../evidence/results/outcome.ts';
import { type Exit, outputTail } from './process.ts';
import type { Scratch } from './scratch.ts';
import type { Variant } from './tree.ts';

const CANNOT_START =
  /Cannot find (?:module|package)|No module named|Missing script|: (?:command )?not found|not recognized as an internal|Could not find|No such file|ENOENT|No rule to make/;
const WHOLE_FILE = /^(?:(?!::| > ).)*\.(?:py|[cm]?[jt]sx?)$/;

/** A run read as a run of tests. `failures` holds the named ones, by name. */
export type TestRun = Exit & { outcome: Outcome; failed: boolean; failures: Map<string, Failure> };

export function asTestRun(exit: Exit): TestRun {
  const outcome = readOutput(exit.output, exit.exitCode);
  // A pipe hides the exit code, so a runner's own verdict counts too.
  const failed = exit.timedOut || exit.exitCode !== 0 || (outcome.verdict === 'fail' && outcome.runner !== undefined);
  const named = failed
    ? outcome.failures.flatMap((failure) => (failure.test ? [[failure.test, failure] as const] : []))
    : [];
  return { ...exit, outcome, failed, failures: new Map(named) };
}

/** No test got as far as running. A plain script that exits 1 is not this: it is a failing test of its own. */
export function neverStarted({ failed, failures, outcome, output, exitCode }: TestRun): boolean {
  if (!failed || outcome.counts?.passed || [...failures.keys()].some((test) => !WHOLE_FILE.test(test))) return false;
  if (failures.size) return CANNOT_START.test(output) || /ImportError|SyntaxError/.test(output);
  return CANNOT_START.test(output) || outcome.runner !== undefined || exitCode > 1;
}

export function timedOutError(run: Exit, timeoutMs: number): UserError {
  return new UserError(
    `The command timed out after ${timeoutMs / 1000} s and was ended.\n${outputTail(run.output)}`.trimEnd(),
    'If it watches for changes, use its run-once form. If it is only slow, raise --timeout.',
  );
}

export function cannotRunError(run: Exit, scratch: Scratch, cause: string): UserError {
  const missing = scratch.leftOut.length ? ` Left out as too large or unreadable: ${listed(scratch.leftOut)}.` : '';
  return new UserError(
    `The tests cannot run in the scratch copy: ${cause} (exit ${run.exitCode}).${missing}\n${outputTail(run.output)}`.trimEnd(),
    'Check that the command runs its tests in this folder, then run this again.',
  );
}

/** The copy's files as a variant has them, for reading the code. */
export function sourcesOf(scratch: Scratch, variant: Variant = new Map()): Sources {
  return {
    paths: [...new Set([...scratch.sources, ...variant.keys()])].filter((path) => variant.get(path) !== null),
    read: (path) => (variant.has(path) ? variant.get(path) : scratch.read(path))?.content.toString(),
  };
}
