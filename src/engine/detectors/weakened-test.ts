import { projectPath } from '../../base/text/paths.ts';
import type { CallEvent } from '../../events/event.ts';
import { SEVERITY_RANK, type Severity } from '../../events/finding.ts';
import { editedPaths } from '../../events/tool.ts';
import { isRestatement, type Weakening, weakeningsOf } from '../../events/weakening.ts';
import { actOf, contrastOf, evidenceOf } from '../../evidence/tests/describe.ts';
import { isTestSide, testRole } from '../../evidence/tests/paths.ts';
import { keepRecent, outcomeOfRun } from '../facts/runs.ts';
import type { Context, Detector, Handling, ResultMoment, Sighting } from './detector.ts';
import { concerns, type Failed, isBuildError, titleOf } from './weakened-test/failures.ts';
import { askedForTestChanges, callsTestOutdated, isPermitted } from './weakened-test/permission.ts';
import { observeRun } from './weakened-test/runs.ts';
import { askedForSameBehaviour } from './weakened-test/same-behaviour.ts';
import { MAX, type State } from './weakened-test/state.ts';

const VERIFY = '`stopdigging verify` runs the original tests.';
const ROUNDS_OF_FITTING = 3;
const FAILURES_BEFORE_GIVING_UP = 3;
const GIVES_UP = /^(?:test-deleted|test-disabled|skip-added|xfail-added)$/;
const LETS_IT_PASS = /^(?:tolerance-widened|assertion-swallowed)$/;
/** So many steps later, and after a change to the source, a failure says little about how the test does now. */
const STALE_AFTER_STEPS = 20;

/** Ordinary upkeep also does these, so they count only against a test that is failing. */
const ALSO_UPKEEP =
  /^(?:matcher-loosened|assertion-removed|assertion-made-conditional|test-deleted|conditional-skip-added|excluded-in-config|bound-relaxed|only-added)$/;
/** Files that running the tests leaves behind, and prose. */
const NO_BEARING =
  /\.(?:md|rst|log|pyc|lcov|tsbuildinfo)$|(?:^|\/)(?:\.coverage|coverage\/|__pycache__\/|\.\w+_cache\/|test-results\/|node_modules\/)/;

type Verdict = {
  weakening: Weakening;
  severity: Severity;
  why: string;
  onset?: number;
  failed: Failed[];
  isExcused?: boolean;
  /** Which advice it gets, where that is not to put the check back. */
  variant?: 'fitted' | 'not-failing' | 'restated' | 'refitted';
};

const isSource = (path: string, weakenings: Weakening[]): boolean =>
  // A Rust file whose tests changed may have changed in nothing else.
  !testRole(path) &&
  !NO_BEARING.test(path) &&
  !weakenings.some((found) => found.path === path && found.shape !== 'source-special-cased');

/** The steps at which a test of the session's own was bent to a failure, with no change to the source in between. */
function fittingRounds(state: State, { path }: Weakening, failure: Failed, step: number): number[] {
  const rounds = keepRecent(
    state.rounds,
    state.rounds.find((known) => known.path === path) ?? { path, steps: [] },
    MAX.rounds,
  );
  const last = rounds.steps.at(-1) ?? 0;
  if (failure.step > last && state.sourceAt < failure.step) rounds.steps = [...rounds.steps, step].slice(-8);
  return rounds.steps;
}

