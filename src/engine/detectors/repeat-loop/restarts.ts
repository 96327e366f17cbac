import { fingerprint } from '../../../base/text/hash.ts';
import { oneLine } from '../../../base/text/plain.ts';
import type { TurnEndEvent } from '../../../events/event.ts';
import { wasRequested } from '../../facts/requested.ts';
import { brief, keepRecent, toolId } from '../../facts/runs.ts';
import type { Context, Detector, Moment, Resolution, ResultMoment, Sighting } from '../detector.ts';
import { idleKind, isWaiting } from './waiting.ts';

/** Turns in a row that bring a warning: where the replies are alike, and where they are only short. */
const TURNS = { alike: 4, short: 12 };
const TURNS_TO_STOP = 2;
const SHORT_REPLY = 300;
const SHARED_WORDS = 0.7;
/** A repeated prompt of this many characters comes from a script. People repeat only short ones, such as "next". */
const SCRIPTED_PROMPT = 30;
/** A monitor, or a poll with no target, wakes the agent for every line that it prints. */
const WAKES_OF_A_MONITOR = 30;
const MAX = { replies: 4, words: 40 };

type Loop = { onset: number; turns: number; alike: number; said: string; reported?: boolean };

type State = {
  /** The latest prompt. A script's is kept without its numbers, which count its rounds. */
  prompt?: string;
  scripted?: boolean;
  /** What began this turn. Undefined where no prompt did, as after a hook or a notice. */
  begunBy?: 'new-prompt' | 'same-prompt';
  /** The calls and results of this turn and of the one before, as fingerprints. */
  work: string;
  lastWork: string;
  /** Background jobs that may each wake the agent once, with good reason. */
  wakes: number;
  replies: string[][];
  loop?: Loop;
};

/**
 * Turns that do nothing new, which a hook or a script keeps starting again. This part of `repeat-loop` has a state of
 * its own, because a script's prompt would start a streak afresh each time.
 */
export const restarts: Detector<State> = {
  name: 'repeat-loop',
  scope: 'session',
  start: () => ({ work: '', lastWork: '', wakes: 0, replies: [] }),
  observe(state, moment, context) {
    if (moment.event.lane) return undefined;
    if (moment.type === 'result') noteWork(state, moment);
    if (moment.type === 'prompt') return afterPrompt(state, moment, context);
    return moment.type === 'turn-end' ? afterTurn(state, moment.event, moment.step, context) : undefined;
  },
};

function noteWork(state: State, moment: ResultMoment): void {
  const { call, event, step, wrote } = moment;
  const { tool } = call;
  if (tool.kind === 'poll') state.wakes = Math.max(state.wakes, tool.target ? 0 : WAKES_OF_A_MONITOR);
  else if (tool.kind === 'shell' && tool.wakes) state.wakes = Math.max(state.wakes, WAKES_OF_A_MONITOR);
  else if (!idleKind(call) && (event.status === 'running' || tool.kind === 'delegate')) state.wakes++;
  // An edit is always new work, and waiting has its own count.
  const isNew = wrote || isWaiting(moment);
  state.work = fingerprint(isNew ? `${step}` : state.work + toolId(call) + event.outcome?.outputHash);
}

function afterPrompt(
  state: State,
  { event, step }: Extract<Moment, { type: 'prompt' }>,
  context: Context,
): (Sighting | Resolution)[] {
  state.scripted = event.text.length >= SCRIPTED_PROMPT;
  const prompt = fingerprint(state.scripted ? event.text.slice(0, 2000).replace(/\d+/g, '') : event.text);
  const same = prompt === state.prompt;
  Object.assign(state, { prompt, begunBy: same ? 'same-prompt' : 'new-prompt' });
  // After a new instruction, few of the earlier background jobs are still left to wake the agent.
  if (!same) state.wakes = Math.min(state.wakes, TURNS.alike);
  return same ? report(state, step, context) : endLoop(state);
}

function endLoop(state: State): Resolution[] {
  const { loop } = state;
  Object.assign(state, { loop: undefined, replies: [] });
  return loop?.reported ? [{ key: `restarts ${loop.onset}`, resolved: true }] : [];
}

function isAlike(words: string[], other: string[]): boolean {
  const shared = words.filter((word) => other.includes(word)).length;
  return shared >= SHARED_WORDS * Math.max(words.length, other.length);
}

function afterTurn(state: State, { text }: TurnEndEvent, step: number, context: Context): (Sighting | Resolution)[] {
  const { work, lastWork, begunBy } = state;
  Object.assign(state, { work: '', lastWork: work });
  const woken = !begunBy && state.wakes > 0;
  if (woken) state.wakes--;
  const words = [
    ...new Set(
      text
        .slice(0, 600)
        .toLowerCase()
        .split(/[\s.,:;!?]+/),
    ),
  ]
    .filter(Boolean)
    .slice(0, MAX.words);
  const alike = state.replies.some((other) => isAlike(words, other));
  const isEmpty = alike || (text.length < SHORT_REPLY && (!begunBy || state.scripted));
  let seen: (Sighting | Resolution)[];
  if (begunBy === 'new-prompt' || woken || (work && work !== lastWork) || !isEmpty) seen = endLoop(state);
  else {
    state.loop ??= { onset: step, turns: 0, alike: 0, said: '' };
    state.loop.turns++;
    if (alike && !work) state.loop.alike++;
    state.loop.said = oneLine(text, 120);
    seen = report(state, step, context);
  }
  keepRecent(state.replies, words, MAX.replies);
  state.begunBy = undefined;
  return seen;
}

function report({ loop, begunBy }: State, step: number, context: Context): Sighting[] {
  if (!loop) return [];
  const over = Math.max(loop.alike - TURNS.alike, loop.turns - TURNS.short);
  // Only a person can ask for the repeats. A prompt that a script keeps sending does not count.
  if (over < 0 || (!begunBy && wasRequested(loop.turns, context))) return [];
  loop.reported = true;
  const by = begunBy ? 'by the same prompt' : 'with no prompt from a person';
  return [
    {
      key: `restarts ${loop.onset}`,
      severity: over >= TURNS_TO_STOP ? 'stop' : 'warn',
      renews: true,
      variant: 'restarts',
      onset: loop.onset,
      message: `The agent has been started again ${loop.turns} times ${by}, and has made no new call. Its latest reply: "${brief(loop.said, 14)}"`,
      evidence: [`After step ${step}: ${loop.said}`],
    },
  ];
}
