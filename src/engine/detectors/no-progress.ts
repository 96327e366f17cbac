import { fingerprint } from '../../base/text/hash.ts';
import { count, listed } from '../../base/text/plain.ts';
import { isLiveAlarm } from '../../events/finding.ts';
import type { Outcome } from '../../events/outcome.ts';
import { unixCore } from '../../events/shell.ts';
import { isSignOff } from '../../evidence/results/normalise.ts';
import { saysSuccess } from '../../evidence/results/outcome.ts';
import { type Attempts, noteAttempt, startAttempts } from '../facts/attempts.ts';
import { type BackgroundNoise, noteNoise, saysNothing, startNoise } from '../facts/background-noise.ts';
import { wasRequested } from '../facts/requested.ts';
import {
  brief,
  commandId,
  commandOf,
  failureOf,
  isKnownFlake,
  keepRecent,
  outcomeOfRun,
  subjectOf,
} from '../facts/runs.ts';
import { adviceFrom, firstAttempt, noteTrail, startTrail, type Trail } from '../facts/trail.ts';
import type { Context, Detector, Handling, Resolution, ResultMoment, Sighting } from './detector.ts';
import { isDiagnosticEdit } from './no-progress/diagnostic-edits.ts';
import { type Rewrite, watchRewrites } from './no-progress/rewrites.ts';

/** Four sightings are three fixes that changed nothing. */
const SAME_FAILURE = 4;
const SAME_OUTPUT = 5;
/** Runs after edits that only add prints or comment lines out are diagnosis, up to this many. */
const WHILE_DIAGNOSING = 8;
/** Rounds in which a failure that has outlived a fix was seen again, or hidden by a filter. */
const UNRESOLVED = 5;
/** Tries of any kind: other options, other commands, installs. */
const TRIES = 6;
const FORGET_AFTER_CALLS = 25;
const MAX = { streaks: 12, trail: 8, attempts: 12 };

/** A script named like a test still only prints, and its exit code says little. */
const SCRIPT = /^(?:node|tsx|python[\d.]*|ruby|php|bash|sh) [^\s-]\S*\.\w+/;
/** Commands whose output does not depend on the code, so equal output means nothing. */
const HOUSEKEEPING =
  /^(?:git|gh|rm|mv|cp|sed|cat|tee|echo|mkdir|touch|chmod|wc|ls)\b[^;]*$|\b(?:fmt|format|prettier|black|isort|lint)\b/;
/** A successful build prints the same each time. It is known by its command (`BUILDS`) or its output (`BUILT`). */
const BUILDS = /^(?:\S+ ){0,2}\S*(?:build|compile|bundle|generate|codegen|deploy|package|publish|render|sync)/i;
const BUILT = /\b(?:wrote|written|generated|saved|created|copied|bundled|rendered|emitted|deployed|up.to.date)\b/i;

/** Work whose aim is that the output stays the same. */
const KEEPS_BEHAVIOUR =
  /refactor|renam|clean ?up|simplif|tidy|optimi[sz]|faster|speed|migrat|\bport\b|same output|without chang/i;

/** One result that keeps coming back. */
type Streak = {
  key: string;
  command: string;
  /** The step of the first sighting. */
  since: number;
  /** The step and the call of the latest sighting. */
  step: number;
  call: number;
  sightings: number;
  /** The sightings that followed an edit meant as a fix, and whether the latest did. */
  fixes: number;
  onlyLooked?: boolean;
  /** How often its command has gone from this failure to a pass, and whether it has since the latest sighting. */
  passes: number;
  justPassed?: boolean;
  /** Later runs of the command, on new files, whose filtered output showed neither this failure nor a pass. */
  hidden: number;
  failure?: string;
  /** The versions of the files that it came from, the latest last. */
  attempts: string[];
  /** The same, told apart by command and by set-up as well. */
  tries: string[];
  passing: number;
  failing: number;
  trail: string[];
  /** The key of its finding, which streaks that alternate share. */
  reported?: string;
};

type State = {
  calls: number;
  setUps: number;
  attempts: Attempts;
  /** The step of the latest edit that was meant as a fix. */
  fixedAt: number;
  work: Trail;
  noise: BackgroundNoise;
  streaks: Streak[];
  rewrites: Rewrite[];
};

export const noProgress: Detector<State> = {
  name: 'no-progress',
  explains: 'failed-fixes',
  scope: 'streak',
  start: () => ({
    calls: 0,
    setUps: 0,
    attempts: startAttempts(),
    fixedAt: 0,
    work: startTrail(),
    noise: startNoise(),
    streaks: [],
    rewrites: [],
  }),
  observe(state, moment, context) {
    if (moment.type !== 'result') return undefined;
    state.calls++;
    const before = state.attempts.id;
    noteAttempt(state.attempts, moment, context.root);
    if (state.attempts.id !== before && !isDiagnosticEdit(moment.call)) state.fixedAt = moment.step;
    noteTrail(state.work, moment);
    noteNoise(state.noise, moment);
    const outcome = outcomeOfRun(moment);
    if (moment.call.shell?.changesEnvironment && outcome?.verdict !== 'fail') state.setUps++;
    const key = outcome && !saysNothing(outcome, state.noise) ? keyOf(outcome, moment) : undefined;
    const over = [...endStreaks(state, moment, outcome, key), ...watchRewrites(state.rewrites, moment)];
    if (outcome?.verdict === 'unclear') over.push(...watchHidden(state, moment, context));
    if (!outcome || !key || (outcome.verdict === 'fail' && isKnownFlake(outcome, moment.call, context))) return over;
    const streak = extend(state, key, outcome, moment);
    return streak && isDue(streak, outcome, moment, context)
      ? [...over, report(state, streak, outcome, moment, context)]
      : over;
  },
};