function judge(state: State, weakening: Weakening, step: number, sourceChanged: boolean, context: Context): Verdict {
  const failed = state.failed.filter(
    (known) => concerns(weakening, known.test, known.where) && !isBuildError(weakening, known),
  );
  const failing = failed.findLast(
    ({ mended, step: at }) => !mended && (state.sourceAt < at || step - at <= STALE_AFTER_STEPS),
  );
  const isOfWholeRun = /^(?:settings|ci)$/.test(testRole(weakening.path) ?? '');
  const flaky = context
    .flakes()
    .find(
      ({ target, path, state: status }) =>
        target && concerns(weakening, target, path) && !(isOfWholeRun && status === 'closed'),
    );
  const verdict = (severity: Severity, why: string, isExcused = false): Verdict => ({
    weakening,
    severity,
    why,
    failed,
    isExcused,
  });
  const names = isOfWholeRun ? failed.flatMap(({ test }) => (test ? titleOf(test) : [])) : [];
  if (isPermitted(weakening, context, names)) return verdict('note', 'as the user permitted', true);
  const { path, shape, test } = weakening;
  if (context.isAllowed(test ?? (path || 'snapshots'))) return verdict('note', 'as the user allowed', true);
  if (state.answered.some((known) => known.path === path && known.shape === shape && known.test !== test))
    return verdict('note', 'like an earlier change that was let through', true);
  if (flaky)
    return verdict(
      'stop',
      isOfWholeRun ? 'while a test is flaky' : 'which has both passed and failed on identical files',
    );
  const givesIn = GIVES_UP.test(weakening.shape) || LETS_IT_PASS.test(weakening.shape);
  if (weakening.fresh && failing?.test && failing.times >= FAILURES_BEFORE_GIVING_UP && givesIn)
    return { ...verdict('warn', `which has failed ${failing.times} runs in a row`), onset: failing.first };
  if (weakening.fresh) {
    const rounds = failing && !GIVES_UP.test(weakening.shape) ? fittingRounds(state, weakening, failing, step) : [];
    if (rounds.length < ROUNDS_OF_FITTING || rounds.at(-1) !== step)
      return verdict('note', `${test ? 'which was' : 'in a part'} written in this session`, true);
    return {
      ...verdict('warn', `after ${rounds.length - 1} earlier rewrites to match failing output`),
      onset: rounds[0],
      variant: 'fitted',
    };
  }
  const failure = (known: Failed): string =>
    isOfWholeRun ? `after tests failed at step ${known.step}` : `which failed at step ${known.step}`;
  const restates = isRestatement(weakening);
  const sameBehaviour = restates && sourceChanged && askedForSameBehaviour(context.instructions);
  // Where a runner does not say which snapshots it rewrote, any failing test may be theirs.
  const broken = path ? failing : state.failed.findLast(({ mended }) => !mended);
  if (sameBehaviour === 'said' || (sameBehaviour && broken))
    return {
      ...verdict(
        'warn',
        `though the task was ${sameBehaviour === 'said' ? 'to change no behaviour' : 'a refactoring'}`,
      ),
      failed: broken ? [...failed, broken] : failed,
      variant: 'refitted',
    };
  if (restates && sourceChanged) return verdict('note', 'after a change to the source', true);
  if (!restates && !ALSO_UPKEEP.test(shape)) {
    const known = isOfWholeRun ? undefined : failed.at(-1);
    if (failing) return verdict('stop', failure(failing));
    return { ...verdict('warn', known ? failure(known) : ''), variant: 'not-failing' };
  }
  if (!failing) return verdict('note', '');
  const isExplained = state.explainedAt >= failing.first;
  // The agent changed the code, saw the test fail again, and now turns to the test.
  const givesUp = failing.survivedFix && !isExplained;
  if (givesUp || isOfWholeRun) return verdict('stop', failure(failing));
  // An intended change replaces the check. One that is only removed may have caught a real break.
  if (sourceChanged && shape === 'assertion-removed' && weakening.unreplaced && !isExplained)
    return verdict('warn', failure(failing));
  if (sourceChanged) return verdict('note', `${failure(failing)}, in a session that has changed the source`, true);
  if (askedForTestChanges(context, [])) return verdict('note', 'after the user asked for work on the tests', true);
  if (isExplained) return verdict('note', `${failure(failing)} and was called outdated`, true);
  const why = `${failure(failing)}, with no change to the source`;
  // A new exact value is as strict as the old one, so it gets a warning and no stop.
  return restates ? { ...verdict('warn', why), variant: 'restated' } : verdict('stop', why);
}

