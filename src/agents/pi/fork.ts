import { randomUUID } from 'node:crypto';
import { dirname, join } from 'node:path';
import { writeAtomically } from '../../base/system/files.ts';
import { asObject, asText, type JsonObject } from '../../base/text/json.ts';
import { asLines, cutBefore, matchPrompts, type Places, type Step, type Typed, transcriptRows } from '../fork/cut.ts';
import type { Cut, Fork, Forker, SourceSession } from '../fork/forker.ts';
import { timeOf } from '../saved/format.ts';
import { callId, typedIn } from './messages.ts';

/** pi takes an argument that starts with `@` for a file to attach. */
const asMessage = (prompt: string): string => prompt.replace(/^@/, ' @');

/** Every branch is copied, so that the copy can be rewound to a step on any of them. */
function writeCopy({ transcript, cwd }: SourceSession, rows: JsonObject[], cutRow = rows.length): Fork {
  const [session, timestamp] = [randomUUID(), new Date().toISOString()];
  const original = rows.find(({ type }) => type === 'session');
  const header = { type: 'session', version: 3, ...original, id: session, timestamp, cwd, parentSession: transcript };
  const kept = rows.slice(0, cutRow).filter((row) => row !== original);
  // pi goes on from a file's last entry, and the first to go may have begun a branch further up.
  const firstGone = rows[cutRow];
  const leaf = {
    type: 'custom',
    customType: 'stopdigging-rewind',
    id: session,
    parentId: firstGone?.parentId,
    timestamp,
  };
  const path = join(dirname(asText(transcript)), `${timestamp.replace(/[:.]/g, '-')}_${session}.jsonl`);
  writeAtomically(path, asLines([header, ...kept, ...(firstGone ? [leaf] : [])]));
  // By its path, since an id is not found in a folder that was chosen with --session-dir.
  return { session, resume: (prompt) => ['pi', '--session', path, asMessage(prompt)] };
}

async function findCut(source: SourceSession, steps: readonly Step[], asked: number): Promise<Cut> {
  const rows = transcriptRows(source.transcript);
  const typed: Typed[] = [];
  const replies: Places = new Map();
  for (const [row, entry] of rows.entries()) {
    const message = asObject(entry.message);
    if (message.role === 'user') typed.push({ row, at: timeOf(entry.timestamp) ?? 0, text: typedIn(message) });
    else if (message.role === 'assistant') replies.set(callId(message, ''), row);
  }
  const { places, prompts } = matchPrompts(steps, typed);
  // A call's id starts with its reply's time, even where a script made the call.
  for (const { type, id } of steps) {
    const row = type === 'call' ? replies.get(id.slice(0, id.indexOf('/') + 1)) : undefined;
    if (row !== undefined) places.set(id, row);
  }
  const { row, ...cut } = cutBefore(steps, asked, places, asText(source.transcript));
  return { ...cut, prompts, fork: async () => writeCopy(source, rows, row) };
}

async function fresh(): Promise<Fork> {
  const session = randomUUID();
  return { session, empty: true, resume: (prompt) => ['pi', '--session-id', session, asMessage(prompt)] };
}

export const piForker: Forker = { findCut, fresh };
