// A lock is a file that holds its owner's pid, so a killed hook frees it at once. proper-lockfile goes by age alone, and
// refreshes its lock from a timer, which cannot fire during synchronous work.

import { readFileSync, statSync, unlinkSync, writeFileSync } from 'node:fs';
import { codeOf } from './errors.ts';
import { isInUse, sleep } from './file-system.ts';

/** How long a lock with no pid counts as held. Its owner may have been killed before it could write one. */
const UNNAMED_HOLDER_MS = 1000;

export function isAlive(pid: number): boolean {
  try {
    return pid > 0 && process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === 'EPERM';
  }
}

/** Whether a living process holds the lock, and has for less than `staleMs`. */
export function isLocked(path: string, staleMs: number): boolean {
  try {
    const age = Date.now() - statSync(path).mtimeMs;
    const pid = Number(readFileSync(path, 'utf8'));
    return pid ? age < staleMs && isAlive(pid) : age < UNNAMED_HOLDER_MS;
  } catch {
    return false;
  }
}

export function removeQuietly(path: string): void {
  try {
    unlinkSync(path);
  } catch {
    // Someone else was first.
  }
}

/** Returns the way to release it, or nothing where another process held it for all of `waitMs`. */
export function takeLock(
  path: string,
  { waitMs, staleMs }: { waitMs: number; staleMs: number },
): (() => void) | undefined {
  const deadline = Date.now() + waitMs;
  for (let tries = 0; tries < 2 || Date.now() < deadline; tries++) {
    try {
      writeFileSync(path, String(process.pid), { flag: 'wx', mode: 0o600 });
      return () => removeQuietly(path);
    } catch (error) {
      // On Windows, a lock that is being removed can be neither made nor looked at.
      if (isInUse(error) && (tries === 0 || Date.now() < deadline - 10)) {
        sleep(5);
        continue;
      }
      if (codeOf(error) !== 'EEXIST') throw error;
    }
    const holder = statSync(path, { throwIfNoEntry: false });
    if (!holder) continue;
    if (isLocked(path, staleMs)) sleep(5);
    else if (statSync(path, { throwIfNoEntry: false })?.mtimeMs === holder.mtimeMs) removeQuietly(path);
  }
  return undefined;
}
