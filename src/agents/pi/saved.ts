// A session is a tree in a file that only grows. It is read in the order written, since going to another branch takes
// back no change to the files, and a live session saw it in that order too.
import { join } from 'node:path';
import type { Host } from '../../base/system/host.ts';
import { asArray, asObject, asString, asText, isObject, type JsonObject, textOfBlocks } from '../../base/text/json.ts';
import type { Event } from '../../events/event.ts';
import { chunksOf, recordsOf } from '../saved/bytes.ts';
import { type Gaps, type Identity, type SavedFormat, type Source, timeOf } from '../saved/format.ts';
import type { Glimpse } from '../saved/glimpse.ts';
import { Recorder } from '../saved/recorder.ts';
import { editTool } from '../tools/build.ts';
import { configDir, homeDir, located, objectIn } from './home.ts';
import { callId, callsIn, endsTurn, tokensOf, typedIn } from './messages.ts';
import { readResult, toTool } from './tools.ts';

const QUIET_ENTRIES =
  /^(?:session|session_info|model_change|thinking_level_change|usage|context_edit|branch_summary|custom|custom_message|label)$/;
/** `bashExecution` is a command that the user ran with `!`. */
const QUIET_ROLES = /^(?:system|custom|hookMessage|bashExecution)$/;
/** pi keeps this much of the error of a call that a script made. */
const NESTED_ERROR_CHARS = 500;
const UNKNOWN_CHANGE = editTool({ op: 'unknown', path: '(unnamed file)' });

class EntryReader {
  private readonly recorder: Recorder;
  private readonly cwd?: string;
  /** The model's latest reply, to which the results that follow belong. */
  private reply: JsonObject = {};

  constructor(recorder: Recorder, cwd?: string) {
    this.recorder = recorder;
    this.cwd = cwd;
  }

  read({ type, id, timestamp, message: given, usage }: JsonObject): void {
    const { recorder } = this;
    const message = asObject(given);
    const role = type === 'message' ? asText(message.role) : '';
    recorder.at = timeOf(timestamp) ?? recorder.at;
    recorder.usage(tokensOf(usage ?? message.usage));
    if (role === 'user') recorder.prompt(typedIn(message), asString(id));
    else if (role === 'assistant') this.readReply(message);
    else if (role === 'toolResult') this.readResult(message);
    else if (type === 'compaction') recorder.compaction();
    else if (!QUIET_ENTRIES.test(asText(type)) && !QUIET_ROLES.test(role)) recorder.skip();
  }

  private readReply(reply: JsonObject): void {
    this.reply = reply;
    this.recorder.say(textOfBlocks(reply.content));
    if (endsTurn(reply)) this.recorder.endTurn();
    else this.recorder.carryOn();
    for (const { id, name, arguments: input } of callsIn(reply))
      this.recorder.call(callId(reply, id), asText(name), toTool(asText(name), asObject(input), this.cwd));
  }

  private readResult(result: JsonObject): void {
    for (const nested of asArray(asObject(result.nestedCalls).calls)) this.readNested(asObject(nested));
    const id = callId(this.reply, result.toolCallId);
    const tool = this.recorder.openCall(id)?.tool ?? toTool(asText(result.toolName), {});
    this.recorder.result(id, readResult(tool, result));
  }

  /** A call that a script made. pi saves no output for it, only the start of an error, and no long arguments. */
  private readNested(call: JsonObject): void {
    const { status, error, durationMs } = call;
    const [id, name] = [callId(this.reply, call.id), asText(call.name)];
    const tool = toTool(name, asObject(call.arguments), this.cwd);
    if (!isObject(call.arguments) && (tool.kind === 'edit' || tool.kind === 'shell')) {
      this.recorder.call(id, name, UNKNOWN_CHANGE);
      this.recorder.result(id, { status: 'ok', output: '' });
      return;
    }
    // Different failures start alike, so one that was cut counts as a call with no outcome.
    const hasOutcome = status !== 'unfinished' && asText(error).length < NESTED_ERROR_CHARS;
    const result = readResult(tool, { content: error, isError: status === 'error', durationMs });
    this.recorder.call(id, name, tool);
    this.recorder.result(id, hasOutcome ? result : { status: 'interrupted', output: '' });
  }
}

function eventsOf({ path, project }: Source, gaps: Gaps): Iterable<Event> {
  const recorder = new Recorder(gaps);
  const reader = new EntryReader(recorder, project);
  return recorder.play(recordsOf(chunksOf(path), gaps), (entry) => reader.read(entry));
}

function identify({ records }: Glimpse): Identity | undefined {
  for (const entry of records) {
    const { type, id, cwd, timestamp, message } = entry;
    if (type === 'session' && typeof id === 'string' && typeof cwd === 'string' && timeOf(timestamp))
      return { id, project: cwd, startedAt: timeOf(timestamp) };
    // The file has lost its first line.
    if (type === 'message' && 'parentId' in entry && asString(asObject(message).role)) return {};
  }
  return undefined;
}

function stores(host: Host, root: string): string[] {
  const chosen = [configDir(host, root), homeDir(host)].map((folder) => objectIn(folder, 'settings.json').sessionDir);
  const moved = [host.env.PI_CODING_AGENT_SESSION_DIR, ...chosen].map(asText).filter(Boolean);
  return [join(homeDir(host), 'sessions'), ...moved.map((folder) => located(folder, host, root))];
}

const piFormat: SavedFormat = {
  name: 'pi',
  knownBy: 'records',
  copiesPast: true,
  identify,
  sessions: (source) => [{ events: (gaps) => eventsOf(source, gaps) }],
  stores,
  storedAs: /\.jsonl$/,
};

export const FORMATS: SavedFormat[] = [piFormat];
