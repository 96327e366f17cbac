import { join } from 'node:path';
import { amount, asObject, asString, asText, type JsonObject } from '../../base/text/json.ts';
import type { Event } from '../../events/event.ts';
import type { Tool } from '../../events/tool.ts';
import { chunksOf, recordsOf } from '../saved/bytes.ts';
import { type Gaps, type SavedFormat, type Source, timeOf } from '../saved/format.ts';
import { Recorder, type Result } from '../saved/recorder.ts';
import { readStatus, toTool } from './tools.ts';

const QUIET = /^(?:session|system|hook|permission|assistant|subagent|skill|tool)\./;

function toolOf({ toolName, arguments: given, mcpServerName, mcpToolName }: JsonObject, cwd?: string): Tool {
  const input = typeof given === 'string' ? { input: given } : asObject(given);
  if (!mcpServerName) return toTool(asText(toolName), input, cwd);
  return {
    kind: 'mcp',
    server: asText(mcpServerName),
    tool: asText(mcpToolName ?? toolName),
    input: JSON.stringify(input),
  };
}

function resultOf({ success, result, error }: JsonObject): Result {
  if (success !== false) return readStatus(asText(asObject(result).content));
  const { message, code } = asObject(error);
  return { status: code === 'denied' || code === 'rejected' ? 'refused' : 'rejected', output: asText(message) };
}

function eventsOf({ path, project }: Source, gaps: Gaps): Iterable<Event> {
  const recorder = new Recorder(gaps);
  /** A stop hook's reason comes back as a user message. */
  let hookReason: unknown;
  return recorder.play(recordsOf(chunksOf(path), gaps), (record) => {
    const data = asObject(record.data);
    const type = asText(record.type);
    recorder.at = timeOf(record.timestamp) ?? recorder.at;
    if (/^(?:user|assistant)\.message$|^tool\./.test(type))
      recorder.enter(asString(record.agentId ?? data.parentToolCallId));
    if (type === 'user.message') {
      const machineMade = data.content === hookReason || (data.source !== undefined && data.source !== 'user');
      recorder.prompt(machineMade ? '' : asText(data.content), asString(data.messageId ?? record.id));
    } else if (type === 'assistant.message') recorder.say(asText(data.content));
    else if (type === 'tool.execution_start')
      recorder.call(asString(data.toolCallId), asText(data.toolName), toolOf(data, project));
    else if (type === 'tool.execution_complete') recorder.result(asString(data.toolCallId), resultOf(data));
    else if (type === 'session.usage_record') {
      const { inputTokens, outputTokens, cacheReadTokens } = asObject(data.usage);
      recorder.usage({
        input: amount(inputTokens) - amount(cacheReadTokens),
        output: outputTokens,
        cached: cacheReadTokens,
      });
    } else if (type === 'hook.end' && data.hookType === 'agentStop') hookReason = asObject(data.output).reason;
    else if (type === 'session.compaction_complete') recorder.compaction();
    else if (type === 'abort') recorder.carryOn();
    else if (!QUIET.test(type)) recorder.skip();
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
  stores: ({ env, home }) => [join(env.COPILOT_HOME || join(home, '.copilot'), 'session-state')],
  storedAs: /(?:events|session-state[\\/][^\\/]+)\.jsonl$/,
};

export const FORMATS: SavedFormat[] = [copilotFormat];
