import { existsSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { crc32 } from 'node:zlib';
import { stampOf } from '../../agents/saved/bytes.ts';
import type { Source } from '../../agents/saved/format.ts';
import { formatNamed, type Recognised, recognise } from '../../agents/saved/recognise.ts';
import { BUILD_ID } from '../../base/system/assets.ts';
import { listIfExists, writeAtomically } from '../../base/system/files.ts';
import type { Host } from '../../base/system/host.ts';
import { fingerprint } from '../../base/text/hash.ts';
import type { Settings } from '../../events/settings/settings.ts';

import type { Audited } from './forks.ts';

const VERSION = 1;
const DAY_MS = 86_400_000;

/** `inputs` stands for the file together with those of its subagents. */
type Entry = { stamp: string; identity?: Recognised; inputs?: string; audited?: Audited[] };

/** Every file that a source's reports are made from. */
export const inputsOf = (source: Source): string[] =>
  [source, ...source.lanes].flatMap((file) => [file.path, ...(formatNamed(source.format).dependsOn?.(file) ?? [])]);

/**
 * What earlier scans learnt of each file, for this build and these settings. It is only ever a short cut: where it
 * is damaged or cannot be written, the scan reads the files.
 */
export class ScanCache {
  private readonly folder: string;
  private readonly path: string;
  private readonly build = BUILD_ID;
  private readonly maxAgeMs: number;
  private readonly entries: Map<string, Entry>;
  private readonly visited = new Set<string>();
  private changed = false;

  constructor(host: Host, settings: Settings) {
    this.folder = join(host.stateDir, 'scan-cache');
    this.path = join(this.folder, `${fingerprint(JSON.stringify(settings))}.jsonl`);
    this.maxAgeMs = settings.retention.days * DAY_MS;
    this.entries = new Map(this.load());
  }

  recognise(path: string): Recognised | undefined {
    const stamp = stampOf(path);
    this.visited.add(path);
    if (this.entries.get(path)?.stamp !== stamp) {
      this.entries.set(path, { stamp, identity: recognise(path) });
      this.changed = true;
    }
    return this.entries.get(path)?.identity;
  }

  /** `audit` says whether its result is fit to keep. */
  async audited(source: Source, audit: () => Promise<{ audited: Audited[]; keep: boolean }>): Promise<Audited[]> {
    // Taken first, so that a file which grows while it is read is read again next time.
    const inputs = fingerprint(inputsOf(source).map(stampOf).join(' '));
    const entry = this.entries.get(source.path);
    if (entry?.inputs === inputs && entry.audited) return entry.audited;
    const { audited, keep } = await audit();
    if (entry && keep) {
      Object.assign(entry, { inputs, audited });
      this.changed = true;
    }
    return audited;
  }

  /** What was learnt of a session goes when its file does. */
  save(): void {
    try {
      const entries = [...this.entries].filter(([path]) => this.visited.has(path) || existsSync(path));
      if (!this.changed && entries.length === this.entries.size) return;
      const body = Buffer.from(JSON.stringify(entries));
      writeAtomically(this.path, Buffer.concat([Buffer.from(`${this.headerFor(body)}\n`), body]));
      for (const path of listIfExists(this.folder).map((name) => join(this.folder, name))) {
        if (Date.now() - statSync(path).mtimeMs > this.maxAgeMs) rmSync(path, { force: true });
      }
    } catch {
      // The next scan will be slower, and no less right.
    }
  }

  private headerFor(body: Buffer): string {
    return JSON.stringify({ version: VERSION, build: this.build, checksum: crc32(body) });
  }

  private load(): [string, Entry][] {
    try {
      const bytes = readFileSync(this.path);
      const end = bytes.indexOf('\n');
      const body = bytes.subarray(end + 1);
      return bytes.toString('utf8', 0, end) === this.headerFor(body) ? JSON.parse(body.toString()) : [];
    } catch {
      return [];
    }
  }
}
