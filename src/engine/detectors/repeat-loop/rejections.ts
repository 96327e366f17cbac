import { projectPath } from '../../../base/text/paths.ts';
import { oneLine } from '../../../base/text/plain.ts';
import { editedPaths } from '../../../events/tool.ts';
import { brief } from '../../facts/runs.ts';
import type { Resolution, ResultMoment, Sighting } from '../detector.ts';

const REJECTIONS = 5;
const WINDOW_CALLS = 10;
/** One forgotten read turns down a whole batch of edits, before the agent has seen the first answer. */
const UNREAD = /not been read|must read|modified since/i;

/** `path` is empty for a malformed reply. */
type Rejection = { step: number; call: number; path: string; reason: string };

export type Rejections = { recent: Rejection[]; reported: string[] };

/** Edits to one file, or replies, that the agent's own tools keep turning down. */
export function watchRejections(
  state: Rejections,
  moment: ResultMoment,
  { calls, inBatch }: { calls: number; inBatch: boolean },
  root?: string,
): (Sighting | Resolution)[] {
  const { step, call, event } = moment;
  state.recent = state.recent.filter((one) => calls - one.call < WINDOW_CALLS);
  const over = state.reported.filter((path) => !state.recent.some((one) => one.path === path));
  state.reported = state.reported.filter((path) => !over.includes(path));
  const resolved = over.map((path) => ({ key: `rejected:${path}`, resolved: true as const }));

  const turnedDown = event.status === 'rejected' || event.status === 'failed';
  if (call.tool.kind !== 'malformed' && !(call.tool.kind === 'edit' && turnedDown)) return resolved;
  const [edited] = editedPaths(call.tool);
  const path = edited ? oneLine(projectPath(edited, root), 200) : '';
  const reason = oneLine(event.outcome?.failures[0]?.reason ?? event.output, 120);
  if ((inBatch || UNREAD.test(reason)) && state.recent.at(-1)?.reason === reason) return resolved;
  state.recent.push({ step, call: calls, path, reason });

  const alike = state.recent.filter((one) => one.path === path);
  if (alike.length < REJECTIONS) return resolved;
  if (!state.reported.includes(path)) state.reported.push(path);
  const what = path ? `edits to ${brief(path, 4)} were rejected` : 'replies could not be read as a tool call';
  const sighting: Sighting = {
    key: `rejected:${path}`,
    severity: 'warn',
    variant: path ? 'rejected-edits' : 'malformed-replies',
    onset: alike[0]?.step,
    ...(path && { path, target: path }),
    message: `In the last ${WINDOW_CALLS} calls, ${alike.length} ${what}: ${brief(reason, 14)}`,
    evidence: alike.map((one) => `Step ${one.step}: ${one.reason}`),
  };
  return [...resolved, sighting];
}
