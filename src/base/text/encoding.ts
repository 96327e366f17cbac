/** A file's text, and the way back to its bytes. Whatever is not edited comes back exactly. */
export type Decoded = { text: string; isUtf16: boolean; encode(text: string): Buffer };

/** A byte that is not UTF-8 stands in the text as a lone surrogate, which no UTF-8 can give. */
const ESCAPE = 0xdc00;
const ESCAPED = /([\udc80-\udcff]+)/u;

const isUtf8 = (bytes: Buffer): boolean => Buffer.from(bytes.toString()).equals(bytes);

function escaping(bytes: Buffer): string {
  if (isUtf8(bytes)) return bytes.toString();
  return bytes.toString('latin1').replace(/[\x80-\xff]+/g, (run) => {
    const part = Buffer.from(run, 'latin1');
    return isUtf8(part) ? part.toString() : Array.from(part, (byte) => String.fromCharCode(ESCAPE + byte)).join('');
  });
}

/** What is added goes in as UTF-8, which is how the agents read these files. Latin-1 keeps a unit's low byte. */
const unescaping = (text: string): Buffer =>
  Buffer.concat(text.split(ESCAPED).map((part, index) => Buffer.from(part, index % 2 ? 'latin1' : 'utf8')));

/** For a file that is to be edited: UTF-8, UTF-16 or any encoding that extends ASCII. The text has no byte order mark. */
export function decodeExactly(bytes: Buffer): Decoded {
  const bigEndian = (bytes[0] === 0xfe && bytes[1] === 0xff) || (bytes[0] === 0 && Boolean(bytes[1]));
  const isUtf16 = bigEndian || (bytes[0] === 0xff && bytes[1] === 0xfe) || (Boolean(bytes[0]) && bytes[1] === 0);
  const ordered = (units: Buffer): Buffer => (bigEndian ? Buffer.from(units).swap16() : units);
  const even = bytes.length & ~1;
  const whole = isUtf16 ? ordered(bytes.subarray(0, even)).toString('utf16le') : escaping(bytes);
  const mark = whole.startsWith('\uFEFF') ? '\uFEFF' : '';
  return {
    text: whole.slice(mark.length),
    isUtf16,
    encode: (text) =>
      isUtf16
        ? Buffer.concat([ordered(Buffer.from(mark + text, 'utf16le')), bytes.subarray(even)])
        : unescaping(mark + text),
  };
}

/** The text of a file as editors save it. Bytes that are neither UTF-8 nor UTF-16 are read as Latin-1. */
export const decodeText = (bytes: Buffer): string =>
  decodeExactly(bytes).text.replace(/[\udc80-\udcff]/gu, (unit) => String.fromCharCode(unit.charCodeAt(0) - ESCAPE));
