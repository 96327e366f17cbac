// What Codex's hooks leave out, from the end of its rollout: exit codes, the session's folder and failed calls.

import {
  asNumber,
  asObject,
  asString,
  asText,
  type JsonObject,
  parseJson,
  textOfBlocks,
} from '../../base/text/json.ts';
import type { CallEvent, Event } from '../../events/event.ts';
import type { Ending, Gained } from '../live/dialect.ts';
import { catchUp, latestRecords, pause, startOf } from '../live/tail.ts';
import { timeOf } from '../saved/format.ts';
import { exited, readStatus, tokensOf } from './tools.ts';

/** The rollout is written by another thread, which is seldom behind. */
const EXIT_WAITS_MS = [0, 20, 80];

/** A server that runs all turn long must not make every hook read back to its start. */
const MAX_ANSWERS_IN_TURN = 12;

export const isCall = ({ type }: JsonObject): boolean =>
  /^(?:function|custom_tool|local_shell)_call$/.test(asText(type));
export const isAnswer = ({ type }: JsonObject): boolean => asText(type).endsWith('_call_output');

/** Calls from a script have ids of their own, which the script's record does not mention. */
const inScript = (id: string): boolean => id.startsWith('exec-');

function* latestPayloads(rollout: string | undefined, since: number, ...wanted: string[]): Generator<JsonObject> {
  for (const record of latestRecords(rollout, ...wanted)) {
    if ((timeOf(record.timestamp) ?? 0) < since) return;
    yield asObject(record.payload);
  }
}

/** The model's latest reply with calls in it, named by its first. Answers are recorded only after the last. */
export function latestReply(rollout: string | undefined): string | undefined {
  let first: string | undefined;
  for (const item of latestPayloads(rollout, 0, '_call"', '_call_output"', '"task_started"')) {
    if (isCall(item)) first = asString(item.call_id);
    else if (first && (isAnswer(item) || item.type === 'task_started')) break;
  }
  return first;
}

export function isHeadless(rollout: string | undefined): boolean {
  for (const { type, turn_attribution, originator } of latestPayloads(rollout, 0, '"turn_trigger"', '"originator"')) {
    const trigger = type === 'task_started' ? asString(asObject(turn_attribution).turn_trigger) : undefined;
    if (trigger || originator) return trigger === 'exec' || originator === 'codex_exec';
  }
  // Only `codex exec` can do without a rollout.
  return !rollout;
}

/** Where the session works. That is nearly always `likely`, which the header confirms without a search. */
export function sessionFolder(rollout: string | undefined, likely: string): string | undefined {
  if (!rollout || startOf(rollout).includes(`"cwd":${JSON.stringify(likely)}`)) return undefined;
  for (const { type, payload } of latestRecords(rollout, '"turn_context"', '"session_meta"'))
    if (type === 'turn_context' || type === 'session_meta') return asString(asObject(payload).cwd);
  return asString(parseJson(/"cwd":("[^"]*")/.exec(startOf(rollout))?.[1] ?? ''));
}

function resultOfItem({ type, status, exit_code, aggregated_output }: JsonObject): Ending {
  const [exitCode, output] = [asNumber(exit_code), asText(aggregated_output)];
  if (status === 'declined') return { status: 'refused', output };
  if (exitCode !== undefined) return exited(exitCode, output);
  if (status === 'completed') return { status: 'ok', output };
  // A command with no exit code never started.
  return { status: type === 'CommandExecution' ? 'refused' : 'failed', output };
}

function completedItem(rollout: string | undefined, { id, at = 0 }: CallEvent): JsonObject | undefined {
  for (const { type, item, started_at_ms } of latestPayloads(rollout, at, '"item_completed"'))
    if (type === 'item_completed' && asObject(item).id === id)
      return { ...asObject(item), startedAt: asNumber(started_at_ms) };
  return undefined;
}

/** A command that has ended. The hook's `response` has no exit code, and after a poll only the last of the output. */
export function commandResult(rollout: string | undefined, call: CallEvent, response: string): Ending {
  for (const wait of rollout ? EXIT_WAITS_MS : []) {
    if (wait) pause(wait);
    const item = completedItem(rollout, call);
    if (!item) continue;
    // Up to now rather than to its end, which a poll may have seen much later.
    const durationMs = item.startedAt === undefined ? undefined : Date.now() - Number(item.startedAt);
    return { ...resultOfItem(item), output: asString(item.aggregated_output) ?? response, durationMs };
  }
  return { status: 'ok', output: response };
}

/** The result of a call that had no PostToolUse, once the model has had its answer and so none can come. */
export function missedResult(rollout: string | undefined, call: CallEvent, turnIsOver: boolean): Ending | undefined {
  let [answer, answersSince]: [JsonObject | undefined, number] = [undefined, 0];
  for (const item of latestPayloads(rollout, call.at ?? 0, '_call_output"')) {
    if (!turnIsOver && ++answersSince > MAX_ANSWERS_IN_TURN) return undefined;
    if (isAnswer(item) && (inScript(call.id) || item.call_id === call.id)) answer = item;
  }
  if (!answer) return undefined;
  const { process: _, ...told } = readStatus(textOfBlocks(answer.output));
  if (!inScript(call.id) && told.status !== 'running') return { ...told, late: true };

  const item = completedItem(rollout, call);
  const ended = item && resultOfItem(item);
  // A command that outlives its call gets its PostToolUse when a poll sees it end.
  const mayBePolled = ended ? ended.exitCode !== undefined : call.tool.kind === 'shell' || told.status === 'running';
  if (mayBePolled && !turnIsOver) return undefined;
  if (ended) return { ...ended, late: true };
  if (told.status === 'refused' || told.status === 'rejected') return told;
  return { status: call.tool.kind === 'edit' ? 'rejected' : 'running', output: '', late: true };
}

export function readTranscript(path: string, offset: number): Gained {
  const eventsOf = (record: JsonObject): Event[] => {
    const [at, payload] = [timeOf(record.timestamp), asObject(record.payload)];
    if (payload.role === 'assistant') {
      const text = payload.phase === 'final_answer' ? '' : textOfBlocks(payload.content);
      return text ? [{ type: 'message', at, text }] : [];
    }
    if (record.type !== 'token_usage_record') return [];
    return [{ type: 'usage', id: `usage-${asText(record.timestamp)}`, at, ...tokensOf(asObject(payload.usage)) }];
  };
  return catchUp(path, offset, ['"type":"token_usage_record"', '"role":"assistant"'], eventsOf);
}
