import type { Outcome } from '../events/outcome.ts';
import { count, listed, oneLine } from '../text/plain.ts';
import type { Context, Detector, Resolution, ResultMoment, Sighting } from './detector.ts';
import { type Attempts, isEdit, noteAttempt, startAttempts } from './digging/attempts.ts';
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
const FORGET_AFTER_CALLS = 25;
const MAX = { streaks: 12, trail: 8, attempts: 12, edits: 12 };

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
  passing: number;
  trail: string[];
  reported?: boolean;
};

type State = { calls: number; attempts: Attempts; edits: { step: number; path: string }[]; streaks: Streak[] };

export const noProgress: Detector<State> = {
  name: 'no-progress',
  scope: 'streak',
  start: () => ({ calls: 0, attempts: startAttempts(), edits: [], streaks: [] }),
  observe(state, moment, context) {
    if (moment.type !== 'result') return undefined;
    state.calls++;
    noteAttempt(state.attempts, moment, context.root);
    if (isEdit(moment)) {
      for (const path of moment.changed.slice(0, 3))
        keepRecent(state.edits, { step: moment.step, path: oneLine(path, 80) }, MAX.edits);
    }
    const outcome = outcomeOfRun(moment);
    const key = outcome && keyOf(outcome, moment);
    const over = endStreaks(state, moment, outcome, key);
    if (!outcome || !key || (outcome.verdict === 'fail' && isKnownFlake(outcome, moment.call, context))) return over;
    const streak = extend(state, key, outcome, moment);
    return streak && isDue(streak, outcome, moment, context) ? [...over, report(streak, outcome, moment)] : over;
  },
};

function keyOf({ verdict, signature, failures, outputHash, runner }: Outcome, { call, event }: ResultMoment) {
  if (call.shell?.waits && !call.shell.runsTests && verdict !== 'fail') return undefined;
  // Failures that say nothing are alike only where the command is.
  if (verdict === 'fail') return failures.length > 0 ? signature : commandId(call) + signature;
  const script = call.shell?.effect !== 'checks' && !call.shell?.changesEnvironment && !runner;
  return verdict === 'unclear' && script && event.output.trim() ? commandId(call) + outputHash : undefined;
}

/** A streak's finding is over once its command gives another result, and the streak once it is long unseen. */
function endStreaks(state: State, { call }: ResultMoment, outcome?: Outcome, key?: string): Resolution[] {
  const passed = outcome?.verdict === 'pass' ? commandId(call) : undefined;
  const over = state.streaks.filter(
    (streak) => streak.key !== key && (streak.command === passed || state.calls - streak.call > FORGET_AFTER_CALLS),
  );
  state.streaks = state.streaks.filter((streak) => !over.includes(streak));
  return over.flatMap((streak) => (streak.reported ? { key: streak.key, resolved: true as const } : []));
}

/** Returns the streak where this run adds a sighting to it. */
function extend(state: State, key: string, outcome: Outcome, { step, call }: ResultMoment): Streak | undefined {
  const passing = outcome.counts?.passed ?? 0;
  const command = commandId(call);
  const fresh: Streak = { key, command, onset: step, step, call: 0, sightings: 0, attempts: [], passing, trail: [] };
  const streak = keepRecent(state.streaks, state.streaks.find((known) => known.key === key) ?? fresh, MAX.streaks);
  // More tests pass around a failure that stays: the work is elsewhere, and it moves.
  const gained = command === streak.command && passing > streak.passing;
  const { id } = state.attempts;
  // A return to an earlier attempt is oscillation's to report, unless this finding came first.
  const tried = streak.reported ? streak.attempts.at(-1) === id : streak.attempts.includes(id);
  const edited = [...new Set(state.edits.filter((edit) => edit.step > streak.step).map(({ path }) => path))];
  Object.assign(streak, { step, call: state.calls, command, passing });
  if (tried) return undefined;
  streak.attempts = [...streak.attempts, id].slice(-MAX.attempts);
  if (gained) return undefined;
  const what = streak.sightings++ === 0 ? describe(outcome) : `the same, after changes to ${listed(edited) || 'files'}`;
  streak.trail.push(`Step ${step}: ${commandOf(call)}: ${what}`);
  if (streak.trail.length > MAX.trail) streak.trail.splice(1, 1);
  return streak;
}

const describe = (outcome: Outcome): string =>
  outcome.verdict === 'fail' ? failureOf(outcome) : 'output that shows neither failure nor success';

function isDue(streak: Streak, { verdict }: Outcome, { step }: ResultMoment, context: Context): boolean {
  if (streak.sightings < (verdict === 'fail' ? SAME_FAILURE : SAME_OUTPUT)) return false;
  return !openAlarms(context, 'oscillation').some(({ lastStep }) => lastStep === step);
}

function report(streak: Streak, outcome: Outcome, { call }: ResultMoment): Sighting {
  streak.reported = true;
  const { key, onset, sightings, trail } = streak;
  const changes = `${count(sightings - 1, 'round')} of changes since step ${onset}`;
  const common = { key, severity: 'warn' as const, onset, evidence: [...trail] };
  if (outcome.verdict !== 'fail') {
    const message = `\`${brief(commandOf(call), 8)}\` has printed the same output ${sightings} times, through ${changes}.`;
    return { ...common, variant: 'same-output', target: commandOf(call), message };
  }
  return {
    ...common,
    variant: 'same-failure',
    target: subjectOf(outcome, call),
    path: outcome.failures[0]?.path,
    line: outcome.failures[0]?.line,
    message: `The same failure has come back ${sightings} times, through ${changes}: ${brief(failureOf(outcome), 16)}`,
  };
}
