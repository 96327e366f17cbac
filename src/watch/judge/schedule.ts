import type { Sign } from '../../engine/detectors/missing-prerequisite/signs.ts';
import type { PrerequisiteState } from '../../engine/detectors/missing-prerequisite.ts';
import type { EngineState } from '../../engine/engine.ts';
import { type JudgeSettings, limitsOf } from '../../events/settings/settings.ts';

/** However many signs there are, questions are this far apart. */
const FEWEST_STEPS = 4;
/** Straight after an instruction there is nothing to judge. */
const FEWEST_CALLS = 3;

export type Spent = { calls: number; tokens: number };

export function isSpent(judge: JudgeSettings, { calls, tokens }: Spent): boolean {
  const { maxCalls, maxTokens } = limitsOf(judge);
  return calls >= maxCalls || tokens >= maxTokens;
}

/** Why the judge should be asked now, if it should. `used` is the share of the budget that has gone. */
export function reasonToAsk(
  state: EngineState,
  judge: JudgeSettings,
  askedAt: number,
  used = 0,
): Sign | 'routine' | undefined {
  const { everySteps } = limitsOf(judge);
  const since = state.steps - askedAt;
  if (since < Math.min(FEWEST_STEPS, everySteps)) return undefined;
  const lanes = state.lanes.flatMap(
    ({ states }) => (states['missing-prerequisite'] as PrerequisiteState | undefined) ?? [],
  );
  const sign = lanes.find(({ signs }) => (signs.latest?.step ?? 0) > askedAt)?.signs.latest?.sign;
  if (sign) return sign;
  if (lanes.length && lanes.reduce((sum, { calls }) => sum + calls, 0) < Math.min(FEWEST_CALLS, everySteps))
    return undefined;
  // Routine questions thin out, to leave some budget for the end of a long session.
  return since >= everySteps * (used >= 0.75 ? 4 : used >= 0.5 ? 2 : 1) ? 'routine' : undefined;
}

/** A job that has held its session's lock for this long is stuck. */
export const longestJobMs = (judge: JudgeSettings): number => (limitsOf(judge).timeoutSeconds + 60) * 1000;
