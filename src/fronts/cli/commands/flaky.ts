import type { Command } from 'commander';
import { UserError } from '../../../base/system/errors.ts';
import { count } from '../../../base/text/plain.ts';
import { isAlarm } from '../../../events/finding.ts';
import { type FlakyReport, findFlakes } from '../../../remedies/flaky/flaky.ts';
import { percent, rateRuledOut, runsToRuleOut } from '../../../remedies/flaky/interval.ts';
import { currentHost } from '../context.ts';
import { failOnAlarms, formatFinding, positiveInteger, print, printJson, wrap } from '../output.ts';
import { progressBar } from '../progress.ts';
import { requireTestCommand, takesTestCommand } from '../test-command.ts';

const MAX_EVIDENCE_LINES = 12;

type Options = { runs: number; timeout: number; json?: boolean };

function conclusion({ findings, runs, failedRuns }: FlakyReport): string {
  const flakes = findings.filter(isAlarm).length;
  if (flakes) {
    return `${count(flakes, 'flaky test')}; ${failedRuns} of ${runs} runs failed. Remove the cause: a wider tolerance or a retry only hides it.`;
  }
  if (failedRuns) return `No flake in ${runs} runs: what failed, failed every time.`;
  const bound = rateRuledOut(runs);
  const rarer = 10 ** (Math.ceil(Math.log10(bound / 2)) - 1);
  return (
    `All ${runs} runs passed. With 95% confidence, the command fails on under ${percent(bound)} of runs here. ` +
    `That does not rule out a rarer flake (1 in ${Math.round(1 / rarer)} takes --runs ${runsToRuleOut(rarer)}), ` +
    'or one that needs another machine, load or date.'
  );
}

export function define(command: Command): void {
  takesTestCommand(command)
    .option('--runs <n>', 'how often to run it', positiveInteger, 20)
    .addHelpText(
      'after',
      "\nExamples:\n  stopdigging flaky -- npx vitest run\n  stopdigging flaky --runs 100 -- 'pytest tests/test_total.py'",
    )
    .action(async (words: string[], { runs, timeout, json }: Options) => {
      if (runs < 2) throw new UserError('One run cannot show a flake.', 'Give --runs 2 or more.');
      const bar = progressBar('Rerunning');
      bar.update(0, runs, 'copying the project');
      const report = await findFlakes(currentHost(), {
        command: requireTestCommand(words, 'flaky'),
        runs,
        timeoutMs: timeout * 1000,
        onProgress: (done, failed) => bar.update(done, runs, `${failed} failed`),
      }).finally(bar.clear);
      if (json) printJson(report);
      else {
        for (const finding of report.findings) print(`${formatFinding(finding, MAX_EVIDENCE_LINES)}\n`);
        print(wrap(conclusion(report), ''));
      }
      failOnAlarms(report.findings);
    });
}
