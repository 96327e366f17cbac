import { existsSync } from 'node:fs';
import { UserError } from '../../base/system/errors.ts';
import { shortId } from '../../base/text/hash.ts';
import type { JsonObject } from '../../base/text/json.ts';
import type { CallEvent, PromptEvent } from '../../events/event.ts';
import { chunksOf, recordsOf } from '../saved/bytes.ts';
import type { Cut } from './forker.ts';

export type Step = PromptEvent | CallEvent;
/** By step id: the row of the agent's record at which the step begins. A call begins with the reply that holds it. */
export type Places = Map<string, number>;
/** A user's message in the agent's record. */
export type Typed = { row: number; at: number; text: string };

const FILES_ONLY =
  'To take back the files alone, run: stopdigging rewind --files-only. To start over: stopdigging rewind --fresh';

export function transcriptRows(...candidates: (string | undefined)[]): JsonObject[] {
  const path = candidates.find((candidate) => candidate && existsSync(candidate));
  if (!path)
    throw new UserError(`The session's transcript is gone: ${candidates[0] ?? 'its place is unknown'}.`, FILES_ONLY);
  return [...recordsOf(chunksOf(path))];
}

/**
 * For agents whose hooks and records share no id for a prompt: its record is written between its hook and the next
 * prompt's. A prompt that was held has none. Ids end in `#` and a hash of the text.
 */
export function matchPrompts(steps: readonly Step[], typed: Typed[]): { places: Places; prompts: Cut['prompts'] } {
  const [places, prompts] = [new Map<string, number>(), new Map<string, string>()];
  const asked = steps.filter(({ type }) => type === 'prompt');
  let after = -1;
  for (const [index, { id, at = 0 }] of asked.entries()) {
    const isSame = ({ text }: Typed): boolean => id.endsWith(`#${shortId(text)}`);
    const later = typed.filter((one) => one.row > after && one.at >= at);
    const inTime = later.filter((one) => one.at < (asked[index + 1]?.at ?? Number.POSITIVE_INFINITY));
    const found = inTime.find(isSame) ?? inTime[0];
    if (!found) continue;
    places.set(id, found.row);
    if (isSame(found)) prompts.set(id, found.text);
    after = found.row;
  }
  return { places, prompts };
}

/** The main agent's call that started the step's subagent, or else its last before the subagent began. */
function mainStepOf(steps: readonly Step[], step: Step): Step {
  if (!step.lane) return step;
  const earlier = steps
    .slice(
      0,
      steps.findIndex(({ lane }) => lane === step.lane),
    )
    .filter(({ lane }) => !lane);
  const found = earlier.findLast((other) => other.type === 'call' && other.tool.kind === 'delegate') ?? earlier.at(-1);
  if (!found) throw new UserError('The call that started this subagent is not in the journal.', FILES_ONLY);
  return found;
}

/** The first row and the first step that go, for a cut before `steps[asked]`. No row: the whole record stays. */
export function cutBefore(
  steps: readonly Step[],
  asked: number,
  places: Places,
  record: string,
  anchor: Step = mainStepOf(steps, steps[asked] as Step),
): Pick<Cut, 'index' | 'widenedTo'> & { row?: number } {
  if (!places.has(anchor.id) && (anchor.type === 'call' || !steps.some(({ id }) => places.has(id))))
    throw new UserError(
      `Step ${asked + 1} is not in ${record}, or the file is in a shape that this version does not know.`,
      FILES_ONLY,
    );
  // A prompt that was held never reached the record; the cut is then at whatever came next.
  const [row] = steps.slice(steps.indexOf(anchor)).flatMap(({ id }) => places.get(id) ?? []);
  const first = row === undefined ? -1 : steps.findIndex(({ id }) => places.get(id) === row);
  const index = Math.min(steps.indexOf(anchor), first < 0 ? asked : first);
  const reason = steps[asked]?.lane ? 'the call that started its subagent' : 'the start of its batch of calls';
  return { row, index, widenedTo: index === asked ? undefined : reason };
}

export const asLines = (rows: JsonObject[]): string => rows.map((row) => `${JSON.stringify(row)}\n`).join('');
