import { basename, dirname, join } from 'node:path';
import { readIfExists } from '../../base/system/files.ts';
import { asArray, asObject, asString, asText, type JsonObject, parseJson } from '../../base/text/json.ts';
import type { Event } from '../../events/event.ts';
import { editedPaths } from '../../events/tool.ts';
import { chunksOf, recordsOf } from '../saved/bytes.ts';
import { type Gaps, type Identity, type SavedFile, type SavedFormat, timeOf } from '../saved/format.ts';
import type { Glimpse } from '../saved/glimpse.ts';
import { membersOf } from '../saved/json.ts';
import { Recorder, withLanes } from '../saved/recorder.ts';
import { contentsOf, readRecordedCall, spokenText, tokensOf, toTool, typedIn } from './tools.ts';

/** A message is written again, under its id, each time that one of its calls moves on. */
class MessageReader {
  private readonly recorder: Recorder;
  private readonly cwd?: string;
  private readonly told = new Set<string>();

  constructor(recorder: Recorder, cwd?: string) {
    this.recorder = recorder;
    this.cwd = cwd;
  }

  read(message: JsonObject): void {
    const { recorder } = this;
    const id = asString(message.id) ?? `message-${this.told.size}`;
    recorder.at = timeOf(message.timestamp) ?? recorder.at;
    if (message.type === 'user') {
      const text = typedIn(message);
      if (text && this.isNew(id)) recorder.prompt(text, id);
    } else if (message.type === 'gemini') this.readReply(id, message);
    else if (!['info', 'warning', 'error'].includes(asText(message.type))) recorder.skip();
  }

  private isNew(key: string): boolean {
    return this.told.size < this.told.add(key).size;
  }

  private readReply(id: string, message: JsonObject): void {
    const { recorder } = this;
    const text = spokenText(message);
    if (text && this.isNew(`${id} text`)) recorder.say(text);
    if (message.tokens && this.isNew(`${id} tokens`)) recorder.usage(tokensOf(message));
    for (const [index, call] of asArray(message.toolCalls).map(asObject).entries()) {
      const callId = asString(call.id) ?? `${id}-${index}`;
      const name = asText(call.name);
      if (this.isNew(`${id} call ${callId}`)) recorder.call(callId, name, toTool(name, asObject(call.args), this.cwd));
      const tool = recorder.openCall(callId)?.tool;
      const result = tool && readRecordedCall(tool, call);
      if (!tool || !result) continue;
      const contents = result.status === 'ok' ? contentsOf(call.resultDisplay, editedPaths(tool)[0]) : undefined;
      recorder.at = timeOf(call.timestamp) ?? recorder.at;
      recorder.result(callId, { ...result, contents });
    }
  }
}

function logEvents(file: SavedFile, gaps: Gaps): Iterable<Event> {
  const recorder = new Recorder(gaps, file.parent && file.id);
  const reader = new MessageReader(recorder, file.project);
  // `$rewindTo` and `$patch` are not obeyed: what was taken back still happened, and is where the digging is.
  return recorder.play(recordsOf(chunksOf(file.path), gaps), (record) => {
    if (record.type) reader.read(record);
    else if (!record.sessionId && !record.$set && !record.$patch && !record.$rewindTo) recorder.skip();
    for (const message of asArray(asObject(record.$set).messages ?? record.messages)) reader.read(asObject(message));
  });
}

function documentEvents(file: SavedFile, gaps: Gaps): Iterable<Event> {
  const recorder = new Recorder(gaps, file.parent && file.id);
  const reader = new MessageReader(recorder, file.project);
  const members = membersOf(chunksOf(file.path), gaps, (key) => key === 'messages');
  return recorder.play(members, ({ key, value }) => key === 'messages' && reader.read(asObject(value)));
}

/** The file has only a hash of its project's path, which is kept beside the `chats` folder. */
function projectOf(chats: string): string | undefined {
  if (basename(chats) !== 'chats') return undefined;
  const { projects } = asObject(parseJson(readIfExists(join(chats, '../../../projects.json')) ?? ''));
  const listed = Object.entries(asObject(projects)).find(([, slug]) => slug === basename(dirname(chats)));
  return listed?.[0] ?? readIfExists(join(chats, '../.project_root'))?.trim();
}

function identityOf(path: string, { sessionId, projectHash, startTime, kind }: JsonObject): Identity | undefined {
  if (typeof sessionId !== 'string' || !projectHash) return undefined;
  const folder = dirname(path);
  const nested = kind === 'subagent' && basename(folder) !== 'chats';
  return {
    id: sessionId,
    project: projectOf(nested ? dirname(folder) : folder),
    parent: nested ? basename(folder) : undefined,
    startedAt: timeOf(startTime),
  };
}

const headerOf = (glimpse: Glimpse): JsonObject =>
  Object.fromEntries(['sessionId', 'projectHash', 'startTime'].map((key) => [key, glimpse.member(key)]));

const geminiLogFormat: SavedFormat = {
  name: 'gemini-cli',
  knownBy: 'first-record',
  copiesPast: true,
  identify: ({ path, firstRecord }) => identityOf(path, firstRecord),
  sessions: (source) => [
    { events: (gaps) => withLanes(logEvents(source, gaps), source.lanes, (lane) => logEvents(lane, gaps)) },
  ],
  stores: ({ env, home }) => [join(env.GEMINI_CLI_HOME || home, '.gemini/tmp')],
  storedAs: /[\\/]chats[\\/].*\.jsonl?$/,
  relatives: ({ path, id }) => (id && /^[\w-]+$/.test(id) ? [join(dirname(path), id)] : []),
};

/** Before 0.39, a session was one JSON object. */
const geminiDocumentFormat: SavedFormat = {
  name: 'gemini-cli-document',
  knownBy: 'members',
  copiesPast: true,
  identify: (glimpse) => identityOf(glimpse.path, headerOf(glimpse)),
  sessions: (source) => [{ events: (gaps) => documentEvents(source, gaps) }],
};

export const FORMATS: SavedFormat[] = [geminiLogFormat, geminiDocumentFormat];
