import { createHash } from 'node:crypto';
import { entriesOf, type GitOptions, git, resolveRevision, runGit } from '../../base/system/git.ts';
import type { Host } from '../../base/system/host.ts';
import { hasStrayBytes } from '../../base/text/names.ts';
import { asOnDisk, type Content, LINK_MODE, readContent, sameContent } from '../../store/changes/work-tree.ts';
import { withoutRepository } from '../../store/scratch/surroundings.ts';
import { versionAt } from '../verify/base.ts';

const SUBMODULE_MODE = 0o160000;
const NOT_OURS = /(?:^|\/)(?:node_modules|site-packages|\.venv|__pycache__|\.(?:pytest|mypy|ruff)_cache)(?:\/|$)/;

/** A scratch copy lacks files whose names are not UTF-8, so a change to one would always seem needless. */
const canBeWeighed = (path: string): boolean => !NOT_OURS.test(path) && !hasStrayBytes(path);

export type Commit = { id: string; subject: string };

/** With only the permissions that git keeps. */
export function asGitSeesIt(content: Content): Content {
  if (!content || content.mode === LINK_MODE) return content;
  return { bytes: content.bytes, mode: Number.parseInt(content.mode, 8) & 0o100 ? '100755' : '100644' };
}

export function digest(parts: Iterable<string | Buffer>): string {
  const hash = createHash('sha256');
  for (const part of parts) hash.update(`${part.length} `).update(part);
  return hash.digest('hex').slice(0, 24);
}

/** The user's repository, only ever read. Submodules are left as they are. */
export class Repository {
  readonly root: string;
  readonly head: string;
  private readonly options: GitOptions;
  private readonly trees = new Map<string, Map<string, number>>();

  constructor(host: Host, root: string) {
    this.root = root;
    this.options = { cwd: root, env: withoutRepository(host.env) };
    this.head = this.resolve('HEAD');
  }

  resolve(revision: string): string {
    return resolveRevision(revision, this.options);
  }

  /** What git printed, or undefined where it failed or had nothing to say. */
  ask(...args: string[]): string | undefined {
    const { status, stdout } = runGit(args, this.options);
    return (status === 0 && stdout.toString().trim()) || undefined;
  }

  /** Oldest first, along first parents: a merge counts as one commit that brings in all of its branch. */
  commitsSince(base: string): Commit[] {
    const range = `${base}..${this.head}`;
    const descendants = new Set(this.ask('rev-list', '--ancestry-path', range)?.split('\n'));
    const log = git(
      ['log', '-z', '--first-parent', '--reverse', '--no-show-signature', '--format=%H %s', range, '--'],
      this.options,
    );
    return entriesOf(log)
      .map((entry) => ({ id: entry.slice(0, entry.indexOf(' ')), subject: entry.slice(entry.indexOf(' ') + 1) }))
      .filter(({ id }) => descendants.has(id));
  }

  /** When it was committed, in milliseconds. */
  timeOf(commit: string): number {
    return 1000 * Number(this.ask('log', '-1', '--no-show-signature', '--format=%ct', commit));
  }

  pathsBetween(from: string, to: string): string[] {
    const args = ['diff-tree', '-r', '-z', '--name-only', '--no-renames', '--ignore-submodules', from, to];
    return entriesOf(git(args, this.options)).filter(canBeWeighed);
  }

  /** Each file's mode. */
  tree(commit: string): Map<string, number> {
    const known = this.trees.get(commit);
    if (known) return known;
    const entries = entriesOf(git(['ls-tree', '-r', '-z', commit], this.options));
    const modes = new Map(entries.map((entry) => [entry.slice(entry.indexOf('\t') + 1), Number.parseInt(entry, 8)]));
    if (this.trees.size > 2) this.trees.clear();
    this.trees.set(commit, modes);
    return modes;
  }

  fileAt(commit: string, path: string): Content {
    const mode = this.tree(commit).get(path);
    if (mode === undefined || mode === SUBMODULE_MODE) return null;
    // On Windows no file is executable, whatever the commit says.
    return asGitSeesIt(
      asOnDisk({ bytes: versionAt(commit, path, mode, this.options).content, mode: mode.toString(8) }),
    );
  }

  fileNow(path: string): Content {
    return asGitSeesIt(readContent(this.root, path));
  }

  /** The files that differ from the last commit, untracked ones included, as they are now. */
  uncommitted(): Map<string, Content> {
    // A low-level git command, because `git diff` would rewrite the user's index. It also lists files that were only touched.
    const paths = [
      ['diff-index', '-z', '--name-only', '--no-renames', '--ignore-submodules', 'HEAD', '--'],
      ['ls-files', '-z', '--others', '--exclude-standard'],
    ].flatMap((args) => entriesOf(git(args, this.options)));
    const files = [...new Set(paths)]
      .filter((path) => canBeWeighed(path) && !path.endsWith('/'))
      .sort()
      .map((path) => [path, this.fileNow(path)] as const);
    return new Map(files.filter(([path, content]) => !sameContent(content, this.fileAt(this.head, path))));
  }

  /** Changes with any file that git does not ignore. */
  stamp(uncommitted = this.uncommitted()): string {
    const files = [...uncommitted].flatMap(([path, content]) => [path, content?.mode ?? '', content?.bytes ?? '']);
    return digest([this.resolve('HEAD'), ...files]);
  }
}
