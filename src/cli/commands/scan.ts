import type { Command } from 'commander';
import { auditSession } from '../../scan/audit.ts';
import { findSessions } from '../../scan/find.ts';
import { readSessions } from '../../scan/read.ts';
import { messageOf } from '../../system/errors.ts';
import { here } from '../context.ts';
import { formatFinding, print, printError, printJson } from '../output.ts';

export function define(command: Command): void {
  command
    .argument('[paths...]', 'session files, or folders of them')
    .option('--json', 'print one report per line')
    .action(async (paths: string[], { json }: { json?: boolean }) => {
      const { host, settings } = await here();
      const onFault = (error: unknown): void => printError(`stopdigging: a detector failed: ${messageOf(error)}`);
      for (const source of findSessions(host, { paths }).sources) {
        for await (const session of readSessions(source)) {
          const report = await auditSession(session, { settings, onFault });
          if (json) printJson(report);
          else for (const finding of report.findings) print(formatFinding(finding));
        }
      }
    });
}
