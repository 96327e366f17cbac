import type { Command } from 'commander';
import { plain } from '../../../base/text/plain.ts';
import { approveSettings, loadSettings, projectSettingsPath } from '../../../store/settings/load.ts';
import { confirmed } from '../confirm.ts';
import { here } from '../context.ts';
import { print } from '../output.ts';

export function define(command: Command): void {
  command.option('-y, --yes', 'do not ask').addHelpText('after', '\nExample:\n  stopdigging trust').action(trust);
}

async function trust({ yes }: { yes?: boolean }): Promise<void> {
  const { host, project } = here();
  const { unapproved } = loadSettings(host, project);
  if (!unapproved) return print('Nothing in this project is waiting for your approval.');
  print(
    plain(
      `${projectSettingsPath(project)} would have stopdigging run or contact:\n${JSON.stringify(unapproved, null, 2)}`,
    ),
  );
  if (!(await confirmed('Approve these settings?', yes, 'stopdigging trust'))) return print('Nothing was approved.');
  approveSettings(project, unapproved);
  print('Approved. If these settings change, they are ignored until you approve them again.');
}
