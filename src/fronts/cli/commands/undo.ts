import { join } from 'node:path';
import type { Command } from 'commander';
import { findProject } from '../../../base/system/project.ts';
import { ago, oneLine } from '../../../base/text/plain.ts';
import { assertIdleSince } from '../../../remedies/rewind/at-work.ts';
import { applyUndo, planUndo } from '../../../store/changes/undo.ts';
import { loadSettings } from '../../../store/settings/load.ts';
import { confirmed } from '../confirm.ts';
import { currentHost } from '../context.ts';
import { printTakeBack } from '../files-view.ts';
import { print } from '../output.ts';

export function define(command: Command): void {
  command
    .option('--force', 'go ahead although the rewound agent seems to be at work')
    .option('-y, --yes', 'do not ask')
    .addHelpText('after', '\nRun it again to go further back.\n\nExample:\n  stopdigging undo --yes')
    .action(undo);
}

async function undo({ yes, force }: { yes?: boolean; force?: boolean }): Promise<void> {
  const host = currentHost();
  const project = findProject(host);
  const plan = planUndo(host, project);
  const assertSafe = (): void => {
    if (!force) assertIdleSince({ host, project, settings: loadSettings(host, project).settings }, plan);
  };
  assertSafe();
  const what = oneLine(plan.record.what);
  print(`Undoing ${what}, from ${ago(plan.record.at)}.\n`);
  printTakeBack(plan, !yes);
  if (!(await confirmed('Undo it?', yes, 'stopdigging undo'))) return print('Nothing was changed.');
  if (!yes) assertSafe();
  applyUndo(project, plan);
  print(`\nUndid ${what}.`);
  if (plan.conflicts.some(({ proposal }) => proposal))
    print(`The other side of each conflict is in ${oneLine(join(plan.dir, 'conflicts'), 400)}`);
}
