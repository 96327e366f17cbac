import { randomUUID } from 'node:crypto';
import { writeAtomically } from '../../base/system/files.ts';
import { asArray, asObject, asText } from '../../base/text/json.ts';
import { asLines, cutBefore, matchPrompts, type Step, type Typed, transcriptRows } from '../fork/cut.ts';
import type { Cut, Fork, Forker, SourceSession } from '../fork/forker.ts';
import { timeOf } from '../saved/format.ts';
import { isResumeMark, rewoundLog } from './live-resume.ts';
import { typedIn } from './tools.ts';

/** With the equals sign, no prompt can be taken for a subcommand or an option. */
const startWith = (prompt: string): string => `--prompt-interactive=${prompt}`;

// The log only grows, and Gemini CLI replays it. So its lines up to a message's first are the conversation as it then was.
async function findCut({ transcript }: SourceSession, steps: readonly Step[], asked: number): Promise<Cut> {
  const rows = transcriptRows(transcript);
  const firstRows = new Map<unknown, number>();
  const typed: Typed[] = [];
  const calls = new Map<string, number>();
  for (const [row, message] of rows.entries()) {
    if (!firstRows.has(message.id)) {
      firstRows.set(message.id, row);
      const text = message.type === 'user' && typedIn(message);
      if (text) typed.push({ row, at: timeOf(message.timestamp) ?? 0, text });
    }
    for (const { id } of asArray(message.toolCalls).map(asObject))
      if (!calls.has(asText(id))) calls.set(asText(id), firstRows.get(message.id) ?? row);
  }
  const { places, prompts } = matchPrompts(steps, typed);
  const { row, ...cut } = cutBefore(steps, asked, new Map([...places, ...calls]), asText(transcript));
  return {
    ...cut,
    prompts,
    async fork() {
      // A copy with no conversation in it cannot be resumed.
      if (!typed.some((prompt) => prompt.row < (row ?? rows.length))) return fresh();
      const [session, now] = [randomUUID(), new Date().toISOString()];
      const own = { sessionId: session, startTime: now, lastUpdated: now };
      const kept = rows
        .slice(0, row)
        .filter((line) => !isResumeMark(line))
        .map((line) => (line.sessionId ? { ...line, ...own } : line));
      writeAtomically(rewoundLog(asText(transcript), session), asLines([...kept, { $set: { lastUpdated: now } }]));
      return { session, resume: (prompt) => ['gemini', '--resume', session, startWith(prompt)] };
    },
  };
}

async function fresh(): Promise<Fork> {
  const session = randomUUID();
  return { session, resume: (prompt) => ['gemini', '--session-id', session, startWith(prompt)] };
}

export const geminiForker: Forker = { findCut, fresh };
