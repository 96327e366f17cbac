import { entriesOf, type GitOptions, git, runGit } from '../../base/system/git.ts';
import { decodeText } from '../../base/text/encoding.ts';
import type { ChangedFile, Unchecked } from '../../evidence/tests/change.ts';
import { testRole } from '../../evidence/tests/paths.ts';
import { MAX_FILE_BYTES, readText } from '../../watch/probes/weakening-files.ts';

/** Dependencies and binary data say nothing about what the tests check. */
const NEVER_READ =
  /(?:^|\/)(?:node_modules|site-packages|\.venv)\/|\.(?:png|jpe?g|gif|webp|ico|pdf|zip|gz|jar|wasm|woff2?|mp[34]|pyc|so|o|class)$/;
const BLOBS_PER_BATCH = 200;

/** The regular files of a commit that are small enough to read, as blob ids; null for every other entry. */
function filesAt(commit: string, options: GitOptions): Map<string, string | null> {
  const entries = entriesOf(git(['ls-tree', '-r', '-l', '-z', commit], options)).map(
    (entry): [string, string | null] => {
      const tab = entry.indexOf('\t');
      const [mode = '', , blob = '', size] = entry.slice(0, tab).split(/ +/);
      return [entry.slice(tab + 1), mode.startsWith('100') && Number(size) <= MAX_FILE_BYTES ? blob : null];
    },
  );
  return new Map(entries);
}

function readBlobs(blobs: string[], options: GitOptions): Map<string, string> {
  const texts = new Map<string, string>();
  for (let from = 0; from < blobs.length; from += BLOBS_PER_BATCH) {
    const input = `${blobs.slice(from, from + BLOBS_PER_BATCH).join('\n')}\n`;
    for (const [blob, bytes] of blobsIn(runGit(['cat-file', '--batch'], { ...options, input }).stdout))
      texts.set(blob, decodeText(bytes));
  }
  return texts;
}

function* blobsIn(output: Buffer): Generator<[string, Buffer]> {
  for (let rest = output; rest.includes(10); ) {
    const start = rest.indexOf(10) + 1;
    const [blob = '', , size] = rest.toString('latin1', 0, start - 1).split(' ');
    if (size) yield [blob, rest.subarray(start, start + Number(size))];
    rest = rest.subarray(size ? start + Number(size) + 1 : start);
  }
}

/** How the work tree differs from a commit, untracked files included. */
export function changedFiles(commit: string, options: GitOptions): { files: ChangedFile[]; unread: Unchecked[] } {
  const base = filesAt(commit, options);
  // A low-level git command, because `git diff` would rewrite the user's index. It also lists files that were only touched.
  const tracked = entriesOf(git(['diff-index', '-z', '--name-only', '--ignore-submodules', commit, '--'], options));
  const untracked = entriesOf(git(['ls-files', '-z', '--others', '--exclude-standard'], options));
  const paths = [...new Set([...tracked, ...untracked])].filter((path) => testRole(path) || !NEVER_READ.test(path));
  const blobs = readBlobs(
    paths.flatMap((path) => base.get(path) ?? []),
    options,
  );
  const files: ChangedFile[] = [];
  const unread: Unchecked[] = [];
  for (const path of paths) {
    const before = base.has(path) ? blobs.get(base.get(path) ?? '') : null;
    const after = readText(`${options.cwd}/${path}`);
    if (before !== undefined && after !== undefined) files.push({ path, before, after });
    else if (/^(?:test|settings|ci)$/.test(testRole(path) ?? ''))
      unread.push({ path, reason: 'it is a link, over 2 MB or not readable' });
  }
  return { files, unread };
}
