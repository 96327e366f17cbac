import { closeSync, openSync } from 'node:fs';
import { constants } from 'node:os';
import { execa, type Options } from 'execa';
import { UserError } from '../../base/system/errors.ts';
import { readFrom } from '../../base/system/files.ts';
import type { Env } from '../../base/system/host.ts';
import { join } from '../../base/system/path.ts';
import { withUsualNames } from '../../base/system/platform.ts';
import { AS_TREE, signalTree } from '../../base/system/process-tree.ts';
import { type Invocation, inShell } from '../../base/system/shell.ts';
import { oneLine, shellQuote } from '../../base/text/plain.ts';
import type { Lifetime } from './lifetime.ts';

const MAX_OUTPUT_BYTES = 16 << 20;
const GRACE_MS = 1000;
const MAX_TIMER_MS = 2 ** 31 - 1;

/** An argv, or one shell line as its only word. */
export type CommandLine = readonly string[];

export type Exit = {
  /** 128 and the signal's number where a signal ended it. */
  exitCode: number;
  /** Both streams, in the order written. */
  output: string;
  /** Standard error, where it was kept apart. `output` is then standard output alone. */
  errors?: string;
  timedOut: boolean;
  durationMs: number;
};

export const commandText = (command: CommandLine): string =>
  command.length === 1 ? (command[0] ?? '') : command.map(shellQuote).join(' ');

/** The last lines of a run, indented, for an error message. Stack frames would push the cause out of them. */
export function outputTail(output: string, lines = 15): string {
  const tail = output
    .slice(-20_000)
    .replace(/^[ \t]{1,8}at .*\n/gm, '')
    .trimEnd()
    .split('\n')
    .slice(-lines);
  return tail.map((line) => `  ${oneLine(line, 240)}`).join('\n');
}

/** Words such as `CI=1` before the program set its variables, as in a shell. */
function invocationOf(command: CommandLine, env: Env): Invocation & { env: Env } {
  if (command.length === 1) return { ...inShell(command[0] ?? '', env), env };
  const start = Math.max(
    0,
    command.findIndex((word) => !/^\w+=/.test(word)),
  );
  const [program = '', ...args] = command.slice(start);
  const assigned = Object.fromEntries(command.slice(0, start).map((word) => word.split(/=(.*)/s, 2)));
  return { program, args, env: { ...env, ...withUsualNames(assigned) } };
}

type ProcessOptions = { cwd: string; env: Env; timeoutMs: number; lifetime: Lifetime; errorsApart?: boolean };

/** Runs the command and ends all that it started when it ends or runs out of time. */
export async function runProcess(
  command: CommandLine,
  { cwd, env, timeoutMs, lifetime, errorsApart }: ProcessOptions,
): Promise<Exit> {
  const { program, args, ...spawning } = invocationOf(command, env);
  // A file, unlike a pipe, keeps the order of the two streams and cannot be held open by a stray daemon.
  const [log, errorLog] = [join(lifetime.dir, '.output'), join(lifetime.dir, '.errors')];
  const file = openSync(log, 'w');
  const errorFile = errorsApart ? openSync(errorLog, 'w') : file;
  const startedAt = performance.now();
  const stdio = ['ignore', file, errorFile] as Options['stdio'];
  const child = execa(program, args, { ...spawning, ...AS_TREE, cwd, extendEnv: false, stdio, reject: false });
  closeSync(file);
  if (errorsApart) closeSync(errorFile);
  lifetime.track(child);
  const signal = (name: NodeJS.Signals): void => signalTree(child, name, env);

  let timedOut = false;
  let timer = setTimeout(
    () => {
      timedOut = true;
      signal('SIGTERM');
      timer = setTimeout(() => signal('SIGKILL'), GRACE_MS);
    },
    Math.min(timeoutMs, MAX_TIMER_MS),
  );
  const ended = await child;
  const durationMs = performance.now() - startedAt;
  clearTimeout(timer);
  if (!child.pid) {
    const cause = ended.code === 'ENOENT' ? 'there is no such program' : ended.originalMessage;
    throw new UserError(`Could not run "${program}": ${cause}.`, 'Check that the command runs in this folder.');
  }
  signal('SIGKILL');
  lifetime.track(undefined);
  const exitCode = ended.exitCode ?? 128 + (ended.signal ? constants.signals[ended.signal] : 0);
  const read = (path: string): string => readFrom(path, 0, MAX_OUTPUT_BYTES).bytes.toString();
  return { exitCode, output: read(log), ...(errorsApart && { errors: read(errorLog) }), timedOut, durationMs };
}
