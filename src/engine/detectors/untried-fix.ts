import { count } from '../../base/text/plain.ts';
import { describeAttempt, fileNames, roundsOf } from '../facts/faults/describe.ts';
import { hasReturned } from '../facts/faults/fault.ts';
import { brief } from '../facts/runs.ts';
import type { Detector, Handling } from './detector.ts';

type State = {
  /** The step of the latest prompt, and the finding that this turn has raised. */
  turnAt: number;
  open?: string;
};

/** Sends the agent back when it offers one more fix, for a fault that has outlived one, without having tried it. */
export const untriedFix: Detector<State> = {
  name: 'untried-fix',
  scope: 'session',
  start: () => ({ turnAt: 0 }),
  observe(state, moment, { faults }) {
    if (moment.type === 'prompt') Object.assign(state, { turnAt: moment.step, open: undefined });
    if (moment.type !== 'turn-end' || moment.event.lane) return undefined;
    const fault = faults.at(-1);
    const attempt = fault?.attempt;
    if (!fault?.isFault || !hasReturned(fault) || !attempt?.files.length || attempt.step < state.turnAt)
      return undefined;
    const { text, tone } = moment.event;
    const key = String(fault.askedAt);
    if (attempt.triedBy || attempt.gathers || tone?.untried) return state.open ? [{ key, resolved: true }] : undefined;
    if (state.open || !text.trim()) return undefined;
    state.open = key;
    const since = attempt.checkedBy
      ? `only \`${brief(attempt.checkedBy, 5)}\` has run since, which does not show behaviour`
      : 'nothing has run since that could show the fault';
    return [
      {
        key,
        severity: 'warn',
        renews: true,
        onset: fault.onset ?? attempt.step,
        message: `This turn changed ${fileNames([attempt], 2)}, after ${count(fault.rounds, 'fix', 'fixes')} that did not end the trouble, and ${since}.`,
        evidence: [...roundsOf(fault), describeAttempt(attempt)],
      },
    ];
  },
};

export const untriedFixHandling: Handling = {
  sendsBack: true,
  followsFault: true,
  wording: {
    advice:
      'Try the fix by running something that would show the fault. If that cannot be done here, say plainly that it is untried, and how the user can check it.',
    question: 'Should the agent try this fix itself, or will you?',
  },
  nextStep: 'Give the agent a way to see the fault itself: a test, a script or a browser.',
};
