import { randomUUID } from 'node:crypto';
import { dirname, join } from 'node:path';
import { writeAtomically } from '../../base/system/files.ts';
import { asArray, asObject, type JsonObject } from '../../base/text/json.ts';
import { asLines, cutBefore, matchPrompts, type Places, type Step, transcriptRows } from '../fork/cut.ts';
import type { Cut, Fork, Forker, SourceSession } from '../fork/forker.ts';
import { timeOf } from '../saved/format.ts';
import { readCallId } from './call-id.ts';
import { logOf } from './places.ts';
import { laneOf, typedIn } from './records.ts';

/** With the equals sign, no prompt can be taken for a subcommand or an option. */
const startWith = (prompt: string): string => `--interactive=${prompt}`;

/** A call was made by the last reply before its first hook fired. */
function placeCalls(steps: readonly Step[], rows: JsonObject[]): Places {
  const replies = rows.flatMap((record, row) => {
    if (record.type !== 'assistant.message' || laneOf(record)) return [];
    return { row, at: timeOf(record.timestamp) ?? 0, calls: asArray(asObject(record.data).toolRequests).map(asObject) };
  });
  const places: Places = new Map();
  for (const step of steps) {
    if (step.type !== 'call' || step.lane) continue;
    const repliedAt = readCallId(step.id)?.repliedAt;
    const reply = replies.findLast(({ at, calls }) =>
      repliedAt ? at <= repliedAt : calls.some(({ toolCallId }) => toolCallId === step.id),
    );
    if (reply?.calls.some(({ name }) => name === step.name)) places.set(step.id, reply.row);
  }
  return places;
}

// The log only grows, and Copilot rebuilds a session from it alone.
async function findCut(
  { host, session, transcript }: SourceSession,
  steps: readonly Step[],
  asked: number,
): Promise<Cut> {
  const log = transcript ?? logOf(host, session);
  const rows = transcriptRows(log);
  const typed = rows
    .map((record, row) => ({ row, at: timeOf(record.timestamp) ?? 0, text: typedIn(record) }))
    .filter(({ text }) => text);
  const { places, prompts } = matchPrompts(steps, typed);
  const { row = rows.length, ...cut } = cutBefore(steps, asked, new Map([...places, ...placeCalls(steps, rows)]), log);
  return {
    ...cut,
    prompts,
    async fork() {
      if (!typed.some((prompt) => prompt.row < row)) return fresh();
      const copy = randomUUID();
      const own = { sessionId: copy, startTime: new Date().toISOString() };
      const kept = rows
        .slice(0, row)
        .map((record) =>
          record.type === 'session.start' ? { ...record, data: { ...asObject(record.data), ...own } } : record,
        );
      writeAtomically(join(dirname(log), '..', copy, 'events.jsonl'), asLines(kept));
      return { session: copy, resume: (prompt) => ['copilot', `--resume=${copy}`, startWith(prompt)] };
    },
  };
}

async function fresh(): Promise<Fork> {
  const session = randomUUID();
  return { session, empty: true, resume: (prompt) => ['copilot', `--session-id=${session}`, startWith(prompt)] };
}

export const copilotForker: Forker = { findCut, fresh };
