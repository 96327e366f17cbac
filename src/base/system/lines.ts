import { closeSync, fstatSync, openSync, readSync, writeSync } from 'node:fs';
import { dirname } from 'node:path';
import { isObject, type JsonObject, parseJson } from '../text/json.ts';
import { codeOf } from './errors.ts';
import { makePrivateDir, readFrom } from './files.ts';

const NEWLINE = 10;

function openForAppend(path: string): number {
  try {
    return openSync(path, 'a+', 0o600);
  } catch (error) {
    if (codeOf(error) !== 'ENOENT') throw error;
    makePrivateDir(dirname(path));
    return openSync(path, 'a+', 0o600);
  }
}

/** Adds JSON lines in one write, so that parallel writers never interleave. A torn last line spoils only itself. */
export function appendLines(path: string, records: readonly unknown[]): void {
  if (records.length === 0) return;
  const file = openForAppend(path);
  try {
    const { size } = fstatSync(file);
    const last = Buffer.alloc(1, NEWLINE);
    if (size > 0) readSync(file, last, 0, 1, size - 1);
    const bytes = Buffer.from(
      (last[0] === NEWLINE ? '' : '\n') + records.map((record) => `${JSON.stringify(record)}\n`).join(''),
    );
    if (writeSync(file, bytes) < bytes.length) throw new Error(`no space left to write ${path}`);
  } finally {
    closeSync(file);
  }
}

export type Lines = {
  records: JsonObject[];
  /** Just after the last whole line: where to read on from. */
  end: number;
  damaged: number;
};

/** The whole lines from `offset` on, or those within the last `maxBytes`. With `wanted`, only lines that hold one are parsed. */
export function readLines(
  path: string,
  { offset = 0, maxBytes, wanted }: { offset?: number; maxBytes?: number; wanted?: string[] } = {},
): Lines {
  const { bytes, start } = readFrom(path, offset, maxBytes);
  const lines: Lines = { records: [], end: start + bytes.lastIndexOf(NEWLINE) + 1, damaged: 0 };
  let from = start > offset ? bytes.indexOf(NEWLINE) + 1 : 0;
  for (let to = bytes.indexOf(NEWLINE, from); to >= 0; from = to + 1, to = bytes.indexOf(NEWLINE, from)) {
    if (wanted && !wanted.some((text) => bytes.subarray(from, to).includes(text))) continue;
    const line = bytes.toString('utf8', from, to).trim();
    const record = parseJson(line);
    if (isObject(record)) lines.records.push(record);
    else if (line) lines.damaged++;
  }
  return lines;
}
