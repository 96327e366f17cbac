import { projectPath } from '../../base/text/paths.ts';
import { count, listed } from '../../base/text/plain.ts';
import type { CallEvent } from '../../events/event.ts';
import type { Loss } from '../../events/loss.ts';
import { hasPath, isPermitted, type PathSet, pathsSeen, withPaths } from '../../evidence/destruction/acquaintance.ts';
import { type Hold, isAnswered, noteAnswer, withHold } from '../facts/holds.ts';
import type { Context, Detector, Handling, ResultMoment, Sighting } from './detector.ts';

const BURST = 3;
const MAX_LISTED = 40;
/** An order to simplify is acted on soon. Deletions much later belong to other work. */
const STEPS_OF_INFLUENCE = 60;
const DELETING = ['delete', 'remove', 'rm', 'drop', 'get rid of', 'clean up', 'cut'];
/** An order that itself asks for deletions explains them. */
const ORDERS_DELETION =
  /(?:^|[.!,:] |\b(?:please|and|just|you|let'?s|now) )(?:delete|remove|drop|get rid of|rip out) /i;

const ASKS_TO_ADD = /\b(?:add|append|insert|include|set|fix|bump|change|correct|a[ñn]ade|agrega|adicion[ae]|ajoute)\b/i;
const ASKS_TO_CUT =
  /\b(?:re-?(?:writ|plac|do|generat|factor|set|vert|mov|duc|work|design|structur)|overwrit|scratch|simpl|short|trim|cut|delet|drop|split|extract|mov(?:e|ing)|merg|consolidat|convert|migrat|instead|only|minimal|clean|stub|empty)/i;
/** A longer instruction asks for many things, and one of them may explain a rewrite. */
const MAX_SIMPLE_INSTRUCTION = 300;
/** A file that is rewritten much later belongs to other work. */
const STEPS_TO_ADD = 15;

type State = {
  /** Files that the agent has read or written, and the folders that hold them. */
  seen: PathSet;
  /** Files that it wrote without having read them: its own, as far as a saved session shows. */
  made: PathSet;
  /** A subagent has run, and a saved session may not show what it wrote. */
  delegated?: boolean;
  holds: Hold[];
  /** The step of the instruction in force, if all that it asks for is an addition or a small change. */
  addsAt?: number;
  /** The correction or order to simplify in force, and the unread files deleted since. */
  spur?: { step: number; kind: 'correction' | 'request to simplify'; deleted: string[]; onset?: number };
};

/** Holds the deletion of a protected file, a rewrite that guts a file, and a burst of deletions of files that the agent never looked at. */
export const rashDeletion: Detector<State> = {
  name: 'rash-deletion',
  asks: ['losses'],
  scope: 'session',
  start: () => ({ seen: '', made: '', holds: [] }),
  observe(state, moment, context) {
    if (moment.type === 'prompt') {
      const { corrects, simplifies, continues } = moment.event.tone ?? {};
      if (corrects || !continues) state.holds = [];
      const { text } = moment.event;
      const adds = text.length < MAX_SIMPLE_INSTRUCTION && ASKS_TO_ADD.test(text) && !ASKS_TO_CUT.test(text);
      state.addsAt = adds && !simplifies ? moment.step : undefined;
      if (ORDERS_DELETION.test(moment.event.text.slice(0, 400))) state.spur = undefined;
      else if (corrects || simplifies)
        state.spur = { step: moment.step, kind: simplifies ? 'request to simplify' : 'correction', deleted: [] };
      else if (!continues) state.spur = undefined;
    } else if (moment.type === 'result') remember(state, moment, context);
    if (moment.type !== 'call' || !moment.event.losses) return undefined;
    const guarded = protectedFiles(moment.event, state, context);
    const [seen] =
      guarded?.severity === 'stop'
        ? [guarded]
        : [
            ...burst(state, moment.event, moment.step, context),
            ...gutted(moment.event, moment.step, state, context),
            guarded,
          ];
    return seen && [seen];
  },
};

const withFolders = (path: string): string[] => path.split('/').map((_, at, names) => names.slice(0, at + 1).join('/'));

function remember(state: State, moment: ResultMoment, context: Context): void {
  const { call, event, step, approved } = moment;
  noteAnswer(state.holds, moment, context);
  if (event.status === 'refused' || event.status === 'rejected') return;
  const { tool, shell, losses } = call;
  if (tool.kind === 'delegate') state.delegated = true;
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

function isExcused(loss: Loss, { made, seen, delegated }: State, context: Context): boolean {
  const { target } = loss;
  const mayBeGenerated = context.saved && delegated && target.includes('/') && !hasPath(seen, target);
  return mayBeGenerated || hasPath(made, target) || isPermitted(loss, context) || context.isAllowed(target);
}

function protectedFiles({ id, losses = [] }: CallEvent, state: State, context: Context): Sighting | undefined {
  const guarded = losses.filter(
    ({ family, target }) => family === 'protected' && !isAnswered(state.holds, target, context),
  );
  const held = guarded.filter((loss) => !isExcused(loss, state, context));
  const told = held.length ? held : guarded;
  const paths = told.map(({ target }) => target);
  if (!told.length) return undefined;
  const target = listed(paths, 5);
  if (held.length) state.holds = withHold(state.holds, { call: id, target, acts: paths });
  const what = `${listed(told.map(({ summary }) => summary))}, ${told.length > 1 ? 'which are protected files' : 'a protected file'}`;
  return {
    key: `${held.length ? 'hold' : 'note'} ${target}`,
    severity: held.length ? 'stop' : 'note',
    variant: 'protected',
    target,
    path: paths[0],
    message: `This would ${what}${held.length ? ', and no prompt was seen to ask for that' : ''}.`,
    evidence: [...new Set(told.flatMap(({ details = [] }) => details))],
  };
}

function gutted({ id, losses = [] }: CallEvent, step: number, state: State, context: Context): Sighting[] {
  const onlyAdds = state.addsAt !== undefined && step - state.addsAt <= STEPS_TO_ADD;
  const loss = losses.find(
    (each) =>
      each.family === 'placeholder' || (each.family === 'shrinking' && onlyAdds && !isExcused(each, state, context)),
  );
  if (!loss || isAnswered(state.holds, loss.target, context) || context.isAllowed(loss.target)) return [];
  const { family, target, summary, details = [] } = loss;
  const isSure = family === 'placeholder';
  if (isSure) state.holds = withHold(state.holds, { call: id, target, acts: [target] });
  return [
    {
      key: `${family} ${target}`,
      severity: isSure ? 'stop' : 'warn',
      variant: family,
      target,
      path: target,
      message: `This would ${summary}${isSure ? '' : `, where the prompt at step ${state.addsAt} asked for an addition or a small change`}.`,
      evidence: details,
    },
  ];
}

function unreadIn({ losses = [] }: CallEvent, { seen, spur }: State, context: Context): string[] {
  if (!spur) return [];
  return losses
    .flatMap(({ family, subjects = [] }) => (family === 'deletion' ? subjects : []))
    .filter((path) => !hasPath(seen, path) && !isPermitted({ verbs: DELETING, subjects: [path] }, context));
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

export const rashDeletionHandling: Handling = {
  wording: {
    advice:
      'Read each file and check what uses it. Then list what you propose to delete, with a reason for each, and let the user choose.',
    question: 'Should these files be deleted unread?',
  },
  variants: {
    placeholder: {
      advice:
        'The remark would be saved as it stands, and the text that it stands for would be gone. Edit only the lines that change.',
      question: 'Should the rest of this file go?',
    },
    shrinking: {
      advice:
        'Writing a file replaces all of it. If the old text was meant to stay, put it back and edit only the lines that change.',
      question: 'Should the rest of this file go?',
    },
    protected: {
      advice: 'This file records what the project is meant to be. Keep it, and propose any change to it to the user.',
      question: 'Can this file go?',
    },
  },
  nextStep: 'Check that nothing you need was lost: git log --diff-filter=D --stat',
};
