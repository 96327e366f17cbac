import { MAX_PAYLOAD_MEGABYTES } from '../../base/system/resident/request.ts';

/** Reads to the end, or to just past the limit, where the hook refuses it. */
export async function readPayload(stream: AsyncIterable<Buffer>): Promise<string> {
  const chunks: Buffer[] = [];
  let length = 0;
  for await (const chunk of stream) {
    chunks.push(chunk);
    length += chunk.length;
    if (length > MAX_PAYLOAD_MEGABYTES * 2 ** 20) break;
  }
  return Buffer.concat(chunks).toString();
}
