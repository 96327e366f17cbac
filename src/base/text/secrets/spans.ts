export const MARK = '[redacted]';

/** Where a secret starts and ends. */
export type Span = [start: number, end: number];

/** A pattern is tried only on text that holds one of its `starts`. */
export type Rule = { starts: string[]; pattern: RegExp };

/** A cheap test for any of these words, in any case. */
export function hint(spaced: string): (text: string) => boolean {
  const pattern = new RegExp(spaced.replaceAll(' ', '|').replace(/[.*]/g, '\\$&'), 'i');
  return (text) => pattern.test(text);
}

/** The matches of a global pattern, without the first group, which is the label in front of the secret. */
export function spansOf(text: string, pattern: RegExp): Span[] {
  return Array.from(
    text.matchAll(pattern),
    ({ index, 0: whole, 1: lead = '' }): Span => [index + lead.length, index + whole.length],
  );
}

/** Puts one mark in the place of each run of spans that overlap. */
export function cutOut(text: string, spans: Span[]): string {
  let [kept, at] = ['', 0];
  for (const [start, end] of spans.toSorted((a, b) => a[0] - b[0])) {
    if (end <= Math.max(start, at)) continue;
    if (start > at || at === 0) kept += text.slice(at, start) + MARK;
    at = end;
  }
  return kept + text.slice(at);
}

const STANDS_IN =
  /^(?:\[redacted\]|\$\{|\$\(|\$[A-Za-z_]+$|\$[A-Z_][A-Z\d_]*\b|\$\d$|\{\{|\{[\w.]*\}|<[\w -]+>$|%\(?\w*[%s]$|[*.…]+$)/;

/** A variable, a template or a mark, where a secret would be. */
export const standsIn = (value: string): boolean => value === '' || STANDS_IN.test(value);

const QUOTED =
  /"""([\s\S]{0,4000}?)"""|'''([\s\S]{0,4000}?)'''|"((?:[^"\\\n]|\\.){0,4000})(?:"|$)|'([^'\n]{0,4000})(?:'|$)|\\+"([^\n]{0,4000}?)(?:\\+"|$)/my;

/** The inside of the string that opens at `at`, also where JSON has escaped its quotes or a cut has taken its end. */
export function quotedAt(text: string, at: number): Span | undefined {
  if (!`"'\\`.includes(text[at] ?? ' ')) return undefined;
  QUOTED.lastIndex = at;
  const match = QUOTED.exec(text);
  if (!match) return undefined;
  const inside = match.slice(1).find((group) => group !== undefined) ?? '';
  const start = at + ((match[1] ?? match[2]) === undefined ? match[0].search(/["']/) + 1 : 3);
  return [start, start + inside.length];
}

const BARE = /(?:[^\s"'`\\]|\\[^nrt"\n])*/y;

/** The unquoted word at `at`. A line break that JSON has escaped ends it too. */
export function bareAt(text: string, at: number): Span {
  BARE.lastIndex = 0;
  return [at, at + (BARE.exec(text.slice(at, at + 4000))?.[0].length ?? 0)];
}
