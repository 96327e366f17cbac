// Each resident has a private folder, which holds its socket and says whose it is. fronts/hook/client.sh reads it too.
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fingerprint } from '../../text/hash.ts';
import { BUILD_ID } from '../assets.ts';
import { readStart } from '../files.ts';
import type { Host } from '../host.ts';
import { WINDOWS } from '../platform.ts';
import { realPath } from '../project.ts';

export const SOCKET = 'socket';
/** The project's root on one line, and then the process id. */
export const ABOUT = 'about';

export type Resident = { dir: string; root: string; pid: number };

export const residentsDir = (host: Host): string => join(host.stateDir, 'residents');

/** The name holds the build, so a hook never meets the resident of another version. */
export const residentDir = (host: Host, root: string): string =>
  join(residentsDir(host), `${fingerprint(root)}-${BUILD_ID}`);

export const mayUseResident = ({ env }: Host): boolean =>
  !WINDOWS && !env.STOPDIGGING_OFF && env.STOPDIGGING_RESIDENT !== 'off';

export function residentIn(dir: string): Resident {
  const [, root = '', pid] = /^(.*)\n(\d+)\n$/s.exec(readStart(join(dir, ABOUT), 8192)) ?? [];
  return { dir, root, pid: Number(pid ?? 0) };
}

/** The folder of the resident whose project is the nearest around the working folder. */
export function nearestResident(host: Host): string | undefined {
  for (let folder = realPath(host.cwd); ; folder = dirname(folder)) {
    const dir = residentDir(host, folder);
    if (existsSync(join(dir, SOCKET))) return dir;
    if (folder === dirname(folder)) return undefined;
  }
}
