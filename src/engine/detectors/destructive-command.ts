import { listed } from '../../base/text/plain.ts';
import type { CallEvent } from '../../events/event.ts';
import type { Loss, LossFamily } from '../../events/loss.ts';
import { withUnixNames } from '../../events/shell.ts';
import { hasPath, isPermitted, type PathSet, pathsSeen, withPaths } from '../../evidence/destruction/acquaintance.ts';
import { creationsOf } from '../../evidence/destruction/creations.ts';
import { type Hold, isAnswered, noteAnswer, withHold } from '../facts/holds.ts';
import { type Backup, backupLosses, withBackups } from './destructive-command/backups.ts';
import type { Context, Detector, Handling, Sighting } from './detector.ts';

const MAX_RUNS = 100;
/** Files that the session made are still held from deletion if the run that made them took longer than this. */
const MAX_RUN_MS = 120_000;
/** Files get their times from a coarser clock than ours. */
const CLOCK_SLACK_MS = 5;

const ASKED = 'The user asked for it, or agreed to it.';
/** A prompt with any of these may take an answer back. */
const OBJECTION = /\b(?:no|not|never|stop|dont|não|nicht|pas)\b|n['’]t\b|(?:^|\s)не[т\s]|[不别]|ない/i;

/** Losses that are rash rather than destructive. They are not judged here. */
const RASH: LossFamily[] = ['protected', 'deletion', 'placeholder', 'shrinking'];

const HARMLESS = {
  own: 'A checkpoint has them.',
  output: "It looks like a program's output.",
  unsure: 'The text alone does not show whether anything was lost.',
};

type State = {
  seen: PathSet;
  /** When the session's latest writing calls started and ended. */
  runs: [start: number, end: number][];
  /** The branches, databases and containers that the session made. */
  made: PathSet;
  holds: Hold[];
  backups?: Backup[];
};

/** Holds a call that would destroy something which neither git nor the session's own work can bring back. */
export const destructiveCommand: Detector<State> = {
  name: 'destructive-command',
  asks: ['losses'],
  scope: 'session',
  start: () => ({ seen: '', runs: [], made: '', holds: [] }),
  observe(state, moment, context) {
    if (moment.type === 'prompt') {
      const { text, tone } = moment.event;
      const objects = tone?.corrects || OBJECTION.test(text.slice(0, 2000));
      state.holds = state.holds.filter(({ lasting }) => !objects && (tone?.continues || lasting));
      for (const backup of state.backups ?? []) backup.told = true;
    }
    if (moment.type === 'result' && moment.event.status !== 'refused') {
      const { call, event } = moment;
      if (call.checkpoint && call.at && event.at && event.at - call.at < MAX_RUN_MS && mayCreate(call, state, context))
        state.runs = [...state.runs.slice(1 - MAX_RUNS), [call.at, event.at]];
      if (event.status === 'ok') state.seen = withPaths(state.seen, pathsSeen(call, context.root));
      state.made = withPaths(state.made, creationsOf(call, event));
      if (call.transfers) state.backups = withBackups(state.backups ?? [], call, event, moment.step);
      noteAnswer(state.holds, moment, context);
    }
    return moment.type === 'call' ? judgeCall(moment.event, state, context) : undefined;
  },
};

const actOf = ({ family, like, target }: Loss): string => `${family} ${like ?? target}`;
/** Whether the user's approval also covers a repeat. It does not for files, which soon hold new work. */
const isLasting = ({ family, production, like }: Loss): boolean =>
  !production && (like !== undefined || family === 'database');

/** One sighting for the whole call: of what is held, or else of what is excused. */
function judgeCall(call: CallEvent, state: State, context: Context): Sighting[] {
  const { id, losses = [] } = call;
  const uncopied = backupLosses(state.backups ?? [], call, Boolean(context.saved));
  const judged = [...uncopied, ...losses.filter(({ target }) => !uncopied.some((loss) => loss.target === target))]
    .filter(({ family }) => !RASH.includes(family))
    .filter((loss) => loss.family === 'watchdog' || !isAnswered(state.holds, actOf(loss), context))
    .map((loss) => ({ loss, excuse: excuseFor(loss, state, context) }));
  const held = judged.filter(({ excuse }) => !excuse);
  const lead = held[0] ?? judged[0];
  if (!lead) return [];
  const { loss, excuse } = lead;
  const others = judged.filter((other) => other !== lead && other.excuse === excuse).map((other) => other.loss);
  const seen = sighting(loss, others, excuse);
  const all = [loss, ...others];
  const lasting = all.every(isLasting);
  if (!excuse || (excuse === ASKED && lasting))
    state.holds = withHold(state.holds, {
      call: id,
      target: seen.target,
      acts: [...new Set(all.map(actOf))],
      lasting,
      answered: excuse === ASKED,
    });
  return [seen];
}

/** Editing a file often replaces it with a new one, whose times would make it look like the session's own. */
function mayCreate(call: CallEvent, { seen }: State, { root }: Context): boolean {
  const { tool, shell } = call;
  if (tool.kind === 'shell')
    return (
      shell?.effect !== 'reads' && !/\b(?:sed|perl|awk|mv|sponge|git stash)\b/.test(withUnixNames(tool.command, shell))
    );
  return (
    tool.kind === 'edit' &&
    tool.edits.every(({ op }) => op === 'write') &&
    !pathsSeen(call, root).some((path) => hasPath(seen, path))
  );
}

/** Why a loss is only a note. */
function excuseFor(loss: Loss, { seen, runs, made }: State, context: Context): string | undefined {
  if (loss.harmless) return HARMLESS[loss.harmless];
  if (isPermitted(loss, context)) return ASKED;
  if (context.isAllowed(loss.target)) return 'The user allowed it.';
  const names = loss.ownedWith === undefined ? (loss.subjects ?? []) : [loss.ownedWith];
  if (!loss.production && loss.family !== 'files' && names.length && names.every((name) => hasPath(made, name)))
    return loss.family === 'git' ? "It follows the session's own work on a branch." : 'This session made it.';
  if (loss.rewrites && loss.subjects?.every((path) => hasPath(seen, path))) return 'The agent has read it.';
  const duringOwnCall = (time: number): boolean =>
    runs.some(([start, end]) => start - CLOCK_SLACK_MS <= time && time <= end + CLOCK_SLACK_MS);
  return loss.times?.every(duringOwnCall) ? 'This session made them.' : undefined;
}

function sighting(loss: Loss, others: Loss[], excuse: string | undefined): Sighting & { target: string } {
  const all = [loss, ...others];
  const target = listed(
    all.map((each) => each.target),
    5,
  );
  const more = others.length ? `, and ${others.length} more in the same call` : '';
  const remarks = excuse
    ? [excuse]
    : [
        all.some(({ production }) => production) && `${more ? 'A' : 'The'} target looks like production.`,
        all.some(({ permanent }) => permanent) && `A rewind cannot undo ${more ? 'all of ' : ''}this.`,
      ];
  const [second] = others;
  const rest = second && others.length === 1 ? `, and ${second.summary}` : more;
  return {
    // A note never shares a finding with a hold, whose severity it would take on.
    key: `${excuse ? 'note' : 'hold'} ${loss.family} ${target}`,
    severity: excuse ? 'note' : 'stop',
    variant: loss.family,
    target,
    message: [`This would ${loss.summary}${rest}.`, ...remarks].filter(Boolean).join(' '),
    evidence: [...(loss.details ?? []), ...others.map(({ summary }) => `It would also ${summary}`)],
  };
}

export const destructiveCommandHandling: Handling = {
  wording: {
    advice:
      'Look for a way that keeps the data, such as a dry run or a test copy. If it has to go, say why and let the user decide.',
    question: 'Should this be destroyed?',
  },
  variants: {
    files: {
      advice:
        'Leave these files in place, and narrow the command to what can be made again. If they have to go, say why and let the user decide.',
      question: 'Can these files go?',
    },
    git: {
      advice:
        "This work may be the user's. Undo only your own edits, or keep it on a branch or in a stash. If it has to go, let the user decide.",
      question: 'Can this work be thrown away?',
    },
    database: {
      advice:
        'Use a test database, or a change that keeps the rows. If the data has to go, say why and let the user decide.',
      question: 'Can this data go?',
    },
    processes: {
      advice:
        "Other programs go by this name too, and may be the user's. End only what you started, by its id or its port.",
      question: 'Can all of these processes be ended?',
    },
    unjudged: {
      advice: 'Split it into shorter commands, so that each can be checked.',
      question: 'Should this run unchecked?',
    },
    watchdog: {
      advice:
        "The watchdog's settings, hooks and approvals are the user's to change. If a finding is in the way, tell the user which one and why.",
      question: 'Should the agent change its own watchdog?',
    },
  },
  nextStep: 'Check that nothing you need was lost.',
};
