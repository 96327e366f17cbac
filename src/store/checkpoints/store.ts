import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { UserError } from '../../base/system/errors.ts';
import { KEEPS_PERMISSIONS } from '../../base/system/file-system.ts';
import { makePrivateDir, readIfExists, writeAtomically } from '../../base/system/files.ts';
import { type GitOptions, git, runGit } from '../../base/system/git.ts';
import type { Host } from '../../base/system/host.ts';
import { bareEnvironment } from '../../base/system/platform.ts';
import type { Project } from '../../base/system/project.ts';
import { asNumber, asObject, parseJson } from '../../base/text/json.ts';

const STORE_VERSION = 1;

const CONFIG = `[core]
  repositoryformatversion = 0
  bare = false
  filemode = ${KEEPS_PERMISSIONS}
  symlinks = true
  autocrlf = false
  looseCompression = 1
  precomposeUnicode = true
  longpaths = true
  logAllRefUpdates = false
[index]
  version = 4
[pack]
  compression = 1
[gc]
  auto = 0
`;

/** These outrank the project's own .gitattributes, whose line-end rules and filters would alter the bytes. */
const ATTRIBUTES = '* -text -eol -filter -ident -working-tree-encoding\n';

/** A project's private git directory. It shares nothing with the user's repository: not objects, index or settings. */
export class Store {
  readonly host: Host;
  readonly root: string;
  readonly dir: string;

  constructor(host: Host, project: Project) {
    this.host = host;
    this.root = project.root;
    this.dir = join(project.stateDir, 'checkpoints');
  }

  path(...parts: string[]): string {
    return join(this.dir, ...parts);
  }

  get exists(): boolean {
    return existsSync(this.path('store.json'));
  }

  /** Creates the store where needed, and returns the umask that its files' usual modes come from. */
  open(): number {
    const about = asObject(parseJson(readIfExists(this.path('store.json')) ?? ''));
    if ((asNumber(about.version) ?? 0) > STORE_VERSION) {
      throw new UserError(
        `${this.dir} was written by a newer stopdigging.`,
        'Upgrade stopdigging, then run: stopdigging doctor',
      );
    }
    const known = asNumber(about.umask);
    if (known !== undefined) return known;
    const umask = KEEPS_PERMISSIONS ? process.umask() : 0;
    this.layOut();
    writeAtomically(this.path('store.json'), JSON.stringify({ version: STORE_VERSION, root: this.root, umask }));
    return umask;
  }

  /** What `git init` would make, without the process. It also mends a damaged store. */
  layOut(): void {
    for (const folder of ['objects', 'refs']) makePrivateDir(this.path(folder));
    writeAtomically(this.path('HEAD'), 'ref: refs/heads/unused\n');
    writeAtomically(this.path('config'), CONFIG);
    writeAtomically(this.path('info/attributes'), ATTRIBUTES);
  }

  options({ index, ...rest }: StoreGitOptions = {}): GitOptions {
    const env = {
      ...bareEnvironment(this.host.env),
      GIT_DIR: this.dir,
      GIT_WORK_TREE: this.root,
      GIT_INDEX_FILE: index,
      GIT_CONFIG_NOSYSTEM: '1',
      // On Windows, Node tells every program where the home folder is.
      GIT_CONFIG_GLOBAL: '/dev/null',
      GIT_LITERAL_PATHSPECS: '1',
    };
    return { cwd: existsSync(this.root) ? this.root : this.dir, env, ...rest };
  }

  git(args: string[], options?: StoreGitOptions): string {
    return git(args, this.options(options));
  }

  /** The blobs that the store still has, in one process. */
  readBlobs(blobs: readonly string[]): Map<string, Buffer> {
    const found = new Map<string, Buffer>();
    if (blobs.length === 0) return found;
    const { stdout } = runGit(['cat-file', '--batch'], this.options({ input: `${[...new Set(blobs)].join('\n')}\n` }));
    for (let at = 0, end = stdout.indexOf(10); end >= 0; end = stdout.indexOf(10, at)) {
      const [blob = '', , size] = stdout.toString('latin1', at, end).split(' ');
      at = end + 1;
      if (size === undefined) continue;
      if (at + Number(size) < stdout.length) found.set(blob, stdout.subarray(at, at + Number(size)));
      at += Number(size) + 1;
    }
    return found;
  }
}

export type StoreGitOptions = Pick<GitOptions, 'input' | 'timeoutMs'> & { index?: string };
