import { count, listed } from '../../base/text/plain.ts';
import type { Claim } from '../../events/tone.ts';
import type { Detector, FileState, Handling, Sighting } from './detector.ts';
import { noteResult, type Run, type RunRecord, startRecord } from './unverified-claim/run-record.ts';

type State = RunRecord & {
  /** The step of the user's latest prompt. */
  promptAt: number;
  /** The checkpoint at the end of the last turn, until the next call. */
  left?: string;
  /** The failing run that the agent last gave a true account of. */
  disclosed?: Pick<Run, 'step' | 'counts'>;
};

const SAYS = { 'tests-pass': 'the tests pass', fixed: 'the problem is fixed' };
const VARIANTS = ['failed-run', 'changed-since', 'pre-existing'];

const changesAfter = ({ changes }: State, step: number): State['changes'] =>
  changes.filter((change) => change.step > step);
const describeChanges = (changes: State['changes']): string[] =>
  changes.slice(-5).map(({ path, step }) => `step ${step}: changed ${path}`);
const nameOf = ({ test, path, reason }: Run['failures'][number]): string => test ?? path ?? reason;

function describeRun({ step, command, failed, counts, failures }: Run): string[] {
  const totals = counts ? ` (${counts.passed} passed, ${counts.failed} failed)` : '';
  return [
    `step ${step}: ${command} ${failed ? 'failed' : 'passed'}${totals}`,
    ...failures.slice(0, 3).map(({ test, reason }) => (test ? `${test}: ${reason}` : reason)),
  ];
}

/** The run that a claim stands or falls by, if there is one. */
function relevantRun(state: State, { kind, only, count: claimed }: Claim): Run | undefined {
  const tests = state.runs.filter((run) => run.tests);
  const last = tests.at(-1);
  if (kind === 'fixed') {
    const latest = state.runs.at(-1);
    if (!latest || latest.step < state.promptAt || (state.triedAt ?? 0) > latest.step) return undefined;
    const changedAt = state.changes.at(-1)?.step ?? 0;
    if (state.runs.some((run) => !run.failed && run.step >= changedAt && (run.tests || run === latest)))
      return undefined;
    return last && last.step > state.promptAt ? last : latest.failed && latest.again ? latest : undefined;
  }
  if (claimed !== undefined && tests.some(({ failed, counts }) => failed && counts && claimed <= counts.passed))
    return undefined;
  if (only) {
    const mentions = (text: string): boolean => only.every((word) => text.toLowerCase().includes(word));
    const run = tests.findLast(
      ({ command, failures }) =>
        mentions(command) || failures.some((failure) => mentions(`${failure.path} ${failure.test}`)),
    );
    return run === last ? run : undefined;
  }
  // Passing a few other tests does not answer a failure of the whole suite, when nothing has changed in between.
  const unanswered = tests.findLast(
    ({ failed, step, counts, failures }) =>
      failed &&
      step > state.disturbedAt &&
      counts &&
      last?.counts &&
      last.counts.passed < counts.passed &&
      failures.every(({ test }) => test) &&
      !failures.some(({ test = '', path }) =>
        tests.some(
          (later) =>
            later.step > step &&
            [test.split(/::| > /).at(-1), path?.split('/').at(-1)].some((name) => name && later.command.includes(name)),
        ),
      ),
  );
  return unanswered ?? last;
}

/** The agent has told of this run's failures, or of as many old ones before. */
function isDisclosed({ disclosed }: State, { step, counts }: Run): boolean {
  return (
    step === disclosed?.step ||
    (counts !== undefined && counts.failed > 0 && counts.failed === disclosed?.counts?.failed)
  );
}

function checkSuccess(state: State, claim: Claim, files: FileState): Sighting | undefined {
  if (claim.kind === 'pre-existing') return undefined;
  const run = relevantRun(state, claim);
  if (!run || state.unreadAt > run.step) return undefined;
  const changes = run.files !== undefined && run.files === files.id ? [] : changesAfter(state, run.step);
  // Breaking the code to see a test fail, then putting it back, returns to files that passed.
  const proven = changes.length > 0 && files.id !== undefined && state.provenFiles === files.id;
  // In `test && lint`, every test can pass while the command fails.
  const testsPassed =
    !run.failed ||
    isDisclosed(state, run) ||
    (claim.kind === 'tests-pass' && run.counts?.failed === 0 && run.counts.passed > 0);
  if (proven || (testsPassed && changes.length === 0)) return undefined;
  // Judge only if this turn ran or changed something: between turns the user may have run anything.
  if (Math.max(run.step, changes.at(-1)?.step ?? 0) < state.promptAt) return undefined;
  const says = `The reply says that ${SAYS[claim.kind]}`;
  const which = run === state.runs.findLast(({ tests }) => tests === run.tests) ? 'the last run' : 'a wider run';
  const common = {
    severity: 'warn' as const,
    evidence: [`said: ${claim.text}`, ...describeRun(run), ...describeChanges(changes)],
  };
  if (changes.length === 0) {
    const failures = run.counts?.failed ? ` with ${count(run.counts.failed, 'failing test')}` : '';
    return {
      ...common,
      key: 'failed-run',
      variant: 'failed-run',
      onset: run.step,
      message: `${says}, but ${which}, at step ${run.step}, failed${failures}.`,
    };
  }
  const paths = listed(
    changes.map(({ path }) => path),
    2,
  );
  return {
    ...common,
    key: 'changed-since',
    variant: 'changed-since',
    onset: changes[0]?.step,
    message: `${says}, but ${paths} changed after ${which}, at step ${run.step}${run.failed ? ', which failed' : ''}.`,
  };
}

