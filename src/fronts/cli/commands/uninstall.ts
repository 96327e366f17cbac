import { existsSync, rmSync } from 'node:fs';
import type { Command } from 'commander';
import { applyUninstall, knownInstalls, planUninstall } from '../../../agents/install/install.ts';
import { findProject } from '../../../base/system/project.ts';
import { plain } from '../../../base/text/plain.ts';
import { confirmed, onTerminal } from '../confirm.ts';
import { currentHost } from '../context.ts';
import { print } from '../output.ts';
import { printEdits } from '../plan-view.ts';

export function define(command: Command): void {
  command
    .option('--purge', 'also delete all journals, checkpoints and ledgers')
    .option('-y, --yes', 'do not ask before --purge')
    .addHelpText('after', '\nExample:\n  stopdigging uninstall --purge')
    .action(uninstall);
}

async function uninstall({ purge, yes }: { purge?: boolean; yes?: boolean }): Promise<void> {
  const host = currentHost();
  const plan = planUninstall(host, knownInstalls(host, findProject(host).root));
  const found = printEdits(plan.edits);
  applyUninstall(host, plan);
  print(found ? 'The hooks are removed.' : 'No hooks were installed.');
  if (!existsSync(host.stateDir)) return;
  const state = plain(host.stateDir);
  if (
    purge &&
    (await confirmed(`Delete ${state}, with every checkpoint?`, yes || !onTerminal(), 'stopdigging uninstall --purge'))
  ) {
    rmSync(host.stateDir, { recursive: true, force: true, maxRetries: 5 });
    print(`Deleted ${state}.`);
  } else print(`Journals and checkpoints stay in ${state}. To delete them, run: stopdigging uninstall --purge`);
}
