// A file's name is any bytes, and need not be UTF-8. Here a stray byte B becomes the lone surrogate U+DC00 + B, as in
// Python. No valid text has one, so such a string survives JSON and path functions, and gives the same bytes back.

const STRAY_BASE = 0xdc00;
const STRAY = /((?<![\ud800-\udbff])[\udc80-\udcff])/g;
const SEQUENCE_OR_STRAY =
  /([\xc2-\xdf][\x80-\xbf]|(?:\xe0[\xa0-\xbf]|[\xe1-\xec\xee\xef][\x80-\xbf]|\xed[\x80-\x9f])[\x80-\xbf]|(?:\xf0[\x90-\xbf]|[\xf1-\xf3][\x80-\xbf]|\xf4[\x80-\x8f])[\x80-\xbf]{2})|[\x80-\xff]/g;

export const hasStrayBytes = (name: string): boolean => !name.isWellFormed() && name.search(STRAY) >= 0;

/** A name, or any text, as a string that loses no byte. */
export function fromBytes(bytes: Buffer): string {
  const text = bytes.toString();
  if (!text.includes('\ufffd')) return text;
  return bytes
    .toString('latin1')
    .replace(SEQUENCE_OR_STRAY, (found, sequence) =>
      sequence ? Buffer.from(found, 'latin1').toString() : String.fromCharCode(STRAY_BASE + found.charCodeAt(0)),
    );
}

export function toBytes(name: string): Buffer {
  if (!hasStrayBytes(name)) return Buffer.from(name);
  const parts = name.split(STRAY);
  return Buffer.concat(parts.map((part, at) => Buffer.from(part, at % 2 ? 'latin1' : 'utf8')));
}

/** What to hand to `node:fs` for a path. */
export const osPath = (path: string): string | Buffer => (hasStrayBytes(path) ? toBytes(path) : path);

export const replaceStrayBytes = (text: string, spell: (byte: number) => string): string =>
  text.isWellFormed() ? text : text.replace(STRAY, (stray) => spell(stray.charCodeAt(0) - STRAY_BASE));

/** For people and for other programs: `caf\xe9.txt`, and always valid Unicode. */
export const legible = (text: string): string =>
  replaceStrayBytes(text, (byte) => `\\x${byte.toString(16)}`).toWellFormed();
