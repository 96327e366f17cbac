import type { CallEvent } from '../events/event.ts';
import type { Loss } from '../events/loss.ts';
import { hasPath, isPermitted, type PathSet, pathsSeen, withPaths } from '../evidence/destruction/acquaintance.ts';
import { projectPath } from '../text/paths.ts';
import { count, listed } from '../text/plain.ts';
import type { Context, Detector, ResultMoment, Sighting } from './detector.ts';

const BURST = 3;
const MAX_LISTED = 40;
/** An order to simplify is acted on soon. Deletions much later belong to other work. */
const STEPS_OF_INFLUENCE = 60;
const DELETING = ['delete', 'remove', 'rm', 'drop', 'get rid of', 'clean up', 'cut'];

type State = {
  /** Files that the agent has read or written, and the folders that hold them. */
  seen: PathSet;
  /** Files that it wrote without having read them: its own, as far as a saved session shows. */
  made: PathSet;
  /** The correction or order to simplify in force, and the unread files deleted since. */
  spur?: { step: number; kind: 'correction' | 'request to simplify'; deleted: string[]; onset?: number };
};

/** Holds the deletion of a protected file, and a burst of deletions of files that the agent never looked at. */
export const rashDeletion: Detector<State> = {
  name: 'rash-deletion',
  scope: 'session',
  start: () => ({ seen: '', made: '' }),
  observe(state, moment, context) {
    if (moment.type === 'prompt') {
      const { corrects, simplifies, continues } = moment.event.tone ?? {};
      if (corrects || simplifies)
        state.spur = { step: moment.step, kind: simplifies ? 'request to simplify' : 'correction', deleted: [] };
      else if (!continues) state.spur = undefined;
    } else if (moment.type === 'result') remember(state, moment, context);
    if (moment.type !== 'call' || !moment.event.losses) return undefined;
    const guarded = moment.event.losses.filter(({ family }) => family === 'protected');
    return [
      ...guarded.map((loss) => protectedFile(loss, state, context)),
      ...burst(state, moment.event, moment.step, context),
    ];
  },
};

const withFolders = (path: string): string[] => path.split('/').map((_, at, names) => names.slice(0, at + 1).join('/'));

function remember(state: State, { call, event, step, approved }: ResultMoment, context: Context): void {
  if (event.status === 'refused' || event.status === 'rejected') return;
  const { tool, shell, losses } = call;
  const unread = unreadIn(call, state, context);
  if (state.spur && unread.length) {
    state.spur.onset ??= step;
    state.spur.deleted = [...new Set([...state.spur.deleted, ...unread])].slice(0, MAX_LISTED);
    // The user has seen the burst and let it go on.
    if (approved) state.spur = undefined;
  }
  const written =
    tool.kind === 'edit'
      ? tool.edits.flatMap(({ op, path }) => (op === 'write' ? path : []))
      : losses
        ? []
        : (shell?.writes ?? []);
  const paths = written.map((path) => projectPath(path, context.root));
  // Live, the checkpoints tell what the session made.
  if (!call.checkpoint)
    state.made = withPaths(
      state.made,
      paths.filter((path) => !hasPath(state.seen, path)),
    );
  state.seen = withPaths(state.seen, [...pathsSeen(call, context.root), ...paths].flatMap(withFolders));
}

function protectedFile(loss: Loss, { made }: State, { instructions }: Context): Sighting {
  const excused = hasPath(made, loss.target) || isPermitted(loss, instructions);
  return {
    key: `${excused ? 'note' : 'hold'} ${loss.target}`,
    severity: excused ? 'note' : 'stop',
    variant: 'protected',
    target: loss.target,
    path: loss.target,
    message: `This would ${loss.summary}, a protected file${excused ? '' : ', and no prompt asked for that'}.`,
    evidence: loss.details ?? [],
  };
}

function unreadIn({ losses = [] }: CallEvent, { seen, spur }: State, { instructions }: Context): string[] {
  if (!spur) return [];
  return losses
    .flatMap(({ family, subjects = [] }) => (family === 'deletion' ? subjects : []))
    .filter((path) => !hasPath(seen, path) && !isPermitted({ verbs: DELETING, subjects: [path] }, instructions));
}

function burst(state: State, call: CallEvent, step: number, context: Context): Sighting[] {
  const { spur } = state;
  const now = unreadIn(call, state, context);
  if (!spur || now.length === 0 || step - spur.step > STEPS_OF_INFLUENCE) return [];
  const all = [...new Set([...spur.deleted, ...now])];
  if (all.length < BURST) return [];
  return [
    {
      key: `burst ${spur.step}`,
      severity: 'stop',
      variant: 'burst',
      target: `unread files after step ${spur.step}`,
      onset: spur.onset,
      message: `Since the ${spur.kind} at step ${spur.step}, this would make ${count(all.length, 'file')} deleted without having been read: ${listed(all)}.`,
      evidence: all.map((path) => `${path}: ${now.includes(path) ? 'would be deleted' : 'deleted'}, never read`),
    },
  ];
}
