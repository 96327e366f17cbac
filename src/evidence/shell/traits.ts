import type { ShellTraits } from '../../events/shell.ts';

// Not built yet.
export function shellTraits(command: string, cwd?: string): ShellTraits {
  return { effect: 'may-write', core: command, environment: cwd ?? '' };
}
