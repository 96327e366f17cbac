import { spawn, spawnSync } from 'node:child_process';
import { closeSync, openSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { hasStrayBytes, replaceStrayBytes, toBytes } from '../text/names.ts';
import { shellQuote } from '../text/plain.ts';
import { distPath } from './assets.ts';
import { codeOf } from './errors.ts';
import type { Env, Host } from './host.ts';
import { removeQuietly } from './lock.ts';
import { variable, WINDOWS } from './platform.ts';

export type SpawnOptions = { cwd: string; env: Env; input?: string | Uint8Array; timeoutMs?: number };
/** `errorCode` is set where the program could not be run, or ran out of time. */
export type Spawned = { status: number | null; stdout: Buffer; stderr: Buffer; errorCode?: string };

const MAX_OUTPUT_BYTES = 1 << 30;
const WINDOWS_ENDINGS = ['.exe', '.cmd', '.bat'];

/** Node passes only UTF-8 as an argument or a folder. The shell's `printf` can spell any byte. */
function throughShell(argv: string[], options: SpawnOptions): Spawned {
  const word = (text: string): string =>
    replaceStrayBytes(shellQuote(text), (byte) => `'"$(printf '\\${byte.toString(8)}')"'`);
  const script = `cd -- ${word(options.cwd)} && exec ${argv.map(word).join(' ')}`;
  return runProgram('/bin/sh', ['-c', script], { ...options, cwd: '.' });
}

/** A file that holds the input and has no name any more. Nothing where the temporary folder takes none. */
function inputFile(input: Uint8Array): number | undefined {
  const path = join(tmpdir(), `stopdigging-input-${process.pid}-${Math.random().toString(36).slice(2)}`);
  try {
    writeFileSync(path, input, { flag: 'wx', mode: 0o600 });
    return openSync(path, 'r');
  } catch {
    return undefined;
  } finally {
    removeQuietly(path);
  }
}

function spawnOnce(
  program: string,
  args: string[],
  options: SpawnOptions,
  stdin: number | 'ignore' | Uint8Array,
): Spawned {
  const { cwd, env, timeoutMs: timeout } = options;
  const { status, stdout, stderr, error } = spawnSync(program, args, {
    cwd,
    env,
    ...(typeof stdin === 'object' ? { input: stdin } : { stdio: [stdin, 'pipe', 'pipe'] }),
    timeout,
    maxBuffer: MAX_OUTPUT_BYTES,
    windowsHide: true,
  });
  return { status, stdout, stderr, errorCode: error && (codeOf(error) ?? error.message) };
}

/**
 * Outside Windows, Node's pipes are sockets. A sandbox with no network may forbid shutting one down, and then the
 * program waits for ever for the end of its input. So that comes from a file, or else through `head`, which can count.
 */
function spawnWithInput(program: string, args: string[], options: SpawnOptions, input: Uint8Array): Spawned {
  if (WINDOWS) return spawnOnce(program, args, options, input);
  const file = inputFile(input);
  if (file === undefined) {
    const script = `command -p head -c ${input.length} | "$@"`;
    const ran = spawnOnce('/bin/sh', ['-c', script, 'sh', program, ...args], options, input);
    return ran.errorCode === 'EPERM' && ran.status !== null ? { ...ran, errorCode: undefined } : ran;
  }
  try {
    return spawnOnce(program, args, options, file);
  } finally {
    closeSync(file);
  }
}

/** Runs a program to its end. No argument is open to a shell's expansion. */
export function runProgram(name: string, args: string[], options: SpawnOptions): Spawned {
  if (!WINDOWS && [...args, options.cwd].some(hasStrayBytes)) return throughShell([name, ...args], options);
  const program = installedProgram(name, options.env, ['.exe']);
  if (!program) return { status: null, stdout: Buffer.alloc(0), stderr: Buffer.alloc(0), errorCode: 'ENOENT' };
  const input = typeof options.input === 'string' ? toBytes(options.input) : options.input;
  return input?.length ? spawnWithInput(program, args, options, input) : spawnOnce(program, args, options, 'ignore');
}

function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

function searchPath(name: string, path: string | undefined, endings: string[]): string | undefined {
  return (path ?? '')
    .split(delimiter)
    .flatMap((dir) => (dir ? endings.map((ending) => join(dir.replace(/^"(.*)"$/, '$1'), name + ending)) : []))
    .find(isFile);
}

/** Where a program is on the PATH, without running it. */
export const findProgram = (name: string, env: Env, windows: boolean = WINDOWS): string | undefined =>
  searchPath(name, variable(env, 'PATH', windows), windows ? WINDOWS_ENDINGS : ['']);

/**
 * What to spawn for a program that the user has installed. Windows would look in the working folder first, where a
 * cloned project can put a `git.exe` of its own, so there the PATH is searched for it. Nothing where that fails.
 */
export function installedProgram(name: string, env: Env, endings: string[] = WINDOWS_ENDINGS): string | undefined {
  if (!WINDOWS || /[\\/]/.test(name)) return name;
  return searchPath(name, variable(env, 'PATH'), /\.(?:exe|cmd|bat)$/i.test(name) ? [''] : endings);
}

/** Starts a job of dist/background.js for a project, and does not wait for it. */
export function startInBackground(host: Host, job: string, root: string, ...args: string[]): void {
  const options = { cwd: root, env: host.env, detached: true, stdio: 'ignore', windowsHide: true } as const;
  spawn(process.execPath, [distPath('background.js'), job, root, ...args], options)
    .on('error', () => {})
    .unref();
}
