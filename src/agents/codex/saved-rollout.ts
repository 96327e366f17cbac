import {
  amount,
  asArray,
  asObject,
  asString,
  asText,
  isObject,
  type JsonObject,
  textOfBlocks,
} from '../../base/text/json.ts';
import { parseLine } from '../saved/bytes.ts';
import { withPictures } from '../saved/chat.ts';
import { type SavedFile, timeOf } from '../saved/format.ts';
import type { Recorder } from '../saved/recorder.ts';
import { CallReader } from './saved-calls.ts';
import { tokensOf, typedPart } from './tools.ts';

const BOOKKEEPING_START = /^\{[^{[]*"type":"(?:world_state"|response_item","payload":\{"type":"reasoning")/;
const QUIET_RECORDS = ['world_state', 'inter_agent_communication_metadata'];
const QUIET_ITEMS = ['reasoning', 'additional_tools', 'agent_message', 'ghost_snapshot', 'compaction'];

export const parseRecord = (line: Buffer): JsonObject | 'unwanted' | undefined =>
  BOOKKEEPING_START.test(line.toString('latin1', 0, 150)) ? 'unwanted' : parseLine(line);

const picturesOf = ({ images, local_images }: JsonObject): JsonObject[] =>
  [...asArray(images), ...asArray(local_images)].map(() => ({ type: 'image' }));

/** Reads one rollout of any age: bare items, items in envelopes, or those with `item_completed` records. */
export class RolloutReader {
  private readonly recorder: Recorder;
  private readonly file: SavedFile;
  private readonly calls: CallReader;
  private turn?: string;
  /** A subagent's file can begin with a copy of its parent's, which is read only where the parent is not. */
  private readonly parentIsRead: boolean;
  private inCopiedPast = false;
  private usageIsRecorded = false;
  private totalTokens = 0;

  constructor(recorder: Recorder, file: SavedFile, parentIsRead: boolean) {
    this.parentIsRead = parentIsRead;
    this.recorder = recorder;
    this.file = file;
    this.calls = new CallReader(recorder, file.project);
  }

  read(record: JsonObject): void {
    const { recorder, file } = this;
    const { type, payload } = record;
    recorder.at = timeOf(record.timestamp) ?? recorder.at;
    if (file.parent) recorder.enter(this.inCopiedPast ? undefined : file.id);
    if (!isObject(payload)) {
      if (type === 'message' && record.role === 'user') this.prompt(textOfBlocks(record.content));
      else if (type) this.readItem(record);
      else if (!record.record_type && !record.id) recorder.skip();
      return;
    }
    if (type === 'turn_context' || payload.type === 'task_started') {
      this.turn = asString(payload.turn_id);
      this.calls.cwd = asString(payload.cwd) ?? this.calls.cwd;
      // Ids sort by time, so the subagent's own turns come after its own id.
      if (!this.turn || this.turn > (file.id ?? '')) this.inCopiedPast = false;
    } else if (type === 'session_meta') {
      this.inCopiedPast = Boolean(file.parent) && payload.id === file.parent;
      this.calls.itemised ||= payload.history_mode === 'paginated';
    } else if (this.inCopiedPast && this.parentIsRead) return;
    else if (type === 'response_item') this.readItem(payload);
    else if (type === 'event_msg') this.readEvent(payload);
    else if (type === 'compacted') recorder.compaction(asText(payload.message));
    else if (type === 'token_usage_record') {
      this.usageIsRecorded = true;
      recorder.usage(tokensOf(asObject(payload.usage)));
    } else if (!QUIET_RECORDS.includes(asText(type))) recorder.skip();
  }

  finish(): void {
    this.calls.leaveRunning();
  }

  private readItem(item: JsonObject): void {
    const type = asText(item.type);
    if (type === 'message') {
      if (item.role !== 'assistant') return;
      this.recorder.say(textOfBlocks(item.content));
      if (item.phase === 'commentary') this.recorder.carryOn();
    } else if (/^(?:function|custom_tool|local_shell|tool_search)_call$/.test(type)) this.calls.start(item);
    else if (type === 'web_search_call') {
      const { query, url, pattern } = asObject(item.action);
      this.recorder.aside('The agent searched the web', [query, url, pattern].map(asText).filter(Boolean).join(' '));
    } else if (type.endsWith('_output')) this.calls.answer(item);
    else if (!QUIET_ITEMS.includes(type)) this.recorder.skip();
  }

  /** Most events repeat an item or keep the terminal up to date, so an unknown one is no loss. */
  private readEvent(event: JsonObject): void {
    switch (event.type) {
      case 'user_message':
        if (!this.calls.itemised) this.prompt(withPictures(asText(event.message), picturesOf(event)));
        break;
      case 'item_completed': {
        const item = asObject(event.item);
        if (item.type !== 'UserMessage') this.calls.complete(item);
        else if (this.calls.itemised)
          this.prompt(withPictures(textOfBlocks(item.content), item.content), asString(item.id));
        break;
      }
      case 'exec_command_end':
        this.calls.exit(asText(event.call_id), event);
        break;
      case 'token_count': {
        const { total_token_usage: total, last_token_usage: last } = asObject(event.info);
        const tokens = amount(asObject(total).total_tokens);
        // The same count is sent again whenever the rate limits change.
        if (!this.usageIsRecorded && tokens !== this.totalTokens) this.recorder.usage(tokensOf(asObject(last)));
        this.totalTokens = tokens || this.totalTokens;
        break;
      }
      case 'turn_aborted':
        this.recorder.carryOn();
        this.calls.leaveRunning();
        break;
      case 'task_complete':
        this.calls.leaveRunning();
        this.recorder.endTurn();
    }
  }

  private prompt(text: string, id?: string): void {
    this.recorder.prompt(typedPart(text), this.turn, id);
  }
}
