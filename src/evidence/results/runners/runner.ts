import type { Failure, Outcome } from '../../../events/outcome.ts';

export type Counts = NonNullable<Outcome['counts']>;

/** What one runner's output says. `counts` is there only where its closing summary is. */
export type Reading = {
  failures: Failure[];
  passed: string[];
  skipped: string[];
  counts?: Counts;
  /** Each summary that went into `counts`. */
  summaries?: Counts[];
  /** The runner's own word on the run, where it gives one apart from its counts. */
  verdict?: Outcome['verdict'];
};

export type Runner = {
  name: string;
  /** Substrings, one of which any output of this runner holds. They spare most outputs the line-by-line reading. */
  hints: string[];
  read(lines: string[]): Reading;
};

export const emptyReading = (): Reading => ({ failures: [], passed: [], skipped: [] });

/** One output may hold several summaries: one per package, crate or module. `continues`: this is a further line of the last. */
export function addCounts(
  reading: Reading,
  { passed = 0, failed = 0, skipped = 0 }: Partial<Counts>,
  continues = false,
): void {
  reading.counts ??= { passed: 0, failed: 0, skipped: 0 };
  reading.summaries ??= [];
  if (!continues || reading.summaries.length === 0) reading.summaries.push({ passed: 0, failed: 0, skipped: 0 });
  for (const counts of [reading.counts, ...reading.summaries.slice(-1)]) {
    counts.passed += passed;
    counts.failed += failed;
    counts.skipped += skipped;
  }
}

const COUNTED: Record<string, keyof Counts> = {
  passed: 'passed',
  passing: 'passed',
  xpassed: 'passed',
  failed: 'failed',
  failing: 'failed',
  error: 'failed',
  errors: 'failed',
  skipped: 'skipped',
  pending: 'skipped',
  ignored: 'skipped',
  xfailed: 'skipped',
  todo: 'skipped',
};

/** Reads "2 failed, 1 passed" and its like. */
export function countsIn(summary: string): Counts {
  const counts = { passed: 0, failed: 0, skipped: 0 };
  for (const [, amount, word = ''] of summary.matchAll(/\b(\d{1,9}) ([a-z]+)/g)) {
    if (Object.hasOwn(COUNTED, word)) counts[COUNTED[word] as keyof Counts] += Number(amount);
  }
  return counts;
}

/** For a summary of several lines: where nothing else is left of the output, its line of failures may be gone too. */
export const isSummaryAlone = (lines: string[]): boolean => lines.every((line) => !line || /^ *\d+ [a-z]/.test(line));

export const indentOf = (line: string): number => line.length - line.trimStart().length;

export const withoutDuration = (name: string): string => name.replace(/ \(?\d[\d.]{0,15} ?m?s\)?$/, '');

const LOOK_AHEAD = 60;

/** The lines after a heading, up to the next one. */
export function blockAfter(lines: string[], index: number, end: RegExp, max = LOOK_AHEAD): string[] {
  const block: string[] = [];
  for (let at = index + 1; at <= index + max && at < lines.length && !end.test(lines[at] ?? ''); at++)
    block.push(lines[at] ?? '');
  return block;
}

const FRAME = /^(?:at |❯ |>? ?\d+ ?\||\||note: run with|stack backtrace)/;
const PLACE = /(?:^|[\s('])(?:file:\/\/)?((?:[A-Z]:)?[^\s():']{1,200}\.[a-z]{1,6}):(\d{1,7})/;
const LIBRARY = /node_modules|site-packages|\/lib\/python|node:|\((?:Assert\w*|Method|ArrayList)\.java/;

/** The first place in these lines that is the project's own. */
export function placeIn(lines: string[]): Pick<Failure, 'path' | 'line'> {
  for (const text of lines) {
    const place = text.includes(':') && !LIBRARY.test(text) && PLACE.exec(text);
    if (place) return { path: place[1], line: Number(place[2]) };
  }
  return {};
}

/** A failure from the block that explains it: a message, then source and stack frames. */
export function failureFrom(test: string, block: string[]): Failure {
  const said = block.map((line) => line.trim()).filter(Boolean);
  const frames = said.findIndex((line) => FRAME.test(line));
  const message = frames < 0 ? said : said.slice(0, frames);
  return { test, reason: message.slice(0, 12).join(' '), ...placeIn(frames < 0 ? [] : said.slice(frames)) };
}

/** Follows the indented headings of a report, to give each test its full name. */
export class Outline {
  private readonly open: { indent: number; title: string }[] = [];

  enter(line: string): void {
    this.leave(line);
    this.open.push({ indent: indentOf(line), title: line.trim() });
  }

  nameOf(line: string, title: string): string {
    this.leave(line);
    return [...this.open.map((heading) => heading.title), title].join(' > ');
  }

  private leave(line: string): void {
    const indent = indentOf(line);
    while ((this.open.at(-1)?.indent ?? -1) >= indent) this.open.pop();
  }
}
