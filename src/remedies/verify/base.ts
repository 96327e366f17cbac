import { entriesOf, type GitOptions, git, runGit } from '../../base/system/git.ts';
import type { Scratch } from '../../store/scratch/scratch.ts';
import { type FileVersion, LINK_MODE, type Variant } from '../../store/scratch/tree.ts';

const SUBMODULE_MODE = 0o160000;

export function versionAt(commit: string, path: string, mode: number, options: GitOptions): FileVersion {
  // With filters, the file is as a checkout would write it: line endings, LFS.
  const { status, stdout, stderr } = runGit(
    ['cat-file', mode === LINK_MODE ? 'blob' : '--filters', `${commit}:./${path}`],
    options,
  );
  if (status !== 0) throw new Error(`git could not read ${path} at the base: ${stderr.trim()}`);
  return { content: stdout, mode };
}

/** The variant that turns the copy into the base commit. Ignored files and submodules stay as they are. */
export function baseVariant(scratch: Scratch, commit: string, options: GitOptions): Variant {
  const modes = new Map<string, number>();
  for (const entry of entriesOf(git(['ls-tree', '-r', '-z', commit], options))) {
    modes.set(entry.slice(entry.indexOf('\t') + 1), Number.parseInt(entry, 8));
  }
  // A low-level git command, because `git diff` would rewrite the user's index. It also lists files that were only touched.
  const changed = entriesOf(
    git(['diff-index', '-z', '--name-only', '--relative', '--ignore-submodules', commit, '--'], options),
  );
  const untracked = entriesOf(git(['ls-files', '-z', '--others', '--exclude-standard'], options));
  // git does not look at a file marked assume-unchanged or skip-worktree.
  const unwatched = entriesOf(git(['ls-files', '-z', '-v'], options))
    .filter((entry) => /^[a-zS]/.test(entry))
    .map((entry) => entry.slice(2))
    .filter((path) => scratch.read(path));

  const variant = new Map<string, FileVersion | null>();
  for (const path of new Set([...changed, ...untracked, ...unwatched])) {
    const [mode, now] = [modes.get(path), scratch.read(path)];
    if (mode === SUBMODULE_MODE || path.split('/').includes('node_modules')) continue;
    const before = mode === undefined ? null : versionAt(commit, path, mode, options);
    if (before ? !now?.content.equals(before.content) : now) variant.set(path, before);
  }
  return variant;
}
