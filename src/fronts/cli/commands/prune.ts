import type { Command } from 'commander';
import { defineMetricCommand } from '../metric-command.ts';

export function define(command: Command): void {
  defineMetricCommand(
    command,
    'prune',
    'measure the changes since this commit (default: the start of the branch, session or uncommitted work)',
  ).addHelpText(
    'after',
    "\nRun it again after an interruption and it carries on.\n\nExamples:\n  stopdigging prune --check 'npm test' --split\n  stopdigging prune --metric 'node bench.js' --lower\n  stopdigging prune --base main --metric 'python3 evaluate.py' --higher --check 'pytest -q' --apply",
  );
}
