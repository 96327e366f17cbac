import { type ParseError, parse, printParseErrorCode } from 'jsonc-parser';

/** The text of a file as editors save it: UTF-8 or UTF-16, with or without a byte order mark. */
export function decodeText(bytes: Buffer): string {
  const bigEndian = (bytes[0] === 0xfe && bytes[1] === 0xff) || (bytes[0] === 0 && Boolean(bytes[1]));
  const littleEndian = (bytes[0] === 0xff && bytes[1] === 0xfe) || (Boolean(bytes[0]) && bytes[1] === 0);
  const units = bigEndian ? Buffer.from(bytes.subarray(0, bytes.length & ~1)).swap16() : bytes;
  return units.toString(bigEndian || littleEndian ? 'utf16le' : 'utf8').replace(/^\uFEFF/, '');
}

/** JSON as people write it, with comments and trailing commas. Undefined if empty; the error names the line. */
export function parseJsonFile(file: Buffer | string): unknown {
  const text = typeof file === 'string' ? file : decodeText(file);
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [first] = errors;
  if (!first) return value;
  const reason = printParseErrorCode(first.error)
    .replace(/\B[A-Z]/g, ' $&')
    .toLowerCase();
  throw new Error(`not valid JSON at line ${text.slice(0, first.offset).split('\n').length} (${reason})`);
}
