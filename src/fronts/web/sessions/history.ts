import { clip } from '../../../base/text/plain.ts';
import type { Moment, ResultMoment } from '../../../engine/detectors/detector.ts';
import { whatWasDone } from '../../../engine/policy/done.ts';
import { type Step, Timeline } from '../../../engine/timeline.ts';
import type { ResponseEvent } from '../../../events/event.ts';
import type { Remark } from '../model.ts';
import { TestRuns } from './test-runs.ts';

/** More than is shown, so that a secret is redacted before anything cuts it in half. */
const KEPT_CHARACTERS = 12_000;
const MAX_REMARKS_PER_STEP = 20;
const MAX_FILE_CHARACTERS = 200_000;

/** Through a buffer, because a slice would keep the whole text alive. */
const kept = (text: string): string =>
  text.length > KEPT_CHARACTERS ? Buffer.from(clip(text, KEPT_CHARACTERS)).toString() : text;

export const lineCount = (text: string): number => (text ? text.split('\n').length - Number(text.endsWith('\n')) : 0);

/** What the page shows of a session, collected while the engine folds it. Its text is not yet redacted. */
export class History {
  private readonly timeline = new Timeline();
  private readonly fileLines = new Map<string, number>();
  readonly runs = new TestRuns();
  readonly remarks = new Map<number, Remark[]>();
  /** Lines added less lines removed, and tokens used so far. Step 1 is at index 0. */
  readonly growth: number[] = [];
  readonly tokens: number[] = [];

  get steps(): Step[] {
    return this.timeline.steps;
  }

  readonly add = (moment: Moment): void => {
    if (moment.type === 'result') {
      this.runs.add(moment);
      if (!moment.event.afterwards) this.growth[moment.step - 1] = this.growthOf(moment);
      const { event, call } = moment;
      // Only a file that was written whole needs its old text for a diff.
      const rewrites = call.tool.kind === 'edit' && call.tool.edits.some(({ op }) => op !== 'replace');
      const contents = (rewrites ? event.contents : undefined)?.flatMap(({ path, before }) =>
        (before?.length ?? 0) < MAX_FILE_CHARACTERS ? { path, before } : [],
      );
      this.timeline.add({ ...moment, event: { ...event, output: kept(event.output), contents } });
    } else if (moment.type === 'message' || moment.type === 'turn-end') {
      const label = moment.type === 'message' ? 'The agent said' : 'The agent ended its turn';
      if (moment.event.text.trim()) this.remark({ from: 'agent', label, text: kept(moment.event.text) });
    } else this.timeline.add(moment);
  };

  addResponse(response: ResponseEvent): void {
    const { action, toUser, toAgent } = response;
    const label = whatWasDone(response).replace(/^./, (first) => first.toUpperCase());
    const text = action === 'nudge' || action === 'send-back' ? (toAgent ?? toUser) : (toUser ?? toAgent);
    this.remark({ from: 'watchdog', label, text: String(text ?? '') });
  }

  noteTokens(total: number): void {
    this.tokens[Math.max(0, this.steps.length - 1)] = total;
  }

  private remark(remark: Remark): void {
    const step = Math.max(1, this.steps.length);
    this.remarks.set(step, [...(this.remarks.get(step) ?? []), remark].slice(-MAX_REMARKS_PER_STEP));
  }

  /** From the text of the edits. A watched session's checkpoints replace this with the measured figure. */
  private growthOf({ call: { tool }, event }: ResultMoment): number {
    if (tool.kind !== 'edit' || event.status !== 'ok') return 0;
    let total = 0;
    for (const edit of tool.edits) {
      const before = edit.op === 'replace' ? undefined : event.contents?.find(({ path }) => path === edit.path)?.before;
      const known = before === undefined ? this.fileLines.get(edit.path) : lineCount(before ?? '');
      let lines = 0;
      if (edit.op === 'replace') lines = lineCount(edit.new) - lineCount(edit.old);
      else if (edit.op === 'insert') lines = lineCount(edit.text);
      else if (edit.op === 'write') lines = lineCount(edit.content) - (known ?? 0);
      else if (edit.op === 'delete') lines = -(known ?? 0);
      if (known !== undefined || edit.op === 'write') this.fileLines.set(edit.path, (known ?? 0) + lines);
      total += lines;
    }
    return total;
  }
}
