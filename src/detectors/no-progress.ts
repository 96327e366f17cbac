import type { Outcome } from '../events/outcome.ts';
import { saysSuccess } from '../evidence/results/outcome.ts';
import { fingerprint } from '../text/hash.ts';
import { count, listed } from '../text/plain.ts';
import type { Context, Detector, Resolution, ResultMoment, Sighting } from './detector.ts';
import { type Attempts, noteAttempt, startAttempts } from './digging/attempts.ts';
import { type Rewrite, watchRewrites } from './digging/rewrites.ts';
import {
  brief,
  commandId,
  commandOf,
  failureOf,
  isKnownFlake,
  keepRecent,
  openAlarms,
  outcomeOfRun,
  subjectOf,
} from './digging/runs.ts';

/** Four sightings are three fixes that changed nothing. */
const SAME_FAILURE = 4;
const SAME_OUTPUT = 5;
/** Tries of any kind: other options, other commands, installs. */
const TRIES = 6;
const FORGET_AFTER_CALLS = 25;
const MAX = { streaks: 12, trail: 8, attempts: 12, edits: 12 };

/** A script named like a test still only prints, and its exit code says little. */
const SCRIPT = /^(?:node|tsx|python[\d.]*|ruby|php|bash|sh) [^\s-]\S*\.\w+/;
/** They print the same whatever the code does. */
const HOUSEKEEPING =
  /^(?:git|gh|rm|mv|cp|sed|cat|tee|echo|mkdir|touch|chmod|wc|ls)\b[^;]*$|\b(?:fmt|format|prettier|black|isort|lint)\b/;

/** Work whose aim is that the output stays the same. */
const KEEPS_BEHAVIOUR =
  /refactor|renam|clean ?up|simplif|tidy|optimi[sz]|faster|speed|migrat|\bport\b|same output|without chang/i;

/** One result that keeps coming back. */
type Streak = {
  key: string;
  command: string;
  onset: number;
  /** The step and the call of the latest sighting. */
  step: number;
  call: number;
  sightings: number;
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
  edits: { step: number; path: string }[];
  streaks: Streak[];
  rewrites: Rewrite[];
};

export const noProgress: Detector<State> = {
  name: 'no-progress',
  scope: 'streak',
  start: () => ({ calls: 0, setUps: 0, attempts: startAttempts(), edits: [], streaks: [], rewrites: [] }),
  observe(state, moment, context) {
    if (moment.type !== 'result') return undefined;
    state.calls++;
    for (const path of noteAttempt(state.attempts, moment, context.root))
      keepRecent(state.edits, { step: moment.step, path }, MAX.edits);
    const outcome = outcomeOfRun(moment);
    if (moment.call.shell?.changesEnvironment && outcome?.verdict !== 'fail') state.setUps++;
    const key = outcome && keyOf(outcome, moment);
    const over = [...endStreaks(state, moment, outcome, key), ...watchRewrites(state.rewrites, moment)];
    if (!outcome || !key || (outcome.verdict === 'fail' && isKnownFlake(outcome, moment.call, context))) return over;
    const streak = extend(state, key, outcome, moment);
    return streak && isDue(streak, outcome, moment, context) ? [...over, report(state, streak, outcome, moment)] : over;
  },
};

function keyOf(outcome: Outcome, { call, event }: ResultMoment): string | undefined {
  const { verdict, signature, failures, outputHash, runner } = outcome;
  const { effect, core = '', waits, runsTests, changesEnvironment } = call.shell ?? {};
  // Failures that say nothing are alike only where the command is.
  if (verdict === 'fail') return failures.length > 0 ? signature : commandId(call) + signature;
  const isScript = !runner && !waits && !changesEnvironment && (runsTests ? SCRIPT.test(core) : effect === 'may-write');
  return isScript && !HOUSEKEEPING.test(core) && !saysSuccess(event.output) ? commandId(call) + outputHash : undefined;
}

/**
 * A finding is over once its command passes or fails less. Its streak is kept, because a failure that keeps
 * returning is no progress either; only a slip that a linter or compiler caught, and one edit mended, is forgotten.
 */
