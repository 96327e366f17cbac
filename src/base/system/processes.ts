// What other processes are: from /proc where there is one, and otherwise from `ps`. Windows has neither, and tells nothing.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, readlinkSync } from 'node:fs';
import { WINDOWS } from './platform.ts';

const PS_TIMEOUT_MS = 2000;

type Source = {
  nameAndParentOf(pid: number): { name: string; parent: number };
  commandLineOf(pid: number): string[];
  hasTerminal(pid: number): boolean;
};

const FROM_PROC: Source = {
  nameAndParentOf(pid) {
    const stat = readFileSync(`/proc/${pid}/stat`, 'latin1');
    const nameEnd = stat.lastIndexOf(')');
    return { name: stat.slice(stat.indexOf('(') + 1, nameEnd), parent: Number(stat.slice(nameEnd).split(' ')[2]) };
  },
  commandLineOf: (pid) => readFileSync(`/proc/${pid}/cmdline`, 'utf8').slice(0, -1).split('\0'),
  hasTerminal: (pid) => [0, 1].every((fd) => /^\/dev\/(?:pts|tty)/.test(readlinkSync(`/proc/${pid}/fd/${fd}`))),
};

function ps(pid: number, ...columns: string[]): string {
  const args = ['-ww', ...columns.flatMap((column) => ['-o', `${column}=`]), '-p', String(pid)];
  const { status, stdout } = spawnSync('ps', args, { encoding: 'utf8', timeout: PS_TIMEOUT_MS, windowsHide: true });
  if (status !== 0) throw new Error(`ps knows no process ${pid}`);
  return stdout.trim();
}

export const FROM_PS: Source = {
  nameAndParentOf(pid) {
    const [parent, ...name] = ps(pid, 'ppid', 'comm').split(/\s+/);
    return { name: name.join(' '), parent: Number(parent) };
  },
  // It joins the arguments with spaces, so one that holds a space comes apart. macOS spells line ends and tabs in octal.
  commandLineOf: (pid) => ps(pid, 'args').replaceAll('\\012', '\n').replaceAll('\\011', '\t').split(' '),
  hasTerminal: (pid) => !ps(pid, 'tty').startsWith('?'),
};

/** Nothing where the process is gone, or out of a sandbox's sight. */
function ask<Answer>(question: (source: Source) => Answer): Answer | undefined {
  try {
    if (WINDOWS) return undefined;
    return question(existsSync('/proc/self/cmdline') ? FROM_PROC : FROM_PS);
  } catch {
    return undefined;
  }
}

export const nameAndParentOf = (pid: number): { name: string; parent: number } | undefined =>
  ask((source) => source.nameAndParentOf(pid));

export const commandLineOf = (pid: number): string[] | undefined => ask((source) => source.commandLineOf(pid));

export const hasTerminal = (pid: number): boolean => ask((source) => source.hasTerminal(pid)) ?? false;
