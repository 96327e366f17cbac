const PIECE = 8192;
const units = new Uint16Array(PIECE);
const bytes = Buffer.from(units.buffer);
/** Five digits in base 36. V8 spells a small integer many times faster than a large one. */
const HALF = 36 ** 5;

/** A 53-bit fingerprint, not for security. Stored ids and folder names are made of it, so it must never change. */
export function fingerprint(text: string): string {
  let low = 0x811c9dc5 | 0;
  let high = 0x9e3779b9 | 0;
  for (let start = 0; start < text.length; start += PIECE) {
    // A copy reads ten times as fast as `charCodeAt` does, once that has met every kind of string that V8 has.
    const length = bytes.write(text.slice(start, start + PIECE), 'utf16le') / 2;
    for (let index = 0; index < length; index++) {
      const code = units[index] as number;
      low = Math.imul(low ^ code, 0x01000193);
      high = Math.imul(high ^ code, 0x5bd1e995);
      high ^= high >>> 15;
    }
  }
  low = Math.imul(low ^ (low >>> 16), 0x85ebca6b) ^ high;
  high = Math.imul(high ^ (high >>> 13), 0xc2b2ae35) ^ (low >>> 7);
  const value = (high & 0x1fffff) * 0x100000000 + (low >>> 0);
  const upper = Math.floor(value / HALF);
  return upper.toString(36).padStart(6, '0') + ((value - upper * HALF) | 0).toString(36).padStart(5, '0');
}

/** The id that people type after `allow`. */
export const shortId = (text: string): string => fingerprint(text).slice(-6);