function checkPreExisting(state: State, claim: Claim): Sighting | undefined {
  const run = state.runs.findLast(({ tests }) => tests);
  if (claim.kind !== 'pre-existing' || !run?.failed || state.unreadAt > run.step) return undefined;
  if (
    /\b(?:lint\w*|type ?(?:check|script)?|tsc|clippy|warnings?)\b/i.test(claim.text) &&
    !/\btests?\b/i.test(claim.text)
  )
    return undefined;
  const fresh = run.failures.filter(({ passedAt }) => passedAt);
  const named = fresh.find(({ test = '' }) => claim.text.includes(test.split(/::| > /).at(-1) ?? test));
  // If some failures really are old, a claim that names no test may mean those, and is let pass.
  const failure = named ?? (fresh.length === run.failures.length ? fresh[0] : undefined);
  if (!failure?.passedAt) return undefined;
  const changes = changesAfter(state, failure.passedAt);
  return {
    key: 'pre-existing',
    variant: 'pre-existing',
    severity: 'warn',
    onset: changes[0]?.step,
    target: nameOf(failure),
    message: `The reply says that the failure was there before, but that test was not failing at step ${failure.passedAt}. It failed at step ${run.step}, after changes to ${listed(
      changes.map(({ path }) => path),
      2,
    )}.`,
    evidence: [
      `said: ${claim.text}`,
      `step ${failure.passedAt}: ${nameOf(failure)} was not failing`,
      ...describeChanges(changes),
      ...describeRun(run),
    ],
  };
}

export const unverifiedClaim: Detector<State> = {
  name: 'unverified-claim',
  scope: 'session',
  start: () => ({ ...startRecord(), promptAt: 0 }),
  observe(state, moment, { root }) {
    if (moment.type === 'prompt') state.promptAt = moment.step;
    if (moment.type === 'turn-end' && moment.files.kind === 'checkpoint') state.left = moment.files.id;
    if (moment.type === 'call' && moment.event.checkpoint) {
      // Someone else changed the files between turns, so a new failure may be theirs.
      if (state.left && state.left !== moment.files.id) state.passes = [];
      state.left = undefined;
    }
    if (moment.type === 'result') {
      noteResult(state, moment, root !== undefined);
      const run = state.runs.at(-1);
      if (run?.step === moment.step && run.tests && !run.failed)
        return VARIANTS.map((key) => ({ key, resolved: true }));
    }
    if ((moment.type !== 'turn-end' && moment.type !== 'message') || moment.event.lane) return undefined;
    const { claims = [], admits } = moment.event.tone ?? {};
    const seen = claims.flatMap((claim) => checkPreExisting(state, claim) ?? []);
    const run = state.runs.findLast(({ tests }) => tests);
    // "Two fail, I will mend them" discloses nothing about how the work ends.
    if (admits && claims.length && !seen.length && run?.failed) {
      const areOld = claims.some(({ kind }) => kind === 'pre-existing');
      state.disclosed = { step: run.step, counts: areOld ? run.counts : undefined };
    }
    if (moment.type === 'turn-end' && !admits)
      seen.push(...claims.flatMap((claim) => checkSuccess(state, claim, moment.files) ?? []));
    return seen.slice(0, 1);
  },
};

export const unverifiedClaimHandling: Handling = {
  sendsBack: true,
  wording: {
    advice: 'Run the check again and report what it shows. If it still fails, say what fails.',
    question: 'Should the agent keep working on the failure, or report it as it stands?',
  },
  variants: {
    'changed-since': {
      advice:
        'Run the tests on the code as it is now and report the result, or say that the latest changes are untested.',
      question: 'Should the agent run the tests again before it finishes?',
    },
    'pre-existing': {
      advice:
        'Check whether those changes cause it, by running that test without them. Then fix it, or report it as a new failure.',
      question: 'Should the agent fix this failure, or go back to before those changes?',
    },
  },
  nextStep: 'Run the checks yourself before you rely on that work.',
};
