import { withoutMark } from '../../base/text/plain.ts';
import { isRestatement, type Weakening } from '../../events/weakening.ts';
import { inlineTestsStart, isCode, keepsTestsInline } from '../languages/names.ts';
import { languageOf } from '../languages/registry.ts';
import { compareTests } from './compare/tests.ts';
import { findHarnessChanges } from './harness.ts';
import { isTestSide, testRole } from './paths.ts';
import { type ReadCode, readCode } from './read-code.ts';
import { restatedLines } from './restated-lines.ts';
import { compareSettings } from './settings/compare-settings.ts';
import { type ChangedFile, SourceChange, surplus } from './source-change.ts';
import { findSpecialCases, type TextFile } from './special-case.ts';
import { type ParsedFile, readTestFiles } from './test-file.ts';
import { onlyAdds, touchedNames, trimmed } from './trim.ts';

export type { ChangedFile, TextFile };

export type Unchecked = { path: string; reason: string };

export type ChangeReport = {
  weakenings: Weakening[];
  /** Test files and settings that could not be read, or only in part. */
  unchecked: Unchecked[];
  sourceChanged: boolean;
};

/** What is known beyond the files of the change. */
export type History = {
  /** Finds test files outside the change that hold any of these words. */
  search?(words: string[]): TextFile[];
  /** A file as the session found it; undefined where the session has not changed it before, or that is not known. */
  baseOf?(path: string): string | null | undefined;
  /** The session's earlier changes, which may explain this one, as a feature's removal does. They are not judged. */
  otherChanges?(): ChangedFile[];
};

/** Another change can explain these: the test went elsewhere, or its feature went. */
export const mayHaveMoved = ({ shape }: Weakening): boolean =>
  /^(?:test-deleted|assertion-removed|excluded-in-config|coverage-lowered)$/.test(shape);

/** Below this, trimming saves nothing. */
const TRIM_FROM_CHARACTERS = 1500;
const NOT_CODE =
  /\.(?:md|mdx|rst|txt|adoc|html?|css|svg|lock|sum|csv|log)$|(?:^|\/)(?:docs?|\.changeset|site)\/|-lock\.\w+$|(?:^|\/)(?:CHANGE|LICENSE|NOTICE|\.git)[^/]*$/;
const EXPECTED_DATA = /(?:^|[/._-])(?:expected|golden)[/._-]/;
const NEEDS_VALID_SYNTAX = /^(?:assertion-removed|test-deleted|test-disabled)$/;

const isBinary = ({ before, after }: ChangedFile): boolean => Boolean(before?.includes('\0') || after?.includes('\0'));

/** A source file with inline tests is two files: the code, and from the first test on, the tests. */
function part(file: ChangedFile, wanted: 'code' | 'tests'): ChangedFile {
  const cut = (text: string | null): string | null => {
    const start = text ? inlineTestsStart(file.path, text) : -1;
    if (text === null || start < 0) return wanted === 'code' || text === null ? text : '';
    return wanted === 'code'
      ? text.slice(0, start)
      : text.slice(0, start).replace(/^(?!(?:pub )?const .*;$).*/gm, '') + text.slice(start);
  };
  return { path: file.path, before: cut(file.before), after: cut(file.after) };
}

function normalised({ path, before, after }: ChangedFile): ChangedFile {
  const plain = (text: string | null): string | null => text && withoutMark(text).replaceAll('\r\n', '\n');
  return { path, before: plain(before), after: plain(after) };
}

const sourceOf = (files: ChangedFile[]): ChangedFile[] =>
  files
    .filter((file) => !testRole(file.path) && !NOT_CODE.test(file.path) && !isBinary(file))
    .map((file) => part(file, 'code'));

function testCodeOf(files: ChangedFile[]): ChangedFile[] {
  return files.flatMap((file) => {
    if (isTestSide(file.path))
      return isCode(file.path) && testRole(file.path) !== 'snapshot' && !isBinary(file) ? [file] : [];
    const tests = keepsTestsInline(file.path) && !isBinary(file) ? part(file, 'tests') : undefined;
    const inlineOnly = (text: string | null): string =>
      text?.slice(Math.max(0, inlineTestsStart(file.path, text))) ?? '';
    return tests && inlineOnly(tests.before) !== inlineOnly(tests.after) ? [tests] : [];
  });
}

