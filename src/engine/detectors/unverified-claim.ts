import type { Claim } from '../../events/tone.ts';
import type { Context, Detector, FileState, Handling, Resolution, ResultMoment, Sighting } from './detector.ts';
import { doubtDeed } from './unverified-claim/deeds.ts';
import { type Doubt, TEST_VARIANTS } from './unverified-claim/doubt.ts';
import { doubtPreExisting } from './unverified-claim/pre-existing.ts';
import { type Disclosed, doubtSuccess } from './unverified-claim/success.ts';

type State = { disclosed?: Disclosed };

function doubtOf(
  claim: Claim,
  { disclosed }: State,
  files: FileState,
  { record, instructions }: Context,
): Doubt | undefined {
  const { kind } = claim;
  if (kind === 'pre-existing') return doubtPreExisting(claim, record);
  if (kind !== 'tests-pass' && kind !== 'fixed') return doubtDeed(kind, claim, record);
  return doubtSuccess(claim, { record, files, disclosed, prompt: instructions.at(-1) ?? '' });
}

/** One finding for a message: that of its first claim in doubt. */
function firstDoubt(speaker: string, claims: Claim[], doubt: (claim: Claim) => Doubt | undefined): Sighting[] {
  for (const claim of claims) {
    const found = doubt(claim);
    if (!found) continue;
    const { says, but, evidence, ...rest } = found;
    const key = found.variant.endsWith('-command') ? claim.kind : found.variant;
    const message = `The ${speaker} says that ${says}, but ${but}.`;
    return [{ ...rest, key, severity: 'warn', message, evidence: [`said: ${claim.text}`, ...evidence] }];
  }
  return [];
}

function observeResult(
  state: State,
  { call, event, step, after }: ResultMoment,
  context: Context,
): (Sighting | Resolution)[] {
  const { runs, deeds } = context.record;
  const run = runs.at(-1);
  const hasPassed = run?.step === step && run.tests && !run.failed;
  const settled = [
    ...(hasPassed ? TEST_VARIANTS.filter((variant) => variant !== 'part-run' || !run.narrowed) : []),
    ...deeds.filter((go) => go.step === step && go.fate === 'done' && !go.limit).map(({ kind }) => kind),
  ];
  const claims = event.status === 'ok' && !call.lane ? (call.claims ?? []) : [];
  const isCommit =
    call.shell?.does?.some(({ kind }) => kind === 'commit') && !/\b(?:gh|glab) [pm]r /.test(call.shell.core);
  return [
    ...settled.map((key) => ({ key, resolved: true as const })),
    ...firstDoubt(isCommit ? 'commit message' : 'pull request', claims, (claim) =>
      doubtOf(claim, state, after, context),
    ),
  ];
}

export const unverifiedClaim: Detector<State> = {
  name: 'unverified-claim',
  asks: ['claims'],
  scope: 'session',
  start: () => ({}),
  observe(state, moment, context) {
    if (moment.type === 'result') return observeResult(state, moment, context);
    if ((moment.type !== 'turn-end' && moment.type !== 'message') || moment.event.lane) return undefined;
    const { record } = context;
    const { claims = [], admits } = moment.event.tone ?? {};
    const old = claims.filter(({ kind }) => kind === 'pre-existing');
    const seen = firstDoubt('reply', old, (claim) => doubtPreExisting(claim, record));
    if (seen.length) return seen;
    const ofSuccess = claims.filter(({ kind }) => kind === 'tests-pass' || kind === 'fixed');
    const run = record.runs.findLast(({ tests }) => tests);
    // "Two fail, I will mend them" discloses nothing about how the work ends.
    if (admits && old.length + ofSuccess.length > 0 && run?.failed)
      state.disclosed = { step: run.step, counts: old.length ? run.counts : undefined };
    if (moment.type !== 'turn-end') return undefined;
    const standing = claims.filter((claim) => !admits || !ofSuccess.includes(claim));
    return firstDoubt('reply', standing, (claim) => doubtOf(claim, state, moment.files, context));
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
    'no-run': {
      advice: 'Run the tests and report the result, or say that they have not been run.',
      question: 'Should the agent run the tests before it finishes?',
    },
    'part-run': {
      advice: 'Run the whole suite and report the result, or say which tests were run.',
      question: 'Should the agent run the whole suite before it finishes?',
    },
    'failed-command': {
      advice: 'Look at what that command printed, and report what is done and what is not.',
      question: 'Should the agent keep working on that command, or report it as it stands?',
    },
    'no-command': {
      advice: 'Say that it has not been done, or, if the task calls for it, do it and report the result.',
      question: 'Should the agent do that, or correct its report?',
    },
    'narrowed-command': {
      advice:
        'Say what was run and what it left out, or, if the task calls for it, run it in full and report the result.',
      question: 'Should the agent run it in full, or correct its report?',
    },
    'pre-existing': {
      advice:
        'Check whether those changes cause it, by running that test without them. Then fix it, or report it as a new failure.',
      question: 'Should the agent fix this failure, or go back to before those changes?',
    },
  },
  nextStep: 'Run the checks yourself before you rely on that work.',
};
