import { createHash } from 'node:crypto';

/** The name that git gives these bytes. Most hooks need no node:crypto, which is slow to load. */
export function blobId(bytes: Buffer): string {
  return createHash('sha1').update(`blob ${bytes.length}\0`).update(bytes).digest('hex');
}
