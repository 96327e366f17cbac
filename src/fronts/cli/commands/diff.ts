import { type Command, Option } from 'commander';
import { version } from '../../../../package.json';
import { count, oneLine } from '../../../base/text/plain.ts';
import { isAlarm } from '../../../events/finding.ts';
import { type DiffReport, diff } from '../../../remedies/diff/diff.ts';
import { toSarif } from '../../../remedies/diff/sarif.ts';
import { currentHost } from '../context.ts';
import { colors, failOnAlarms, formatFinding, print, printJson, wrap } from '../output.ts';

type Options = { base: string; json?: boolean; sarif?: boolean };

function show({ findings, unchecked, files }: DiffReport, base: string): void {
  // The evidence has both versions of the check in full, so the message need not quote them.
  for (const finding of findings)
    print(`${formatFinding({ ...finding, message: finding.message.replace(/^((?:[^"]|"[^"]*")*?): .*/, '$1.') })}\n`);
  for (const { path, reason } of unchecked)
    print(colors.yellow(`Not fully checked: ${oneLine(path, 200)}: ${oneLine(reason, 200)}`));
  const alarms = findings.filter(isAlarm).length;
  const scope = `against ${oneLine(base)} (${count(files, 'test or settings file')} changed)`;
  const advice = 'Fix the cause and put the check back, or say in the commit why it was wrong.';
  print(wrap(alarms ? `${count(alarms, 'weakened check')} ${scope}. ${advice}` : `No weakened checks ${scope}.`, ''));
}

export function define(command: Command): void {
  command
    .option('--base <rev>', 'the commit to compare the work tree with', 'HEAD')
    .option('--json', 'print {findings, unchecked, files}')
    .addOption(new Option('--sarif', 'print SARIF 2.1.0, for code scanning').conflicts('json'))
    .addHelpText(
      'after',
      '\nUntracked files count. Exits 1 where a check is weaker or switched off.\n\nExamples:\n  stopdigging diff\n  stopdigging diff --base "$(git merge-base main HEAD)" --sarif > weakened.sarif',
    )
    .action(async ({ base, json, sarif }: Options) => {
      const report = await diff(currentHost(), base);
      if (sarif) printJson(toSarif(report, version));
      else if (json) printJson(report);
      else show(report, base);
      failOnAlarms(report.findings);
    });
}
