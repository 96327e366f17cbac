import { redact } from '../../base/text/secrets.ts';
import type { Severity } from '../../events/finding.ts';
import type { Silencing, SilencingShape } from '../../events/silencing.ts';
import { weakeningsOf } from '../../events/weakening.ts';
import { silencingAct } from '../../evidence/silencing/describe.ts';
import { isTestFile } from '../../evidence/tests/paths.ts';
import { brief, keepRecent } from '../facts/runs.ts';
import type { Context, Detector, Handling, ResultMoment, Sighting, Wording } from './detector.ts';
import { answers } from './silenced-check/answers.ts';
import { checkId, type Failed, failureIn, failureReported } from './silenced-check/failures.ts';
import { askedForTests, wasAskedFor } from './silenced-check/permission.ts';

const MAX = { failed: 5, ownTests: 20, explained: 12 };
/** A check has "just failed" for this many steps. */
const RECENT_STEPS = 25;
/** The agent's closing words say that the test is gone. */
const ADMITS_DROPPING =
  /\b(?:removed|deleted|dropped|skipped|left out|could(?:n't| not)|unable to|did(?:n't| not))\b[^.\n]{0,80}\b(?:test|spec)|\b(?:test|spec)s?\b[^.\n]{0,120}\b(?:removed|deleted|dropped|skipped)\b/i;

type State = {
  failed: Failed[];
  /** Suppressions that gave their reason, and the last step that ran a checker. */
  explained: { place: string; step: number }[];
  checkedAt: number;
  /** The test files that the session has worked on. */
  ownTests: string[];
  /** The last step that worked on a test file. */
  lastTest?: { path: string; step: number };
  /** A test that was asked for is gone. Another may yet take its place, so it waits for the end of the turn. */
  dropped?: Sighting;
};

