import type { Command } from 'commander';
import { switchWatching } from '../watching.ts';

export function define(command: Command): void {
  command.addHelpText('after', '\nExample:\n  stopdigging pause').action(() => switchWatching('pause'));
}
