// What Windows does otherwise with files: it keeps open ones in place, rations links and has only one permission.
import { chmodSync, copyFileSync, lstatSync, renameSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { codeOf } from './errors.ts';
import { dirname, resolve } from './path.ts';
import { WINDOWS } from './platform.ts';

const IN_USE = ['EPERM', 'EACCES', 'EBUSY'];
const RETRY_DELAYS_MS = [5, 10, 20, 40, 80, 160, 320];
const OWNER_WRITES = 0o200;

export const KEEPS_PERMISSIONS: boolean = !WINDOWS;

export const sleep = (ms: number): void => void Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);

export const isInUse = (error: unknown): boolean => WINDOWS && IN_USE.includes(codeOf(error) ?? '');

/** Renames over whatever is there. Windows refuses while that is read-only, or open, as in a virus scanner. */
export function replaceFile(from: string | Buffer, to: string | Buffer): void {
  for (const delay of RETRY_DELAYS_MS) {
    try {
      renameSync(from, to);
      return;
    } catch (error) {
      if (!isInUse(error)) throw error;
    }
    const old = lstatSync(to, { throwIfNoEntry: false });
    if (old?.isFile() && !(old.mode & OWNER_WRITES)) chmodSync(to, old.mode | OWNER_WRITES);
    else sleep(delay);
  }
  renameSync(from, to);
}

/**
 * Removes a temporary folder of ours. Windows holds one for a moment after a program has run in it, and Node's own
 * retries miss that. One that stays in use is left, since the work that was done in it is still good.
 */
export function discardFolder(path: string): void {
  for (const delay of RETRY_DELAYS_MS) {
    try {
      rmSync(path, { recursive: true, force: true, maxRetries: WINDOWS ? 0 : 5 });
      return;
    } catch (error) {
      if (!isInUse(error)) throw error;
    }
    sleep(delay);
  }
}

/** The mode that a file is found to have once it has been given this one. */
export const modeOnDisk = (mode: number, windows: boolean = WINDOWS): number =>
  windows ? (mode & ~0o7777) | (mode & OWNER_WRITES ? 0o666 : 0o444) : mode;

/**
 * A link for a scratch copy. `like` leads to the same kind of thing as it will, since its own target may not exist yet.
 * Windows lets anyone link a folder with a junction, but few link a file, which is then copied.
 */
export function linkOrCopy(target: string, path: string, like: string = resolve(dirname(path), target)): void {
  const kind = WINDOWS ? statSync(like, { throwIfNoEntry: false }) : undefined;
  try {
    symlinkSync(target, path, kind?.isFile() ? 'file' : 'junction');
  } catch (error) {
    if (!kind?.isFile() || codeOf(error) !== 'EPERM') throw error;
    copyFileSync(like, path);
  }
}
