import { relative } from 'node:path';
import type { Command } from 'commander';
import { UserError } from '../../../base/system/errors.ts';
import { plain } from '../../../base/text/plain.ts';
import { promptFor } from '../../../remedies/plan/document.ts';
import { makePlan, PLAN_FILE } from '../../../remedies/plan/plan.ts';
import { here } from '../context.ts';
import { judgeOrOffer } from '../judge-once.ts';
import { colors, positiveInteger, print, printJson } from '../output.ts';
import { progressBar } from '../progress.ts';

const EXAMPLE = 'stopdigging plan "Add discount codes to the checkout"';

type Options = { check?: string; runs: number; timeout: number; out?: string; json?: boolean };

export function define(command: Command): void {
  command
    .argument('<task...>', 'what the agent is to do')
    .option('--check <command>', "the test command, as one shell line (default: the project's usual one)")
    .option('--runs <n>', 'how often to run it for the baseline', positiveInteger, 3)
    .option('--timeout <seconds>', 'end a run that takes longer', positiveInteger, 600)
    .option('--out <file>', `where to write the plan (default: ${PLAN_FILE} at the top of the project)`)
    .option('--json', 'print {path, text, written, prompt}')
    .addHelpText(
      'after',
      `\nThe tests run in a scratch copy. If a judge is set, it is sent the task, the baseline,\nexcerpts of the code and the algorithm map, and writes the plan. Without one you get\nthose facts, and a prompt with which your agent writes it.\n\nExample:\n  ${EXAMPLE}`,
    )
    .action(plan);
}

async function plan(words: string[], { timeout, json, ...options }: Options): Promise<void> {
  const task = words.join(' ').trim();
  if (!task) throw new UserError('The task is empty.', `Say what the agent is to do: ${EXAMPLE}`);
  const where = here();
  const { host, project } = where;
  const judge = await judgeOrOffer(where, 'the task, the test results, excerpts of the code and the algorithm map');
  const bar = progressBar('Planning');
  const { path, text, replaced, written } = await makePlan(host, project, {
    ...options,
    task,
    judge,
    timeoutMs: timeout * 1000,
    onProgress: (done, doing) => bar.update(done, options.runs, doing),
  }).finally(bar.clear);
  const name = plain(path.startsWith(project.root) ? relative(host.cwd, path) : path);
  const prompt = promptFor(name, written);
  if (json) return printJson({ path, text, written, prompt, replaced });
  print(text);
  print(
    `${colors.green('Written')} to ${name}.${replaced ? ' To bring back the one that it replaced, run: stopdigging undo' : ''}`,
  );
  if (written) print(`Read it, correct it, then tell your agent: ${prompt}`);
  else print(`It holds the facts, but no plan yet. To have your agent write one, tell it:\n\n${prompt}`);
}
