import { renameSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { asNumber, asText } from '../text/json.ts';
import { oneLine } from '../text/plain.ts';
import { redact } from '../text/secrets.ts';
import { messageOf } from './errors.ts';
import type { Host } from './host.ts';
import { appendLines, readLines } from './lines.ts';

const MAX_LOG_BYTES = 256 * 1024;

export type Fault = { at: number; where: string; message: string };

export const faultLogPath = (host: Host): string => join(host.stateDir, 'faults.jsonl');

/** For what goes wrong where nobody can be told. `doctor` shows it. Never throws. */
export function logFault(host: Host, where: string, error: unknown): void {
  try {
    const path = faultLogPath(host);
    if ((statSync(path, { throwIfNoEntry: false })?.size ?? 0) > MAX_LOG_BYTES) renameSync(path, `${path}.old`);
    appendLines(path, [
      { version: 1, at: Date.now(), where, message: oneLine(redact(messageOf(error).slice(0, 4000)), 400) },
    ]);
  } catch {
    // The disk is full or read-only, which doctor finds out for itself.
  }
}

export function faultsSince(host: Host, since: number): Fault[] {
  return readLines(faultLogPath(host))
    .records.map(({ at, where, message }) => ({
      at: asNumber(at) ?? 0,
      where: asText(where),
      message: asText(message),
    }))
    .filter(({ at }) => at >= since);
}
