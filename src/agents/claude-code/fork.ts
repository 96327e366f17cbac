import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { UserError } from '../../base/system/errors.ts';
import { readIfExists, writeAtomically } from '../../base/system/files.ts';
import { readLines } from '../../base/system/lines.ts';
import { shortId } from '../../base/text/hash.ts';
import { asArray, asObject, asString, asText, type JsonObject, parseJson, textOfBlocks } from '../../base/text/json.ts';
import type { CallEvent, PromptEvent } from '../../events/event.ts';
import type { Cut, Fork, Forker, SourceSession } from '../fork/forker.ts';

type Row = JsonObject;
type Step = PromptEvent | CallEvent;

const FILES_ONLY =
  'To take back the files alone, run: stopdigging rewind --files-only. To start over: stopdigging rewind --fresh';

const blocksOf = (row: Row, type: string): JsonObject[] =>
  asArray(asObject(row.message).content)
    .map(asObject)
    .filter((block) => block.type === type);

const messageIdOf = (row: Row): unknown => (row.type === 'assistant' ? asObject(row.message).id : undefined);

/** What the user typed in this row, at the prompt or in mid-turn. */
function typedIn(row: Row): string | undefined {
  const attachment = asObject(row.attachment);
  if (attachment.type === 'queued_command') return textOfBlocks(attachment.prompt);
  if (row.type !== 'user' || row.isMeta || row.isCompactSummary || blocksOf(row, 'tool_result').length)
    return undefined;
  return textOfBlocks(asObject(row.message).content);
}

/** The row at which each step begins, by the step's id. A call begins with the reply that holds it. */
function locate(rows: Row[], steps: readonly Step[]): Map<string, number> {
  const places = new Map<string, number>();
  const replies = new Map<unknown, number>();
  const typed: { at: number; promptId: unknown; hash: string }[] = [];
  let promptId: unknown;
  for (const [at, row] of rows.entries()) {
    const reply = messageIdOf(row);
    if (reply && !replies.has(reply)) replies.set(reply, at);
    for (const { id } of blocksOf(row, 'tool_use'))
      if (!places.has(asText(id))) places.set(asText(id), replies.get(reply) ?? at);
    promptId = row.promptId ?? promptId;
    const text = typedIn(row);
    if (text !== undefined) typed.push({ at, promptId, hash: shortId(text) });
  }
  let after = -1;
  for (const { type, id } of steps) {
    if (type !== 'prompt') continue;
    const [wanted = '', hash] = id.split('#');
    const later = typed.filter(({ at }) => at > after);
    const inTurn = later.filter((row) => row.promptId === wanted);
    // Older versions give the row or the hook no prompt id. The step then has the time in its place.
    const isUnnamed = /^\d+$/.test(wanted);
    // The row's text differs from the hook's for a slash command.
    const row =
      inTurn.find((other) => other.hash === hash) ??
      inTurn[0] ??
      later.find((other) => (isUnnamed || !other.promptId) && other.hash === hash);
    if (row) places.set(id, row.at);
    after = row?.at ?? after;
  }
  return places;
}

/** The main agent's call that started a subagent, through any subagents in between. */
function delegatingCall(transcript: string, steps: readonly Step[], step: Step): Step {
  if (!step.lane) return step;
  const meta = join(transcript.replace(/\.jsonl$/, ''), 'subagents', `agent-${step.lane}.meta.json`);
  const callId = asString(asObject(parseJson(readIfExists(meta) ?? '')).toolUseId);
  const earlier = steps.slice(
    0,
    steps.findIndex(({ lane }) => lane === step.lane),
  );
  const parent =
    earlier.find(({ id }) => id === callId) ??
    earlier.findLast((other) => other.type === 'call' && other.tool.kind === 'delegate');
  if (!parent) throw new UserError('The call that started this subagent is not in the journal.', FILES_ONLY);
  return delegatingCall(transcript, steps, parent);
}