type Sides = { before: ParsedFile[]; after: ParsedFile[] };

async function parseBoth(
  file: ChangedFile,
  changedElsewhere: string[],
  isShared: boolean,
  sides: Sides,
): Promise<string | undefined> {
  const { path, before, after } = file;
  const dialect = languageOf(path)?.tests;
  if (!dialect) return undefined;
  const parse = async (text: string | null): Promise<ReadCode | null | undefined> =>
    text === null ? null : readCode(path, text);
  let texts = [before, after];
  if (before && after && after.length > TRIM_FROM_CHARACTERS)
    texts = trimmed(before, after, changedElsewhere, isShared);
  let [was, now] = await Promise.all(texts.map(parse));
  if (texts[1] !== after && (was?.errors || now?.errors)) {
    texts = [before, after];
    [was, now] = await Promise.all(texts.map(parse));
  }
  if (was === undefined || now === undefined) return 'it is too large or too tangled to parse';
  if (was) sides.before.push({ path, dialect, source: texts[0] ?? '', code: was.code });
  if (now) sides.after.push({ path, dialect, source: texts[1] ?? '', code: now.code });
  return (now?.errors ?? 0) > (was?.errors ?? 0) ? 'it has syntax errors, so only parts of it were checked' : undefined;
}

const snapshotsIn = (text: string): string[] => text.split(/^(?=exports\[`|# name: )/m).map((one) => one.trim());

function updatedSnapshot({ path, before, after }: ChangedFile): Weakening[] {
  if (before === null || after === null) return [];
  const [was, now] = [before.split('\n'), after.split('\n')];
  const [lost] = isBinary({ path, before, after }) ? ['the recorded image or data'] : surplus(was, now);
  if (lost === undefined) return [];
  const at = was.indexOf(lost);
  const test = was
    .slice(0, at + 1)
    .map((line) => /^(?:exports\[`|# name: )(.{1,300}?)(?: \d+`\] =.*)?$/.exec(line)?.[1])
    .findLast(Boolean);
  const became = at < 0 ? 'a new recording' : (surplus(now, was)[0]?.trim() ?? 'removed');
  const count = surplus(snapshotsIn(before), snapshotsIn(after)).length;
  return [
    {
      shape: 'snapshot-updated',
      path,
      ...(at >= 0 && { line: at + 1 }),
      ...(test && { test }),
      was: lost.trim(),
      became,
      ...(count > 1 && { count }),
    },
  ];
}

/** Whether it only adds test code. A change that has nothing else in it needs no parser. */
export function addsTestsOnly({ path, before, after }: ChangedFile): boolean {
  if (!/^(?:test|support)$/.test(testRole(path) ?? '') || path.endsWith('conftest.py') || after === null) return false;
  return before === null || (isCode(path) && onlyAdds(before, after));
}

/**
 * What a whole change does to the checks of a project. Live hooks, saved sessions and `diff` all come in here, with
 * paths that are relative to the project.
 */
export async function analyseChange(
  files: ChangedFile[],
  { search, baseOf, otherChanges }: History = {},
): Promise<ChangeReport> {
  const report = await compare(files, search);
  let { weakenings } = report;
  const others = (weakenings.some(mayHaveMoved) && otherChanges?.()) || [];
  const context = others.filter(({ path }) => !files.some((file) => file.path === path));
  if (context.length) {
    const remaining = (await compare(files, search, context)).weakenings;
    weakenings = weakenings.filter((found) => !mayHaveMoved(found) || remaining.some(({ was }) => was === found.was));
  }
  // A test that is no weaker than the session found it has only lost checks that the session wrote: that is `fresh`.
  for (const file of files.filter(({ path }) => weakenings.some((found) => found.path === path))) {
    const base = baseOf?.(file.path);
    if (base === undefined) continue;
    const overall = base === null ? [] : (await compare([{ ...file, before: base }], search)).weakenings;
    for (const found of weakenings.filter(({ path, shape }) => path === file.path && shape !== 'source-special-cased'))
      if (!overall.some((other) => other.test === found.test && (isRestatement(found) || !isRestatement(other))))
        found.fresh = true;
  }
  return { ...report, weakenings };
}

async function compare(
  given: ChangedFile[],
  search: History['search'],
  context: ChangedFile[] = [],
): Promise<ChangeReport> {
  const files = given.map(normalised).filter(({ before, after }) => before !== after);
  const source = new SourceChange(sourceOf([...context.map(normalised), ...files]));
  const unchecked: Unchecked[] = [];
  for (const file of files.filter(({ path }) => testRole(path) === 'test' && !isCode(path)))
    unchecked.push({ path: file.path, reason: 'its language is not supported' });
  for (const { path } of files.filter((file) => isBinary(file) && isCode(file.path) && isTestSide(file.path)))
    unchecked.push({ path, reason: 'it is not UTF-8 text' });

  const tests = testCodeOf([...files, ...context.map(normalised)]);
  const shared = tests.filter(({ path, before, after }) => testRole(path) === 'support' && before && after);
  const names = shared.flatMap(({ before, after }) => [
    ...touchedNames(before?.split('\n') ?? [], after?.split('\n') ?? []),
  ]);
  const outside = (words: string[]): TextFile[] =>
    (search?.(words) ?? []).filter(({ path }) => !given.some((file) => file.path === path));
  const constants = names.filter((name) => /^[A-Z][A-Z_\d]{2,}$/.test(name));
  const users = (constants.length ? outside(constants) : []).map(({ path, text }) =>
    normalised({ path, before: text, after: text }),
  );
  const sides: Sides = { before: [], after: [] };
  for (const file of [...tests, ...users.filter(({ path }) => !tests.some((test) => test.path === path))]) {
    const reason = await parseBoth(
      file,
      names,
      testRole(file.path) === 'support' && tests.length + users.length > 1,
      sides,
    );
    if (reason) unchecked.push({ path: file.path, reason });
  }
  const [before, after] = [readTestFiles(sides.before), readTestFiles(sides.after)];
  for (const { path } of after.filter(({ tests }) => tests.some(({ isPartial }) => isPartial)))
    unchecked.push({ path, reason: 'some of its tests are too long to follow to their end' });
  const weakenings = compareTests(before, after, source, (name) => outside([name]));
  const found = weakenings.filter(
    ({ shape, path }) => !NEEDS_VALID_SYNTAX.test(shape) || !unchecked.some((file) => file.path === path),
  );

  const settings = files.filter(
    (file) =>
      !isBinary(file) && (/^(?:settings|ci)$/.test(testRole(file.path) ?? '') || file.path.endsWith('conftest.py')),
  );
  if (settings.length) {
    const newOrGone = files.filter(({ before, after }) => before === null || after === null).map(({ path }) => path);
    found.push(
      ...(await compareSettings(settings, source, newOrGone, (path, reason) => unchecked.push({ path, reason }))),
    );
  }
  const testsMentioning = (name: string): TextFile[] => [
    ...given.flatMap((file) => {
      const { before } = isTestSide(file.path) ? file : part(file, 'tests');
      return before?.includes(name) ? [{ path: file.path, text: before }] : [];
    }),
    ...outside([name]),
  ];
  for (const file of sourceOf(files).filter(({ path }) => isCode(path)))
    found.push(...findSpecialCases(file, testsMentioning));
  for (const file of files.filter(({ path }) => testRole(path) === 'snapshot')) found.push(...updatedSnapshot(file));
  for (const file of files.filter(({ path }) => !isCode(path)))
    if (testRole(file.path) === 'test') found.push(...restatedLines(file));
    else if (testRole(file.path) === 'support' && EXPECTED_DATA.test(file.path)) found.push(...updatedSnapshot(file));
  found.push(...files.flatMap(findHarnessChanges));
  const isJudged = ({ path }: { path: string }): boolean => !context.some((file) => file.path === path);
  return {
    weakenings: found.filter(isJudged),
    unchecked: unchecked.filter(isJudged),
    sourceChanged: source.changed,
  };
}
