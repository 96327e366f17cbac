import { SIGNS } from '../../engine/detectors/missing-prerequisite/signs.ts';
import type { PrerequisiteState } from '../../engine/detectors/missing-prerequisite.ts';
import type { EngineState } from '../../engine/engine.ts';
import { CUES, type Cue } from '../../engine/facts/cues.ts';
import type { Event } from '../../events/event.ts';
import { type JudgeSettings, limitsOf } from '../../events/settings/settings.ts';

/** However many signs there are, questions are this far apart. */
const FEWEST_STEPS = 4;
/** Straight after an instruction there is nothing to judge. */
const FEWEST_CALLS = 3;

/** A cue that came while the judge was busy is taken up this many steps later at most. */
const CUE_LASTS_STEPS = 10;

export const REASONS = [...CUES, ...SIGNS, 'routine'] as const;
export type Reason = (typeof REASONS)[number];

export type Spent = { calls: number; tokens: number };

export function isSpent(judge: JudgeSettings, { calls, tokens }: Spent): boolean {
  const { maxCalls, maxTokens } = limitsOf(judge);
  return calls >= maxCalls || tokens >= maxTokens;
}

/** The last question: the step that it reached, and why it was asked. */
export type Asked = { step: number; reason?: Reason };

export function cueSince({ cues, steps }: EngineState, asked: Asked): Cue | undefined {
  const { cue, step = 0 } = cues?.latest ?? {};
  // Closing words have no step of their own, so they are news even where the last question reached their step.
  const isNew = step > asked.step || (step === asked.step && cue === 'claim' && asked.reason !== 'claim');
  return isNew && steps - step <= CUE_LASTS_STEPS ? cue : undefined;
}

/** Why the judge should be asked now, if it should. `used` is the share of the budget that has gone. */
export function reasonToAsk(
  state: EngineState,
  { everySteps = Number.POSITIVE_INFINITY }: JudgeSettings,
  asked: Asked,
  used = 0,
): Reason | undefined {
  const cue = cueSince(state, asked);
  if (cue) return cue;
  const since = state.steps - asked.step;
  if (since < Math.min(FEWEST_STEPS, everySteps)) return undefined;
  const lanes = state.lanes.flatMap(
    ({ states }) => (states['missing-prerequisite'] as PrerequisiteState | undefined) ?? [],
  );
  const sign = lanes.find(({ signs }) => (signs.latest?.step ?? 0) > asked.step)?.signs.latest?.sign;
  if (sign) return sign;
  if (lanes.length && lanes.reduce((sum, { calls }) => sum + calls, 0) < Math.min(FEWEST_CALLS, everySteps))
    return undefined;
  // Routine questions thin out, to leave some budget for the end of a long session.
  return since >= everySteps * (used >= 0.75 ? 4 : used >= 0.5 ? 2 : 1) ? 'routine' : undefined;
}

/** The events after which a question can fall due. */
export const mayBringQuestion = ({ type }: Event): boolean =>
  type === 'result' || type === 'prompt' || type === 'turn-end';

/** A job that has held its session's lock for this long is stuck. */
export const longestJobMs = (judge: JudgeSettings): number => (limitsOf(judge).timeoutSeconds + 60) * 1000;
