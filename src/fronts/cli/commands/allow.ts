import type { Command } from 'commander';
import { oneLine } from '../../../base/text/plain.ts';
import { allowFinding } from '../../../watch/recorded.ts';
import { print } from '../output.ts';
import { withSession } from '../session-context.ts';

export function define(command: Command): void {
  command
    .argument('<finding>', "the finding's id, or a detector's name for its open findings in the latest session")
    .addHelpText('after', '\nExample:\n  stopdigging allow k3x9q2')
    .action(async (wanted: string) => {
      const { project, settings } = withSession();
      for (const { detector, target, message } of allowFinding(project, settings, wanted)) {
        print(`Allowed for the rest of the session: ${detector}, ${oneLine(target ?? message, 200)}`);
      }
    });
}
