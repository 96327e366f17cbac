import { oneLine } from '../../base/text/plain.ts';
import { BY_JUDGE } from '../../engine/detectors/missing-prerequisite/opinions.ts';
import { commandId } from '../../engine/facts/runs.ts';
import { handlingOf } from '../../engine/policy/handling.ts';
import { type Step, summarise } from '../../engine/timeline.ts';
import type { OpinionEvent } from '../../events/event.ts';
import { type DetectorName, SEVERITY_RANK, type Severity } from '../../events/finding.ts';
import { reasonsOf } from './digest.ts';
import type { Subject } from './question.ts';
import type { Asked } from './schedule.ts';
import { instructionStep } from './story.ts';
import type { Alarm } from './verdict.ts';

const CONFIDENCE = { stop: 0.8, warn: 0.6 };
/** A user who was asked and said "go on" is not asked the same again for this long. */
const QUIET_STEPS = 30;
const MAX_CITED = 8;

/** These tell of one trouble in different words. */
const FAILED_FIXES = new Set<DetectorName>(['repeated-correction', 'untried-fix', 'no-progress', 'oscillation']);

const severityOf = ({ confidence }: Alarm, canStop: boolean): Severity =>
  canStop && confidence >= CONFIDENCE.stop ? 'stop' : confidence >= CONFIDENCE.warn ? 'warn' : 'note';

/** The last check that was failing when the judge was asked has passed since. */
function passedSince(steps: readonly Step[], asked: number): boolean {
  const isCheck = ({ call }: Step): boolean => Boolean(call?.shell && call.shell.effect !== 'reads');
  const failing = steps
    .slice(instructionStep(steps), asked)
    .findLast((step) => isCheck(step) && step.result?.outcome?.verdict === 'fail');
  if (!failing?.call) return false;
  const id = commandId(failing.call);
  const reruns = steps.slice(failing.step).filter(({ call, result }) => call && result && commandId(call) === id);
  return (
    reruns.at(-1)?.result?.outcome?.verdict === 'pass' &&
    reruns.every(({ step, result }) => step > asked || result?.outcome?.verdict !== 'pass')
  );
}

/** Whether the session has moved on. The steps of a cue may well lie before the prompt that it is about. */
function isOver(alarm: Alarm, { step: asked, reason }: Asked, steps: readonly Step[]): boolean {
  if (steps.length - asked > QUIET_STEPS) return true;
  if (handlingOf(alarm).endedByPass && passedSince(steps, asked)) return true;
  // A verdict on a turn's end is for the next turn, however soon that begins.
  if (reason === 'claim') {
    const [next, another] = steps.slice(asked).flatMap(({ prompt }) => prompt ?? []);
    return Boolean(another || next?.tone?.movesOn);
  }
  return instructionStep(steps) > (reason === 'report' ? asked : (alarm.steps.at(-1) ?? 0));
}

/** Whether the user has already heard this, from the judge or from a detector. */
function isKnown(alarm: Alarm, severity: Severity, asked: number, { steps, findings }: Subject): boolean {
  const latest = alarm.steps.findLast((step) => steps[step - 1]?.call) ?? alarm.steps.at(-1) ?? 0;
  const turn = steps.slice(0, asked).findLast(({ prompt }) => prompt)?.step ?? 0;
  return findings.some(({ detector, variant, severity: told, state, lastStep = 0 }) => {
    const isAlike = detector === alarm.detector || (FAILED_FIXES.has(detector) && FAILED_FIXES.has(alarm.detector));
    if (!isAlike || SEVERITY_RANK[severity] > SEVERITY_RANK[told]) return false;
    if (variant !== BY_JUDGE) return state === 'open' && told !== 'note' && lastStep >= turn;
    if (latest <= lastStep) return true;
    return state !== 'closed' && (severity !== told || (told === 'stop' && asked - lastStep < QUIET_STEPS));
  });
}

/** The finding that an alarm amounts to as the session now stands, if any. */
export function opinionOf(alarm: Alarm, asked: Asked, now: Subject): OpinionEvent['finding'] | undefined {
  // A turn that has ended is not stopped, and neither is the next one for its sake.
  const severity = severityOf(alarm, asked.reason !== 'claim');
  if (isOver(alarm, asked, now.steps) || isKnown(alarm, severity, asked.step, now)) return undefined;
  const cited = alarm.steps.flatMap((step) => now.steps[step - 1] ?? []);
  // Only a subagent that is still at work can be told; otherwise the main agent is.
  const lane = cited.at(-1)?.call?.lane;
  const evidence = cited.slice(-MAX_CITED).map((step) => {
    const { summary, result } = summarise(step, now.root);
    return [`Step ${step.step}`, oneLine(summary, 80), reasonsOf(step.result) || result].filter(Boolean).join(': ');
  });
  return {
    detector: alarm.detector,
    variant: BY_JUDGE,
    severity,
    message: alarm.summary,
    question: alarm.question,
    step: now.steps.length,
    onset: cited.find(({ call }) => call)?.step ?? alarm.steps[0],
    evidence: [...evidence, `The judge's confidence: ${alarm.confidence.toFixed(2)}`],
    ...(lane &&
      now.steps.slice(-5).some(({ call }) => call?.lane === lane) &&
      now.steps.at(-1)?.call?.lane && { lane }),
  };
}
