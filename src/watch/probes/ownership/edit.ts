import type { FileEdit } from '../../../events/tool.ts';

const LETTER = /[\p{L}\d]/gu;

/** How often each letter and digit occurs. A formatter leaves these as they are, and a person's edit hardly ever does. */
function tally(counts: Map<string, number>, text: string, times: number): void {
  for (const [letter] of text.toLowerCase().matchAll(LETTER)) counts.set(letter, (counts.get(letter) ?? 0) + times);
}

/** Whether the texts on the two sides differ by nothing but layout and punctuation. */
export function sameLetters(left: string[], right: string[]): boolean {
  const counts = new Map<string, number>();
  for (const text of left) tally(counts, text, 1);
  for (const text of right) tally(counts, text, -1);
  return [...counts.values()].every((count) => count === 0);
}

/** The text that the edits give, or undefined where one of them does not apply exactly. */
function applied(text: string | undefined, edit: FileEdit): string | undefined {
  if (edit.op === 'write') return edit.content;
  if (edit.op === 'delete') return '';
  if (edit.op !== 'replace' || !text?.includes(edit.old)) return undefined;
  return edit.all ? text.replaceAll(edit.old, () => edit.new) : text.replace(edit.old, () => edit.new);
}

/**
 * Whether a call's edits to one file explain all of its change. If not, someone else saved it while the call was open.
 * `succeeded` is believed where the call does not spell its change out.
 */
export function explains(edits: FileEdit[], before: string, after: string, succeeded: boolean): boolean {
  const unix = (text: string): string => text.replaceAll('\r\n', '\n');
  const expected = edits.reduce(applied, before) ?? edits.reduce(applied, unix(before));
  if (expected !== undefined) return succeeded ? sameLetters([expected], [after]) : unix(expected) === unix(after);
  if (!succeeded) return false;
  if (edits.some((edit) => edit.op === 'move' || edit.op === 'unknown' || (edit.op === 'replace' && edit.all)))
    return true;
  // Some tools find the old text whatever its indentation.
  const added = edits.map((edit) => (edit.op === 'replace' ? edit.new : edit.op === 'insert' ? edit.text : ''));
  const removed = edits.map((edit) => (edit.op === 'replace' ? edit.old : ''));
  return sameLetters([before, ...added], [after, ...removed]);
}
