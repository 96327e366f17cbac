import { closeSync, existsSync, openSync, readSync } from 'node:fs';
import { readFrom } from '../../base/system/files.ts';
import { readLines } from '../../base/system/lines.ts';
import { isObject, type JsonObject, parseJson } from '../../base/text/json.ts';
import type { Event } from '../../events/event.ts';
import type { Gained } from './dialect.ts';

const NEWLINE = 10;
const MAX_CATCH_UP_BYTES = 2 << 20;
const START_BYTES = 2048;
const POLL_MS = 15;
/** What a hook looks for is nearly always within the first. */
const WINDOW_BYTES = [64 << 10, 1 << 20, 8 << 20];

/** A transcript's records, the latest first. Only lines that hold one of `wanted` are parsed. */
export function* latestRecords(path: string | undefined, ...wanted: string[]): Generator<JsonObject> {
  let searchedFrom = Number.POSITIVE_INFINITY;
  for (const window of path ? WINDOW_BYTES : []) {
    const { bytes, start } = readFrom(path as string, 0, window);
    let end = Math.min(bytes.length, searchedFrom - start);
    while (end > 0) {
      const from = bytes.lastIndexOf(NEWLINE, end - 1) + 1;
      if (from === 0 && start > 0) break;
      const line = bytes.subarray(from, end);
      end = from - 1;
      const record = wanted.some((text) => line.includes(text)) ? parseJson(line.toString()) : undefined;
      if (isObject(record)) yield record;
    }
    if (start === 0) return;
    searchedFrom = start + end;
  }
}

export function startOf(path: string): string {
  if (!existsSync(path)) return '';
  const [file, bytes] = [openSync(path, 'r'), Buffer.allocUnsafe(START_BYTES)];
  try {
    return bytes.toString('utf8', 0, readSync(file, bytes, 0, START_BYTES, 0));
  } finally {
    closeSync(file);
  }
}

/** The events of the records from `offset` on whose lines hold one of `wanted`. A hook far behind reads only the latest. */
export function catchUp(
  path: string,
  offset: number,
  wanted: string[],
  eventsOf: (record: JsonObject) => Event[],
): Gained {
  const { records, end } = readLines(path, { offset, maxBytes: MAX_CATCH_UP_BYTES, wanted });
  return { events: records.flatMap(eventsOf), offset: end };
}

/** For a transcript that the agent is about to write. A hook has nothing else to do meanwhile. */
export function pause(ms: number): void {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
}

/** What `find` gives as soon as it gives anything, or nothing once the time is up. */
export function waitFor<Found>(limitMs: number, find: () => Found): Found | undefined {
  for (const limit = Date.now() + limitMs; ; pause(POLL_MS)) {
    const found = find();
    if (found) return found;
    if (Date.now() >= limit) return undefined;
  }
}
