import { getBOMEncoding, legacyHookDecode, TextDecoder } from '@exodus/bytes/encoding-lite.js';
import { fromBytes, toBytes } from './names.ts';

/** Bytes as text: UTF-8, unless a byte order mark says UTF-16. The mark is dropped, and invalid bytes become U+FFFD. */
export const decodeText = (bytes: Uint8Array): string => legacyHookDecode(bytes);

/** The same for a stream, which comes out as UTF-8. Without a mark its bytes pass untouched, which costs nothing. */
export function* asUtf8(chunks: Iterable<Buffer>): Generator<Buffer> {
  let decoder: InstanceType<typeof TextDecoder> | null | undefined;
  for (const chunk of chunks) {
    if (decoder === undefined && chunk.length > 0) {
      const encoding = getBOMEncoding(chunk);
      decoder = encoding && new TextDecoder(encoding);
    }
    yield decoder ? Buffer.from(decoder.decode(chunk, { stream: true })) : chunk;
  }
}

/** A file's text, and the way back to its bytes. Whatever is not edited comes back exactly. */
export type Decoded = { text: string; isUtf16: boolean; encode(text: string): Buffer };

/** For a file that is to be edited: UTF-8, UTF-16 or any encoding that extends ASCII. The text has no byte order mark. */
export function decodeExactly(bytes: Buffer): Decoded {
  const bigEndian = (bytes[0] === 0xfe && bytes[1] === 0xff) || (bytes[0] === 0 && Boolean(bytes[1]));
  const isUtf16 = bigEndian || (bytes[0] === 0xff && bytes[1] === 0xfe) || (Boolean(bytes[0]) && bytes[1] === 0);
  const ordered = (units: Buffer): Buffer => (bigEndian ? Buffer.from(units).swap16() : units);
  const even = bytes.length & ~1;
  const whole = isUtf16 ? ordered(bytes.subarray(0, even)).toString('utf16le') : fromBytes(bytes);
  const mark = whole.startsWith('\uFEFF') ? '\uFEFF' : '';
  return {
    text: whole.slice(mark.length),
    isUtf16,
    encode: (text) =>
      isUtf16
        ? Buffer.concat([ordered(Buffer.from(mark + text, 'utf16le')), bytes.subarray(even)])
        : toBytes(mark + text),
  };
}
