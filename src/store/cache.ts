import { existsSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { crc32 } from 'node:zlib';
import { BUILD_ID } from '../base/system/assets.ts';
import { listIfExists, writeAtomically } from '../base/system/files.ts';
import type { Host } from '../base/system/host.ts';

const VERSION = 1;
const DAY_MS = 86_400_000;

const folderOf = (host: Host): string => join(host.stateDir, 'scan-cache');

const headerFor = (body: Buffer): string =>
  JSON.stringify({ version: VERSION, build: BUILD_ID, checksum: crc32(body) });

function entriesIn<Entry>(path: string): [string, Entry][] {
  try {
    const bytes = readFileSync(path);
    const end = bytes.indexOf('\n');
    const body = bytes.subarray(end + 1);
    return bytes.toString('utf8', 0, end) === headerFor(body) ? JSON.parse(body.toString()) : [];
  } catch {
    return [];
  }
}

/**
 * What this build has learnt of each session's file, kept between runs. It is only a short cut: where it is damaged
 * or cannot be written, the files are read again.
 */
export class SessionCache<Entry> {
  private readonly folder: string;
  private readonly path: string;
  private readonly entries: Map<string, Entry>;
  private readonly used = new Set<string>();
  private changed = false;

  constructor(host: Host, name: string) {
    this.folder = folderOf(host);
    this.path = join(this.folder, `${name}.jsonl`);
    this.entries = new Map(entriesIn<Entry>(this.path));
  }

  get(file: string): Entry | undefined {
    this.used.add(file);
    return this.entries.get(file);
  }

  set(file: string, entry: Entry): void {
    this.used.add(file);
    this.entries.set(file, entry);
    this.changed = true;
  }

  /** An entry goes when its file does, and a cache when it has not been written for `days`. */
  save(days = Number.POSITIVE_INFINITY): void {
    const gone = [...this.entries.keys()].filter((file) => !this.used.has(file) && !existsSync(file));
    if (!this.changed && gone.length === 0) return;
    for (const file of gone) this.entries.delete(file);
    this.changed = false;
    try {
      const body = Buffer.from(JSON.stringify([...this.entries]));
      writeAtomically(this.path, Buffer.concat([Buffer.from(`${headerFor(body)}\n`), body]));
      for (const path of listIfExists(this.folder).map((name) => join(this.folder, name)))
        if (Date.now() - statSync(path).mtimeMs > days * DAY_MS) rmSync(path, { force: true });
    } catch {
      // The next run will be slower, and no less right.
    }
  }
}

/** Removes the caches of other builds, and those whose files have all gone: they quote what was in them. */
export function removeSpentCaches(host: Host): void {
  try {
    for (const name of listIfExists(folderOf(host)).filter((one) => one.endsWith('.jsonl'))) {
      const path = join(folderOf(host), name);
      if (!entriesIn(path).some(([file]) => existsSync(file))) rmSync(path, { force: true });
    }
  } catch {
    // The next run tries again.
  }
}
