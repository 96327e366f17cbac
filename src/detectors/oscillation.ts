import { listed, oneLine } from '../text/plain.ts';
import type { Detector } from './detector.ts';
import { type Attempts, isEdit, noteAttempt, startAttempts } from './digging/attempts.ts';
import { brief, commandId, failureOf, isKnownFlake, keepRecent, openAlarms, outcomeOfRun } from './digging/runs.ts';

/** Going back to one starting point is how debug lines are removed, so that takes one return more than A, B, A, B. */
const RETURNS = { betweenVersions: 2, toOneVersion: 3 };
const FORGET_AFTER_CALLS = 40;
const MAX = { visits: 16, trail: 10, paths: 4 };
const KEY = 'back-and-forth';

/** One version of the files, and how it failed. */
type Visit = { attempt: string; signature: string; command: string; step: number; call: number; returns: number };

type State = {
  calls: number;
  attempts: Attempts;
  visits: Visit[];
  /** The version that last failed, and the files edited since. */
  last?: string;
  edited: string[];
  trail: { step: number; text: string }[];
  reported?: boolean;
};

export const oscillation: Detector<State> = {
  name: 'oscillation',
  scope: 'streak',
  start: () => ({ calls: 0, attempts: startAttempts(), visits: [], edited: [], trail: [] }),
  observe(state, moment, context) {
    if (moment.type !== 'result') return undefined;
    const { step, call } = moment;
    state.calls++;
    noteAttempt(state.attempts, moment, context.root);
    if (isEdit(moment)) state.edited = [...new Set([...state.edited, ...moment.changed])].slice(0, MAX.paths);
    const outcome = outcomeOfRun(moment);
    if (!outcome) return undefined;
    const command = commandId(call);
    // Taking a fix out and putting it back, with a pass between, is how a test is proved.
    const passed = outcome.verdict === 'pass' ? command : undefined;
    state.visits = state.visits.filter((one) => one.command !== passed && state.calls - one.call <= FORGET_AFTER_CALLS);
    if (state.reported && !state.visits.some(({ returns }) => returns > 0)) {
      state.reported = false;
      return [{ key: KEY, resolved: true }];
    }
    const attempt = state.attempts.id;
    if (outcome.verdict !== 'fail' || attempt === state.last || isKnownFlake(outcome, call, context)) return undefined;

    const { signature } = outcome;
    const earlier = state.visits.find((one) => one.attempt === attempt && one.signature === signature);
    const paths = state.edited.map((path) => oneLine(path, 80));
    const files = earlier
      ? `files as at step ${earlier.step}`
      : paths.length
        ? `changed ${listed(paths)}`
        : 'first run';
    keepRecent(state.trail, { step, text: `Step ${step}: ${files}: ${oneLine(failureOf(outcome), 120)}` }, MAX.trail);
    const visit = keepRecent(
      state.visits,
      earlier ?? { attempt, signature, command, step, call: 0, returns: -1 },
      MAX.visits,
    );
    Object.assign(visit, { call: state.calls, returns: visit.returns + 1 });
    Object.assign(state, { last: attempt, edited: [] });

    const revisited = state.visits.filter(({ returns }) => returns > 0);
    const returns = revisited.reduce((sum, one) => sum + one.returns, 0);
    if (!earlier || returns < (revisited.length > 1 ? RETURNS.betweenVersions : RETURNS.toOneVersion)) return undefined;
    const onset = Math.min(...revisited.map((one) => one.step));
    const told = openAlarms(context, 'no-progress').some(
      ({ lane, lastStep = 0 }) => lane === call.lane && lastStep >= onset,
    );
    if (told && !state.reported) return undefined;
    state.reported = true;
    return [
      {
        key: KEY,
        severity: 'warn',
        onset,
        path: paths[0],
        target: paths[0],
        message: `The files have gone back ${returns} times to a version that had already failed, and failed as before: ${brief(failureOf(outcome), 14)}`,
        evidence: state.trail.filter((line) => line.step >= onset).map(({ text }) => text),
      },
    ];
  },
};
