import type { Context, ResultMoment } from '../detector.ts';

/** What tells whether two calls were sent in one reply, before the agent had seen the answer to either. */
export type Batches = {
  latestCall: number;
  /** The latest call, and the tokens used, when the previous result came. */
  sentBy: number;
  tokens?: number;
  /** This agent reports its tokens reply by reply, and not only when a turn ends. */
  metered?: boolean;
};

export const startBatches = (): Batches => ({ latestCall: 0, sentBy: 0 });

/** Whether this call went out together with the one whose result came before it. */
export function noteBatch(batches: Batches, { step }: ResultMoment, { tokens, saved }: Context): boolean {
  // Live, the tokens come from a transcript that can lag several replies behind.
  const together = step <= batches.sentBy || (Boolean(saved && batches.metered) && tokens === batches.tokens);
  if (tokens !== (batches.tokens ?? tokens)) batches.metered = true;
  Object.assign(batches, { sentBy: batches.latestCall, tokens });
  return together;
}