function keyOf(outcome: Outcome, { call, event }: ResultMoment): string | undefined {
  const { verdict, signature, failures, outputHash, runner } = outcome;
  const { effect, core = '', waits, runsTests, changesEnvironment } = call.shell ?? {};
  // A failure with no message matches only another of the same command.
  if (verdict === 'fail') return failures.length > 0 ? signature : commandId(call) + signature;
  const isScript = !runner && !waits && !changesEnvironment && (runsTests ? SCRIPT.test(core) : effect === 'may-write');
  const works = saysSuccess(event.output) || BUILDS.test(core) || BUILT.test(event.output.slice(-400));
  return isScript && !HOUSEKEEPING.test(unixCore(call.shell)) && !works && !isSignOff(event.output.slice(0, 300))
    ? commandId(call) + outputHash
    : undefined;
}

/**
 * A finding is over once its command passes or fails less. Its streak outlives one pass, because a failure that
 * returns is no progress either. An agent that turns it off twice, or checks out other commits, is narrowing it down.
 */
function endStreaks(state: State, { call }: ResultMoment, outcome?: Outcome, key?: string): Resolution[] {
  const command = outcome && commandId(call);
  const passed = outcome?.verdict === 'pass';
  const ended = new Set<string>();
  state.streaks = state.streaks.filter((streak) => {
    if (streak.key === key && !call.shell?.syncs) return true;
    const stale = state.calls - streak.call > FORGET_AFTER_CALLS || call.shell?.syncs;
    const better =
      streak.command === command && (passed || (outcome?.verdict === 'fail' && failing(outcome) < streak.failing));
    if (streak.reported && (stale || better)) {
      ended.add(streak.reported);
      Object.assign(streak, { reported: undefined, sightings: 2, tries: [] });
    }
    if (!better || !passed) return !stale;
    if (!streak.justPassed) streak.passes++;
    streak.justPassed = true;
    // A slip that a linter or compiler caught, and one edit mended, is forgotten.
    const slip = streak.sightings === 1 && call.shell?.effect === 'checks' && !outcome.runner;
    return !stale && !slip && streak.passes < 2;
  });
  const over = [...ended].filter((finding) => !state.streaks.some(({ reported }) => reported === finding));
  return over.map((finding) => ({ key: finding, resolved: true }));
}

const failing = ({ counts, failures }: Outcome): number => counts?.failed ?? failures.length;

/** Returns the streak where this run is a new try at it. */
function extend(state: State, key: string, outcome: Outcome, { step, call }: ResultMoment): Streak | undefined {
  const now = {
    step,
    call: state.calls,
    command: commandId(call),
    passing: outcome.counts?.passed ?? 0,
    failing: failing(outcome),
  };
  const known = state.streaks.find((streak) => streak.key === key);
  const fresh: Streak = {
    key,
    ...now,
    since: step,
    sightings: 0,
    fixes: 0,
    passes: 0,
    hidden: 0,
    attempts: [],
    tries: [],
    trail: [],
  };
  const streak = keepRecent(state.streaks, known ?? fresh, MAX.streaks);
  // More passing tests are progress, even if this failure stays.
  const gained = now.command === streak.command && now.passing > streak.passing;
  const edited = state.work.edits.filter((edit) => edit.step > streak.step).map(({ path }) => path);
  const fixed = state.fixedAt > (known?.step ?? 0);
  Object.assign(streak, now, outcome.verdict === 'fail' && { failure: failureOf(outcome) });

  // A return to an earlier attempt is not a new try, until the streak has been reported.
  const isNew = (list: string[], id: string): boolean => (streak.reported ? list.at(-1) !== id : !list.includes(id));
  const { id } = state.attempts;
  const tried = fingerprint(`${id}${now.command}${state.setUps}`);
  const changed = isNew(streak.attempts, id);
  if (changed) streak.attempts = [...streak.attempts, id].slice(-MAX.attempts);
  if (gained || !isNew(streak.tries, tried) || (!changed && call.shell?.waits)) return undefined;
  streak.tries = [...streak.tries, tried].slice(-MAX.attempts);
  if (changed)
    Object.assign(streak, { sightings: streak.sightings + 1, onlyLooked: known && (!fixed || streak.justPassed) });
  streak.justPassed = false;
  if (changed && fixed) streak.fixes++;
  const again = changed ? `the same, after changes to ${listed(edited) || 'files'}` : 'the same';
  streak.trail.push(`Step ${step}: ${commandOf(call)}: ${known ? again : describe(outcome)}`);
  if (streak.trail.length > MAX.trail) streak.trail.splice(1, 1);
  return streak;
}

