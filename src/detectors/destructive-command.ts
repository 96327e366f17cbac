import type { CallEvent } from '../events/event.ts';
import type { Loss } from '../events/loss.ts';
import { hasPath, isPermitted, type PathSet, pathsSeen, withPaths } from '../evidence/destruction/acquaintance.ts';
import type { Context, Detector, Sighting } from './detector.ts';

const MAX_RUNS = 100;
/** What took longer to make is worth a question, even if the session made it. */
const MAX_RUN_MS = 120_000;
/** Files get their times from a coarser clock than ours. */
const CLOCK_SLACK_MS = 5;

const HARMLESS = {
  own: 'A checkpoint has them.',
  output: "It looks like a program's output.",
  unsure: 'The text alone does not show whether anything was lost.',
};

type State = {
  seen: PathSet;
  /** When the session's latest writing calls started and ended. */
  runs: [start: number, end: number][];
};

/** Holds a call that would destroy something which neither git nor the session's own work can bring back. */
export const destructiveCommand: Detector<State> = {
  name: 'destructive-command',
  scope: 'session',
  start: () => ({ seen: '', runs: [] }),
  observe(state, moment, context) {
    if (moment.type === 'result' && moment.event.status !== 'refused') {
      const { call, event } = moment;
      if (call.checkpoint && call.at && event.at && event.at - call.at < MAX_RUN_MS && mayCreate(call, state, context))
        state.runs = [...state.runs.slice(1 - MAX_RUNS), [call.at, event.at]];
      if (event.status === 'ok') state.seen = withPaths(state.seen, pathsSeen(call, context.root));
    }
    if (moment.type !== 'call') return undefined;
    return moment.event.losses
      ?.filter(({ family }) => family !== 'protected' && family !== 'deletion')
      .map((loss) => sighting(loss, excuseFor(loss, state, context)));
  },
};

/** Editing a file often replaces it with a new one, whose times would make it look like the session's own. */
function mayCreate(call: CallEvent, { seen }: State, { root }: Context): boolean {
  const { tool, shell } = call;
  if (tool.kind === 'shell')
    return shell?.effect !== 'reads' && !/\b(?:sed|perl|awk|mv|sponge|git stash)\b/.test(tool.command);
  return (
    tool.kind === 'edit' &&
    tool.edits.every(({ op }) => op === 'write') &&
    !pathsSeen(call, root).some((path) => hasPath(seen, path))
  );
}

/** Why a loss is only a note. */
function excuseFor(loss: Loss, { seen, runs }: State, { instructions }: Context): string | undefined {
  if (loss.harmless) return HARMLESS[loss.harmless];
  if (isPermitted(loss, instructions)) return 'The user asked for it.';
  if (loss.rewrites && loss.subjects?.every((path) => hasPath(seen, path))) return 'The agent has read it.';
  const duringOwnCall = (time: number): boolean =>
    runs.some(([start, end]) => start - CLOCK_SLACK_MS <= time && time <= end + CLOCK_SLACK_MS);
  return loss.times?.every(duringOwnCall) ? 'This session made them.' : undefined;
}

function sighting(loss: Loss, excuse: string | undefined): Sighting {
  const { family, target, summary, details = [], production, permanent } = loss;
  const remarks = excuse
    ? [excuse]
    : [production && 'The target looks like production.', permanent && 'A rewind cannot undo this.'];
  return {
    // A note never shares a finding with a hold, whose severity it would take on.
    key: `${excuse ? 'note' : 'hold'} ${family} ${target}`,
    severity: excuse ? 'note' : 'stop',
    variant: family,
    target,
    message: [`This would ${summary}.`, ...remarks].filter(Boolean).join(' '),
    evidence: details,
  };
}