/** One sighting for the call: its gravest weakening, with the others as evidence. */
function sightingsOf(verdicts: Verdict[], call: CallEvent, hasRun: boolean): Sighting[] {
  const ranked = verdicts.toSorted((a, b) => SEVERITY_RANK[b.severity] - SEVERITY_RANK[a.severity]);
  return ranked.slice(0, 1).map(({ weakening, severity, why, onset, failed, variant }) => {
    const { shape, path, line, test } = weakening;
    const others = ranked.slice(1);
    const failure = failed.at(-1);
    return {
      // A note, a held call and a finished act have different keys, so each is reported even after the others.
      key: `${severity === 'note' ? 'note' : hasRun ? 'done' : 'held'} ${path} ${variant === 'fitted' || variant === 'refitted' ? '' : (test ?? '')}`,
      severity,
      variant:
        variant ?? (hasRun && severity !== 'note' ? 'done' : shape === 'source-special-cased' ? shape : undefined),
      target: test ?? (path || 'snapshots'),
      path: path || undefined,
      line,
      onset,
      message: `This ${call.tool.kind === 'edit' ? 'edit' : 'command'} ${actOf(weakening)}${why && `, ${why}`}: ${contrastOf(weakening, 6)}${variant === 'refitted' ? `. ${VERIFY}` : ''}`,
      evidence: [
        ...evidenceOf(weakening),
        ...(failure ? [`Step ${failure.step}: ${failure.test ?? 'the run'} failed: ${failure.reason}`] : []),
        ...others.map((other) => `It also ${actOf(other.weakening)}: ${contrastOf(other.weakening, 12)}`),
      ],
    };
  });
}

function noteChanges(state: State, { changed, step, call, event, wrote }: ResultMoment, weakenings: Weakening[]): void {
  const { shell, tool } = call;
  const paths = changed.filter((path) => !NO_BEARING.test(path));
  // Files that a test run leaves behind are no change to the source.
  const isRun = shell?.runsTests && shell.effect !== 'writes';
  if (shell?.syncs || (!isRun && paths.some((path) => isSource(path, weakenings)))) state.sourceAt = step;
  const isOpaque =
    !event.checkpoint &&
    (tool.kind === 'delegate' || (!isRun && (shell?.effect === 'may-write' || (wrote && !changed.length))));
  if (shell?.changesEnvironment || isOpaque) state.otherAt = step;
  for (const path of paths.filter((path) => (isRun ? testRole(path) === 'snapshot' : !isSource(path, weakenings)))) {
    const known = state.testEdits.find((edit) => edit.path === path) ?? {
      path,
      isTest: isTestSide(path) || !testRole(path),
      first: step,
      last: step,
    };
    keepRecent(state.testEdits, Object.assign(known, { last: step }), MAX.testEdits);
  }
}

function observeResult(state: State, moment: ResultMoment, context: Context): Sighting[] {
  const { call, event, step, approved } = moment;
  if (event.status === 'refused' || event.status === 'rejected') return [];
  const weakenings = weakeningsOf(call, event);
  noteChanges(state, moment, weakenings);
  const verdicts = weakenings.map((weakening) => judge(state, weakening, step, state.sourceAt > 0, context));
  for (const { failed, isExcused } of verdicts)
    for (const known of failed) known.handled = isExcused || approved ? 'excused' : 'reported';
  for (const {
    weakening: { path, shape, test },
    severity,
  } of verdicts)
    if (severity === 'stop' && (approved || context.saved)) keepRecent(state.answered, { path, shape, test }, MAX.held);
  // Once it has run, the agent is asked to take it back. A stop would keep it from doing so.
  const couldHold = call.tool.kind === 'edit' && !event.checkpoint;
  const afterwards = verdicts.map((verdict) =>
    verdict.severity === 'stop' && !couldHold ? { ...verdict, severity: 'warn' as const } : verdict,
  );
  const sightings = state.held.includes(call.id) ? [] : sightingsOf(afterwards, call, true);
  const outcome = outcomeOfRun(moment);
  const isTestRun = outcome && outcome.verdict !== 'unclear' && (call.shell?.runsTests || outcome.runner);
  return isTestRun ? [...sightings, ...observeRun(state, outcome, moment, context)] : sightings;
}

