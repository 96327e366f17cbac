// What Gemini CLI's hooks leave out, from the end of its session log: call ids, subagents and calls that never ran.

import { statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { listIfExists } from '../../base/system/files.ts';
import { asArray, asObject, asString, asText, type JsonObject } from '../../base/text/json.ts';
import type { Event } from '../../events/event.ts';
import type { Gained } from '../live/dialect.ts';
import { catchUp, latestRecords } from '../live/tail.ts';
import { timeOf } from '../saved/format.ts';
import { readRecordedCall, spokenText, tokensOf, toTool } from './tools.ts';

const REPLY = '"type":"gemini"';
const MAX_SUBAGENTS = 8;

/** The calls of one reply that a payload may stand for: several only where the model made the same call twice. */
export type Match = { reply: string; ids: string[]; lane?: string };

function latestReply(log: string | undefined): JsonObject {
  for (const record of latestRecords(log, REPLY)) if (record.type === 'gemini') return record;
  return {};
}

const scheduledIn = (reply: JsonObject): JsonObject[] =>
  asArray(reply.toolCalls)
    .map(asObject)
    .filter(({ status }) => status === 'scheduled');

/** The hook gets the arguments after the tool has tidied them, which can make a path absolute. */
function sameArguments(asked: JsonObject, given: JsonObject): boolean {
  return Object.entries(asked).every(([key, value]) => {
    if (!(key in given)) return true;
    if (key.endsWith('path')) return basename(asText(value)) === basename(asText(given[key]));
    return JSON.stringify(value) === JSON.stringify(given[key]);
  });
}

function matchIn(reply: JsonObject, name: string, input: JsonObject, lane?: string): Match | undefined {
  const alike = scheduledIn(reply).filter((call) => call.name === name && sameArguments(asObject(call.args), input));
  const samePlace = alike.filter(({ args }) => asObject(args).file_path === input.file_path);
  const ids = (samePlace.length ? samePlace : alike).map(({ id }) => asText(id));
  return ids.length ? { reply: asText(reply.id), ids, lane } : undefined;
}

/** A subagent's calls come under its parent's name, unmarked. Only its own log, in a folder beside, tells. */
export function findCall(log: string | undefined, session: string, name: string, input: JsonObject): Match | undefined {
  const reply = latestReply(log);
  const own = matchIn(reply, name, input);
  if (own || !log || scheduledIn(reply).length === 0) return own;
  const folder = join(dirname(log), basename(session));
  const recent = listIfExists(folder)
    .filter((file) => file.endsWith('.jsonl'))
    .map((file) => ({ file, at: statSync(join(folder, file), { throwIfNoEntry: false })?.mtimeMs ?? 0 }))
    .sort((a, b) => b.at - a.at);
  for (const { file } of recent.slice(0, MAX_SUBAGENTS)) {
    const match = matchIn(latestReply(join(folder, file)), name, input, basename(file, '.jsonl'));
    if (match) return match;
  }
  return undefined;
}

/** The hook has all the text of the turn, joined. */
export function closingWords(log: string | undefined): string | undefined {
  const reply = latestReply(log);
  return reply.id && !reply.toolCalls ? spokenText(reply) : undefined;
}

export function readTranscript(path: string, offset: number, cwd?: string): Gained {
  return catchUp(path, offset, [REPLY], (reply) => {
    if (reply.type !== 'gemini') return [];
    const at = timeOf(reply.timestamp);
    const calls = asArray(reply.toolCalls).map(asObject);
    // A reply is written again as its calls move on. Only once are they all waiting.
    const text = calls.length > 0 && scheduledIn(reply).length === calls.length ? spokenText(reply) : '';
    return [
      ...(reply.tokens ? [{ type: 'usage', id: asString(reply.id), at, ...tokensOf(reply) } as const] : []),
      ...(text ? [{ type: 'message', at, text } as const] : []),
      ...calls.flatMap((call) => (call.status === 'success' ? [] : unsuccessful(call, at, cwd))),
    ];
  });
}

/** Bad arguments fire no hook at all, and a call that the user turns down has no AfterTool. */
function unsuccessful(call: JsonObject, at: number | undefined, cwd: string | undefined): Event[] {
  const [id, name] = [asString(call.id), asText(call.name)];
  const tool = toTool(name, asObject(call.args), cwd);
  const result = readRecordedCall(tool, call);
  if (!id || !result) return [];
  return [
    { type: 'call', id, at, name, tool },
    { type: 'result', id, at: timeOf(call.timestamp) ?? at, ...result, late: true },
  ];
}
