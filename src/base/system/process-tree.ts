// Ending a program together with all that it started.
import { constants } from 'node:os';
import { join } from './path.ts';
import { type Env, variable, WINDOWS } from './platform.ts';
import { runProgram } from './spawn.ts';

/** Spawn options for a program that `signalTree` is to reach. On Windows, `detached` would only take its console away. */
export const AS_TREE: { detached: boolean } = { detached: !WINDOWS };

export const ENDING_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

export type Leader = { pid?: number; exitCode: number | null; signalCode: NodeJS.Signals | null };

/** Windows has neither groups nor signals. It ends the tree at once, and can find it only while its leader lives. */
export function signalTree({ pid, exitCode, signalCode }: Leader, signal: NodeJS.Signals, env: Env): void {
  // An id that has been freed may be another program's by now.
  if (!pid || (WINDOWS && (exitCode !== null || signalCode !== null))) return;
  try {
    if (!WINDOWS) return void process.kill(-pid, signal);
    const taskkill = join(variable(env, 'SystemRoot') ?? 'C:/Windows', 'System32/taskkill.exe');
    if (runProgram(taskkill, ['/pid', String(pid), '/t', '/f'], { cwd: '.', env }).status !== 0) process.kill(pid);
  } catch {
    // It has ended already.
  }
}

/** Ends this process as the signal would have. Call it once nothing listens for the signal any more. */
export function dieOf(signal: NodeJS.Signals): void {
  if (WINDOWS) process.exit(128 + constants.signals[signal]);
  process.kill(process.pid, signal);
}
