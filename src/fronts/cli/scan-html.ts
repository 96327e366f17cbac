import { closeSync, existsSync, fchmodSync, fstatSync, openSync, statSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { recognise } from '../../agents/saved/recognise.ts';
import { codeOf, messageOf, UserError } from '../../base/system/errors.ts';
import { printError } from './output.ts';
import type { ScanExtra } from './scan-extra.ts';

const NEXT = 'Name another file: stopdigging scan --html report.html';

/** As in `scan --html runs/*.jsonl`, where the shell makes the first session the option's value. */
const isSession = (path: string): boolean => existsSync(path) && statSync(path).isFile() && Boolean(recognise(path));

/** A file that is already there keeps its permissions unless they are set, and it may be a device such as /dev/stdout. */
function writePrivately(path: string, page: string): void {
  const file = openSync(path, 'w', 0o600);
  try {
    if (fstatSync(file).isFile()) fchmodSync(file, 0o600);
    writeFileSync(file, page);
  } finally {
    closeSync(file);
  }
}

export const scanHtml: ScanExtra<{ html?: string }> = {
  define(command) {
    command.option('--html <file>', 'also write a report to share: one page, with secrets removed');
  },

  async run(scan, { html }, { host, settings }) {
    if (html === undefined) return;
    const path = resolve(host.cwd, html);
    if (/\.(?:jsonl|zst|traj|db)$/.test(path) || (!/\.html?$/i.test(path) && isSession(path)))
      throw new UserError(`${html} looks like a saved session, so the report was not written to it.`, NEXT);
    const { htmlReport } = await import('../web/report/report.ts');
    const page = await htmlReport(host, settings, scan);
    try {
      writePrivately(path, page);
    } catch (error) {
      const why = codeOf(error) === 'ENOENT' ? 'its folder does not exist' : messageOf(error);
      throw new UserError(`The report cannot be written to ${html}: ${why}.`, NEXT);
    }
    printError(`Wrote ${html}. It quotes prompts, code and output, so read it before you share it.`);
  },
};
