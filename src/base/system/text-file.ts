import { decodeText } from '../text/encoding.ts';
import { bytesIfExists } from './files.ts';

/** A file that a person or another program saved. Undefined where there is none. */
export function readTextFile(path: string): string | undefined {
  const bytes = bytesIfExists(path);
  return bytes && decodeText(bytes);
}
