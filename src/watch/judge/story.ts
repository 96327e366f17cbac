import { type Step, summarise } from '../../engine/timeline.ts';
import type { MessageEvent, TurnEndEvent } from '../../events/event.ts';
import { digestOf, quote, reasonsOf } from './digest.ts';
import { estimateTokens } from './tokens.ts';

/** The agent's prose, with the step that it follows. */
export type Words = { step: number; event: MessageEvent | TurnEndEvent };
export type Story = { steps: readonly Step[]; words: readonly Words[]; root?: string };

/** The most that each part may take of the room. Calls in brief have the rest. */
const SHARE = { conversation: 0.55, detail: 0.3 };
/** Tokens for a prompt, and for closing words: in the latest turn, the one before, and so on. The last is for all older ones. */
const QUOTED = [420, 260, 180, 180, 120, 120, 80];
const DETAILED_CALLS = 10;

/** A prompt and what followed it. A session may begin without one. */
type Turn = { opening?: Step; calls: Step[]; words: Words[] };
/** `at` orders the lines: a step's number, or a fraction for what came after that step. */
type Line = { at: number; text: string };

/** The step of the instruction that the agent is working on; 0 where there is none. */
export const instructionStep = (steps: readonly Step[]): number =>
  steps.findLast(({ prompt }) => prompt && !prompt.tone?.continues)?.step ?? 0;

function turnsOf({ steps, words }: Story): Turn[] {
  const turns: Turn[] = [{ calls: [], words: [] }];
  const turnAt = [turns[0]];
  for (const step of steps) {
    if (step.prompt) turns.push({ opening: step, calls: [], words: [] });
    else turns.at(-1)?.calls.push(step);
    turnAt[step.step] = turns.at(-1);
  }
  for (const said of words) if (!said.event.lane) turnAt[said.step]?.words.push(said);
  return turns;
}

export const isEdit = ({ call, changed }: Step): boolean =>
  call?.tool.kind === 'edit' || (call?.shell?.effect === 'writes' && Boolean(changed?.length));
const isRun = (step: Step): boolean => {
  const { tool, shell } = step.call ?? {};
  return (
    !isEdit(step) && (tool?.kind === 'mcp' || tool?.kind === 'delegate' || Boolean(shell && shell.effect !== 'reads'))
  );
};
export const hasFailed = ({ result }: Step): boolean =>
  result?.outcome?.verdict === 'fail' || result?.status === 'failed';

/** What a turn changed, and what it ran to find out whether that worked. */
function workOf(calls: Step[], root?: string): object {
  const files = new Set(
    calls.filter(isEdit).flatMap(({ changed = [] }) => changed.map((path) => path.split('/').at(-1))),
  );
  const lastEdit = calls.findLastIndex(isEdit);
  const runs = calls.slice(lastEdit + 1).filter(isRun);
  const since = runs.filter(({ call }) => !call?.shell?.core.startsWith('git '));
  const ran = since.slice(0, 3).map((step) => {
    const { summary, result } = summarise(step, root);
    return `${quote((step.call?.shell?.core ?? '') || summary, 20)}${result ? ` (${result})` : ''}`;
  });
  if (since.length > ran.length) ran.push(`${since.length - ran.length} more`);
  return {
    calls: calls.length,
    edited: quote([...files].join(', '), 35),
    failedRuns: calls.filter((step) => isRun(step) && hasFailed(step)).length || undefined,
    ranAfterLastEdit: lastEdit < 0 ? undefined : ran.join('; ') || (runs.length ? 'only git' : 'nothing'),
  };
}

const promptLine = ({ step, prompt }: Step, tokens: number): Line => ({
  at: step,
  text: JSON.stringify({ step, user: quote(prompt?.text, tokens) ?? '' }),
});

function turnLines({ opening, calls, words }: Turn, tokens: number, root?: string): Line[] {
  const lines = opening ? [promptLine(opening, tokens)] : [];
  const end = calls.at(-1)?.step ?? opening?.step ?? 0;
  const last = words.findLast(({ step, event }) => step === end && event.text.trim())?.event;
  if (!calls.length && !last) return lines;
  const agent = quote(last?.text, tokens);
  const cause = quote(words.findLast(({ event }) => event.tone?.cause)?.event.tone?.cause, 45);
  const told = { ...workOf(calls, root), causeNamed: cause && !agent?.includes(cause) ? cause : undefined, agent };
  return [...lines, { at: end + 0.5, text: JSON.stringify({ turnUpToStep: end, ...told }) }];
}

/** The latest turn, the instruction in force and the first one, and then the other turns, newest first. */
function* conversation(story: Story): Generator<Line[]> {
  const turns = turnsOf(story).reverse();
  const instructions = story.steps.filter(({ prompt }) => prompt && !prompt.tone?.continues);
  for (const [age, turn] of turns.entries()) {
    yield turnLines(turn, QUOTED[Math.min(age, QUOTED.length - 1)] ?? 0, story.root);
    if (age > 0) continue;
    for (const step of [instructions.at(-1), instructions[0]]) if (step) yield [promptLine(step, QUOTED[1] ?? 0)];
  }
}

/** The calls that changed or ran something, and the very latest whatever they did. Newest first. */
function* callLines({ steps, words, root }: Story, detail: boolean, shown: Map<number, string>): Generator<Line[]> {
  const said = new Map(words.filter(({ event }) => event.type === 'message').map((one) => [one.step, one.event.text]));
  const failures = new Map<string, number>();
  let left = detail ? DETAILED_CALLS : steps.length;
  for (const step of steps.toReversed()) {
    const isTelling = isEdit(step) || isRun(step) || hasFailed(step) || step.result?.status === 'refused';
    if (!step.call || !(isTelling || step.step > steps.length - 3)) continue;
    if (left-- === 0) return;
    const failure = reasonsOf(step.result) && step.result?.outcome?.signature;
    const sameAs = failure ? failures.get(failure) : undefined;
    if (failure && !sameAs) failures.set(failure, step.step);
    if (!shown.has(step.step))
      yield [{ at: step.step, text: digestOf(step, { root, detail, said: said.get(step.step - 1), sameAs }) }];
  }
}

/** The conversation across turns and the latest calls, as lines of JSON in their order, within `room` tokens. */
export function tell(story: Story, room: number): string[] {
  const shown = new Map<number, string>();
  let left = room;
  const take = (groups: Iterable<Line[]>, most: number): void => {
    const floor = Math.max(0, left - most);
    for (const group of groups) {
      const lines = group.filter(({ at }) => !shown.has(at));
      const cost = lines.reduce((sum, { text }) => sum + estimateTokens(text) + 1, 0);
      if (left - cost < floor) return;
      left -= cost;
      for (const { at, text } of lines) shown.set(at, text);
    }
  };
  take(callLines(story, true, shown), room * SHARE.detail);
  take(conversation(story), room * SHARE.conversation);
  take(callLines(story, false, shown), left);
  return [...shown].sort(([a], [b]) => a - b).map(([, text]) => text);
}
