// Git refuses a repository of another owner, such as a container's mount, because its config can name programs to run.
// Naming the repository outright lifts the refusal, so every such program is switched off here.

import { copyFileSync, mkdtempSync, utimesSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { discardFolder } from './file-system.ts';
import { lookAt } from './files.ts';
import type { Env } from './host.ts';
import { tempFolder } from './platform.ts';
import { realPath } from './project.ts';

type Answer = { status: number; stdout: Buffer; stderr: string };
type Ask = (args: string[], env: Env) => Answer;

const REFUSAL = /dubious ownership|unsafe repository/;
const NO_DRIVERS = ['--no-ext-diff', '--no-textconv', '--ignore-submodules'];

/** The commands that only read, each with the flags that keep it from diff drivers and from submodules' own config. */
const READERS = new Map<string, string[]>([
  ...['diff', 'diff-files', 'diff-index', 'diff-tree', 'log', 'show', 'stash list'].map(
    (command): [string, string[]] => [command, NO_DRIVERS],
  ),
  ['status', ['--ignore-submodules']],
  ...[
    ...['branch --show-current', 'cat-file', 'check-attr', 'check-ignore', 'clean --dry-run', 'config'],
    ...['for-each-ref', 'ls-files', 'ls-tree', 'merge-base', 'rev-list', 'rev-parse', 'show-ref', 'symbolic-ref'],
  ].map((command): [string, string[]] => [command, []]),
]);

const SWITCHED_OFF = [
  ...['core.hooksPath=/dev/null', 'log.showSignature=false', 'status.submoduleSummary=false'],
  ...['gpg', 'gpg.openpgp', 'gpg.x509', 'gpg.ssh'].map((section) => `${section}.program=`),
];

function topOf(folder: string): string | undefined {
  if (lookAt(join(folder, '.git'))) return folder;
  return folder === dirname(folder) ? undefined : topOf(dirname(folder));
}

/** `git diff` rewrites the index as it goes, which would make the file ours. It gets a copy. */
function onSpareIndex(args: string[], env: Env, cwd: string, ask: Ask): Answer {
  const index = resolve(cwd, ask(['rev-parse', '--git-path', 'index'], env).stdout.toString().trim());
  const dir = mkdtempSync(join(tempFolder(env), 'stopdigging-index-'));
  try {
    const [spare, stats] = [join(dir, 'index'), lookAt(index)];
    if (stats) {
      copyFileSync(index, spare);
      utimesSync(spare, stats.atime, stats.mtime);
    }
    return ask(['-c', 'core.splitIndex=false', ...args], { ...env, GIT_INDEX_FILE: spare });
  } finally {
    discardFolder(dir);
  }
}

/** Runs a failed git command again, if it failed because of the repository's owner and it only reads. */
export function despiteOwner(
  args: string[],
  { cwd, env }: { cwd: string; env: Env },
  complaint: string,
  ask: Ask,
): Answer | undefined {
  const start = args.findIndex((arg, at) => !arg.startsWith('-') && args[at - 1] !== '-c');
  const end = start + (READERS.has(args[start] ?? '') ? 1 : 2);
  const flags = READERS.get(args.slice(start, end).join(' '));
  // `config` passes over such a repository in silence, and `diff` says that there is none.
  if (env.GIT_DIR || !flags || (!complaint && args[start] !== 'config')) return undefined;
  const top = topOf(realPath(resolve(cwd)));
  if (!top || !(REFUSAL.test(complaint) || REFUSAL.test(ask(['rev-parse', '--git-dir'], env).stderr))) return undefined;

  // With no protocol allowed, a partial clone cannot start a transport to fetch what it lacks.
  const named = {
    ...env,
    GIT_DIR: join(top, '.git'),
    GIT_WORK_TREE: top,
    GIT_ALLOW_PROTOCOL: '',
    GIT_CONFIG: undefined,
  };
  const { status, stdout } = ask(['config', '-z', '--name-only', '--get-regexp', '^filter\\.'], named);
  const filters = stdout.toString().split('\0').filter(Boolean);
  // A name that `-c` cannot spell cannot be switched off.
  if (status > 1 || filters.some((key) => /[=\ufffd]/.test(key))) return undefined;
  const settings = [...SWITCHED_OFF, ...filters.map((key) => `${key}=`)].flatMap((setting) => ['-c', setting]);
  const again = [...settings, ...args.slice(0, end), ...flags, ...args.slice(end)];
  return args[start] === 'diff' ? onSpareIndex(again, named, cwd, ask) : ask(again, named);
}
