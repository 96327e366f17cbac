import { codeOf, UserError } from './errors.ts';
import type { Env } from './host.ts';

export type GitOptions = { cwd: string; env: Env; input?: string | Uint8Array; timeoutMs?: number };
export type GitResult = { status: number; stdout: Buffer; stderr: string };

/** Runs git without a shell. It throws only where git could not be run, or ran out of time (code ETIMEDOUT). */
export function runGit(args: string[], { cwd, env, input, timeoutMs }: GitOptions): GitResult {
  // Loaded here because most hooks start no process.
  const { spawnSync } = process.getBuiltinModule('node:child_process');
  const run = spawnSync('git', ['-c', 'core.fsmonitor=false', ...args], {
    cwd,
    // Without optional locks, asking for status never rewrites the user's index.
    env: { ...env, GIT_OPTIONAL_LOCKS: '0', GIT_TERMINAL_PROMPT: '0', LC_ALL: 'C' },
    input,
    timeout: timeoutMs,
    maxBuffer: 1 << 30,
    windowsHide: true,
  });
  if (codeOf(run.error) === 'ENOENT')
    throw new UserError('git is not on the PATH.', 'Install git, then run: stopdigging doctor');
  if (run.error && codeOf(run.error) !== 'EPIPE') throw run.error;
  return { status: run.status ?? 1, stdout: run.stdout, stderr: run.stderr.toString() };
}

/** What git printed. Throws its complaint where it failed. */
export function git(args: string[], options: GitOptions): string {
  const { status, stdout, stderr } = runGit(args, options);
  if (status !== 0) throw new Error(`git ${args.slice(0, 3).join(' ')}: ${stderr.trim() || `exit ${status}`}`);
  return stdout.toString();
}

/** The entries of `-z` output. */
export const entriesOf = (output: string): string[] => output.split('\0').filter(Boolean);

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
