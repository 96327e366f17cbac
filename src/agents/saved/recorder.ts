import { amount } from '../../base/text/json.ts';
import type { Event, ResultEvent, UsageEvent } from '../../events/event.ts';
import type { Tool } from '../../events/tool.ts';
import { type Gaps, isUniqueId, type SavedFile } from './format.ts';

export type Result = Pick<ResultEvent, 'status' | 'exitCode' | 'output' | 'durationMs' | 'contents' | 'endLost'>;
export type OpenCall = { id: string; name: string; tool: Tool };

const MAX_OPEN_CALLS = 256;
/** Some agents save what our hook sent back as if the user had typed it. */
const OUR_OWN_WORDS = /^stopdigging(?: \([a-z-]+\))?: /;

/**
 * What a reader tells, record by record, turned into events. It drops repeated calls however far apart, keeps ids
 * distinct, and holds the agent's latest words back until it is clear whether they end the turn.
 */
export class Recorder {
  /** The time of the record being read. */
  at?: number;
  private readonly gaps: Gaps;
  private lane?: string;
  private ready: Event[] = [];
  private words?: { text: string; at?: number };
  /** When each id was first used. */
  private readonly used = new Map<string, number | undefined>();
  /** By the id in the file, which a publisher's placeholder can make the same for several. */
  private readonly open: (OpenCall & { given: string })[] = [];
  private made = 0;

  constructor(gaps: Gaps, lane?: string) {
    this.gaps = gaps;
    this.lane = lane;
  }

  /** Gives each record to `read`, and yields the events as they come. */
  *play<Item>(records: Iterable<Item>, read: (record: Item) => void, finish?: () => void): Generator<Event> {
    for (const record of records) {
      read(record);
      if (this.ready.length === 0) continue;
      const events = this.ready;
      this.ready = [];
      yield* events;
    }
    finish?.();
    this.endTurn();
    yield* this.ready;
  }

  enter(lane: string | undefined): void {
    if (lane !== this.lane) this.carryOn();
    this.lane = lane;
  }

  skip(): void {
    this.gaps.skippedRecords++;
  }

  /** Takes the first of `ids` that is free. What a subagent is told was not typed by a person. */
  prompt(text: string, ...ids: (string | undefined)[]): void {
    this.endTurn();

    if (this.lane || !text.trim() || OUR_OWN_WORDS.test(text)) return;
    const id = ids.find((given) => given && !this.used.has(given)) ?? `prompt-${++this.made}`;
    this.used.set(id, this.at);
    this.ready.push({ type: 'prompt', id, text, at: this.at });
  }

  say(text: string): void {
    if (!text.trim()) return;
    this.carryOn();
    this.words = { text: text.trim(), at: this.at };
  }

  /** The latest words did not end the turn. */
  carryOn(): void {
    this.release('message');
  }

  endTurn(): void {
    this.release('turn-end');
  }

  /** Returns the id to give `result`. */
  call(given: string | undefined, name: string, tool: Tool): string {
    const key = given || `call-${++this.made}`;
    const known = this.used.has(key);
    if (known && (isUniqueId(key) || (this.at && this.used.get(key) === this.at && !this.openCall(key)))) return key;
    this.carryOn();
    this.used.set(key, this.at);
    const own = known ? `${key}#${++this.made}` : key;
    const id = this.lane && !isUniqueId(key) ? `${this.lane}:${own}` : own;
    if (this.open.push({ given: key, id, name, tool }) > MAX_OPEN_CALLS) this.open.shift();
    this.ready.push({ type: 'call', id, name, tool, at: this.at, lane: this.lane });
    return key;
  }

  openCall(given: string | undefined): OpenCall | undefined {
    return this.open.find((call) => call.given === given);
  }

  result(given: string | undefined, result: Result): void {
    const index = this.open.findIndex((call) => call.given === given);
    // A result ahead of its call is passed on; a second one for a call is not.
    const id = index >= 0 ? this.open.splice(index, 1)[0]?.id : given && !this.used.has(given) && given;
    if (id) this.ready.push({ type: 'result', id, ...result, at: this.at, lane: this.lane });
  }

  /** How calls ended that had gone on in the background. */
  endings(results: ResultEvent[]): void {
    this.ready.push(...results.map((result) => ({ ...result, at: this.at, lane: this.lane })));
  }

  /** A call and its result, for formats that give them together and name no id. */
  step(name: string, tool: Tool, result: Result): void {
    this.result(this.call(undefined, name, tool), result);
  }

  /** A change that the file shows without the call that made it. */
  impliedStep(name: string, tool: Tool, result: Result): void {
    this.gaps.impliedCalls++;
    this.step(name, tool, result);
  }

  /** `input` leaves out `cached`. */
  usage(tokens: Record<'input' | 'output' | 'cached', unknown>): void {
    const event: UsageEvent = {
      type: 'usage',
      input: amount(tokens.input),
      output: amount(tokens.output),
      cached: amount(tokens.cached),
      at: this.at,
      lane: this.lane,
    };
    if (event.input + event.output + event.cached > 0) this.ready.push(event);
  }

  /** Some agents save the summary as if it had been said to the user. */
  compaction(summary = ''): void {
    if (this.words && summary.includes(this.words.text)) this.words = undefined;
    this.carryOn();
    this.ready.push({ type: 'compaction', at: this.at, lane: this.lane });
  }

  private release(type: 'message' | 'turn-end'): void {
    if (this.words) this.ready.push({ type, text: this.words.text, at: this.words.at, lane: this.lane });
    this.words = undefined;
  }
}

/** A count of tokens; 0 for anything else. */
type Stream = { events: Iterator<Event>; next?: Event; at: number };

/** A session and its subagents as one stream in time order. A subagent's file is opened when its time comes. */
export function* withLanes<Lane extends Pick<SavedFile, 'startedAt'>>(
  main: Iterable<Event>,
  lanes: Lane[],
  read: (lane: Lane) => Iterable<Event>,
): Generator<Event> {
  if (lanes.length === 0) return yield* main;
  const streams: Stream[] = [
    { events: main[Symbol.iterator](), at: 0 },
    ...lanes.map((lane) => ({ events: read(lane)[Symbol.iterator](), at: lane.startedAt ?? 0 })),
  ];
  try {
    while (streams.length > 0) {
      const stream = streams.reduce((earliest, other) => (other.at < earliest.at ? other : earliest));
      if (stream.next) yield stream.next;
      const next = stream.events.next();
      if (next.done) streams.splice(streams.indexOf(stream), 1);
      else Object.assign(stream, { next: next.value, at: next.value.at ?? stream.at });
    }
  } finally {
    for (const { events } of streams) events.return?.();
  }
}
