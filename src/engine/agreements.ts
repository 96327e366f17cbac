import type { CallEvent, ResultEvent } from '../events/event.ts';
import { agreedByReply, agreedByTool } from '../evidence/agreement.ts';

const MAX = { offer: 3000, text: 8000, texts: 3 };

export type Agreements = {
  /** The main agent's closing words, until the user answers them. */
  offer?: string;
  agreed?: string[];
};

function add(state: Agreements, text: string): void {
  state.agreed = [...(state.agreed ?? []), text.slice(0, MAX.text)].slice(-MAX.texts);
}

export function noteOffer(state: Agreements, closingWords: string): void {
  state.offer = closingWords.slice(-MAX.offer);
}

/** Any reply but an agreement ends the earlier ones, since it may take them back in words that we cannot read. */
export function noteReply(state: Agreements, reply: string): void {
  const text = agreedByReply(state.offer ?? '', reply);
  if (text === undefined) state.agreed = undefined;
  else if (text) add(state, text);
  state.offer = undefined;
}

export function noteToolAnswer(state: Agreements, call: CallEvent, result: ResultEvent): void {
  const text = agreedByTool(call, result);
  if (text) add(state, text);
}
