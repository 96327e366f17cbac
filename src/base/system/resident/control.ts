// Starting, finding and ending residents.
import { spawn } from 'node:child_process';
import { rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { distPath } from '../assets.ts';
import { listIfExists, lookAt, makePrivateDir, writeAtomically } from '../files.ts';
import type { Host } from '../host.ts';
import { isAlive, takeLock } from '../lock.ts';
import { commandLineOf } from '../processes.ts';
import { ABOUT, type Resident, residentDir, residentIn, residentsDir, SOCKET } from './address.ts';

/** One that has not begun to listen by then never will, as in a sandbox. Another is tried only after this long. */
const STARTING_MS = 60_000;

const remove = (dir: string): void => rmSync(dir, { recursive: true, force: true, maxRetries: 3 });

/** Process ids are used again, so the command line must name the resident's folder too. */
export const isRunning = ({ dir, pid }: Resident): boolean =>
  isAlive(pid) && Boolean(commandLineOf(pid)?.some((arg) => arg.includes(basename(dir))));

export const listResidents = (host: Host): Resident[] =>
  listIfExists(residentsDir(host))
    .filter((name) => !name.endsWith('.lock'))
    .map((name) => residentIn(join(residentsDir(host), name)));

/** Safe at any moment: a client that loses its answer has a fresh process finish the work. */
export function endResident(resident: Resident): void {
  try {
    if (isRunning(resident)) process.kill(resident.pid, 'SIGKILL');
  } catch {
    // It has just left, or is out of this sandbox's reach. Without its folder it takes no more requests.
  }
  remove(resident.dir);
}

export function endResidents(host: Host): void {
  for (const resident of listResidents(host)) endResident(resident);
}

/** Starts the project's resident unless it has one. `first` tells it which agent it is there for. */
export function ensureResident(host: Host, root: string, first: { session: string; pid?: number }): void {
  const dir = residentDir(host, root);
  makePrivateDir(residentsDir(host));
  const release = takeLock(`${dir}.lock`, { waitMs: 0, staleMs: STARTING_MS });
  if (!release) return;
  try {
    const isStarting =
      !lookAt(join(dir, SOCKET)) && Date.now() - (lookAt(join(dir, ABOUT))?.mtimeMs ?? 0) < STARTING_MS;
    if (isStarting || isRunning(residentIn(dir))) return;
    remove(dir);
    makePrivateDir(dir);
    // Each request brings its own environment. The resident keeps no agent's keys.
    const { PATH, NODE_OPTIONS, LD_LIBRARY_PATH } = host.env;
    const args = ['--max-semi-space-size=4', distPath('resident.js'), dir, first.session, String(first.pid ?? '')];
    const env = { PATH, NODE_OPTIONS, LD_LIBRARY_PATH, HOME: host.home };
    const child = spawn(process.execPath, args, { cwd: dir, env, detached: true, stdio: 'ignore' });
    child.on('error', () => {}).unref();
    writeAtomically(join(dir, ABOUT), `${root}\n${child.pid ?? 0}\n`);
  } finally {
    release();
  }
}
