import { parseJson } from '../../../base/text/json.ts';
import { clip, count } from '../../../base/text/plain.ts';
import { type Step, summarise } from '../../../engine/timeline.ts';
import type { CallEvent, ResultEvent } from '../../../events/event.ts';
import type { Tool } from '../../../events/tool.ts';
import { Store } from '../../../store/checkpoints/store.ts';
import { type Remark, STEPS_PER_PAGE, type StepDetail, type StepRow } from '../model.ts';
import { checkpointDiffs, diffsOfEdits, MAX_FILES } from './diffs.ts';
import type { Reader } from './reader.ts';
import { safeLine, safeOutput, safeText } from './safe.ts';

const MAX_CHARACTERS = 8000;
/** It would push the command itself out of a line. */
const LEADING_CD = /^cd \S{1,400} && /;

const shown = (text: string): string => clip(safeText(clip(text, MAX_CHARACTERS * 4)), MAX_CHARACTERS);

/** Most agents give a search as JSON, whose values say it all. */
function searchTerms(query: string): string {
  const input = parseJson(query);
  const terms =
    input && typeof input === 'object' ? Object.values(input).filter((value) => typeof value === 'string') : [];
  return terms.join('  ') || query;
}

function inputOf(tool: Tool): string | undefined {
  if (tool.kind === 'shell') return tool.command;
  if (tool.kind === 'search') return searchTerms(tool.query);
  if (tool.kind === 'delegate') return tool.task;
  if (tool.kind === 'read') return tool.range ? `${tool.path} (${tool.range})` : tool.path;
  if (tool.kind !== 'mcp' && tool.kind !== 'other') return undefined;
  return JSON.stringify(parseJson(tool.input), null, 2) ?? tool.input;
}

function toneOf({ status, outcome }: ResultEvent): StepRow['tone'] {
  if (status === 'ok' && outcome?.verdict === 'pass') return 'good';
  return outcome?.verdict === 'fail' || status === 'failed' || status === 'rejected' ? 'bad' : undefined;
}

function stepRow({ history, root }: Reader, step: Step): StepRow {
  const summary = summarise(step, root);
  const { prompt, call, result } = step;
  // A summary is cut short, and half a secret cannot be recognised. So it is made again from the whole text.
  const cut = prompt ? prompt.text : ['shell', 'search', 'delegate'].includes(call.tool.kind) && inputOf(call.tool);
  return {
    ...summary,
    summary: safeLine(cut ? cut.replace(LEADING_CD, '') : summary.summary),
    lines: history.growth[step.step - 1] || undefined,
    changed: undefined,
    lane: summary.lane && safeLine(summary.lane, 40),
    tone: result && toneOf(result),
    answered: history.remarks.get(step.step)?.latest.some(({ from }) => from === 'watchdog') || undefined,
  };
}

export const stepPage = (reader: Reader, page: number): StepRow[] =>
  reader.history.steps.slice(page * STEPS_PER_PAGE, (page + 1) * STEPS_PER_PAGE).map((step) => stepRow(reader, step));

export function stepDetail(reader: Reader, step: Step): StepDetail {
  const { prompt, call, result } = step;
  const input = prompt ? prompt.text : inputOf(call.tool);
  return {
    ...stepRow(reader, step),
    tool: call && safeLine(String(call.name), 80),
    input: input && shown(input),
    output: result && safeOutput(call, result.output),
    outputAt: result?.partOf
      ? reader.history.steps.findLast((one) => one?.call?.id === result.partOf)?.step
      : undefined,
    pending: Boolean(call && !result),
    durationMs: result?.durationMs,
    ...(call ? changesOf(reader, call, result) : { diffs: [] }),
    remarks: remarksAfter(reader, step),
  };
}

function remarksAfter({ history }: Reader, { step }: Step): Remark[] {
  const { latest = [], earlier } = history.remarks.get(step) ?? {};
  const cut: Remark[] = earlier
    ? [{ from: 'agent', label: `${count(earlier, 'earlier remark')} not shown`, text: '' }]
    : [];
  return [...cut, ...latest.map((remark) => ({ ...remark, text: shown(remark.text) }))];
}

function changesOf(
  { watched, root }: Reader,
  call: CallEvent,
  result: ResultEvent | undefined,
): Pick<StepDetail, 'diffs' | 'diffNote'> {
  const more = (all: number): string | undefined =>
    all > MAX_FILES ? `${count(all - MAX_FILES, 'more file')} not shown.` : undefined;
  let note: string | undefined;
  if (watched && result?.changes?.length) {
    try {
      const { diffs, all } = checkpointDiffs(new Store(watched.host, watched.project), call, result);
      return { diffs, diffNote: more(all) };
    } catch {
      note = 'The checkpoints of this step have expired, so only what the journal kept is shown.';
    }
  }
  const edits = call.tool.kind === 'edit' ? call.tool.edits : [];
  if (edits.length && result && result.status !== 'ok') note ??= 'This edit was not applied.';
  const { diffs, all } = diffsOfEdits(edits, result, root);
  return { diffs, diffNote: [note, more(all)].filter(Boolean).join(' ') || undefined };
}
