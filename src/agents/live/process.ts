// For agents that tell a hook nothing about their own process. It is the hook's nearest ancestor that is no shell.
import { execFileSync } from 'node:child_process';
import { readFileSync, readlinkSync } from 'node:fs';

const SHELL = /(?:^|[/-])(?:a|ba|da|fi|k|z)?sh$/;
const MAX_SHELLS = 4;
const PS_TIMEOUT_MS = 2000;

type Entry = { name: string; parent: number };
export type AgentProcess = { args: string[]; hasTerminal: boolean };

function nearestNonShell(parentPid: number, describe: (pid: number) => Entry): number | undefined {
  for (let [pid, shells] = [parentPid, 0]; pid > 1 && shells <= MAX_SHELLS; shells++) {
    const { name, parent } = describe(pid);
    if (!SHELL.test(name)) return pid;
    pid = parent;
  }
  return undefined;
}

function fromProc(pid: number): Entry {
  const stat = readFileSync(`/proc/${pid}/stat`, 'latin1');
  const nameEnd = stat.lastIndexOf(')');
  return { name: stat.slice(stat.indexOf('(') + 1, nameEnd), parent: Number(stat.slice(nameEnd).split(' ')[2]) };
}

function ps(pid: number, ...columns: string[]): string {
  const args = ['-ww', ...columns.flatMap((column) => ['-o', `${column}=`]), '-p', String(pid)];
  return execFileSync('ps', args, { encoding: 'utf8', stdio: 'pipe', timeout: PS_TIMEOUT_MS }).trim();
}

function fromPs(pid: number): Entry {
  const [parent, ...name] = ps(pid, 'ppid', 'comm').split(/\s+/);
  return { name: name.join(' '), parent: Number(parent) };
}

/** Only where that takes no more than a look at /proc. */
export function agentPid(parentPid: number): number | undefined {
  try {
    return process.platform === 'linux' ? nearestNonShell(parentPid, fromProc) : undefined;
  } catch {
    return undefined;
  }
}

/** Without /proc this runs `ps`, so it is not for every hook. */
export function agentProcess(parentPid: number): AgentProcess | undefined {
  try {
    const pid = agentPid(parentPid);
    if (pid) {
      const hasTerminal = [0, 1].every((fd) => /^\/dev\/(?:pts|tty)/.test(readlinkSync(`/proc/${pid}/fd/${fd}`)));
      return { args: readFileSync(`/proc/${pid}/cmdline`, 'utf8').split('\0'), hasTerminal };
    }
    const found = nearestNonShell(parentPid, fromPs);
    const [terminal, ...args] = found ? ps(found, 'tty', 'args').split(/\s+/) : [];
    return terminal ? { args, hasTerminal: !terminal.startsWith('?') } : undefined;
  } catch {
    return undefined;
  }
}

/** This process's arguments, joined by spaces. A worker thread has none in `process.argv`. */
export function ownCommandLine(): string {
  if (process.platform === 'linux')
    return readFileSync('/proc/self/cmdline', 'utf8').slice(0, -1).replaceAll('\0', ' ');
  return ps(process.pid, 'args').replaceAll('\\012', '\n').replaceAll('\\011', '\t');
}
