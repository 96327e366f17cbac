import { parseJson } from '../../base/text/json.ts';
import { Pieces, skipLarge } from './bytes.ts';
import type { Gaps } from './format.ts';

/** A top-level key's value, or one item where that value is a list. The items of a top-level list have the key "". */
export type Member = { key: string; value: unknown };

const QUOTE = 0x22;
const COMMA = 0x2c;
const COLON = 0x3a;
const BACKSLASH = 0x5c;
const OPEN_LIST = 0x5b;
const CLOSE_LIST = 0x5d;
const OPEN_OBJECT = 0x7b;
const CLOSE_OBJECT = 0x7d;
const SPACE = 0x20;

/** Finds where one JSON value ends, across chunks, without building it. */
class ValueScanner {
  private depth = 0;
  private inString = false;
  private escaped = false;

  /** The index just past the value, or -1 where it goes on in the next chunk. */
  endIn(chunk: Buffer, from: number): number {
    for (let index = from; index < chunk.length; index++) {
      const byte = chunk[index];
      if (this.escaped) this.escaped = false;
      else if (this.inString) {
        if (byte === BACKSLASH) this.escaped = true;
        else if (byte === QUOTE) {
          this.inString = false;
          if (this.depth === 0) return index + 1;
        }
      } else if (byte === QUOTE) this.inString = true;
      else if (byte === OPEN_LIST || byte === OPEN_OBJECT) this.depth++;
      else if (byte === CLOSE_LIST || byte === CLOSE_OBJECT) {
        if (this.depth === 0) return index;
        if (--this.depth === 0) return index + 1;
      } else if (byte === COMMA && this.depth === 0) return index;
    }
    return -1;
  }
}

/**
 * Streams one JSON document, so that memory goes by its largest member and not by its size. A document that was cut
 * off gives the members that are whole. Members whose key is not `wanted` come with no value.
 */
export function* membersOf(
  chunks: Iterable<Buffer>,
  gaps?: Gaps,
  wanted: (key: string) => boolean = () => true,
): Generator<Member> {
  const scanner = new ValueScanner();
  const carried = new Pieces();
  let place: 'start' | 'key' | 'value' | 'item' = 'start';
  let key = '';
  let inValue = false;
  for (const chunk of chunks) {
    for (let index = 0; index < chunk.length; ) {
      if (inValue) {
        const end = scanner.endIn(chunk, index);
        const keep = place === 'key' || wanted(key);
        if (end < 0) {
          if (keep) carried.add(chunk.subarray(index));
          break;
        }
        const bytes = keep ? carried.finish(chunk.subarray(index, end)) : undefined;
        const value = bytes && parseJson(bytes.toString());
        inValue = false;
        index = end;
        if (place === 'key') {
          if (typeof value !== 'string') return;
          key = value;
          place = 'value';
          continue;
        }
        if (!keep || value !== undefined) yield { key, value };
        else if (!bytes) skipLarge(gaps);
        else if (gaps) gaps.skippedRecords++;
        if (place === 'value') place = 'key';
        continue;
      }
      const byte = chunk[index++] ?? SPACE;
      if (byte <= SPACE || byte === COMMA || byte === COLON) continue;
      if (place === 'start') {
        if (byte !== OPEN_LIST && byte !== OPEN_OBJECT) return;
        place = byte === OPEN_LIST ? 'item' : 'key';
      } else if (byte === CLOSE_OBJECT || byte === CLOSE_LIST) {
        if (place !== 'item' || key === '') return;
        place = 'key';
      } else if (byte === OPEN_LIST && place === 'value') place = 'item';
      else {
        inValue = true;
        index--;
      }
    }
  }
}
