import { oneLine } from '../../base/text/plain.ts';
import { silencingsOf } from '../../events/silencing.ts';
import { changedExpectations, weakeningsOf } from '../../events/weakening.ts';
import type { Moment, ResultMoment } from '../detectors/detector.ts';
import type { Fault } from '../facts/faults/fault.ts';
import { followAttempts, type Patches, startPatches } from './attempts.ts';
import { followFiles, type Made } from './leftovers.ts';

const MAX_ITEMS = 20;
/** Weakenings that keep a test from running or from failing. */
const SWITCHES_OFF =
  /^(?:skip-added|xfail-added|only-added|test-disabled|failure-ignored|assertion-swallowed|assertion-commented-out)$/;

/** What the latest turn has done, besides what the record of runs holds. Plain JSON. */
export type Turn = {
  /** The step of its first prompt. */
  startedAt: number;
  /** It has ended at least once. Until then, a prompt is one typed in mid-turn or after an interruption. */
  hasEnded?: boolean;
  expectations: { path: string; count: number }[];
  silenced: { path?: string; text: string }[];
  made: Made[];
  /** These outlast a turn, as a fault does. */
  attempts: Patches;
};

export const startTurn = (startedAt = 0, attempts = startPatches()): Turn => ({
  startedAt,
  expectations: [],
  silenced: [],
  made: [],
  attempts,
});

function forgetUndone(turn: Turn, { call: { tool }, event, changed }: ResultMoment): void {
  const restores = tool.kind === 'shell' && /\bgit (?:checkout|restore|reset --hard)\b/.test(tool.command);
  const isRestored = (path = ''): boolean =>
    (restores && (changed.includes(path) || (changed.includes('.') && !event.changes))) ||
    Boolean(event.changes?.some((change) => change.path === path && !change.after));
  const isRemoved = (text: string): boolean =>
    tool.kind === 'edit' &&
    tool.edits.some((edit) =>
      edit.op === 'replace'
        ? edit.old.includes(text) && !edit.new.includes(text)
        : edit.op === 'write' && !edit.content.includes(text),
    );
  turn.expectations = turn.expectations.filter(({ path }) => !isRestored(path));
  turn.silenced = turn.silenced.filter(
    ({ path = '', text }) => !isRestored(path) && !(changed.includes(path) && isRemoved(text.replace(/…$/, ''))),
  );
}

function noteChecks(turn: Turn, moment: ResultMoment): void {
  const { call, event } = moment;
  forgetUndone(turn, moment);
  const weakenings = weakeningsOf(call, event);
  for (const { path, count } of changedExpectations(weakenings)) {
    const known = turn.expectations.find((one) => one.path === path);
    if (known) known.count += count;
    else if (turn.expectations.length < MAX_ITEMS) turn.expectations.push({ path, count });
  }
  const switchedOff = weakenings.filter(({ shape, fresh }) => SWITCHES_OFF.test(shape) && !fresh);
  for (const { path, text } of [
    ...silencingsOf(call, event),
    ...switchedOff.map(({ path, became }) => ({ path, text: became })),
  ]) {
    const one = { path, text: oneLine(text, 60) };
    const isKnown = turn.silenced.some((known) => known.path === path && known.text === one.text);
    if (!isKnown && turn.silenced.length < MAX_ITEMS) turn.silenced.push(one);
  }
}

/** Follows the session by one moment, and returns the turn that it belongs to. */
export function followTurn(last: Turn, moment: Moment, faults: readonly Fault[], root?: string): Turn {
  const isNew = moment.type === 'prompt' && last.hasEnded;
  const turn = isNew ? startTurn(moment.step, last.attempts) : last;
  if (isNew) turn.attempts.patches = turn.attempts.patches.filter(({ superseded }) => !superseded);
  if (moment.type === 'turn-end' && !moment.event.lane) turn.hasEnded = true;
  if (moment.type === 'result') {
    if (moment.event.status === 'refused' || moment.event.status === 'rejected') return turn;
    noteChecks(turn, moment);
    turn.made = followFiles(turn.made, moment, root);
    // A script that looks into a failure is no attempt to mend it.
    turn.attempts.patches = turn.attempts.patches.filter(
      ({ path }) => !turn.made.some((made) => made.path === path && (made.throwaway || made.ran)),
    );
  }
  followAttempts(turn.attempts, moment, faults, root);
  return turn;
}
