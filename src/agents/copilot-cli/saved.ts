import { asObject, asString, asText } from '../../base/text/json.ts';
import type { Event } from '../../events/event.ts';
import { chunksOf, recordsOf } from '../saved/bytes.ts';
import { type Gaps, isUniqueId, type SavedFormat, type Source, timeOf } from '../saved/format.ts';
import { Recorder } from '../saved/recorder.ts';
import { sessionsDir } from './places.ts';
import { laneOf, resultOf, stopReasonIn, tokensOf, toolOf, typedIn } from './records.ts';

const QUIET =
  /^(?:session|system|hook|permission|assistant|subagent|skill|tool|model|mcp|tool_search|external_tool|human_response)\./;
const IN_A_LANE = /^(?:user|assistant)\.message$|^tool\.|^subagent\.completed$|^system\.notification$/;

function eventsOf({ path, project }: Source, gaps: Gaps): Iterable<Event> {
  const recorder = new Recorder(gaps);
  /** The ids of the calls under way. Some providers number calls afresh in each reply, and so in each subagent. */
  const running = new Map<string, string>();
  let stopReason: string | undefined;
  return recorder.play(recordsOf(chunksOf(path), gaps), (record) => {
    const [type, data] = [asText(record.type), asObject(record.data)];
    const given = asText(data.toolCallId);
    const key = `${laneOf(record)} ${given}`;
    recorder.at = timeOf(record.timestamp) ?? recorder.at;
    stopReason = stopReasonIn(record) ?? stopReason;
    if (IN_A_LANE.test(type)) recorder.enter(laneOf(record));
    switch (type) {
      case 'user.message':
        return recorder.prompt(
          data.content === stopReason ? '' : typedIn(record),
          asString(data.messageId ?? record.id),
        );
      case 'assistant.message':
        return recorder.say(asText(data.content));
      case 'session.task_complete':
        recorder.say(asText(data.summary));
        return recorder.endTurn();
      case 'subagent.completed':
      case 'system.notification':
        return recorder.endTurn();
      case 'tool.execution_start': {
        const id = isUniqueId(given) ? given : (asString(record.id) ?? given);
        return void running.set(key, recorder.call(id, asText(data.toolName), toolOf(data, project)));
      }
      case 'tool.execution_complete': {
        const id = running.get(key) ?? given;
        running.delete(key);
        // A command that the user ran with `!` is none of the agent's.
        if (!data.isUserRequested) recorder.result(id, resultOf(data, recorder.openCall(id)?.tool));
        return;
      }
      case 'session.usage_record':
        return recorder.usage(tokensOf(data));
      case 'session.compaction_complete':
        return data.success === false ? undefined : recorder.compaction();
      case 'abort':
        for (const id of running.values()) recorder.result(id, { status: 'interrupted', output: '' });
        running.clear();
        return recorder.carryOn();
      default:
        if (!QUIET.test(type)) recorder.skip();
    }
  });
}

const copilotFormat: SavedFormat = {
  name: 'copilot-cli',
  knownBy: 'first-record',
  copiesPast: true,
  identify({ firstRecord: { type, data } }) {
    const { sessionId, context } = asObject(data);
    return type === 'session.start' && typeof sessionId === 'string'
      ? { id: sessionId, project: asString(asObject(context).cwd) }
      : undefined;
  },
  sessions: (source) => [{ events: (gaps) => eventsOf(source, gaps) }],
  stores: (host) => [sessionsDir(host)],
  storedAs: /(?:events|session-state[\\/][^\\/]+)\.jsonl$/,
};

export const FORMATS: SavedFormat[] = [copilotFormat];
