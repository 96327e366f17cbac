import { projectPath } from '../base/text/paths.ts';
import { count, listed, oneLine } from '../base/text/plain.ts';
import type { CallEvent, PromptEvent, ResultEvent } from '../events/event.ts';
import { editedPaths } from '../events/tool.ts';
import type { Moment } from './detectors/detector.ts';

/** A prompt, or a call with its result if that has come. */
export type Step =
  | { step: number; prompt: PromptEvent; call?: undefined; result?: undefined; changed?: undefined }
  | { step: number; prompt?: undefined; call: CallEvent; result?: ResultEvent; changed?: string[] };

/** Collects a session's steps; pass `add` as the engine's `onMoment`. Step 1 is at index 0. */
export class Timeline {
  readonly steps: Step[] = [];

  readonly add = (moment: Moment): void => {
    const { step } = moment;
    if (moment.type === 'prompt') this.steps[step - 1] = { step, prompt: moment.event };
    else if (moment.type === 'call') this.steps[step - 1] = { step, call: moment.event };
    else if (moment.type === 'result') {
      const { call, event } = moment;
      // The checkpoint and the changes are those of its start.
      const started = event.afterwards ? this.steps[step - 1] : undefined;
      const result = started ? { ...started.result, ...event } : event;
      this.steps[step - 1] = { step, call, result, changed: started?.changed ?? moment.changed };
    }
  };
}

export type StepSummary = {
  step: number;
  kind: 'prompt' | CallEvent['tool']['kind'];
  summary: string;
  /** How it ended, in a word or two: "2 failed", "passed", "refused". */
  result?: string;
  changed?: string[];
  lane?: string;
  at?: number;
};

export function summarise({ step, prompt, call, result, changed }: Step, root?: string): StepSummary {
  if (prompt) return { step, kind: 'prompt', summary: oneLine(prompt.text, 200), at: prompt.at };
  const summary = oneLine(subjectOf(call, root), 200);
  return {
    step,
    kind: call.tool.kind,
    summary,
    result: result && resultOf(call, result),
    changed: changed?.length ? changed : undefined,
    lane: call.lane,
    at: call.at,
  };
}

function subjectOf({ tool, name }: CallEvent, root?: string): string {
  if (tool.kind === 'shell') return tool.command;
  if (tool.kind === 'read') return projectPath(tool.path, root);
  if (tool.kind === 'edit') return listed(editedPaths(tool).map((path) => projectPath(path, root)));
  if (tool.kind === 'search') return tool.query;
  return tool.kind === 'delegate' ? tool.task : name;
}

function resultOf({ shell }: CallEvent, { status, outcome, exitCode }: ResultEvent): string | undefined {
  if (status !== 'ok' && status !== 'failed') return status;
  if (outcome?.verdict === 'fail')
    return outcome.counts?.failed ? `${count(outcome.counts.failed, 'test')} failed` : 'failed';
  // Only a check passes. Any other command has merely run.
  if (outcome?.verdict === 'pass' && (outcome.runner || shell?.runsTests || shell?.effect === 'checks'))
    return outcome.counts?.passed ? `${count(outcome.counts.passed, 'test')} passed` : 'passed';
  return status === 'failed' ? (exitCode ? `exit ${exitCode}` : 'failed') : undefined;
}
