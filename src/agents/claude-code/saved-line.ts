import { asObject, isObject, type JsonObject, parseJson } from '../../base/text/json.ts';
import { parseLine } from '../saved/bytes.ts';

const BOOKKEEPING =
  'progress|file-history-[a-z]+|api-request[a-z-]*|queue-operation|last-prompt|summary|call-started|declined-call|cost-state|tools-used|mode|permission-mode|custom-title|ai-title|agent-[a-z]+|atis-latch|bridge-session|pr-link|tag|worktree-state|result|stream_event|rate_limit_event';
const BOOKKEEPING_TYPE = new RegExp(`^(?:${BOOKKEEPING})$`);
// Only flat members may come before the type, so that no text inside a message can be taken for it.
const BOOKKEEPING_START = new RegExp(
  `^\\{[^{[]*?"(?:type":"(?:${BOOKKEEPING})"|attachment":\\{"type":"(?!queued_command)[a-z_]+")`,
);
const START_BYTES = 400;
const LONG_ROW_BYTES = 4096;
// Inside a string the quotes would be escaped, so this can only be a key.
const DETAILS = Buffer.from(',"toolUseResult":');

export const isBookkeeping = (type: string): boolean => BOOKKEEPING_TYPE.test(type);

/** The members of a long row from `toolUseResult` on, parsed when they are first wanted. */
export class RowEnd {
  private source: Buffer | JsonObject;

  constructor(source: Buffer | JsonObject) {
    this.source = source;
  }

  get members(): JsonObject {
    if (Buffer.isBuffer(this.source)) this.source = asObject(parseJson(`{${this.source.toString('utf8', 1)}`));
    return this.source;
  }
}

/**
 * Parses no more of a line than is needed. A third of a transcript is bookkeeping, and another third is the second
 * copy of a file that was read or edited. Where that is put off, the row has a `RowEnd` under `end`.
 */
export function parseRow(line: Buffer): JsonObject | 'unwanted' | undefined {
  const start = line.toString('latin1', 0, START_BYTES);
  if (BOOKKEEPING_START.test(start)) return 'unwanted';
  const cut = line.length > LONG_ROW_BYTES && start.includes('"type":"user"') ? line.indexOf(DETAILS) : -1;
  const row = cut < 0 || line.at(-1) !== 0x7d ? undefined : parseJson(`${line.toString('utf8', 0, cut)}}`);
  // A tool that sorts the keys puts the id after the details.
  if (!isObject(row) || !row.uuid || !row.timestamp || !row.message) return parseLine(line);
  row.end = new RowEnd(Buffer.from(line.subarray(cut)));
  return row;
}
