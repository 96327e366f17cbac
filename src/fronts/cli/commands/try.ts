import type { Command } from 'commander';
import { defineMetricCommand } from '../metric-command.ts';

export function define(command: Command): void {
  defineMetricCommand(
    command,
    'try',
    'take everything since this commit as the change (default: what is uncommitted, or else the last commit)',
  ).addHelpText(
    'after',
    "\nExamples:\n  stopdigging try --metric 'node bench.js' --lower --split\n  stopdigging try --metric 'python3 evaluate.py' --higher --check 'pytest -q' --apply",
  );
}
