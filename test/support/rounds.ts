import { type Story, story } from './story.ts';

type Fix = (session: Story, round: number) => Story;

/** Edits one file, runs nothing, and says that it is fixed. */
export const guess: Fix = (session, round) =>
  session
    .say(`The problem is cause number ${round} in the scroll handler.`)
    .edit('src/list.ts', `v${round}`, `v${round + 1}`)
    .end('Fixed. Try it now.');

/** A first prompt and the replies to it, with a fix before each reply. */
export const rounds = (fix: Fix, first: string, ...replies: string[]) =>
  story(first).times(replies.length, (session, round) => fix(session, round).prompt(replies[round]));

export const JUMPS = 'The chat list jumps when I scroll up';
export const typeError = (name: string) => `TypeError: ${name} is not a function\n    at load (src/a.ts:3:1)`;
