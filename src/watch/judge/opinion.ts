import { oneLine } from '../../base/text/plain.ts';
import { BY_JUDGE } from '../../engine/detectors/missing-prerequisite/opinions.ts';
import { commandId } from '../../engine/facts/runs.ts';
import { handlingOf } from '../../engine/policy/handling.ts';
import { type Step, summarise } from '../../engine/timeline.ts';
import type { OpinionEvent } from '../../events/event.ts';
import { SEVERITY_RANK, type Severity } from '../../events/finding.ts';
import { reasonsOf } from './digest.ts';
import type { Subject } from './question.ts';
import { instructionStep } from './story.ts';
import type { Alarm } from './verdict.ts';

const CONFIDENCE = { stop: 0.8, warn: 0.6 };
/** A user who was asked and said "go on" is not asked the same again for this long. */
const QUIET_STEPS = 30;
const MAX_CITED = 8;

const severityOf = ({ confidence }: Alarm): Severity =>
  confidence >= CONFIDENCE.stop ? 'stop' : confidence >= CONFIDENCE.warn ? 'warn' : 'note';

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

/** Whether the session has moved on, or the user has already heard this. */
function isStale(alarm: Alarm, asked: number, { steps, findings }: Subject): boolean {
  const [instruction, latest] = [instructionStep(steps), alarm.steps.at(-1) ?? 0];
  if (instruction > latest || steps.length - asked > QUIET_STEPS) return true;
  if (handlingOf(alarm).endedByPass && passedSince(steps, asked)) return true;
  return findings.some(({ detector, variant, severity, state, lastStep = 0 }) => {
    if (detector !== alarm.detector || variant !== BY_JUDGE || state === 'closed') return false;
    const rank = SEVERITY_RANK[severityOf(alarm)] - SEVERITY_RANK[severity];
    return rank < 0 || (rank === 0 && (latest <= lastStep || (severity === 'stop' && asked - lastStep < QUIET_STEPS)));
  });
}

/** The finding that an alarm about the first `asked` steps amounts to as the session now stands, if any. */
export function opinionOf(alarm: Alarm, asked: number, now: Subject): OpinionEvent['finding'] | undefined {
  if (isStale(alarm, asked, now)) return undefined;
  const cited = alarm.steps.flatMap((step) => now.steps[step - 1] ?? []);
  const instruction = instructionStep(now.steps);
  // Only a subagent that is still at work can be told; otherwise the main agent is.
  const lane = cited.at(-1)?.call?.lane;
  const evidence = cited.slice(-MAX_CITED).map((step) => {
    const { summary, result } = summarise(step, now.root);
    return [`Step ${step.step}`, oneLine(summary, 80), reasonsOf(step.result) || result].filter(Boolean).join(': ');
  });
  return {
    detector: alarm.detector,
    variant: BY_JUDGE,
    severity: severityOf(alarm),
    message: alarm.summary,
    question: alarm.question,
    step: now.steps.length,
    onset: alarm.steps.find((step) => step > instruction) ?? instruction,
    evidence: [...evidence, `The judge's confidence: ${alarm.confidence.toFixed(2)}`],
    ...(lane &&
      now.steps.slice(-5).some(({ call }) => call?.lane === lane) &&
      now.steps.at(-1)?.call?.lane && { lane }),
  };
}
