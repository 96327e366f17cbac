// What Copilot's hooks leave out, from the end of its session log. Copilot writes that only once it has been quiet for
// a moment, as it is while it waits for a hook.
import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import { shortId } from '../../base/text/hash.ts';
import { asArray, asObject, asString, asText, type JsonObject } from '../../base/text/json.ts';
import type { CallEvent, Event } from '../../events/event.ts';
import type { Ending, Gained } from '../live/dialect.ts';
import { catchUp, latestRecords, waitFor } from '../live/tail.ts';
import { timeOf } from '../saved/format.ts';
import { type CallId, printOf } from './call-id.ts';
import { laneOf, resultOf, stopReasonIn, tokensOf, toolOf, typedIn } from './records.ts';
import { inputOf } from './tools.ts';

const WAIT_MS = 2000;
const UUID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/;

/** The log's records of these types, the latest first. */
function* latest(log: string, ...types: string[]): Generator<JsonObject> {
  for (const record of latestRecords(log, ...types.map((type) => `"type":"${type}"`)))
    if (types.includes(asText(record.type))) yield record;
}

/** Waits for the log to reach the hook that fired at this time, and says whether it did. */
export function awaitLog(log: string, firedAt: number): boolean {
  const isThere = (): boolean => {
    const [last] = latestRecords(log, '"timestamp"');
    return (timeOf(last?.timestamp) ?? 0) >= firedAt;
  };
  return existsSync(dirname(log)) && Boolean(waitFor(WAIT_MS, isThere));
}

export function hasSubagentAtWork(log: string): boolean {
  const ended = new Set<unknown>();
  for (const { type, agentId } of latest(
    log,
    'subagent.started',
    'subagent.completed',
    'subagent.failed',
    'session.resume',
  )) {
    if (type === 'session.resume') break;
    if (type !== 'subagent.started') ended.add(agentId);
    else if (!ended.has(agentId)) return true;
  }
  return false;
}

/** Whether this prompt is what a stop hook has just sent back. */
export function isStopReason(log: string, prompt: string, firedAt: number): boolean {
  if (existsSync(log)) awaitLog(log, firedAt);
  for (const record of latest(log, 'hook.end', 'user.message')) {
    if (stopReasonIn(record) === prompt) return true;
    if (record.type === 'user.message' && !laneOf(record)) break;
  }
  return false;
}

/** In autopilot they are the summary that the model gave to `task_complete`. */
export function closingWords(log: string, firedAt: number): { text: string; isSummary?: boolean } {
  // The last words of a log that lags may be an earlier turn's.
  if (!awaitLog(log, firedAt)) return { text: '' };
  for (const record of latest(log, 'assistant.message', 'session.task_complete')) {
    const { content, summary } = asObject(record.data);
    if (!laneOf(record)) return { text: asText(summary ?? content), isSummary: summary !== undefined };
  }
  return { text: '' };
}

/** A hook gets `SERVER-TOOL`, where either part may have hyphens of its own. Copilot's own tools have none. */
export function mcpNames(log: string, name: string, firedAt: number): JsonObject {
  if (!name.includes('-')) return {};
  const logged = (): JsonObject | undefined => {
    for (const { data } of latestRecords(log, `"toolName":${JSON.stringify(name)}`)) {
      const { toolName, mcpServerName, mcpToolName } = asObject(data);
      if (toolName === name && mcpServerName) return { mcpServerName, mcpToolName };
    }
    return undefined;
  };
  const known = logged();
  if (known) return known;
  awaitLog(log, firedAt);
  const last = name.lastIndexOf('-');
  return logged() ?? { mcpServerName: name.slice(0, last), mcpToolName: name.slice(last + 1) };
}

/** The result of a call that had no hook after it, as when the user or another hook said no. */
export function loggedResult(log: string, { lane, tool }: CallEvent, { repliedAt, print }: CallId): Ending | undefined {
  const results = new Map<unknown, JsonObject>();
  for (const record of latest(log, 'tool.execution_start', 'tool.execution_complete')) {
    const data = asObject(record.data);
    if (laneOf(record) !== lane) continue;
    if (record.type === 'tool.execution_complete') {
      results.set(data.toolCallId, data);
      continue;
    }
    const result = results.get(data.toolCallId);
    results.delete(data.toolCallId);
    if (
      (timeOf(record.timestamp) ?? 0) <= repliedAt &&
      printOf(asText(data.toolName), inputOf(data.arguments), lane) === print
    )
      return result && resultOf(result, tool);
  }
  return undefined;
}

/** When a background job ends, Copilot reads its output by a call that no model made and no hook sees. */
const isCopilotsOwnCall = ({ toolCallId, turnId, isUserRequested }: JsonObject): boolean =>
  UUID.test(asText(toolCallId)) && turnId === undefined && !isUserRequested;

function eventsIn(record: JsonObject, cwd: string): Event[] {
  const data = asObject(record.data);
  const [at, lane, id] = [timeOf(record.timestamp), laneOf(record), asText(data.toolCallId)];
  switch (record.type) {
    case 'session.usage_record':
      return [{ type: 'usage', id: asString(record.id), at, lane, ...tokensOf(data) }];
    case 'assistant.message': {
      // Words with no call are the closing ones.
      const text = asArray(data.toolRequests).length ? asText(data.content).trim() : '';
      return text ? [{ type: 'message', at, lane, text }] : [];
    }
    case 'user.message': {
      // A prompt that is typed in mid-turn fires no hook.
      const text = data.delivery === 'steering' ? typedIn(record) : '';
      return text ? [{ type: 'prompt', id: `${at}#${shortId(text)}`, at, text }] : [];
    }
    case 'tool.execution_start':
      if (!isCopilotsOwnCall(data)) return [];
      return [{ type: 'call', id, at, lane, name: asText(data.toolName), tool: toolOf(data, cwd) }];
    case 'tool.execution_complete':
      return isCopilotsOwnCall(data) ? [{ type: 'result', id, at, lane, ...resultOf(data) }] : [];
    case 'session.compaction_complete':
      return data.success === false ? [] : [{ type: 'compaction', at, lane }];
    default:
      return [];
  }
}

const WANTED = [
  'session.usage_record',
  'assistant.message',
  'user.message',
  'tool.execution_',
  'session.compaction_complete',
];

export const readTranscript = (path: string, offset: number, cwd: string): Gained =>
  catchUp(path, offset, WANTED, (record) => eventsIn(record, cwd));
