import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { codeOf } from '../../base/system/errors.ts';
import { makePrivateDir, readIfExists } from '../../base/system/files.ts';
import type { Host } from '../../base/system/host.ts';

/**
 * A process that serves many runs keeps the environment of the run that started it. `STOPDIGGING_OFF` was meant for that
 * run alone, whose session is the first to be heard of.
 */
export function isFirstSessionOf(host: Host, sharedPid: number, session: string): boolean {
  const dir = join(host.stateDir, 'switched-off');
  makePrivateDir(dir);
  try {
    writeFileSync(join(dir, String(sharedPid)), session, { flag: 'wx', mode: 0o600 });
  } catch (error) {
    if (codeOf(error) !== 'EEXIST') throw error;
  }
  return readIfExists(join(dir, String(sharedPid))) === session;
}
