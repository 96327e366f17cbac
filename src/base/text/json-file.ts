import { type ParseError, parse, printParseErrorCode } from 'jsonc-parser';
import { decodeText } from './encoding.ts';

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
