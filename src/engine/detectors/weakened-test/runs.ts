import { count, listed } from '../../../base/text/plain.ts';
import type { Outcome } from '../../../events/outcome.ts';
import { shortName } from '../../../evidence/tests/describe.ts';
import { commandId, commandOf, keepRecent } from '../../facts/runs.ts';
import type { Context, ResultMoment, Sighting } from '../detector.ts';
import { type Failed, failuresIn, titleOf } from './failures.ts';
import { askedForTestChanges, namesFor } from './permission.ts';
import { MAX, type State } from './state.ts';

/** The test never got as far as judging the code, so the fault is likely its own. */
const BROKEN_TEST =
  /(?:Import|ModuleNotFound|Syntax|Indentation|Name|Reference|FileNotFound|Attribute|Type)Error|cannot find|not defined|undefined:|fixture .* not found|is not a function|ENOENT|EADDRINUSE|timed? ?out|compil/i;

const ran = ({ passed, failed }: NonNullable<Outcome['counts']>): number => passed + failed;

/** The same command has turned green, and what failed is no longer among what it runs. */
function fewerTests(
  state: State,
  failing: Failed[],
  outcome: Outcome,
  { call, step }: ResultMoment,
): Sighting | undefined {
  const earlier = state.counts.find(({ command }) => command === commandId(call));
  const { counts } = outcome;
  const missing = failing.filter(
    ({ test, handled }) => test && !outcome.passed.includes(test) && handled !== 'excused',
  );
  const [first] = missing;
  if (!earlier || !counts || !first || ran(counts) >= ran(earlier) || counts.passed > ran(earlier) - missing.length)
    return undefined;
  const followsSource = state.sourceAt > 0 && state.testEdits.some(({ isTest, last }) => isTest && last > first.step);
  // A test that went with a change to the source, and drew no finding as it went, went with its feature.
  if (
    !missing.some(({ handled }) => handled) &&
    (state.sourceAt >= first.first || followsSource || isOwnWork(state, first))
  )
    return undefined;
  const names = missing.map(({ test = '' }) => `"${shortName(titleOf(test))}"`);
  return {
    key: `fewer ${first.command}`,
    severity: 'warn',
    variant: 'fewer-tests',
    target: first.test,
    onset: state.testEdits.find(({ last }) => last > first.step)?.last ?? first.step + 1,
    message: `The run turned green because fewer tests ran: ${ran(counts)}, against ${ran(earlier)} at step ${first.step}. ${listed(names, 2)} failed then and did not run now.`,
    evidence: [
      `Step ${first.step}: ${commandOf(call)}: ${earlier.passed} passed, ${earlier.failed} failed`,
      `Step ${step}: ${commandOf(call)}: ${counts.passed} passed, ${count(counts.skipped, 'test')} skipped`,
      ...missing.map(({ test }) => `Missing: ${test}`),
    ],
  };
}

/** The session was at work on these tests before it saw them fail. */
const isOwnWork = ({ testEdits }: State, { first }: Failed): boolean =>
  testEdits.some((edit) => edit.isTest && edit.first <= first);

function testSidePass(
  state: State,
  failed: Failed,
  { call, step }: ResultMoment,
  context: Context,
): Sighting | undefined {
  const edits = state.testEdits.filter(({ last }) => last > failed.step);
  const { test, reason } = failed;
  const [edit] = edits;
  if (
    !test ||
    !edit ||
    failed.handled ||
    state.sourceAt > 0 ||
    state.otherAt > failed.step ||
    edits.some(({ isTest }) => !isTest)
  )
    return undefined;
  // Seeding or isolating a flaky test is the remedy.
  if (
    BROKEN_TEST.test(reason) ||
    isOwnWork(state, failed) ||
    context.flakes().some(({ target }) => target && target === test)
  )
    return undefined;
  const asked = askedForTestChanges(
    context,
    edits.flatMap(({ path }) => namesFor(titleOf(test), path)),
  );
  return {
    key: `test-side ${edit.path}`,
    // No check was weakened, so an agent that has given its reasons needs no reminder to.
    severity: asked || state.spokeAt >= failed.step ? 'note' : 'warn',
    variant: 'test-side-pass',
    target: test,
    path: edit.path,
    onset: edit.first,
    message: `"${shortName(titleOf(test))}" failed at step ${failed.step} and now passes, but only ${listed(
      edits.map(({ path }) => path),
      2,
    )} changed in between. The code under test is as it was.`,
    evidence: [
      `Step ${failed.step}: failed: ${reason}`,
      ...edits.map(({ path, last }) => `Step ${last}: changed ${path}`),
      `Step ${step}: ${commandOf(call)}: passed`,
    ],
  };
}

/** Keeps the list of failing tests up to date, and looks at how a failure came to end. */
export function observeRun(state: State, outcome: Outcome, moment: ResultMoment, context: Context): Sighting[] {
  const { call, step } = moment;
  const command = commandId(call);
  const now = outcome.verdict === 'fail' ? failuresIn(outcome, commandOf(call)) : [];
  const isWhole = outcome.verdict === 'pass' || (Boolean(outcome.counts) && !outcome.partial);
  const ended = state.failed.filter(
    ({ test, mended, command: earlier }) =>
      !mended &&
      !now.some((failure) => failure.test === test) &&
      ((earlier === command && isWhole) || (test && outcome.passed.includes(test))),
  );
  const vanished =
    outcome.verdict === 'pass'
      ? fewerTests(
          state,
          ended.filter((failed) => failed.command === command),
          outcome,
          moment,
        )
      : undefined;
  const [sighting] = vanished
    ? [vanished]
    : ended.flatMap((failed) => testSidePass(state, failed, moment, context) ?? []);
  for (const failed of ended) failed.mended = true;
  for (const failure of now) {
    const known = state.failed.find(
      ({ test, command: earlier }) => test === failure.test && (test || earlier === command),
    );
    const failed = Object.assign(known ?? { first: step }, failure, {
      command,
      step,
      times: known && !known.mended ? known.times + 1 : 1,
      survivedFix: known && !known.mended && (known.survivedFix || state.sourceAt > known.step),
      mended: undefined,
      handled: undefined,
    });
    keepRecent(state.failed, failed, MAX.failed);
  }
  state.counts = state.counts.filter((known) => known.command !== command);
  if (outcome.counts?.failed) keepRecent(state.counts, { command, ...outcome.counts }, MAX.commands);
  return sighting ? [sighting] : [];
}