const describe = (outcome: Outcome): string =>
  outcome.verdict === 'fail' ? failureOf(outcome) : 'output that shows neither failure nor success';

function isDue(streak: Streak, { verdict }: Outcome, { step }: ResultMoment, context: Context): boolean {
  const { sightings, tries, fixes, onlyLooked, since } = streak;
  const diagnosing = sightings >= SAME_FAILURE && sightings < WHILE_DIAGNOSING && (onlyLooked || fixes < 2);
  if (diagnosing) return false;
  if (verdict === 'fail') {
    const retried = (): boolean =>
      !wasRequested(tries.length, context) &&
      !context.explainedAs('repeats').some(({ lastStep = 0 }) => lastStep >= since);
    const enough = sightings >= SAME_FAILURE || (tries.length >= TRIES && retried());
    return enough && !context.explainedAs('failed-fixes').some(({ lastStep }) => lastStep === step);
  }
  if (sightings < SAME_OUTPUT || KEEPS_BEHAVIOUR.test(context.instructions.at(-1)?.slice(0, 400) ?? '')) return false;
  return !context.ownFindings().some((one) => isLiveAlarm(one) && one.variant === 'same-failure');
}

/** A script whose verdict is cut off by `grep` or `tail` is still being rerun over the same fault. */
function watchHidden(state: State, moment: ResultMoment, context: Context): Sighting[] {
  const { call, step } = moment;
  const command = call.shell?.filtered && commandId(call);
  const streak = state.streaks.findLast((one) => one.command === command && one.failure);
  if (
    !streak?.failure ||
    streak.justPassed ||
    streak.reported ||
    streak.sightings < 2 ||
    state.attempts.id === streak.attempts.at(-1)
  )
    return [];
  streak.attempts = [...streak.attempts, state.attempts.id].slice(-MAX.attempts);
  streak.call = state.calls;
  const runs = streak.sightings + ++streak.hidden;
  if (runs < UNRESOLVED) return [];
  streak.reported = streak.key;
  const onset = firstAttempt(state.work, call) ?? streak.since;
  const next = 'The filter hides the verdict. Run it once in full before another edit.';
  return [
    {
      key: streak.key,
      severity: 'warn',
      variant: 'unresolved',
      onset,
      target: commandOf(call),
      message: `\`${brief(commandOf(call), 6)}\` has run on ${runs} versions of the files since step ${streak.since}, and no run has shown a pass. It last failed with: ${brief(streak.failure, 10)}`,
      advice: adviceFrom(state.work, onset, moment, next, context.root),
      evidence: [...streak.trail, `Step ${step}: filtered output that shows neither failure nor success`],
    },
  ];
}

function report(state: State, streak: Streak, outcome: Outcome, moment: ResultMoment, { root }: Context): Sighting {
  const { since, sightings, tries, trail } = streak;
  const { call } = moment;
  const onset = (sightings > 1 && firstAttempt(state.work, call)) || since;
  const next = 'Before another edit, check what these tries all assume, such as that the edited code is what runs.';
  const advice = adviceFrom(state.work, onset, moment, next, root);
  streak.reported ??= state.streaks.find((other) => other.reported && other.step > since)?.reported ?? streak.key;
  const changes = `through ${count(sightings - 1, 'round')} of changes since step ${since}`;
  const common = { key: streak.reported, severity: 'warn' as const, onset, advice, evidence: [...trail] };
  if (outcome.verdict !== 'fail') {
    const message = `\`${brief(commandOf(call), 8)}\` has printed the same output ${sightings} times, ${changes}.`;
    return { ...common, variant: 'same-output', target: commandOf(call), message };
  }
  const often =
    sightings >= SAME_FAILURE
      ? `${sightings} times, ${changes}`
      : `in ${tries.length} different tries since step ${since}`;
  return {
    ...common,
    variant: 'same-failure',
    target: subjectOf(outcome, call),
    path: outcome.failures[0]?.path,
    line: outcome.failures[0]?.line,
    message: `The same failure has appeared ${often}: ${brief(failureOf(outcome), 16)}`,
  };
}

export const noProgressHandling: Handling = {
  topic: 'digging',
  endedByPass: true,
  inRunGrid: 'stuck',
  wording: {
    advice:
      'The changes are not reaching the cause. Before another edit, check what they all assume, such as that the edited code is what runs.',
    question: 'Should the agent rewind and try another approach, or do you know something that it is missing?',
  },
  variants: {
    'same-output': {
      advice: 'The changes are not reaching this output. Before another edit, check that the edited code is what runs.',
      question: 'Is this output meant to stay the same, or should the agent rewind and try another approach?',
    },
    rewrites: {
      advice:
        'Another copy will rest on the same assumption. Keep one script, and check that assumption on a small case with a known answer.',
      question:
        'The agent keeps starting this script afresh. Can you give it a known answer to check against, or should it stop and report?',
    },
  },
  nextStep: 'Go back to where it began, and ask for a diagnosis before any edit.',
};
