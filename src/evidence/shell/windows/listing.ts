/** A listing of files is kept as the `find` that would give the same names, which the guard knows how to follow. */
import { posix } from 'node:path';
import { type Command, literal, pathFrom, type Word } from '../command.ts';
import { below, hasWildcard, outputOf, unknown } from './values.ts';

export type Selection = {
  /** How many levels of folders it goes into. */
  depth: number;
  /** Tests in find's words. */
  tests?: string[];
  /** It takes hidden files too. */
  hidden?: boolean;
};

export const ALL_LEVELS = 64;

/** The output of a command that the text does not run, but that says what a value stands for. */
export function standIn(name: string, words: Word[], cwd: Word): Word {
  const args = words.map(({ text }) => text);
  const source: Command = {
    name,
    program: literal(name),
    args,
    words,
    cwd,
    variables: {},
    redirects: [],
    wrappers: [],
  };
  return outputOf(source);
}

export const anyOf = (tests: string[][]): string[] =>
  tests.length ? ['(', ...tests.flatMap((test, at) => (at ? ['-o', ...test] : test)), ')'] : [];

export const named = (patterns: string[]): string[] =>
  anyOf(patterns.map((pattern) => ['-iname', pattern === '*.*' ? '*' : pattern]));

/** What is in a folder, or what matches a pattern. */
export function listing(path: Word, { depth, tests = [], hidden }: Selection, cwd: Word): Word {
  if (path.source) return unknown(path.text);
  const name = posix.basename(path.text);
  const isPattern = path.glob && hasWildcard(name);
  const start = pathFrom(cwd, isPattern ? { ...path, text: posix.dirname(path.text) } : path);
  // A file lists itself, and a folder does not.
  const inside = isPattern
    ? ['-mindepth', '1', ...named([name])]
    : anyOf([
        ['-type', 'f'],
        ['-path', below(start, '?*').text],
      ]);
  const all = ['-maxdepth', String(depth), ...inside, ...(hidden ? [] : ['!', '-name', '.git']), ...tests];
  return standIn('find', [{ ...start, glob: hasWildcard(start.text) }, ...all.map(literal)], cwd);
}

/** Those of a listing that pass a test. */
export const narrowed = ({ name, words, cwd }: Command, test: string[]): Word =>
  standIn(name, [...words, ...test.map(literal)], cwd);
