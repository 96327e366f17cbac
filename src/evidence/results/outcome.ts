import { fingerprint } from '../../base/text/hash.ts';
import { clip, oneLine, stripEscapes, withoutMark } from '../../base/text/plain.ts';
import type { CallEvent, ResultEvent } from '../../events/event.ts';
import type { Failure, Outcome } from '../../events/outcome.ts';
import { endsWell, readErrors } from './errors.ts';
import { hashOutput, hasWords, isNoise, isSignOff, normalise } from './normalise.ts';
import { hasFailedTask, withoutPrefixes } from './prefixes.ts';
import { roundsIn, withoutRoundLabel } from './rounds.ts';
import { readTests } from './tests.ts';

type Limits = { characters: number; lines: number; failures: number; names: number };

/** A call's outcome is read in the hook and journalled; a command of our own can afford every name. */
const CALL_LIMITS: Limits = { characters: 200_000, lines: 3000, failures: 20, names: 100 };
const RUN_LIMITS: Limits = { characters: 8_000_000, lines: 200_000, failures: 5000, names: 100_000 };
const MAX_LINE = 600;
const LINES_AFTER_TESTS = 30;
const MAX_ROUNDS = 200;
const MAX_REASON = 240;
const MAX_SIGNED_FAILURES = 100;
const MAX_HASHED_CHARACTERS = 60_000;

/** How agents say that they shortened an output. */
const CUT = /(?:characters|lines|tokens|chars) (?:truncated|omitted|left out)|[Oo]utput (?:was )?truncated/;
const CUTS_THE_END = /\| *(?:head|e?grep|rg|sed|awk)\b/;
const SUCCESS =
  /[✓✔✅]|\b(?:succe(?:ss|eded)|pass(?:ed|es|ing)?\b|ok\b|done\b|built\b|compiled|finished|complete|no (?:errors|issues)|0 (?:fail|error))/i;
const NOTHING_RAN =
  /no tests? (?:ran|found|to run|files found)|^Ran 0 tests|^0 examples,|No tests executed|No test (?:matches|is available)|had no matches|did not match any test|^npm (?:error|ERR!) /im;

/** `passed`: the exit code says so, and can be believed. `quiet`: it was 0, which for a script proves little. */
type Exit = 'passed' | 'quiet' | 'failed' | 'unknown';

/** The outcome of a whole output, with the exit code of the command that printed it. */
export function readOutput(output: string, exitCode?: number): Outcome {
  return read(output, exitCode === undefined ? 'unknown' : exitCode ? 'failed' : 'passed', RUN_LIMITS);
}

/** The outcome of a call. A read gets only a hash: errors in the text that it shows are not its own failure. */
export function readOutcome(call: CallEvent, result: ResultEvent): Outcome | undefined {
  const { tool, shell } = call;
  const { status, output } = result;
  if (status === 'refused' || status === 'running' || (tool.kind === 'edit' && status === 'ok')) return undefined;
  if (status === 'interrupted') return glance(output);
  const runs = tool.kind === 'poll' || (tool.kind === 'shell' && shell?.effect !== 'reads');
  if (status === 'rejected' || (!runs && tool.kind !== 'shell' && status === 'failed')) return rejection(output);
  if (!runs) return glance(output);
  const loop = shell?.repeats && tool.kind === 'shell' ? tool.command : undefined;
  const outcome = read(output, exitOf(call, result), CALL_LIMITS, loop);
  if (result.endLost && outcome.verdict === 'fail' && !outcome.failures.some(({ test, path }) => test || path)) {
    // Why it failed was in the part that is lost, so it is like no other failure.
    const unique = fingerprint(call.id);
    return { ...outcome, failures: [], signature: unique, outputHash: unique, partial: true };
  }
  // Output that `tail` has cut still ends with the runner's summary.
  const cut =
    shell?.filtered && (outcome.verdict !== 'pass' || (tool.kind === 'shell' && CUTS_THE_END.test(tool.command)));
  return cut && !outcome.counts ? { ...outcome, partial: true } : outcome;
}

function exitOf({ shell, tool }: CallEvent, { status, exitCode, output }: ResultEvent): Exit {
  const failed = exitCode === undefined ? status === 'failed' : exitCode !== 0;
  // Behind a pipe, a failure may be that of a grep that found nothing.
  if (shell?.filtered) return failed && output.trim() && exitCode !== 1 && exitCode !== 141 ? 'failed' : 'unknown';
  if (failed) return 'failed';
  if (tool.kind === 'poll' && exitCode === undefined) return 'unknown';
  return shell?.runsTests || shell?.effect === 'checks' ? 'passed' : 'quiet';
}

function glance(output: string): Outcome {
  const outputHash = fingerprint(clip(output, MAX_HASHED_CHARACTERS));
  return { verdict: 'unclear', failures: [], passed: [], skipped: [], signature: '', outputHash };
}