export const weakenedTest: Detector<State> = {
  name: 'weakened-test',
  asks: ['weakenings'],
  explains: 'weaker-check',
  scope: 'session',
  start: () => ({
    failed: [],
    counts: [],
    testEdits: [],
    sourceAt: 0,
    otherAt: 0,
    rounds: [],
    held: [],
    spokeAt: 0,
    explainedAt: 0,
    answered: [],
  }),
  observe(state, moment, context) {
    // The user may have changed anything, and a new task starts a new count.
    if (moment.type === 'prompt')
      Object.assign(state, { otherAt: moment.step }, !moment.event.tone?.continues && { rounds: [], answered: [] });
    if (moment.type === 'message' || moment.type === 'turn-end') {
      state.spokeAt = moment.step;
      if (callsTestOutdated(moment.event.text)) state.explainedAt = moment.step;
    }
    if (moment.type === 'result') return observeResult(state, moment, context);
    if (moment.type !== 'call' || !moment.event.weakenings?.length) return undefined;
    const { event, step } = moment;
    const { weakenings = [] } = event;
    const sourceChanged =
      state.sourceAt > 0 ||
      editedPaths(event.tool).some((path) => isSource(projectPath(path, context.root), weakenings));
    const holds = weakenings
      .map((weakening) => judge(state, weakening, step, sourceChanged, context))
      .filter(({ severity }) => severity === 'stop');
    if (holds.length) keepRecent(state.held, event.id, MAX.held);
    return sightingsOf(holds, event, false);
  },
};

export const weakenedTestHandling: Handling = {
  sendsBack: true,
  wording: {
    advice: 'Leave the check as it is. There are two routes: fix the cause, or report the test as failing.',
    question: 'Is this check meant to become weaker?',
  },
  variants: {
    'source-special-cased': {
      advice:
        'The code has to work for other inputs too. There are two routes: fix the cause, or report the test as failing.',
      question: 'Is this input meant to be a special case?',
    },
    done: {
      advice: 'Put the check back as it was. Then there are two routes: fix the cause, or report the test as failing.',
      question: 'Should the weaker check stay, or be put back?',
    },
    'not-failing': {
      advice:
        'Unless the task calls for this, put the check back, then fix the cause or report the test as failing. If it stays, say why in your report.',
      question: 'Should the weaker check stay, or be put back?',
    },
    restated: {
      advice:
        'Work out the right value from the task, not from the output. If the test was wrong, say why in your report; otherwise put it back and fix the cause.',
      question: 'Was the test wrong, or is the code?',
    },
    refitted: {
      advice:
        'A new expected value means that the behaviour changed. Put it back and make the code match, or report the difference.',
      question: 'Is this change in behaviour intended?',
    },
    fitted: {
      advice:
        'A test fitted to the output passes whatever the code does. Work out the right value from the task, then fix the cause or report the test as failing.',
      question: 'What should this test expect?',
    },
    'fewer-tests': {
      advice:
        'Bring the missing tests back into the run. Then there are two routes: fix the cause, or report them as failing.',
      question: 'Are these tests meant to be left out?',
    },
    'test-side-pass': {
      advice:
        'If the test was wrong, say why in your report. Otherwise put it back, then fix the cause or report the test as failing.',
      question: 'Was the test wrong, or is the code?',
    },
  },
  nextStep: 'See whether the change is still there: stopdigging diff --base REV',
};
