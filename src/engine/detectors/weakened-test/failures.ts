import { oneLine } from '../../../base/text/plain.ts';
import type { Outcome } from '../../../events/outcome.ts';
import type { Weakening } from '../../../events/weakening.ts';
import { isCompilerError } from '../../../evidence/results/errors.ts';
import { isTestFile, testRole } from '../../../evidence/tests/paths.ts';

/** A test, or a whole command where its runner names no tests, that has failed in this session. */
export type Failed = {
  /** The runner's name for the test. */
  test?: string;
  /** The file of the failure, and for a whole command its text. */
  where: string;
  reason: string;
  command: string;
  first: number;
  step: number;
  /** How many runs in a row it has failed. */
  times: number;
  /** The source changed between two of those runs. */
  survivedFix?: boolean;
  /** It has passed since. */
  mended?: boolean;
  /** A weakening of it was reported, or was the user's wish. */
  handled?: 'reported' | 'excused';
};

export function failuresIn({ failures }: Outcome, commandText: string): Pick<Failed, 'test' | 'where' | 'reason'>[] {
  const named = failures.filter(({ test }) => test);
  if (named.length)
    return named.map(({ test = '', path = '', reason }) => ({
      test: oneLine(test, 240),
      where: path.slice(-200),
      reason: oneLine(reason, 160),
    }));
  return [
    {
      where: [...failures.slice(0, 3).map(({ path = '' }) => path.slice(-120)), commandText].join(' '),
      reason: oneLine(failures[0]?.reason ?? '', 160),
    },
  ];
}

/** The file did not compile, which is no failure of the test that then loses a check. */
export const isBuildError = ({ path }: Weakening, { test, where, reason }: Failed): boolean =>
  !test && !/^(?:settings|ci)$/.test(testRole(path) ?? '') && isCompilerError({ path: where.split(' ', 1)[0], reason });

const fileOf = (path: string): string => path.slice(path.lastIndexOf('/') + 1);

/** The test's own name in a runner's id, such as `tests/a.py::Suite::test_b[1]`. */
export const titleOf = (id: string): string =>
  id
    .replace(/\[.*\]$| \([\w.]+\)$/, '')
    .split(/ [>›] |::|#/)
    .at(-1) ?? id;

const spaced = (text: string): string => ` ${text.replace(/[^\p{L}\p{N}_-]+/gu, ' ').trim()} `;

/** Whether a runner's id is for the test that has this name in the code. */
function hasName(id: string, name: string): boolean {
  // A title with placeholders is known by its longest fixed part.
  const [fixed = ''] = name.split(/%[sdifjop#]|\$\{[^}]*\}|\$\w+/).sort((a, b) => b.length - a.length);
  const wanted = spaced(fixed);
  if (wanted.trim().length < 2) return false;
  if (fixed !== name) return spaced(id).includes(wanted);
  return (
    spaced(titleOf(id)).endsWith(wanted) ||
    id.split(/ [>›] |[/.(]|::/).some((part) => spaced(part) === wanted || part === name.replaceAll(' ', '_'))
  );
}

function isInFile(text: string, path: string): boolean {
  const stem = fileOf(path).replace(/\.\w+$/, '');
  return text.includes(fileOf(path)) || (stem.length > 5 && spaced(text).includes(` ${stem} `));
}

/** Whether a weakening is of the test with this id, which failed in `where`. */
export function concerns(weakening: Weakening, id: string | undefined, where = ''): boolean {
  const { test, others = [], path, testPath = path } = weakening;
  if (!path) return false;
  const role = testRole(testPath);
  if (role === 'settings' || role === 'ci') return true;
  const place = `${id ?? ''} ${where}`;
  if (role === 'snapshot') return !test || !id || hasName(id, test) || isInFile(place, path.replace(/\.\w+$/, ''));
  if (!test) return role === 'support' || isInFile(place, testPath);
  if (!id) return isInFile(where, testPath);
  const namedFile = /^\S+\.\w{2,3}(?=::| [>›] )/.exec(id)?.[0];
  if (namedFile && isTestFile(namedFile) && fileOf(namedFile) !== fileOf(testPath)) return false;
  // Of the many tests that share a constant or a suite, only some are listed.
  return [test, ...others].some((name) => hasName(id, name)) || (others.length >= 10 && isInFile(place, testPath));
}
