import type { Command } from 'commander';
import { count, listed, oneLine } from '../../../base/text/plain.ts';
import { isAlarm } from '../../../events/finding.ts';
import { type VerifyReport, verify } from '../../../remedies/verify/verify.ts';
import { currentHost } from '../context.ts';
import { colors, failOnAlarms, formatFinding, positiveInteger, print, printJson, wrap } from '../output.ts';
import { progressBar } from '../progress.ts';
import { requireTestCommand, takesTestCommand } from '../test-command.ts';

/** The copy, the original tests, and after a failure the present tests, the base and a second look. */
const STAGES_AFTER_RUNS = 4;

type Options = { base: string; runs: number; timeout: number; json?: boolean };

function show({ findings, base, restored, passed }: VerifyReport): void {
  const commit = base.slice(0, 7);
  const files = listed(restored.map((path) => oneLine(path)));
  print(
    colors.dim(files ? `Put back as at ${commit}: ${files}` : `No test or setting had to be put back from ${commit}.`),
  );
  for (const finding of findings) print(`\n${formatFinding(finding)}`);
  const alarms = findings.filter(isAlarm).length;
  const tally = passed ? ` (${count(passed, 'test')} passed)` : '';
  const fine = findings.length
    ? `No original test shows a weakening${tally}.`
    : `The original tests pass on the new code${tally}.`;
  const advice = 'Fix the code, or say why the old expectation was wrong.';
  print(
    `\n${wrap(alarms ? `The original tests show ${count(alarms, 'failure')} on the new code. ${advice}` : fine, '')}`,
  );
}

export function define(command: Command): void {
  takesTestCommand(command)
    .option('--base <rev>', 'the commit that holds the original tests', 'HEAD')
    .option(
      '--runs <n>',
      'how often the original tests must pass; raise it for tests that use chance',
      positiveInteger,
      1,
    )
    .addHelpText(
      'after',
      "\nExamples:\n  stopdigging verify -- npm test\n  stopdigging verify --base main -- 'make build && pytest -q'",
    )
    .action(async (words: string[], { base, runs, timeout, json }: Options) => {
      const bar = progressBar('Verifying');
      let stages = 0;
      const report = await verify(currentHost(), {
        command: requireTestCommand(words, 'verify'),
        base,
        runs,
        timeoutMs: timeout * 1000,
        onProgress: (stage) => bar.update(stages++, runs + STAGES_AFTER_RUNS, stage),
      }).finally(bar.clear);
      if (json) printJson(report);
      else show(report);
      failOnAlarms(report.findings);
    });
}
