import type { Command } from 'commander';
import { UserError } from '../../system/errors.ts';

export function define(command: Command): void {
  command.action(() => {
    throw new UserError('Not built yet.', 'Run: stopdigging --help');
  });
}
