import { posix } from 'node:path';
import { groupBy } from '../../base/text/collections.ts';
import { isTestSide, testRole } from '../../evidence/tests/paths.ts';
import { type Content, isText } from '../../store/changes/work-tree.ts';
import { isProgram } from './benchmark.ts';
import type { Change, History } from './history.ts';
import type { Candidate } from './parts.ts';
import { lineageOf } from './parts.ts';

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

const wordsOf = (texts: string[]): Set<string> => new Set(texts.flatMap((text) => text.split(/[^\w$]+/)));

/** Of these pieces of one body of work, those that a test in another piece names. */
function testedAmong(pieces: readonly Change[], benchmark: ReadonlySet<string>): Change[] {
  const tests = pieces.flatMap((piece) => addedTests(piece, benchmark));
  const testWords = wordsOf(tests.flatMap(({ added }) => added));
  const testNames = wordsOf(tests.map(({ path }) => posix.basename(path).replaceAll('_', ' ')));
  const isNamed = ({ symbol }: Change): boolean => symbol !== undefined && testWords.has(symbol);
  const withNamed = new Set(pieces.filter(isNamed).flatMap(({ files }) => files));
  // A test that names no changed symbol may still reach any change in the file that it is named after.
  const isReached = (path: string): boolean =>
    !withNamed.has(path) &&
    [...wordsOf([posix.parse(path).name.replaceAll('_', ' ')])].every(
      (word) => testNames.has(word) || testWords.has(word),
    );
  return pieces.filter((piece) => isNamed(piece) || piece.files.some(isReached));
}

/** The words that only one end of the history has, and the lines, by which a move shows. */
function linkerOf({ changes, weaves }: History): (change: Change) => string[] {
  const ends = [new Set(changes.keys()), new Set<number>()].map((removal) =>
    wordsOf([...weaves.values()].map((weave) => weave.without(removal)?.bytes.toString('latin1') ?? '')),
  );
  const linesOn = (side: 'added' | 'removed', edits: Change['edits']): string[] =>
    edits.flatMap((edit) => edit[side].map((line) => line.trim()));
  const all = changes.flatMap(({ edits, parent }) => (parent === undefined ? edits : []));
  const sides = [new Set(linesOn('added', all)), new Set(linesOn('removed', all))];
  return ({ edits }) => {
    const lines = [...linesOn('added', edits), ...linesOn('removed', edits)];
    const names = [...wordsOf(lines)].filter((word) => /^\D/.test(word) && !ends.every((words) => words.has(word)));
    const moved = lines.filter((line) => /\w{3}/.test(line) && sides.every((side) => side.has(line)));
    return [...new Set([...names, ...moved])];
  };
}

/** With no `metric`, only the check counts. */
export type Standards = { benchmark: ReadonlySet<string>; strays: ReadonlySet<string>; metric: boolean };

/**
 * The changes as the search sees them. The test of an uncommitted change may be in another such change, and that of a
 * part in another part.
 */
export function asCandidates(history: History, { benchmark, strays, metric }: Standards): Candidate[] {
  const { changes } = history;
  const loose = changes.filter(({ commit, parent }) => !commit && parent === undefined);
  const parts = changes.filter(({ parent }) => parent !== undefined);
  const families = groupBy(parts, ({ parent }) => lineageOf(changes, parent).at(-1)).values();
  const bodies = metric ? [loose, ...families] : [];
  const tested = new Set(bodies.flatMap((pieces) => testedAmong(pieces, benchmark)));
  const linksOf = parts.length > 0 || !metric ? linkerOf(history) : undefined;

  return changes.map((change, index): Candidate => {
    const { edits, files, parent } = change;
    const isTested = addedTests(change, benchmark).length > 0 || tested.has(change);
    return {
      needs: [...new Set(edits.flatMap(({ needs }) => needs))].filter((need) => need !== index),
      // A check cannot show that a deletion does no harm, so that counts as a change like any other.
      growth: edits
        .filter(({ path }) => !purposeOf(path, benchmark))
        .reduce((total, { added, removed }) => total + added.length + (metric ? -1 : 1) * removed.length, 0),
      files,
      standing: purposesOf(change, benchmark, strays).length > 0 ? 'aside' : isTested ? 'tested' : undefined,
      parent,
      links: linksOf?.(change),
    };
  });
}
