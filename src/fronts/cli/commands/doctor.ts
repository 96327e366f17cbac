import type { Command } from 'commander';
import { UserError } from '../../../base/system/errors.ts';
import { findProject } from '../../../base/system/project.ts';
import { oneLine } from '../../../base/text/plain.ts';
import { diagnose } from '../../../remedies/doctor/doctor.ts';
import { loadSettings } from '../../../store/settings/load.ts';
import { checkJudge } from '../../../watch/judge/check.ts';
import { currentHost } from '../context.ts';
import { colors, print } from '../output.ts';

const MARKS = { ok: colors.green('ok  '), warn: colors.yellow('warn'), fail: colors.red('fail') };

export function define(command: Command): void {
  command
    .addHelpText(
      'after',
      '\nWhere a judge is set, it gets one test call. Exits 2 where a check fails.\n\nExample:\n  stopdigging doctor',
    )
    .action(doctor);
}

async function doctor(): Promise<void> {
  const host = currentHost();
  const project = findProject(host);
  const loaded = loadSettings(host, project);
  const sections = await diagnose(host, project, loaded);
  sections.push({ title: 'The judge', checks: await checkJudge(host, loaded.settings.judge) });
  for (const { title, checks } of sections) {
    print(colors.bold(title));
    for (const { level, text, next } of checks) {
      print(`  ${MARKS[level]}  ${oneLine(text, 600)}`);
      if (next) print(colors.dim(`        ${oneLine(next, 600)}`));
    }
  }
  const failed = sections.flatMap(({ checks }) => checks).find(({ level }) => level === 'fail');
  if (failed) throw new UserError(failed.text, failed.next ?? 'Mend that, then run: stopdigging doctor');
}
