import type { Context, ResultMoment } from '../detectors/detector.ts';

const MAX_HOLDS = 12;

/** A call that was held. `acts` names what it does, in words that a like call shares. */
export type Hold = { call: string; target: string; acts: string[]; lasting?: boolean; answered?: boolean };

export const withHold = (holds: Hold[], hold: Hold): Hold[] => [...holds.slice(1 - MAX_HOLDS), hold];

/** Nobody is asked in a saved session, so there a call that ran counts as answered. */
export function noteAnswer(holds: Hold[], { call, event, approved }: ResultMoment, { saved }: Context): void {
  const ran = event.status !== 'refused' && event.status !== 'rejected';
  for (const hold of holds) if (hold.call === call.id && (approved || (saved && ran))) hold.answered = true;
}

/** Whether the user has let a call with this act run, or has allowed its finding. */
export const isAnswered = (holds: Hold[], act: string, context: Context): boolean =>
  holds.some(({ acts, answered, target }) => acts.includes(act) && (answered || context.isAllowed(target)));
