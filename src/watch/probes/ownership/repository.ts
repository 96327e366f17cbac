import { statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { readIfExists } from '../../../base/system/files.ts';
import { entriesOf, runGit } from '../../../base/system/git.ts';
import { fromBytes } from '../../../base/text/names.ts';
import type { LiveContext } from '../probe.ts';

const MAX_STASHES = 10;
const MAX_DIRTY = 500;

/** The user's latest stashes. Read from git's own log, which costs a hook no process. */
export function stashesIn(root: string): string[] {
  const dotGit = join(root, '.git');
  const pointer = statSync(dotGit, { throwIfNoEntry: false })?.isFile() && readIfExists(dotGit);
  const gitDir = pointer ? resolve(root, pointer.replace('gitdir:', '').trim()) : dotGit;
  const shared = resolve(gitDir, readIfExists(join(gitDir, 'commondir'))?.trim() ?? '.');
  const log = readIfExists(join(shared, 'logs/refs/stash')) ?? '';
  return [...log.matchAll(/^\w+ (\w{12})/gm)].map(([, id = '']) => id).slice(-MAX_STASHES);
}

/** The tracked files that differ from the last commit, or with `unstaged` from the index. */
export function dirtyFiles({ root, host }: LiveContext, unstaged = false): string[] {
  // `git diff` would rewrite the user's index as it goes.
  const args = ['status', '--porcelain', '-z', '--no-renames', '--ignore-submodules', '-uno'];
  return entriesOf(fromBytes(runGit(args, { cwd: root, env: host.env, timeoutMs: 1000 }).stdout))
    .flatMap((line) => (unstaged && line[1] === ' ' ? [] : line.slice(3)))
    .slice(0, MAX_DIRTY);
}
