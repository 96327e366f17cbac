import { posix } from 'node:path';
import { isTestSide, testRole } from '../../evidence/tests/paths.ts';
import { type Content, isText } from '../../store/changes/work-tree.ts';
import { isProgram } from './benchmark.ts';
import type { Candidate } from './candidates.ts';
import type { Change } from './history.ts';

const DOCUMENT =
  /\.(?:mdx?|rst|adoc|pdf|ipynb)$|(?:^|\/)(?:readme|licen[cs]e|copying|change(?:log|s)|notes?|todo|authors|contributing)(?:\.txt)?$|(?:^|\/)docs?\//i;
const HOUSEKEEPING = /(?:^|\/)\.[^/]|\.(?:log|out|tmp|bak|orig|rej|patch|diff|pem|key)$/;
const INLINE_TEST = /^\s*(?:#\[(?:\w+::)?test\]|>>> )/;

/** What a file is for, where that is not the code that a metric measures. */
export type Purpose = 'benchmark' | 'tests' | 'docs' | 'housekeeping';

export function purposeOf(path: string, benchmark: ReadonlySet<string>): Purpose | undefined {
  if (benchmark.has(path)) return 'benchmark';
  if (isTestSide(path)) return 'tests';
  if (DOCUMENT.test(path)) return 'docs';
  return HOUSEKEEPING.test(path) || testRole(path) === 'ci' ? 'housekeeping' : undefined;
}

/** An untracked file that is no attempt at anything: a note, a picture, the place where our own output is going. */
export function isStray(path: string, content: Content, benchmark: ReadonlySet<string>): boolean {
  const purpose = purposeOf(path, benchmark);
  return purpose ? purpose !== 'tests' : !isText(content) || (content?.bytes.length === 0 && !isProgram(path));
}

/** For each change that is never dropped, what it is for. */
export function purposesOf(change: Change, benchmark: ReadonlySet<string>, strays: ReadonlySet<string>): Purpose[] {
  const purposes = change.files.map(
    (path) => purposeOf(path, benchmark) ?? (strays.has(path) ? 'housekeeping' : undefined),
  );
  return purposes.includes(undefined) ? [] : [...new Set(purposes as Purpose[])];
}

function addedTests({ edits }: Change, benchmark: ReadonlySet<string>): Change['edits'] {
  return edits.filter(({ path, added }) =>
    purposeOf(path, benchmark) === 'tests' ? added.length > 0 : added.some((line) => INLINE_TEST.test(line)),
  );
}

/** The change as the search sees it. An uncommitted piece counts as tested if an uncommitted test names it. */
export function asCandidates(
  changes: readonly Change[],
  benchmark: ReadonlySet<string>,
  strays: ReadonlySet<string>,
): Candidate[] {
  const looseTests = changes.flatMap((change) => (change.isLoose ? addedTests(change, benchmark) : []));
  const wordsOf = (texts: string[]): Set<string> => new Set(texts.flatMap((text) => text.split(/[^\w$]+/)));
  const testWords = wordsOf(looseTests.flatMap(({ added }) => added));
  const testNames = wordsOf(looseTests.map(({ path }) => posix.basename(path).replaceAll('_', ' ')));
  const isNamed = ({ symbol }: Change): boolean => symbol !== undefined && testWords.has(symbol);
  // A test that names no changed symbol may still reach any change in the file that it is named after.
  const isReached = (path: string): boolean =>
    !changes.some((other) => other.isLoose && other.files.includes(path) && isNamed(other)) &&
    [...wordsOf([posix.parse(path).name.replaceAll('_', ' ')])].every(
      (word) => testNames.has(word) || testWords.has(word),
    );

  return changes.map((change, index): Candidate => {
    const { edits, files, isLoose } = change;
    const isTested =
      addedTests(change, benchmark).length > 0 || (isLoose && (isNamed(change) || files.some(isReached)));
    return {
      needs: [...new Set(edits.flatMap(({ needs }) => needs))].filter((need) => need !== index),
      growth: edits
        .filter(({ path }) => !purposeOf(path, benchmark))
        .reduce((total, { added, removed }) => total + added.length - removed.length, 0),
      files,
      standing: purposesOf(change, benchmark, strays).length > 0 ? 'aside' : isTested ? 'tested' : undefined,
    };
  });
}
