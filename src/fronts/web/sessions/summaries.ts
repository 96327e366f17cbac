import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { crc32 } from 'node:zlib';
import type { Recognised } from '../../../agents/saved/recognise.ts';
import { BUILD_ID } from '../../../base/system/assets.ts';
import { readIfExists, writeAtomically } from '../../../base/system/files.ts';
import type { Host } from '../../../base/system/host.ts';
import type { SessionRow } from '../model.ts';

const VERSION = 1;

/** What is known of one file. `stamp` stands for the file, and `inputs` for all that its rows were made from. */
export type Summary = { stamp: string; identity?: Recognised; inputs?: string; rows?: SessionRow[]; parent?: string };

/** The list's rows by file, kept between runs. Only ever a short cut: a damaged one is passed over. */
export class Summaries {
  private readonly path: string;
  private readonly entries: Map<string, Summary>;
  private readonly used = new Set<string>();
  private changed = false;

  constructor(host: Host) {
    this.path = join(host.stateDir, 'scan-cache', 'ui.jsonl');
    this.entries = new Map(this.load());
  }

  get(path: string): Summary | undefined {
    this.used.add(path);
    return this.entries.get(path);
  }

  set(path: string, summary: Summary): void {
    this.entries.set(path, summary);
    this.changed = true;
  }

  save(): void {
    if (!this.changed) return;
    this.changed = false;
    try {
      const body = JSON.stringify([...this.entries].filter(([path]) => this.used.has(path) || existsSync(path)));
      writeAtomically(this.path, `${headerFor(body)}\n${body}`);
    } catch {
      // The next start will be slower, and no less right.
    }
  }

  private load(): [string, Summary][] {
    try {
      const [header, body = ''] = (readIfExists(this.path) ?? '').split('\n');
      return header === headerFor(body) ? JSON.parse(body) : [];
    } catch {
      return [];
    }
  }
}

const headerFor = (body: string): string => JSON.stringify({ version: VERSION, build: BUILD_ID, crc: crc32(body) });
