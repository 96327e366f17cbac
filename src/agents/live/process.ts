// For agents that tell a hook nothing about their own process. It is the hook's nearest ancestor that is no shell.
import { commandLineOf, hasTerminal, nameAndParentOf } from '../../base/system/processes.ts';

const SHELL = /(?:^|[/-])(?:a|ba|da|fi|k|z)?sh$/;
const MAX_SHELLS = 4;

export type AgentProcess = { pid: number; args: string[]; hasTerminal: boolean };

/** Without /proc this runs `ps`, so it is not for every hook. */
export function agentPid(parentPid: number): number | undefined {
  for (let [pid, shells] = [parentPid, 0]; pid > 1 && shells <= MAX_SHELLS; shells++) {
    const entry = nameAndParentOf(pid);
    if (!entry) return undefined;
    if (!SHELL.test(entry.name)) return pid;
    pid = entry.parent;
  }
  return undefined;
}

export function agentProcess(parentPid: number): AgentProcess | undefined {
  const pid = agentPid(parentPid);
  const args = pid && commandLineOf(pid);
  return pid && args ? { pid, args, hasTerminal: hasTerminal(pid) } : undefined;
}

/** The agent's process id, if it was started with that flag. */
export function sharedProcess(parentPid: number, flag?: string): number | undefined {
  const agent = flag ? agentProcess(parentPid) : undefined;
  return flag && agent?.args.includes(flag) ? agent.pid : undefined;
}

/** This process's arguments, joined by spaces. A worker thread has none in `process.argv`. */
export const ownCommandLine = (): string => commandLineOf(process.pid)?.join(' ') ?? '';
