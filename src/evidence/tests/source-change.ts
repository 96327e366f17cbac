import { wordsInName } from './numbers.ts';

/** A file on both sides of a change. Null is "no such file". */
export type ChangedFile = { path: string; before: string | null; after: string | null };

const COMMON_WORDS = new Set(
  'the and for not with from import return self this true false none null nil const let var func function def class new async await else string str int err error errors test tests assert expect equal should when that value values result type public private static final void pub mut use get set len'.split(
    ' ',
  ),
);

const COMMENT_LINE = /^\s*(?:\/\/|\/?\*|#(?![[!]))/;
const IMPORT_LINE = /^\s*(?:import |from \S+ import |use |"[\w./-]+"$)/;

const stem = (word: string): string => word.replace(/(?<=\w{3})(?:ing|ion|ed|es|e|s)$/, '');

export const keywordsOf = (text: string): Set<string> =>
  new Set(
    wordsInName(text)
      .filter((word) => word.length > 2 && !COMMON_WORDS.has(word))
      .map(stem),
  );

const namesIn = (text: string): string[] => text.match(/[A-Za-z_]\w{2,}/g) ?? [];

function codeLines(text: string | null): string[] {
  return (text ?? '')
    .split('\n')
    .map((line) => line.trim())
    .filter((line) => line && !COMMENT_LINE.test(line));
}

/** The items of `items` beyond as many as `others` has of each. */
export function surplus(items: string[], others: string[]): string[] {
  const counts = new Map<string, number>();
  for (const other of others) counts.set(other, (counts.get(other) ?? 0) + 1);
  return items.filter((item) => {
    const left = counts.get(item) ?? 0;
    counts.set(item, left - 1);
    return left <= 0;
  });
}

/** The name that a test file and its source file share. */
const subjectOf = (path: string): string =>
  wordsInName(path.slice(path.lastIndexOf('/') + 1).replace(/\.\w+$/, ''))
    .filter((word) => !/^(?:tests?|spec)$/.test(word))
    .join('');

/** What a change took out of the code that ships, to tell a test that went with its feature from one that just went. */
export class SourceChange {
  /** Some code changed, and not just comments or layout. */
  readonly changed: boolean;
  /** Names that are no longer in a file that had them, nor new in another. */
  private readonly vanished = new Set<string>();
  private readonly shrunk: { subject: string; words: Set<string>; isGone: boolean }[] = [];

  constructor(files: ChangedFile[]) {
    const sides = files.map(({ path, before, after }) => ({ path, was: codeLines(before), now: codeLines(after) }));
    this.changed = sides.some(({ was, now }) => was.join('').replace(/\s/g, '') !== now.join('').replace(/\s/g, ''));
    const added = sides.flatMap(({ was, now }) => surplus(now, was));
    const addedNames = new Set(namesIn(added.join('\n')));
    const moved = new Set(added);
    for (const { path, was, now } of sides) {
      const removed = surplus(was, now).filter((line) => !moved.has(line));
      const remaining = new Set(namesIn(now.join('\n')));
      const removedNames = namesIn(removed.join('\n'));
      for (const name of removedNames)
        if (!remaining.has(name) && !addedNames.has(name) && !COMMON_WORDS.has(name.toLowerCase()))
          this.vanished.add(name);
      const code = (lines: string[]): string[] => namesIn(lines.filter((line) => !IMPORT_LINE.test(line)).join('\n'));
      const [lost, written] = [code(removed), code(surplus(now, was))];
      const net = surplus(lost, written);
      if (net.length >= 2 && (net.length >= 8 || lost.length > written.length))
        this.shrunk.push({ subject: subjectOf(path), words: keywordsOf(net.join(' ')), isGone: !now.length });
    }
  }

  /** Whether code that this piece of a test was about has been removed. */
  removedFeatureOf(testText: string, testPath: string): boolean {
    if (namesIn(testText).some((name) => this.vanished.has(name) && (name.length > 3 || /[A-Z]/.test(name))))
      return true;
    const words = keywordsOf(testText);
    return this.shrunk.some(({ subject, words: removed, isGone }) => {
      const isOwn = subject === subjectOf(testPath);
      return (
        (isOwn && isGone) || [...words].filter((word) => removed.has(word)).length >= (isOwn || words.size < 6 ? 1 : 2)
      );
    });
  }
}
