// Cline 3 keeps a folder for each session: ID.json about it, and a list of messages for the agent and for each subagent.
import { basename, dirname, join } from 'node:path';
import { readIfExists } from '../../base/system/files.ts';
import type { Host } from '../../base/system/host.ts';
import {
  amount,
  asArray,
  asObject,
  asString,
  asText,
  isObject,
  type JsonObject,
  parseJson,
  textOfBlocks,
} from '../../base/text/json.ts';
import type { Event } from '../../events/event.ts';
import { chunksOf } from '../saved/bytes.ts';
import { between, withPictures } from '../saved/chat.ts';
import { type Gaps, type Identity, type SavedFile, type SavedFormat, timeOf } from '../saved/format.ts';
import type { Glimpse } from '../saved/glimpse.ts';
import { membersOf } from '../saved/json.ts';
import { Recorder, withLanes } from '../saved/recorder.ts';
import { resultsOf, toolsOf } from './session-tools.ts';

function readReply(recorder: Recorder, { content, metrics }: JsonObject, cwd?: string): void {
  const { inputTokens, outputTokens: output, cacheReadTokens: cached } = asObject(metrics);
  recorder.say(textOfBlocks(content));
  for (const { type, id, name, input } of asArray(content).map(asObject)) {
    if (type !== 'tool_use') continue;
    if (name === 'submit_and_exit') recorder.say(asText(asObject(input).summary));
    else
      for (const [index, tool] of toolsOf(asText(name), input, cwd).entries())
        recorder.call(`${asText(id)}.${index}`, asText(name), tool);
  }
  recorder.usage({ input: amount(inputTokens) - amount(cached), output, cached });
}

function readUser(recorder: Recorder, { id, content, metadata }: JsonObject): void {
  const results = asArray(content).filter((block) => asObject(block).type === 'tool_result');
  for (const block of results.map(asObject)) {
    const idOf = (index: number): string => `${asText(block.tool_use_id)}.${index}`;
    const resultAt = resultsOf(block);
    for (let index = 0, call = recorder.openCall(idOf(0)); call; call = recorder.openCall(idOf(++index)))
      recorder.result(idOf(index), resultAt(index, call.tool));
  }
  const { kind, userRunSpan } = asObject(metadata);
  if (asText(kind).startsWith('compaction')) recorder.compaction();
  else if (results.length === 0 && userRunSpan !== 0) {
    const text = textOfBlocks(content);
    const typed = between(text, /<user_input\b[^>]{0,200}>/.exec(text)?.[0] ?? '<user_input>', '</user_input>');
    recorder.prompt(withPictures(typed ?? text, content), asString(id));
  }
}

function eventsOf({ path, project, parent, id }: SavedFile, gaps: Gaps): Iterable<Event> {
  const recorder = new Recorder(gaps, parent && id);
  return recorder.play(
    membersOf(chunksOf(path), gaps, (key) => key === 'messages'),
    ({ key, value }) => {
      if (key !== 'messages') return;
      const message = asObject(value);
      recorder.at = timeOf(message.ts) ?? recorder.at;
      if (message.role === 'assistant') readReply(recorder, message, project);
      else if (message.role === 'user') readUser(recorder, message);
      else recorder.skip();
    },
  );
}

function identify(glimpse: Glimpse): Identity | undefined {
  if (!/"agent":\s*"(?:lead|subagent|teammate)"/.test(glimpse.head)) return undefined;
  const [id, first] = [asString(glimpse.member('sessionId')), glimpse.member('messages')];
  if (!id || (first !== undefined && !isObject(first))) return undefined;
  const isLead = glimpse.member('agent') === 'lead';
  const root = isLead ? id : basename(dirname(glimpse.path));
  const about = parseJson(readIfExists(join(dirname(glimpse.path), `${basename(root)}.json`)) ?? '');
  const known = { project: asString(asObject(about).cwd), startedAt: timeOf(asObject(first).ts) };
  return isLead ? { id, ...known } : { id: basename(glimpse.path, '.messages.json'), parent: root, ...known };
}

export const dataDir = ({ env, home }: Host): string =>
  env.CLINE_DATA_DIR || join(env.CLINE_DIR || join(home, '.cline'), 'data');

export const sessionsFormat: SavedFormat = {
  name: 'cline-sessions',
  knownBy: 'head',
  identify,
  sessions: (source) => [
    { events: (gaps) => withLanes(eventsOf(source, gaps), source.lanes, (lane) => eventsOf(lane, gaps)) },
  ],
  stores: (host) => [host.env.CLINE_SESSION_DATA_DIR || join(dataDir(host), 'sessions')],
  storedAs: /\.messages\.json$/,
  relatives: ({ path }) => [dirname(path)],
};
