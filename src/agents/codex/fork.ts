// A cut copy of the rollout. Codex's own fork cuts only between turns.
import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'smol-toml';
import { readIfExists, writeAtomically } from '../../base/system/files.ts';
import { asObject, asText, type JsonObject, textOfBlocks } from '../../base/text/json.ts';
import { asLines, cutBefore, matchPrompts, type Places, type Step, type Typed, transcriptRows } from '../fork/cut.ts';
import type { Cut, Fork, Forker, SourceSession } from '../fork/forker.ts';
import { timeOf } from '../saved/format.ts';
import { codexHome } from './install.ts';
import { isAnswer, isCall } from './live-rollout.ts';
import { typedPart } from './tools.ts';

type Outline = { typed: Typed[]; calls: { id: string; at: number; row: number }[] };

const isFromModel = (item: JsonObject): boolean =>
  isCall(item) ||
  item.type === 'reasoning' ||
  item.role === 'assistant' ||
  ['AgentMessage', 'Reasoning'].includes(asText(asObject(item.item).type));

/** A turn's first prompt begins with the turn. A call begins with its reply, as reasoning cannot be sent without its sequel. */
function outline(rows: JsonObject[]): Outline {
  const found: Outline = { typed: [], calls: [] };
  let [turnStart, replyStart]: (number | undefined)[] = [];
  for (const [row, record] of rows.entries()) {
    const [item, at] = [asObject(record.payload), timeOf(record.timestamp) ?? 0];
    if (item.type === 'task_started') turnStart = row;
    if (isFromModel(item)) [turnStart, replyStart] = [undefined, replyStart ?? row];
    else if (isAnswer(item) || item.role === 'user' || item.type === 'task_started' || record.type === 'compacted')
      replyStart = undefined;
    if (isCall(item)) found.calls.push({ id: asText(item.call_id), at, row: replyStart ?? row });
    const text = record.type === 'response_item' && item.role === 'user' ? typedPart(textOfBlocks(item.content)) : '';
    if (!text) continue;
    found.typed.push({ row: turnStart ?? row, at, text });
    turnStart = undefined;
  }
  return found;
}

function placeCalls(steps: readonly Step[], { calls }: Outline, places: Places): void {
  const rowOf = new Map(calls.map(({ id, row }) => [id, row]));
  for (const { type, id, lane, at = 0 } of steps) {
    // Nothing but time ties a script's calls to the script.
    const row = rowOf.get(id) ?? calls.findLast((call) => call.at <= at)?.row;
    if (type === 'call' && !lane && row !== undefined) places.set(id, row);
  }
}

/** Version 7, as Codex sorts threads by id. */
function newThreadId(now: number): string {
  const time = now.toString(16).padStart(12, '0');
  return `${time.slice(0, 8)}-${time.slice(8)}-7${randomUUID().slice(15)}`;
}

function writeRollout({ host, session: old }: SourceSession, rows: JsonObject[]): Fork {
  const now = new Date();
  const session = newThreadId(now.getTime());
  // Only at the top of a payload: `history_base` must go on naming the file that holds a fork's past.
  const renamed = rows.map((row, index) => {
    const ids = ['id', 'session_id', 'thread_id'].filter((key) => asObject(row.payload)[key] === old);
    const payload = { ...asObject(row.payload), ...Object.fromEntries(ids.map((key) => [key, session])) };
    return { ...row, payload: index === 0 ? { ...payload, timestamp: now.toISOString() } : payload };
  });
  const stamp = new Date(now.getTime() - now.getTimezoneOffset() * 60_000)
    .toISOString()
    .slice(0, 19)
    .replaceAll(':', '-');
  const folder = join(codexHome(host), 'sessions', ...stamp.slice(0, 10).split('-'));
  writeAtomically(join(folder, `rollout-${stamp}-${session}.jsonl`), asLines(renamed));
  return { session, resume: (prompt) => ['codex', 'resume', session, prompt] };
}

const rowsOf = ({ transcript }: SourceSession): JsonObject[] =>
  transcriptRows(transcript, transcript && `${transcript}.zst`);

async function findCut(source: SourceSession, steps: readonly Step[], asked: number): Promise<Cut> {
  const rows = rowsOf(source);
  const found = outline(rows);
  const { places, prompts } = matchPrompts(steps, found.typed);
  placeCalls(steps, found, places);
  const { row, ...cut } = cutBefore(steps, asked, places, asText(source.transcript));
  return { ...cut, prompts, fork: async () => writeRollout(source, rows.slice(0, row)) };
}

function headerOf(source: SourceSession): JsonObject {
  const { host, session: id, cwd, transcript } = source;
  if (transcript && existsSync(transcript)) return rowsOf(source)[0] ?? {};
  const { model_provider = 'openai' } = parse(readIfExists(join(codexHome(host), 'config.toml')) ?? '');
  const made = { originator: 'stopdigging', cli_version: '0.0.0', source: 'cli', history_mode: 'paginated' };
  return { type: 'session_meta', payload: { id, session_id: id, cwd, model_provider, ...made } };
}

/** Codex takes no id for a new thread, so this is a rollout with the old one's header and nothing else. */
async function fresh(source: SourceSession): Promise<Fork> {
  const header = headerOf(source);
  const own = Object.entries(asObject(header.payload)).filter(([key]) => !/^(?:history_base|forked_from)/.test(key));
  return writeRollout(source, [
    { ...header, timestamp: new Date().toISOString(), ordinal: 0, payload: Object.fromEntries(own) },
  ]);
}

export const codexForker: Forker = { findCut, fresh };