function rejection(output: string): Outcome {
  const [first = ''] = output
    .slice(0, 2000)
    .replace(/<\/?\w+>|^ERROR:/g, '')
    .trim()
    .split('\n');
  const reason = oneLine(first, MAX_REASON);
  return { ...glance(output), verdict: 'fail', failures: [{ reason }], signature: fingerprint(normalise(reason)) };
}

function toLines(text: string, max: number): string[] {
  const all = text.split('\n');
  const kept = all.length > max ? [...all.slice(0, max / 3), ...all.slice(-max + max / 3)] : all;
  return kept.map((whole) => {
    const line = whole.trimEnd();
    // A progress bar redraws its line; the last drawing stands.
    const start = line.lastIndexOf('\r') + 1;
    return line.length - start > MAX_LINE
      ? `${line.slice(start, start + MAX_LINE / 2)}…${line.slice(-MAX_LINE / 2)}`
      : line.slice(start);
  });
}

/** `loop` is the command, where it repeats one run of tests. */
function read(output: string, reported: Exit, limits: Limits, loop?: string): Outcome {
  const text = withoutMark(stripEscapes(clip(output, limits.characters)));
  const printed = withoutPrefixes(toLines(text, limits.lines));
  const lines = loop ? printed.map(withoutRoundLabel) : printed;
  const exit = hasFailedTask(lines) ? 'failed' : reported;
  const tests = readTests(text, lines);
  const { counts, passed = [], skipped = [] } = tests ?? {};
  let failures = tests?.failures ?? [];
  let verdict: Outcome['verdict'];
  let unexplained = false;
  if (failures.length > 0) verdict = 'fail';
  else if (tests?.verdict === 'pass' && exit !== 'failed') verdict = 'pass';
  else {
    // Tests that passed may have logged errors; what failed the command came after them.
    const errors = readErrors(tests?.verdict === 'pass' ? lines.slice(-LINES_AFTER_TESTS) : lines);
    const believed = (errors.certain || (exit !== 'passed' && passed.length === 0)) && !endsWell(lines);
    const failed = exit === 'failed' || tests?.verdict === 'fail' || (believed && errors.failures.length > 0);
    unexplained = errors.failures.every(({ reason }) => isSignOff(reason));
    if (failed) failures = unexplained ? lastWords(lines) : errors.failures;
    verdict = failed
      ? 'fail'
      : succeeded(exit, text) || (!tests && endsWell(lines) && !ranNothing(text))
        ? 'pass'
        : 'unclear';
  }
  const outputHash = hashOutput(lines);
  const rounds = loop && roundsIn(tests, lines, loop)?.slice(0, MAX_ROUNDS);
  const partial =
    lines.length >= limits.lines ||
    CUT.test(text) ||
    failures.length > limits.failures ||
    Math.max(passed.length, skipped.length) > limits.names ||
    (counts?.failed ?? 0) > (tests?.failures.length ?? 0);
  return {
    verdict,
    ...(tests && { runner: tests.runner }),
    failures: failures
      .slice(0, limits.failures)
      .map((one) => ({ ...one, reason: hasWords(one.reason) ? oneLine(one.reason, MAX_REASON) : '' })),
    passed: passed.slice(0, limits.names),
    skipped: skipped.slice(0, limits.names),
    ...(counts && { counts }),
    ...(rounds && { rounds }),
    // The last lines of an output may be a summary that different failures share.
    signature: verdict !== 'fail' ? '' : unexplained && !tests ? outputHash : sign(failures, counts?.failed),
    outputHash,
    ...(partial && { partial }),
  };
}

const ranNothing = (text: string): boolean => NOTHING_RAN.test(text.slice(-1000));

function succeeded(exit: Exit, text: string): boolean {
  if (ranNothing(text)) return false;
  return exit === 'passed' || (exit === 'quiet' && saysSuccess(text));
}

/** Empty output counts as success, since most programs print nothing when they succeed. */
export const saysSuccess = (output: string): boolean => output.trim() === '' || SUCCESS.test(output.slice(-400));

function lastWords(lines: string[]): Failure[] {
  const said = lines.slice(-40).filter((line) => hasWords(line) && !isNoise(line));
  const reason =
    said
      .filter((line) => !isSignOff(line))
      .slice(-3)
      .join(' ') || said.at(-1);
  return reason ? [{ reason }] : [];
}

function sign(failures: Failure[], failed = failures.length): string {
  const said = failures.slice(0, MAX_SIGNED_FAILURES).map(({ test, path, reason }) => {
    const subject = test ?? path?.split(/[\\/]/).at(-1) ?? '';
    return `${subject}\0${normalise(reason.slice(0, 1000))}`;
  });
  return fingerprint(`${failed}\0${said.sort().join('\0')}`);
}
