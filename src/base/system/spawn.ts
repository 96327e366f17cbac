import { spawn, spawnSync } from 'node:child_process';
import { statSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { hasStrayBytes, replaceStrayBytes, toBytes } from '../text/names.ts';
import { shellQuote } from '../text/plain.ts';
import { distPath } from './assets.ts';
import type { Env, Host } from './host.ts';

export type SpawnOptions = { cwd: string; env: Env; input?: string | Uint8Array; timeoutMs?: number };
/** `errorCode` is set where the program could not be run, or ran out of time. */
export type Spawned = { status: number | null; stdout: Buffer; stderr: Buffer; errorCode?: string };

const MAX_OUTPUT_BYTES = 1 << 30;

/** Node passes only UTF-8 as an argument or a folder. The shell's `printf` can spell any byte. */
function throughShell(argv: string[], options: SpawnOptions): Spawned {
  const word = (text: string): string =>
    replaceStrayBytes(shellQuote(text), (byte) => `'"$(printf '\\${byte.toString(8)}')"'`);
  const script = `cd -- ${word(options.cwd)} && exec ${argv.map(word).join(' ')}`;
  return runProgram('/bin/sh', ['-c', script], { ...options, cwd: '.' });
}

/** Runs a program to its end. No argument is open to a shell's expansion. */
export function runProgram(program: string, args: string[], given: SpawnOptions): Spawned {
  if (process.platform !== 'win32' && [...args, given.cwd].some(hasStrayBytes))
    return throughShell([program, ...args], given);
  const options = typeof given.input === 'string' ? { ...given, input: toBytes(given.input) } : given;
  const { cwd, env, input, timeoutMs: timeout } = options;
  const { status, stdout, stderr, error } = spawnSync(program, args, {
    cwd,
    env,
    input,
    timeout,
    maxBuffer: MAX_OUTPUT_BYTES,
    windowsHide: true,
  });
  return { status, stdout, stderr, errorCode: error && ((error as NodeJS.ErrnoException).code ?? error.message) };
}

/** Where a program is on the PATH, without running it. */
export function findProgram(name: string, env: Env): string | undefined {
  const endings = process.platform === 'win32' ? ['.exe', '.cmd'] : [''];
  const isFile = (path: string): boolean => {
    try {
      return statSync(path).isFile();
    } catch {
      return false;
    }
  };
  return (env.PATH ?? env.Path ?? '')
    .split(delimiter)
    .flatMap((dir) => (dir ? endings.map((ending) => join(dir, name + ending)) : []))
    .find(isFile);
}

/** Starts a job of dist/background.js for a project, and does not wait for it. */
export function startInBackground(host: Host, job: string, root: string, ...args: string[]): void {
  const options = { cwd: root, env: host.env, detached: true, stdio: 'ignore', windowsHide: true } as const;
  spawn(process.execPath, [distPath('background.js'), job, root, ...args], options)
    .on('error', () => {})
    .unref();
}