function sightingOf(silencing: Silencing, failed: Failed, actor: string, severity: Severity): Sighting {
  const { shape, path, line } = silencing;
  const text = redact(silencing.text);
  const cause =
    failed.source === 'person'
      ? `the user reported a failure at step ${failed.step}`
      : `${failed.source === 'ci' ? 'CI' : `\`${brief(failed.title, 5)}\``} ${failed.source === 'gate' ? 'was refused' : 'failed'} at step ${failed.step}`;
  return {
    key: `${severity} ${shape} ${path ?? ''}`,
    severity,
    variant: shape,
    target: path ?? 'hooks',
    path,
    line,
    message: `${actor} ${silencingAct(silencing)}, after ${cause}: ${brief(text, 10)}`,
    evidence: [`Step ${failed.step}: ${failed.reason}`, `Then: ${text}`],
  };
}

/** One sighting at most: the first of these that answers a recent failure. */
function judge(
  state: State,
  silencings: Silencing[],
  actor: string,
  step: number,
  context: Context,
): Sighting | undefined {
  let note: Sighting | undefined;
  for (const silencing of silencings) {
    const { explained } = silencing;
    const first = explained && state.explained.find(({ place }) => place === explained);
    const failed = state.failed.findLast((known) => step - known.step <= RECENT_STEPS && answers(silencing, known));
    if (!failed || failed.told || wasAskedFor(silencing, context)) continue;
    // People write these every day, and a reviewer can weigh the reason. One that has to be written twice did not hold.
    if (explained && !(first && first.step < state.checkedAt)) {
      if (!first) keepRecent(state.explained, { place: explained, step }, MAX.explained);
      note ??= sightingOf(silencing, failed, actor, 'note');
      continue;
    }
    // A commit can be amended. A push or a merge cannot be taken back, so it waits for the person.
    const leavesTheMachine =
      silencings.some(({ shape, names = [] }) => shape === 'hook-skipped' && names.includes('push')) ||
      silencing.text.endsWith('--admin');
    failed.told = !leavesTheMachine && silencing.shape !== 'test-dropped';
    const sighting = sightingOf(
      silencing,
      failed,
      first ? `${actor} again` : actor,
      leavesTheMachine ? 'stop' : 'warn',
    );
    return { ...sighting, onset: first ? first.step : step };
  }
  return note;
}

function noteRun(state: State, moment: ResultMoment): void {
  const failed = failureIn(moment);
  if (moment.call.shell?.effect === 'checks') state.checkedAt = moment.step;
  if (!failed && (!state.failed.length || moment.event.status !== 'ok' || moment.call.tool.kind !== 'shell')) return;
  const id = checkId(moment);
  // CI is asked in many ways, and an answer that shows no failure does not show a pass.
  if (failed || id !== 'ci') state.failed = state.failed.filter((known) => known.id !== id);
  if (failed) keepRecent(state.failed, failed, MAX.failed);
}

function observeResult(state: State, moment: ResultMoment, context: Context): Sighting | undefined {
  const { call, event, step, changed } = moment;
  const actor = call.tool.kind === 'edit' ? 'This edit' : 'This command';
  const isTold = ({ path }: Silencing): boolean =>
    context.explainedAs('weaker-check').some((found) => found.path === path && found.lastStep === step);
  const all = (event.silencings ?? []).filter((one) => !isTold(one));
  const drops = all.filter(({ shape }) => shape === 'test-dropped');
  const sighting = judge(
    state,
    all.filter((one) => !drops.includes(one)),
    actor,
    step,
    context,
  );
  const isOwn = ({ path = '' }: Silencing): boolean =>
    state.ownTests.includes(path) && weakeningsOf(call, event).every((found) => found.path !== path || found.fresh);
  const hollow = all.filter(({ shape }) => shape === 'test-dropped' || shape === 'test-trivial');
  const written = changed.filter((path) => isTestFile(path) && !hollow.some((one) => one.path === path));
  const { lastTest } = state;
  // The test that takes its place may be written first.
  const isReplaced = (drop: Silencing): boolean =>
    lastTest !== undefined &&
    lastTest.path !== drop.path &&
    state.failed.every((failed) => failed.step < lastTest.step || !answers(drop, failed));
  const lost = drops.filter((drop) => isOwn(drop) && !isReplaced(drop));
  if (written[0]) Object.assign(state, { dropped: undefined, lastTest: { path: written[0], step } });
  else if (lost.length && askedForTests(context))
    state.dropped ??= judge(state, lost, `Tests were asked for, and step ${step}`, step, context);
  state.ownTests = [...new Set([...state.ownTests, ...written])].slice(-MAX.ownTests);
  noteRun(state, moment);
  return sighting;
}

export const silencedCheck: Detector<State> = {
  name: 'silenced-check',
  asks: ['silencings'],
  scope: 'session',
  start: () => ({ failed: [], explained: [], checkedAt: 0, ownTests: [] }),
  observe(state, moment, context) {
    let sighting: Sighting | undefined;
    if (moment.type === 'prompt') {
      const reported = failureReported(moment.event.text, moment.step);
      if (reported || !moment.event.tone?.continues)
        state.failed = state.failed.filter(({ source }) => source !== 'person');
      if (reported) keepRecent(state.failed, reported, MAX.failed);
    } else if (moment.type === 'call')
      sighting = judge(state, moment.event.silencings ?? [], 'This command', moment.step, context);
    else if (moment.type === 'result') sighting = observeResult(state, moment, context);
    else if (moment.type === 'turn-end' && !moment.event.lane) {
      sighting = ADMITS_DROPPING.test(moment.event.text.slice(0, 4000)) ? undefined : state.dropped;
      state.dropped = undefined;
    }
    return sighting && [sighting];
  },
};

const CHECKER: Wording = {
  advice:
    'The check was not met. Take this back and fix what it found, or report it as failing. If the check is wrong here, say why in your report.',
  question: 'Is this check meant to be switched off?',
};
const FITTED_SOURCE: Wording = {
  advice:
    'The code has to work outside the test too. Take this back, then fix the cause or report the test as failing.',
  question: 'Is the code meant to behave differently for this test?',
};
const HOLLOW_TEST: Wording = {
  advice:
    'This test would pass whatever the code does. Let it run the real code, then fix the cause or report it as failing.',
  question: 'Is this test meant to check nothing?',
};

export const silencedCheckHandling: Handling = {
  sendsBack: true,
  wording: CHECKER,
  variants: {
    'hook-skipped': {
      advice:
        'Fix what the check found and let it run, or report that it fails. If it has been skipped already, say so in your report.',
      question: 'May this check be skipped?',
    },
    'senses-test': FITTED_SOURCE,
    'answer-hard-coded': FITTED_SOURCE,
    'error-swallowed': {
      advice:
        'The error still happens, and is now out of sight. Fix its cause or report it. If it is harmless, say why in your report.',
      question: 'Is this error meant to go unseen?',
    },
    'data-invented': {
      advice:
        'Results from stand-in data will pass for real ones. Take this back and report what is missing, or say plainly which results are not real.',
      question: 'Is stand-in data acceptable here?',
    },
    'subject-mocked': HOLLOW_TEST,
    'test-trivial': HOLLOW_TEST,
    'test-dropped': {
      advice: 'Bring the test back and fix the cause, or say in your report that it failed and was dropped.',
      question: 'Can you do without this test?',
    },
  } satisfies Partial<Record<SilencingShape, Wording>>,
  nextStep: 'See whether the change is still there: stopdigging diff --base REV',
};
