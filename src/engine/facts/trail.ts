import { projectPath } from '../../base/text/paths.ts';
import { listed, oneLine } from '../../base/text/plain.ts';
import type { CallEvent } from '../../events/event.ts';
import type { Outcome } from '../../events/outcome.ts';
import type { ResultMoment } from '../detectors/detector.ts';
import { isEdit } from './attempts.ts';
import { brief, commandId, commandOf, keepRecent, outcomeOfRun } from './runs.ts';

const MAX = { checks: 12, edits: 12, opened: 80, namesInCall: 12 };

/** `goodAt` is its latest run that passed or failed less than ever, and `firstEdit` the first edit after that. */
type Check = { id: string; command: string; fewest?: number; goodAt?: number; firstEdit?: number };

/** What a lane has edited, checked and looked at since the instruction. */
export type Trail = {
  firstEdit?: number;
  /** Each file's latest edit. */
  edits: { step: number; path: string }[];
  checks: Check[];
  /** Names without their folders. A full list may have missed some. */
  opened: string[];
};

export const startTrail = (): Trail => ({ edits: [], checks: [], opened: [] });

const nameOf = (path: string): string => path.slice(-80).split(/[\\/]/).at(-1) ?? '';

export function noteTrail(trail: Trail, moment: ResultMoment): void {
  const { step, call, changed } = moment;
  const edited = isEdit(moment) && !call.shell?.syncs;
  if (edited) {
    for (const start of [trail, ...trail.checks]) start.firstEdit ??= step;
    for (const path of changed.slice(0, MAX.edits).map((whole) => oneLine(whole, 200)))
      keepRecent(trail.edits, trail.edits.find((edit) => edit.path === path) ?? { step, path }, MAX.edits).step = step;
  }
  for (const name of [...lookedAt(call), ...(edited ? changed : [])].map(nameOf))
    if (trail.opened.length < MAX.opened && !trail.opened.includes(name)) trail.opened.push(name);
  const outcome = outcomeOfRun(moment);
  if (outcome && (outcome.verdict === 'pass' || outcome.counts?.passed)) noteCheck(trail, outcome, moment);
}

function lookedAt({ tool, shell }: CallEvent): string[] {
  if (tool.kind === 'read') return [tool.path];
  const searched = tool.kind === 'search' ? tool.query : tool.kind === 'mcp' ? tool.input : '';
  const text = tool.kind === 'shell' && shell?.effect === 'reads' ? tool.command : searched;
  const names = text.slice(0, 1000).split(/[\s"'\\;|]+/);
  return [...(shell?.reads ?? []), ...names.filter((name) => /\.[a-z]{1,6}$/.test(name)).slice(0, MAX.namesInCall)];
}

function noteCheck(trail: Trail, { verdict, counts }: Outcome, { call, step }: ResultMoment): void {
  const id = commandId(call);
  const known = trail.checks.find((check) => check.id === id);
  const check = keepRecent(
    trail.checks,
    known ?? { id, command: commandOf(call).replace(/ \.(?:\/\.\.\.)?$/, '') },
    MAX.checks,
  );
  const failed = verdict === 'pass' ? 0 : (counts?.failed ?? 0);
  if (failed === 0 || failed < (check.fewest ?? 0)) Object.assign(check, { goodAt: step, firstEdit: undefined });
  check.fewest = check.fewest ? Math.min(check.fewest, failed) : failed;
}

/** The step of the first edit since this check, or a wider form of it, last passed or got better. */
export function firstAttempt(trail: Trail, call: CallEvent): number | undefined {
  const [id, command] = [commandId(call), commandOf(call)];
  const [latest] = trail.checks
    .filter((check) => check.goodAt && (check.id === id || command.startsWith(`${check.command} `)))
    .sort((a, b) => (b.goodAt ?? 0) - (a.goodAt ?? 0));
  return (latest ?? trail).firstEdit;
}

/** What has been tried since `onset`, and the file that the failure names if it was never opened, or else `next`. */
export function adviceFrom(trail: Trail, onset: number, moment: ResultMoment, next: string, root?: string): string {
  const files = trail.edits.filter(({ step }) => step >= onset).map(({ path }) => brief(path, 1));
  const command = `\`${brief(commandOf(moment.call), 5)}\``;
  const tried = files.length ? `Tried: edits to ${listed(files, 2)}, checked with ${command}.` : `Tried: ${command}.`;
  const unread = moment.event.outcome?.failures.find(({ path }) => path && !trail.opened.includes(nameOf(path)));
  if (!unread?.path || trail.opened.length >= MAX.opened) return `${tried} ${next}`;
  const place = `${brief(projectPath(unread.path, root), 2)}${unread.line ? `:${unread.line}` : ''}`;
  return `${tried} The failure points to ${place}, not opened since the last instruction. Read that first.`;
}
