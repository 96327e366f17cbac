import { closeSync, openSync, readSync, statSync } from 'node:fs';
import { Decompress } from 'fzstd';
import { asUtf8 } from '../../base/text/encoding.ts';
import { isObject, type JsonObject, parseJson } from '../../base/text/json.ts';
import type { Gaps } from './format.ts';

const FIRST_CHUNK_BYTES = 1 << 14;
const CHUNK_BYTES = 1 << 18;
/** A few compressed bytes can stand for megabytes, so they are fed in small pieces. */
const COMPRESSED_PIECE_BYTES = 1 << 9;
const ZSTD_MAGIC = 0xfd2fb528;
const NEWLINE = 0x0a;
const SPACE = 0x20;

/** A larger record is skipped and counted. Parsing one takes about four times its size in memory. */
export const MAX_RECORD_BYTES = 32 << 20;

/** Changes whenever the file does. Empty where there is none. */
export function stampOf(path: string): string {
  const stats = statSync(path, { throwIfNoEntry: false });
  return stats ? `${stats.ino}:${stats.size}:${stats.mtimeMs}:${stats.ctimeMs}` : '';
}

function* rawChunks(path: string): Generator<Buffer> {
  const file = openSync(path, 'r');
  try {
    // Recognising a file mostly needs its first chunk only.
    let buffer = Buffer.allocUnsafe(FIRST_CHUNK_BYTES);
    for (let size = readSync(file, buffer); size > 0; size = readSync(file, buffer)) {
      yield buffer.subarray(0, size);
      if (size === FIRST_CHUNK_BYTES) buffer = Buffer.allocUnsafe(CHUNK_BYTES);
    }
  } finally {
    closeSync(file);
  }
}

type Unpacker = (chunk: Buffer) => Iterable<Buffer>;

function zstdUnpacker(): Unpacker {
  const ready: Buffer[] = [];
  const stream = new Decompress((bytes) => ready.push(Buffer.from(bytes)));
  return function* (chunk) {
    for (let start = 0; start < chunk.length; start += COMPRESSED_PIECE_BYTES) {
      // The stream keeps what it is given, and the chunk's memory is used again.
      stream.push(new Uint8Array(chunk.subarray(start, start + COMPRESSED_PIECE_BYTES)));
      yield* ready.splice(0);
    }
  };
}

function* unpackedChunks(path: string): Generator<Buffer> {
  let unpack: Unpacker | undefined;
  for (const raw of rawChunks(path)) {
    unpack ??= raw.length >= 4 && raw.readUInt32LE(0) === ZSTD_MAGIC ? zstdUnpacker() : (chunk) => [chunk];
    yield* unpack(raw);
  }
}

/** A file as UTF-8 with no byte order mark, however it was saved. A chunk is valid until the next is asked for. */
export const chunksOf = (path: string): Generator<Buffer> => asUtf8(unpackedChunks(path));

/** Gathers one record that spans chunks. Past the limit it only counts. */
export class Pieces {
  size = 0;
  private pieces: Buffer[] = [];

  add(piece: Buffer): void {
    this.size += piece.length;
    if (this.size > MAX_RECORD_BYTES) this.pieces = [];
    else this.pieces.push(Buffer.from(piece));
  }

  /** The whole record, or undefined where it is too large. */
  finish(last: Buffer): Buffer | undefined {
    if (this.size === 0) return last;
    const whole = this.size + last.length > MAX_RECORD_BYTES ? undefined : Buffer.concat([...this.pieces, last]);
    this.pieces = [];
    this.size = 0;
    return whole;
  }
}

export function skipLarge(gaps?: Gaps): void {
  if (!gaps) return;
  gaps.skippedRecords++;
  gaps.largeRecords = (gaps.largeRecords ?? 0) + 1;
}

/** A session is known by its start, so one that opens with a record past the limit cannot be. */
export function assertFirstRecordFits(path: string): void {
  if (statSync(path).size <= MAX_RECORD_BYTES) return;
  let size = 0;
  for (const chunk of chunksOf(path)) {
    if (size === 0 && !chunk.toString('utf8', 0, 100).trimStart().startsWith('{')) return;
    const end = chunk.indexOf(NEWLINE);
    size += end < 0 ? chunk.length : end;
    if (size > MAX_RECORD_BYTES)
      throw new Error(`its first record is too large: the limit is ${MAX_RECORD_BYTES >> 20} MB`);
    if (end >= 0) return;
  }
}

/** Each line without its line feed. A line is valid until the next is asked for. */
function* lineBytesOf(chunks: Iterable<Buffer>, gaps?: Gaps): Generator<Buffer> {
  const carried = new Pieces();
  for (const chunk of chunks) {
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
      const line = carried.finish(chunk.subarray(start, end));
      start = end + 1;
      if (line) yield line;
      else skipLarge(gaps);
    }
    if (start < chunk.length) carried.add(chunk.subarray(start));
  }
  if (carried.size === 0) return;
  const last = carried.finish(Buffer.alloc(0));
  if (last) yield last;
  else skipLarge(gaps);
}

export function* linesOf(path: string, gaps?: Gaps): Generator<string> {
  for (const line of lineBytesOf(chunksOf(path), gaps)) {
    yield line.toString('utf8', 0, line.at(-1) === 0x0d ? line.length - 1 : line.length);
  }
}

/** Undefined for a damaged line. */
export function parseLine(line: Buffer): JsonObject | undefined {
  const text = line.toString().trim();
  const record = text.startsWith('{') ? parseJson(text) : undefined;
  return isObject(record) ? record : undefined;
}

/**
 * The objects of a JSON Lines file. A format's own `parse` can pass over lines that their bytes give away.
 * Half a last line is no damage: the agent may be writing it.
 */
export function* recordsOf(
  chunks: Iterable<Buffer>,
  gaps?: Gaps,
  parse: (line: Buffer) => JsonObject | 'unwanted' | undefined = parseLine,
): Generator<JsonObject> {
  let damaged = false;
  for (const line of lineBytesOf(chunks, gaps)) {
    const record = parse(line);
    if (!record && line.every((byte) => byte <= SPACE)) continue;
    if (damaged && gaps) gaps.skippedRecords++;
    damaged = !record;
    if (typeof record === 'object') yield record;
  }
}
