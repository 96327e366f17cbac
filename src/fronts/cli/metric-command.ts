import { type Command, InvalidArgumentError, Option } from 'commander';
import { UserError } from '../../base/system/errors.ts';
import { prune } from '../../remedies/prune/prune.ts';
import type { MinEffect } from '../../remedies/prune/sampler.ts';
import { here } from './context.ts';
import { positiveInteger, printJson } from './output.ts';
import { progressBar } from './progress.ts';
import { printNextStep, printPruning } from './prune-view.ts';
import { seconds } from './test-command.ts';

type Options = {
  metric?: string;
  higher?: boolean;
  lower?: boolean;
  check?: string;
  holdout?: string;
  base?: string;
  benchmark?: string[];
  minEffect?: MinEffect;
  maxRuns?: number;
  timeout: number;
  split?: boolean;
  apply?: boolean;
  json?: boolean;
};

function minEffect(text: string): MinEffect {
  const [, amount, percent] = /^((?:\d{1,20}(?:\.\d{0,20})?|\.\d{1,20})(?:e-?\d{1,2})?)(%?)$/.exec(text) ?? [];
  if (amount === undefined)
    throw new InvalidArgumentError("It should be a share such as 2%, or an amount in the metric's units.");
  return { amount: Number(amount) / (percent ? 100 : 1), isShare: Boolean(percent) };
}

function shellLine(text: string): string {
  if (!text.trim()) throw new InvalidArgumentError('It should be a shell command.');
  return text;
}

async function run(
  command: 'try' | 'prune',
  { metric, higher, lower, timeout, json, ...rest }: Options,
): Promise<void> {
  const example = `For example: stopdigging ${command} --metric 'node bench.js' --lower`;
  const needsMetric = [higher, lower, rest.holdout, rest.minEffect, rest.maxRuns].some((given) => given !== undefined);
  if (metric === undefined && (needsMetric || rest.check === undefined))
    throw new UserError(
      `No --metric was given: a command that prints a score.${needsMetric ? '' : ' Nor was a --check: one that the changes make pass.'}`,
      needsMetric ? example : `${example}\nOr: stopdigging ${command} --check 'npm test'`,
    );
  if (metric !== undefined && !higher && !lower)
    throw new UserError('Say which way is better, with --higher or --lower.', example);
  const bar = progressBar('Measuring');
  const pruning = await prune(here(), {
    ...rest,
    command,
    metric,
    direction: lower ? 'lower' : 'higher',
    timeoutMs: timeout * 1000,
    onProgress: ({ what, runs, budget }) =>
      bar.update(runs, budget, budget === undefined ? 'runs of the check so far' : `runs at most, now the ${what}`),
  }).finally(bar.clear);

  let applied = false;
  try {
    if (!json) printPruning(pruning.report);
    if (rest.apply) pruning.apply();
    applied = Boolean(rest.apply) && pruning.writes.length > 0;
  } finally {
    if (json) printJson({ ...pruning.report, applied });
  }
  if (!json) printNextStep(pruning, applied);
}

/** The options and the action that `try` and `prune` share. */
export function defineMetricCommand(command: Command, name: 'try' | 'prune', base: string): Command {
  return command
    .usage('(--metric CMD --higher|--lower | --check CMD) [options]')
    .option('--metric <cmd>', 'a shell command; the last number that it prints is the score', shellLine)
    .addOption(new Option('--higher', 'a higher score is better').conflicts('lower'))
    .option('--lower', 'a lower score is better')
    .option(
      '--check <cmd>',
      'a command that must still pass, such as the tests; with no metric, only what it needs is kept',
      shellLine,
    )
    .option('--split', 'also weigh the parts of each change that is kept: a watched edit, or else a hunk')
    .option('--holdout <cmd>', 'a second metric, on other data, on which each gain must hold', shellLine)
    .option('--base <rev>', base)
    .option(
      '--min-effect <amount>',
      "the least gain worth keeping: 2%, or 0.5 in the metric's units (default: from the noise)",
      minEffect,
    )
    .option('--max-runs <n>', 'the most runs of the metric (default: 80, and 10 for each change)', positiveInteger)
    .option(
      '--benchmark <glob>',
      'files that do the measuring, held as they first were, or with no metric as they now are; repeatable (default: guessed from their names)',
      (glob: string, earlier: string[] = []) => [...earlier, glob].filter(Boolean),
    )
    .option('--timeout <seconds>', 'end a run that takes longer', seconds, 600)
    .option('--apply', 'take each "drop" out of the work tree; stopdigging undo puts it back')
    .option('--json', 'print {changes} as JSON')
    .action((options: Options) => run(name, options));
}
