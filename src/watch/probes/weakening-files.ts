import { lstatSync, readFileSync } from 'node:fs';
import { entriesOf, type GitOptions, runGit } from '../../base/system/git.ts';
import { decodeText } from '../../base/text/encoding.ts';
import { inlineTestsStart, keepsTestsInline } from '../../evidence/languages/names.ts';
import { isTestFile } from '../../evidence/tests/paths.ts';
import type { TextFile } from '../../evidence/tests/special-case.ts';

export const MAX_FILE_BYTES = 2_000_000;
const MAX_FOUND = 12;

/** Null where there is no such file; undefined where it is a link or a folder, too large, or may not be read. */
export function readText(path: string): string | null | undefined {
  try {
    const stats = lstatSync(path);
    return stats.isFile() && stats.size <= MAX_FILE_BYTES ? decodeText(readFileSync(path)) : undefined;
  } catch (error) {
    return /^ENO(?:ENT|TDIR)$/.test((error as NodeJS.ErrnoException).code ?? '') ? null : undefined;
  }
}

/** The project's test files that hold any of these words. None where git cannot say. */
export function searchTests(words: string[], options: GitOptions): TextFile[] {
  const patterns = words.slice(0, 20).flatMap((word) => ['-e', word]);
  let paths: string[];
  try {
    paths = entriesOf(
      runGit(['grep', '-z', '-l', '-I', '-w', '-F', '--untracked', ...patterns], options).stdout.toString(),
    );
  } catch {
    return [];
  }
  return paths
    .filter((path) => isTestFile(path) || keepsTestsInline(path))
    .slice(0, MAX_FOUND)
    .flatMap((path) => {
      const text = readText(`${options.cwd}/${path}`);
      return text && (isTestFile(path) || inlineTestsStart(path, text) >= 0) ? [{ path, text }] : [];
    });
}
