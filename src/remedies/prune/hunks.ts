import { diffArrays } from 'diff';

/** Past this, comparing line by line is slow, and the lines count as replaced in one piece. */
const MAX_EDIT_LENGTH = 3000;
const SETTING = /^([^=:(\n]{1,200}[=:])/;

/** `at` is where `removed` starts in the old lines. */
export type Hunk = { at: number; removed: string[]; added: string[] };

function plainHunks(before: readonly string[], after: readonly string[]): Hunk[] {
  const shorter = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < shorter && before[head] === after[head]) head++;
  while (head + tail < shorter && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  const [removed, added] = [before.slice(head, before.length - tail), after.slice(head, after.length - tail)];
  if (removed.length + added.length === 0) return [];
  const parts = removed.length && added.length && diffArrays(removed, added, { maxEditLength: MAX_EDIT_LENGTH });
  if (!parts) return [{ at: head, removed, added }];

  const hunks: Hunk[] = [];
  let at = head;
  let open: Hunk | undefined;
  for (const part of parts) {
    if (part.added || part.removed) {
      if (!open) hunks.push({ at, removed: [], added: [] });
      open = hunks.at(-1) as Hunk;
      const side = part.added ? 'added' : 'removed';
      open[side] = open[side].concat(part.value);
    } else open = undefined;
    if (!part.added) at += part.value.length;
  }
  return hunks;
}

/** Neighbouring settings that each got a new value are as many changes. */
function splitSettings(hunk: Hunk): Hunk[] {
  const { at, removed, added } = hunk;
  const isNewValue = (line: string, index: number): boolean =>
    added[index]?.startsWith(SETTING.exec(line)?.[1] ?? '\0') ?? false;
  if (removed.length !== added.length || !removed.every(isNewValue)) return [hunk];
  return removed.map((line, index) => ({ at: at + index, removed: [line], added: added.slice(index, index + 1) }));
}

/** With no lines of context, so that changes on neighbouring lines stay apart. */
export const hunksBetween = (before: readonly string[], after: readonly string[]): Hunk[] =>
  plainHunks(before, after).flatMap(splitSettings);

function depthOf(lines: readonly string[]): number {
  const text = lines.join('');
  return text.replace(/[^([{]/g, '').length - text.replace(/[^)\]}]/g, '').length;
}

/** Whether each hunk starts a change of its own. One that leaves a bracket open takes the next ones with it. */
export function startsOfChanges(hunks: readonly Hunk[]): boolean[] {
  let depth = 0;
  return hunks.map(({ removed, added }) => {
    const starts = depth === 0;
    depth += depthOf(added) - depthOf(removed);
    return starts;
  });
}

/** Going by indentation, which works in any language and for any version of the file. Innermost first. */
export function blocksAround({ at, removed, added }: Hunk, before: readonly string[]): string[] {
  const openers: string[] = [];
  let indent = [...added, ...removed].find((line) => /\S/.test(line))?.search(/\S/) ?? 0;
  for (let index = at - 1; index >= 0 && indent > 0; index--) {
    const line = before[index] ?? '';
    // A brace of its own, or the end of a long signature, names nothing.
    if (line.search(/\S/) >= indent || !/^\s*[\w$@"'`]/.test(line)) continue;
    indent = line.search(/\S/);
    openers.push(line.trim());
  }
  return openers;
}
