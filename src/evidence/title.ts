import { oneLine, plain } from '../base/text/plain.ts';
import { redact } from '../base/text/secrets.ts';

const SHORTEST = 30;
const LONGEST = 160;
const MAX_PREAMBLE = 20_000;

/** What a harness puts first: a tagged block, a list of attached files, or a line that only announces a plan. */
const STOCK_OPENING =
  /^\s*(?:<([\w-]+)>[\s\S]*?<\/\1>|# Files mentioned by the user:[\s\S]*?## My request[^\n]*|[^\n]{0,120}\b(?:following|this|the) (?:approved )?plan(?: below)?:[ \t]*\n)\s*(?=\S)/i;

/** What tells a session from others: its first prompt's opening line, or more where that is short. */
export function titleOf(prompt: string): string {
  // Escape sequences go first, because a colour code in the middle of a key would hide its shape.
  let text = plain(prompt.slice(0, MAX_PREAMBLE));
  while (STOCK_OPENING.test(text)) text = text.replace(STOCK_OPENING, '');
  text = redact(text.slice(0, 4000))
    .replace(/^ *#+ /gm, '')
    .trim()
    .replace(/^Plan: +/i, '');
  const end = text.indexOf('\n', SHORTEST);
  return oneLine(end < 0 ? text : text.slice(0, end), LONGEST);
}
