import { asObject, type JsonObject } from '../../base/text/json.ts';
import { chunksOf, MAX_RECORD_BYTES, recordsOf } from './bytes.ts';
import { type Member, membersOf } from './json.ts';

const MAX_ITEMS = 500;

/** Keeps what an iterator gave, so that each format can look at the same first items and the file is read once. */
class Replay<Item> implements Iterable<Item> {
  private readonly items: Item[] = [];
  private readonly source: Generator<Item>;

  constructor(source: Generator<Item>) {
    this.source = source;
  }

  *[Symbol.iterator](): Generator<Item> {
    for (let index = 0; index < MAX_ITEMS; index++) {
      if (index === this.items.length) {
        const next = this.source.next();
        if (next.done) return;
        this.items.push(next.value);
      }
      yield this.items[index] as Item;
    }
  }

  close(): void {
    this.source.return(undefined);
  }
}

function* startOf(path: string): Generator<Buffer> {
  let size = 0;
  for (const chunk of chunksOf(path)) {
    yield chunk;
    size += chunk.length;
    if (size > MAX_RECORD_BYTES) return;
  }
}

/** The start of a file, in each of the ways that a format may want it. Only what is asked for is read. */
export class Glimpse {
  readonly path: string;
  /** The first few thousand characters. */
  readonly head: string = '';
  /** As JSON Lines. */
  readonly records: Replay<JsonObject>;
  /** As one JSON document. */
  readonly members: Replay<Member>;

  constructor(path: string) {
    this.path = path;
    for (const chunk of chunksOf(path)) {
      this.head = chunk.toString('utf8', 0, 4096);
      if (this.head) break;
    }
    // The first line may be the cut end of a record, as `tail -c` leaves it.
    this.records = new Replay(recordsOf(/^(?:\s*\{"|.*\n\s*\{")/.test(this.head) ? startOf(path) : []));
    this.members = new Replay(membersOf(startOf(path)));
  }

  get firstRecord(): JsonObject {
    const [first = {}] = this.records;
    return first;
  }

  /** The first value, or first item, under a top-level key. */
  member(wanted: string): unknown {
    for (const { key, value } of this.members) if (key === wanted) return value;
    return undefined;
  }

  /** The first item where the document is a list. */
  get firstItem(): JsonObject {
    return this.head.trimStart().startsWith('[') ? asObject(this.member('')) : {};
  }

  close(): void {
    this.records.close();
    this.members.close();
  }
}
