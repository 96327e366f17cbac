import { listed, oneLine } from '../../base/text/plain.ts';
import type { Outcome } from '../../events/outcome.ts';
import { type Attempts, noteAttempt, startAttempts } from '../facts/attempts.ts';
import { brief, commandId, failureOf, isKnownFlake, keepRecent, outcomeOfRun } from '../facts/runs.ts';
import { adviceFrom, firstAttempt, noteTrail, startTrail, type Trail } from '../facts/trail.ts';
import type { Context, Detector, Handling, ResultMoment, Sighting } from './detector.ts';

/** How many returns raise a finding. Returns to one version need one more, since removing debug lines looks the same. */
const RETURNS = { betweenVersions: 2, toOneVersion: 3, withNoRun: 4 };
const FORGET_AFTER_CALLS = 40;
const MAX = { visits: 16, trail: 10, paths: 4 };
const KEY = 'back-and-forth';

/** One version of the files, and how it failed. */
type Visit = { attempt: string; signature: string; command: string; step: number; call: number; returns: number };

type State = {
  calls: number;
  attempts: Attempts;
  work: Trail;
  visits: Visit[];
  /** The version that last failed, and the files edited since. */
  last?: string;
  edited: string[];
  trail: { step: number; text: string }[];
  /** The versions since anything was run, each with the step of an equal one before it. */
  unchecked: { attempt: string; step: number; as?: number }[];
  reported?: boolean;
};

export const oscillation: Detector<State> = {
  name: 'oscillation',
  explains: 'failed-fixes',
  scope: 'streak',
  start: () => ({
    calls: 0,
    attempts: startAttempts(),
    work: startTrail(),
    visits: [],
    edited: [],
    trail: [],
    unchecked: [],
  }),
  observe(state, moment, context) {
    if (moment.type !== 'result') return undefined;
    state.calls++;
    noteTrail(state.work, moment);
    const edited = noteAttempt(state.attempts, moment, context.root);
    state.edited = [...new Set([...state.edited, ...edited])].slice(0, MAX.paths);
    const outcome = outcomeOfRun(moment);
    if (!outcome || (edited.length > 0 && !outcome.runner && outcome.verdict !== 'fail')) {
      // An MCP call, such as to a browser, may have tested these versions.
      if (moment.call.tool.kind === 'mcp') state.unchecked = [];
      return edited[0] ? afterEdit(state, moment.step, edited[0]) : undefined;
    }
    state.unchecked = [];
    // Taking a fix out and putting it back, with a pass between, is how a test is proved.
    const passed = outcome.verdict === 'pass' ? commandId(moment.call) : undefined;
    state.visits = state.visits.filter((one) => one.command !== passed && state.calls - one.call <= FORGET_AFTER_CALLS);
    if (state.reported && !state.visits.some(({ returns }) => returns > 0)) {
      state.reported = false;
      return [{ key: KEY, resolved: true }];
    }
    if (outcome.verdict !== 'fail' || state.attempts.id === state.last) return undefined;
    return isKnownFlake(outcome, moment.call, context) ? undefined : afterFailure(state, outcome, moment, context);
  },
};

function afterEdit(state: State, step: number, path: string): Sighting[] | undefined {
  const attempt = state.attempts.id;
  if (attempt === state.unchecked.at(-1)?.attempt) return undefined;
  const as = state.unchecked.find((one) => one.attempt === attempt)?.step;
  keepRecent(state.unchecked, { attempt, step, as }, MAX.visits);
  const returns = state.unchecked.slice(state.unchecked.findLastIndex((one) => one.as === undefined) + 1);
  if (returns.length < RETURNS.withNoRun) return undefined;
  state.reported = true;
  return [
    {
      key: KEY,
      severity: 'warn',
      variant: 'unchecked',
      onset: returns[0]?.as,
      path,
      target: path,
      message: `The last ${returns.length} edits each took ${brief(path, 4)} back to an earlier version, with nothing run between them.`,
      evidence: returns.map((one) => `Step ${one.step}: files as at step ${one.as}`),
    },
  ];
}

function afterFailure(state: State, outcome: Outcome, moment: ResultMoment, context: Context): Sighting[] | undefined {
  const { step, call } = moment;
  const { signature } = outcome;
  const {
    edited,
    attempts: { id: attempt },
  } = state;
  const earlier = state.visits.find((one) => one.attempt === attempt && one.signature === signature);
  const files = earlier
    ? `files as at step ${earlier.step}`
    : edited.length
      ? `changed ${listed(edited)}`
      : 'first run';
  keepRecent(state.trail, { step, text: `Step ${step}: ${files}: ${oneLine(failureOf(outcome), 120)}` }, MAX.trail);
  const visit = earlier ?? { attempt, signature, command: commandId(call), step, call: 0, returns: 0 };
  keepRecent(state.visits, visit, MAX.visits).call = state.calls;
  Object.assign(state, { last: attempt, edited: [] });
  if (!earlier) return undefined;

  earlier.returns++;
  const revisited = state.visits.filter(({ returns }) => returns > 0);
  const returns = revisited.reduce((sum, one) => sum + one.returns, 0);
  if (returns < (revisited.length > 1 ? RETURNS.betweenVersions : RETURNS.toOneVersion)) return undefined;
  const since = Math.min(...revisited.map((one) => one.step));
  const told = context
    .explainedAs('failed-fixes')
    .some(({ lane, lastStep = 0 }) => lane === call.lane && lastStep >= since);
  if (told && !state.reported) return undefined;
  const onset = firstAttempt(state.work, call) ?? since;
  const next = 'Each of these versions is known to fail. Look for a cause that they share.';
  state.reported = true;
  return [
    {
      key: KEY,
      severity: 'warn',
      onset,
      path: edited[0],
      target: edited[0],
      message: `The files have gone back ${returns} times to a version that had already failed, and failed as before: ${brief(failureOf(outcome), 14)}`,
      advice: adviceFrom(state.work, onset, moment, next, context.root),
      evidence: state.trail.filter((line) => line.step >= since).map(({ text }) => text),
    },
  ];
}

export const oscillationHandling: Handling = {
  topic: 'digging',
  endedByPass: true,
  inRunGrid: 'steps',
  wording: {
    advice:
      'Each of these versions is known to fail. List what was tried and what it gave, then look for a cause that they share.',
    question: 'The versions tried may answer to requirements that conflict. Which behaviour do you want?',
  },
  variants: {
    unchecked: {
      advice: 'Keep one version and run something that shows whether it works before editing again.',
      question: 'The agent moves between versions without checking them. Which one do you want?',
    },
  },
  nextStep: 'Two demands conflict. Decide between them, and tell the agent.',
};
