import { fromBytes } from '../text/names.ts';
import { UserError } from './errors.ts';
import { despiteOwner } from './foreign-repository.ts';
import { runProgram, type SpawnOptions } from './spawn.ts';

export type GitOptions = SpawnOptions;
export type GitResult = { status: number; stdout: Buffer; stderr: string };

/**
 * Runs git. It throws only where git could not be run, or ran out of time (code ETIMEDOUT). A repository of another
 * owner can be read like any other, but runs no program of its own.
 */
export function runGit(args: string[], options: GitOptions): GitResult {
  const result = runOnce(args, options);
  if (result.status === 0) return result;
  return despiteOwner(args, options, result.stderr, (again, env) => runOnce(again, { ...options, env })) ?? result;
}

function runOnce(args: string[], options: GitOptions): GitResult {
  const { status, stdout, stderr, errorCode } = runProgram('git', ['-c', 'core.fsmonitor=false', ...args], {
    ...options,
    // Without optional locks, asking for status never rewrites the user's index.
    env: { ...options.env, GIT_OPTIONAL_LOCKS: '0', GIT_TERMINAL_PROMPT: '0', LC_ALL: 'C' },
  });
  if (errorCode === 'ENOENT')
    throw new UserError('git is not on the PATH.', 'Install git, then run: stopdigging doctor');
  if (errorCode && errorCode !== 'EPIPE')
    throw Object.assign(new Error(`git could not be run: ${errorCode}`), { code: errorCode });
  return { status: status ?? 1, stdout, stderr: fromBytes(stderr) };
}

/** What git printed, with no byte of a name lost. Throws its complaint where it failed. */
export function git(args: string[], options: GitOptions): string {
  const { status, stdout, stderr } = runGit(args, options);
  if (status !== 0) throw new Error(`git ${args.slice(0, 3).join(' ')}: ${stderr.trim() || `exit ${status}`}`);
  return fromBytes(stdout);
}

/** The entries of `-z` output. */
export const entriesOf = (output: string): string[] => output.split('\0').filter(Boolean);

export const gitVersion = (options: GitOptions): string | undefined =>
  /\d+\.\d+(?:\.\d+)?/.exec(git(['--version'], options))?.[0];

/** The commit that a `--base` names, or a clear error. */
export function resolveRevision(revision: string, options: GitOptions): string {
  if (runGit(['rev-parse', '--git-dir'], options).status !== 0) {
    throw new UserError(
      `${options.cwd} is not in a git repository.`,
      'Run this inside the project, or start one with: git init',
    );
  }
  const { status, stdout } = runGit(
    ['rev-parse', '--verify', '--quiet', '--end-of-options', `${revision}^{commit}`],
    options,
  );
  if (status !== 0)
    throw new UserError(`git knows no commit named "${revision}".`, 'Pick a --base from: git log --oneline');
  return stdout.toString().trim();
}