/** The rows before the cut, without any branch that Claude Code's own /rewind left in the file. */
function keptRows(rows: Row[], cutAt: number): Row[] {
  const before = rows.slice(0, cutAt);
  const byId = new Map(before.map((row) => [row.uuid, row]));
  const line = new Set<Row>();
  let parent = cutAt < rows.length ? rows[cutAt]?.parentUuid : before.at(-1)?.uuid;
  while (parent) {
    const row = byId.get(parent);
    if (!row || line.has(row)) return before;
    line.add(row);
    parent = row.parentUuid ?? row.logicalParentUuid;
  }
  // Parallel calls and their results hang beside that line.
  const replies = new Set([...line].map(messageIdOf).filter(Boolean));
  const calls = new Set(
    before
      .filter((row) => replies.has(messageIdOf(row)))
      .flatMap((row) => blocksOf(row, 'tool_use').map(({ id }) => id)),
  );
  return before.filter(
    (row) =>
      line.has(row) ||
      replies.has(messageIdOf(row)) ||
      blocksOf(row, 'tool_result').some((block) => calls.has(block.tool_use_id)),
  );
}

async function findCut(source: SourceSession, steps: readonly Step[], asked: number): Promise<Cut> {
  const { transcript } = source;
  if (!transcript && steps[asked]?.lane)
    throw new UserError(
      "These are a subagent's steps in its own worktree, and its conversation cannot be resumed.",
      FILES_ONLY,
    );
  if (!transcript || !existsSync(transcript))
    throw new UserError(`The session's transcript is gone: ${transcript ?? 'its place is unknown'}.`, FILES_ONLY);
  // Rows with no uuid are bookkeeping, and a stray one would bring a cut call back.
  const rows = readLines(transcript).records.filter((row) => typeof row.uuid === 'string' && row.isSidechain !== true);
  const places = locate(rows, steps);
  const step = steps[asked] as Step;
  const anchor = delegatingCall(transcript, steps, step);
  // A prompt that was held never reached the transcript; the cut is then at whatever came next.
  const following = steps.slice(steps.indexOf(anchor)).flatMap(({ id }) => places.get(id) ?? []);
  if (!places.has(anchor.id) && (anchor.type === 'call' || !steps.some(({ id }) => places.has(id)))) {
    throw new UserError(
      `Step ${asked + 1} is not in ${transcript}, or the file is in a shape that this version does not know.`,
      FILES_ONLY,
    );
  }
  const cutAt = following[0] ?? rows.length;
  const first = steps.findIndex(({ id }) => places.get(id) === cutAt);
  const index = Math.min(steps.indexOf(anchor), first < 0 ? asked : first);
  const exact = steps.flatMap(({ type, id }): [string, string][] => {
    const text = type === 'prompt' ? typedIn(rows[places.get(id) ?? -1] ?? {}) : undefined;
    return text && id.endsWith(`#${shortId(text)}`) ? [[id, text]] : [];
  });
  return {
    index,
    widenedTo:
      index === asked
        ? undefined
        : step.lane
          ? 'the call that started its subagent'
          : 'the start of its batch of calls',
    prompts: new Map(exact),
    async fork() {
      const kept = keptRows(rows, cutAt);
      // A copy with no conversation in it cannot be resumed.
      if (!kept.some((row) => typedIn(row) !== undefined || row.type === 'assistant')) return fresh();
      const session = randomUUID();
      writeAtomically(
        join(dirname(transcript), `${session}.jsonl`),
        kept.map((row) => `${JSON.stringify({ ...row, sessionId: session })}\n`).join(''),
      );
      return { session, resume: (prompt) => ['claude', '--resume', session, prompt] };
    },
  };
}

async function fresh(): Promise<Fork> {
  const session = randomUUID();
  return { session, empty: true, resume: (prompt) => ['claude', '--session-id', session, prompt] };
}

export const claudeCodeForker: Forker = { findCut, fresh };
