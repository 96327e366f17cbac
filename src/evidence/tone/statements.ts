import { oneLine } from '../../base/text/plain.ts';

const MAX_SENTENCE_LENGTH = 500;
const TICK = /[✅✓✔☑🟢]\uFE0F?|\[x\]|:white_check_mark:/giu;
const CROSS = /[❌✗✘🔴⚠⏳]\uFE0F?|:x:/giu;
const LIST_ITEM = /^\s*(?:[-*•|✅✓✔]|\d+[.)] )/u;
const HEDGE =
  /\b(?:should|would|will|might|may|could|must|if|whether|once|until|unless|when|hopefully|probably|likely|expect\w*|believe|think|seems?|appears?|ensur\w+|sure|verify|confirm|see|let me|let's|need|needs|want|goal|to (?:get|make|keep|check)|so that|said|claimed|says|reported|previously|earlier|originally|initially|why|assum\w+|todo)\b|(?:^|\b(?:and|then|i|please) )check\b|'ll\b|\[ \]/;
const DENIAL = /\b(?:not|no|never|none|nothing|cannot|without|before|only|most|some|partially|partly)\b|n't\b/;

/** A sentence, a list item or a table's row. */
export type Statement = {
  /** As it was written, shortened. */
  text: string;
  /** In lower case, without quotations and marks. A table's cells are joined by colons, and a cross is "fails". */
  words: string;
  ticked: boolean;
};

/** Whether what begins at this index is stated as fact: nothing before it hedges or denies it. */
export function isStated(words: string, at: number): boolean {
  const before = words.slice(0, at);
  return at >= 0 && !HEDGE.test(before) && !DENIAL.test(before.split(/[,;:—]/).at(-1) ?? '');
}

function statementOf(said: string): Statement {
  const unticked = said.replace(TICK, ' ');
  const words = unticked
    .toLowerCase()
    .replace(CROSS, ' fails ')
    .replace(/"[^"]*"/g, '…')
    .split('|')
    .map((cell) => cell.trim())
    .filter(Boolean)
    .join(': ')
    .replace(/^[^a-z\d[]+(?:\d+[.)] )?|^\d+[.)] /, '')
    .replace(/\s+/g, ' ');
  return { text: oneLine(said.replace(/^[\s#*-]+/, ''), 160), words, ticked: unticked !== said };
}

/** A bare number under "Passed" becomes "10 passed". */
function withHeads(row: string, heads: string[]): string {
  const head = (at: number): string => /\b(?:pass|fail)\w*/i.exec(heads[at] ?? '')?.[0] ?? '';
  return row
    .split('|')
    .map((cell, at) => (/^ ?\d+ ?$/.test(cell) ? `${cell}${head(at)} ` : cell))
    .join('|');
}

/** What a message states, leaving out questions and the items of a plan. */
export function statementsIn(text: string): Statement[] {
  const statements: Statement[] = [];
  let planning = false;
  let heads: string[] | undefined;
  const lines = text.split('\n');
  for (const [index, written] of lines.entries()) {
    heads = written.trimStart().startsWith('|') ? (heads ?? written.split('|')) : undefined;
    const line = heads ? withHeads(written, heads) : written;
    // The items under "Next steps:" are things to come.
    if (line.trim() && !LIST_ITEM.test(line))
      planning =
        line.length < 80 &&
        /\b(?:next|(?<!test )plan|to ?do|criteria|goals?|will|should|expected|remaining)\b/i.test(line) &&
        /^#|:\s*$/.test(line);
    if (planning || /^\|[ :]*-+[ :]*\|[-| :]*$/.test(lines[index + 1] ?? '')) continue;
    for (const sentence of line.split(/(?<=[^\d\s][.!?]|\w\w\d[.!?]|[/ ]\d{1,6}[.!?])\s+/))
      if (sentence.trim() && sentence.length <= MAX_SENTENCE_LENGTH && !sentence.trimEnd().endsWith('?'))
        statements.push(statementOf(sentence));
  }
  return statements;
}
