import { withoutMark } from '../../base/text/plain.ts';
import type { ChangedFile } from '../tests/source-change.ts';

/** No line that matters here is longer, and every pattern's cost is bounded by it. */
const MAX_LINE = 300;
const MAX_BLOCK = 30;
const MAX_LOOK_BACK = 200;

/** A file, or a piece of one, as lines. It needs no parser, so it serves every language. */
export type LineChange = {
  path: string;
  isNew: boolean;
  isGone: boolean;
  old: string[];
  lines: string[];
  /** Where in `lines` the new ones are. One that only moved or was indented is not new. */
  added: Set<number>;
  /** The lines that went, without their indentation. */
  removed: string[];
};

const split = (text: string | null): string[] => (text ? withoutMark(text).split(/\r?\n/) : []);
/** Cut between words, since half a secret would not be known for one. */
const capped = (line: string): string =>
  line.length > MAX_LINE ? line.slice(0, line.lastIndexOf(' ', MAX_LINE) + 1) : line;

function unmatched(lines: string[], others: string[]): number[] {
  const counts = new Map<string, number>();
  for (const other of others) counts.set(other, (counts.get(other) ?? 0) + 1);
  const found: number[] = [];
  for (const [index, line] of lines.entries()) {
    const left = counts.get(line) ?? 0;
    if (left > 0) counts.set(line, left - 1);
    else if (line) found.push(index);
  }
  return found;
}

export function lineChange({ path, before, after }: ChangedFile): LineChange {
  const [old, lines] = [split(before), split(after)];
  const shorter = Math.min(old.length, lines.length);
  let [head, tail] = [0, 0];
  while (head < shorter && old[head] === lines[head]) head++;
  while (head + tail < shorter && old.at(-1 - tail) === lines.at(-1 - tail)) tail++;
  const middle = (all: string[]): string[] => all.slice(head, all.length - tail).map((line) => capped(line).trim());
  const [was, now] = [middle(old), middle(lines)];
  return {
    path,
    isNew: before === null,
    isGone: after === null,
    old: old.map(capped),
    lines: lines.map(capped),
    added: new Set(unmatched(now, was).map((index) => index + head)),
    removed: unmatched(was, now).map((index) => was[index] ?? ''),
  };
}

export const addedLines = ({ added, lines }: LineChange): [index: number, text: string][] =>
  [...added].map((index) => [index, lines[index]?.trim() ?? '']);

export const indentOf = (line = ''): number => line.search(/\S/);

export const isComment = (line: string): boolean => /^\s*(?:\/\/|\/\*|\*(?:\s|\/|$)|#(?![[!])|<!--)/.test(line);

export const withoutStrings = (line: string): string => line.replace(/"[^"]*"|'[^']*'|`[^`]*`/g, '""');

export const withoutComment = (line: string): string =>
  isComment(line) ? '' : line.replace(/\s(?:\/\/|#)\s[^'"`]*$|\/\*[^*]*\*\//g, '').trim();

/** The lines that are indented below this one. */
export function blockBelow(lines: string[], index: number): string[] {
  const depth = indentOf(lines[index]);
  const below = lines.slice(index + 1, index + 1 + MAX_BLOCK).filter((line) => line.trim() && line.trim() !== '{');
  const end = below.findIndex((line) => indentOf(line) <= depth);
  return (end < 0 ? below : below.slice(0, end)).map((line) => line.trim());
}

/** Where the lines are that this one is indented below, nearest first. */
export function enclosing(lines: string[], index: number): number[] {
  const found: number[] = [];
  let depth = indentOf(lines[index]);
  for (let at = index - 1; at >= Math.max(0, index - MAX_LOOK_BACK) && depth > 0; at--) {
    const indent = indentOf(lines[at]);
    if (indent < 0 || indent >= depth || isComment(lines[at] ?? '') || lines[at]?.trim() === '{') continue;
    found.push(at);
    depth = indent;
  }
  return found;
}

/** The items of a kind in the new lines, beyond those that the removed lines had. */
export function gained<Item>(
  change: LineChange,
  itemIn: (line: string) => Item | undefined,
  keyOf: (item: Item) => string,
): [index: number, item: Item][] {
  const now = addedLines(change).flatMap(([index, text]): [number, Item][] => {
    const item = itemIn(text);
    return item === undefined ? [] : [[index, item]];
  });
  if (!now.length) return [];
  const had = change.removed.flatMap((line) => {
    const item = itemIn(line);
    return item === undefined ? [] : keyOf(item);
  });
  const fresh = new Set(
    unmatched(
      now.map(([, item]) => keyOf(item)),
      had,
    ),
  );
  return now.filter((_, at) => fresh.has(at));
}