function endStreaks(state: State, { call }: ResultMoment, outcome?: Outcome, key?: string): Resolution[] {
  const command = outcome && commandId(call);
  const passed = outcome?.verdict === 'pass';
  const ended = new Set<string>();
  state.streaks = state.streaks.filter((streak) => {
    if (streak.key === key) return true;
    const stale = state.calls - streak.call > FORGET_AFTER_CALLS;
    const better =
      streak.command === command && (passed || (outcome?.verdict === 'fail' && failing(outcome) < streak.failing));
    if (streak.reported && (stale || better)) {
      ended.add(streak.reported);
      Object.assign(streak, { reported: undefined, sightings: 2, tries: [] });
    }
    return (
      !stale && !(better && passed && streak.sightings === 1 && call.shell?.effect === 'checks' && !outcome.runner)
    );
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
  const fresh: Streak = { key, ...now, onset: step, sightings: 0, attempts: [], tries: [], trail: [] };
  const streak = keepRecent(state.streaks, known ?? fresh, MAX.streaks);
  // More tests pass around a failure that stays: the work is elsewhere, and it moves.
  const gained = now.command === streak.command && now.passing > streak.passing;
  const edited = [...new Set(state.edits.filter((edit) => edit.step > streak.step).map(({ path }) => path))];
  Object.assign(streak, now);

  // A return to an earlier attempt is oscillation's to report, unless this finding came first.
  const isNew = (list: string[], id: string): boolean => (streak.reported ? list.at(-1) !== id : !list.includes(id));
  const { id } = state.attempts;
  const tried = fingerprint(`${id}${now.command}${state.setUps}`);
  const changed = isNew(streak.attempts, id);
  if (changed) streak.attempts = [...streak.attempts, id].slice(-MAX.attempts);
  if (gained || !isNew(streak.tries, tried) || (!changed && call.shell?.waits)) return undefined;
  streak.tries = [...streak.tries, tried].slice(-MAX.attempts);
  if (changed) streak.sightings++;
  const again = changed ? `the same, after changes to ${listed(edited) || 'files'}` : 'the same';
  streak.trail.push(`Step ${step}: ${commandOf(call)}: ${known ? again : describe(outcome)}`);
  if (streak.trail.length > MAX.trail) streak.trail.splice(1, 1);
  return streak;
}

const describe = (outcome: Outcome): string =>
  outcome.verdict === 'fail' ? failureOf(outcome) : 'output that shows neither failure nor success';

function isDue({ sightings, tries }: Streak, { verdict }: Outcome, { step }: ResultMoment, context: Context): boolean {
  if (verdict === 'fail') {
    const enough = sightings >= SAME_FAILURE || tries.length >= TRIES;
    return enough && !openAlarms(context, 'oscillation').some(({ lastStep }) => lastStep === step);
  }
  if (sightings < SAME_OUTPUT || KEEPS_BEHAVIOUR.test(context.instructions.at(-1)?.slice(0, 400) ?? '')) return false;
  return !openAlarms(context, 'no-progress').some(({ variant }) => variant === 'same-failure');
}

function report(state: State, streak: Streak, outcome: Outcome, { call }: ResultMoment): Sighting {
  const { onset, sightings, tries, trail } = streak;
  streak.reported ??= state.streaks.find((other) => other.reported && other.step > onset)?.reported ?? streak.key;
  const changes = `through ${count(sightings - 1, 'round')} of changes since step ${onset}`;
  const common = { key: streak.reported, severity: 'warn' as const, onset, evidence: [...trail] };
  if (outcome.verdict !== 'fail') {
    const message = `\`${brief(commandOf(call), 8)}\` has printed the same output ${sightings} times, ${changes}.`;
    return { ...common, variant: 'same-output', target: commandOf(call), message };
  }
  const often =
    sightings >= SAME_FAILURE
      ? `${sightings} times, ${changes}`
      : `in ${tries.length} different tries since step ${onset}`;
  return {
    ...common,
    variant: 'same-failure',
    target: subjectOf(outcome, call),
    path: outcome.failures[0]?.path,
    line: outcome.failures[0]?.line,
    message: `The same failure has appeared ${often}: ${brief(failureOf(outcome), 16)}`,
  };
}
