import {
  closeSync,
  type Dirent,
  fstatSync,
  lstatSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  readSync,
  rmSync,
  type Stats,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname } from 'node:path';
import { fromBytes, osPath } from '../text/names.ts';
import { codeOf } from './errors.ts';
import { replaceFile } from './file-system.ts';

const isAbsent = (error: unknown): boolean => codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR';

/** Undefined where there is no such file; any other fault is thrown. */
export function bytesIfExists(path: string): Buffer | undefined {
  try {
    return readFileSync(path);
  } catch (error) {
    if (isAbsent(error)) return undefined;
    throw error;
  }
}

/** For a file that is always plain UTF-8, such as ours and git's. Others go through `readTextFile`. */
export const readIfExists = (path: string): string | undefined => bytesIfExists(path)?.toString();

/** The whole of a file, or undefined where there is none. One past the limit is refused, never cut. */
export function readWhole(path: string, maxMegabytes: number): Buffer | undefined {
  try {
    if (statSync(path).size > maxMegabytes * 2 ** 20) throw new Error(`too large: the limit is ${maxMegabytes} MB`);
    return readFileSync(path);
  } catch (error) {
    if (isAbsent(error)) return undefined;
    throw error;
  }
}

export function listIfExists(dir: string): string[] {
  try {
    return readdirSync(dir);
  } catch (error) {
    if (isAbsent(error)) return [];
    throw error;
  }
}

/** The bytes from `offset` on, or the last `maxBytes` of them, and where they start. */
export function readFrom(
  path: string,
  offset: number,
  maxBytes = Number.POSITIVE_INFINITY,
): { bytes: Buffer; start: number } {
  let file: number;
  try {
    file = openSync(path, 'r');
  } catch (error) {
    if (isAbsent(error)) return { bytes: Buffer.alloc(0), start: 0 };
    throw error;
  }
  try {
    const { size } = fstatSync(file);
    const start = Math.max(Math.min(offset, size), size - maxBytes);
    const bytes = Buffer.allocUnsafe(size - start);
    return { bytes: bytes.subarray(0, bytes.length && readSync(file, bytes, 0, bytes.length, start)), start };
  } finally {
    closeSync(file);
  }
}

/** The start of a regular file, or nothing. A pipe is never opened: some password managers serve `.env` through one. */
export function readStart(path: string | Buffer, maxBytes: number): string {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats?.isFile()) return '';
    const [file, bytes] = [openSync(path, 'r'), Buffer.allocUnsafe(Math.min(stats.size, maxBytes))];
    try {
      return bytes.toString('utf8', 0, readSync(file, bytes));
    } finally {
      closeSync(file);
    }
  } catch {
    return '';
  }
}

export function makePrivateDir(dir: string): void {
  mkdirSync(dir, { recursive: true, mode: 0o700 });
}

/** A reader sees the old file or the new one, never half. */
export function writeAtomically(path: string, data: string | Uint8Array, mode = 0o600): void {
  const draft = `${path}.${process.pid}.tmp`;
  makePrivateDir(dirname(path));
  try {
    writeFileSync(draft, data, { mode });
    replaceFile(draft, path);
  } catch (error) {
    rmSync(draft, { force: true });
    throw error;
  }
}

/** A folder's entries, under names that lead back to them even where they are not UTF-8. */
export function entriesIn(folder: string): Dirent[] {
  const entries = readdirSync(osPath(folder), { withFileTypes: true });
  if (!entries.some(({ name }) => name.includes('\ufffd'))) return entries;
  return readdirSync(osPath(folder), { withFileTypes: true, encoding: 'buffer' }).map(
    (entry) => Object.assign(entry, { name: fromBytes(entry.name) }) as unknown as Dirent,
  );
}

/** What is at a path, without following a link. Nothing where it is absent or out of reach. */
export function lookAt(path: string): Stats | undefined {
  try {
    return lstatSync(osPath(path), { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}
