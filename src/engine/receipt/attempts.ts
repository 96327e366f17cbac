import { fingerprint } from '../../base/text/hash.ts';
import { projectPath } from '../../base/text/paths.ts';
import type { Outcome } from '../../events/outcome.ts';
import { unixCore } from '../../events/shell.ts';
import type { FileEdit } from '../../events/tool.ts';
import { normalise } from '../../evidence/results/normalise.ts';
import type { Moment, ResultMoment } from '../detectors/detector.ts';
import { fixedFiles } from '../facts/faults/attempt.ts';
import type { Fault } from '../facts/faults/fault.ts';
import { commandId, outcomeOfRun } from '../facts/runs.ts';

const MAX = { patches: 24, lines: 3, lineLength: 80, checks: 6, commandLength: 120, editLength: 600 };
const TAKES_BACK = /\bgit (?:reset --hard|stash\b(?! (?:list|show))|checkout|restore|revert|apply)|\bpatch -/;

/** A change to one file that, as far as later calls show, is still there. */
export type Patch = {
  step: number;
  path: string;
  /** Some of the lines that it added. With none, any later change to the file may have taken it back. */
  lines: string[];
  /** The check or the reported fault that it did not mend. */
  outlivedBy?: string;
  /** A later change did. */
  superseded?: boolean;
};

export type Patches = {
  patches: Patch[];
  /** The checks that are failing, with how and when they last did. */
  failing: { id: string; failure: string; step: number; tests: boolean }[];
  /** The latest command whose pass ended a failure, where it is short enough to quote. */
  passed?: string;
};

export const startPatches = (): Patches => ({ patches: [], failing: [] });

const linesOf = (text: string): string[] =>
  text
    .split('\n')
    .map((line) => line.trim())
    .filter((line) => /\w/.test(line));
const without = (text: string, other: string): string[] =>
  linesOf(text).filter((line) => !linesOf(other).includes(line));

/** A journal keeps only the ends of a longer edit, and a live session must agree with a saved one. */
const isShort = (edit: FileEdit): edit is FileEdit & { op: 'replace' } =>
  edit.op === 'replace' && Math.max(edit.old.length, edit.new.length) <= MAX.editLength;

function survivors({ lines }: Patch, edits: FileEdit[]): string[] {
  const [only] = edits;
  if (only?.op === 'write' && edits.length === 1 && only.content.length <= MAX.editLength)
    return lines.filter((line) => only.content.includes(line));
  if (edits.length === 0 || !edits.every(isShort)) return [];
  const removed = edits.flatMap((edit) => without(edit.old, edit.new));
  return lines.filter((line) => !removed.some((gone) => gone.includes(line) || line.includes(gone)));
}

function notePatches(state: Patches, moment: ResultMoment, root?: string): void {
  const {
    call: { tool, shell },
    changed,
    step,
    event,
  } = moment;
  if (shell?.syncs || (tool.kind === 'shell' && !event.changes && TAKES_BACK.test(tool.command))) state.patches = [];
  const editsOf = (path: string): FileEdit[] =>
    tool.kind === 'edit' ? tool.edits.filter((edit) => projectPath(edit.path, root) === path) : [];
  state.patches = state.patches.flatMap((patch) => {
    if (!changed.includes(patch.path)) return patch;
    const lines = survivors(patch, editsOf(patch.path));
    return lines.length ? { ...patch, lines } : [];
  });
  if (
    tool.kind === 'shell' &&
    (TAKES_BACK.test(tool.command) || shell?.effect !== 'writes' || /^(?:rm|mv)\b/.test(unixCore(shell)))
  )
    return;
  for (const path of fixedFiles(moment, root !== undefined).slice(0, MAX.patches)) {
    const added = editsOf(path).flatMap((edit) => (isShort(edit) ? without(edit.new, edit.old) : []));
    state.patches.push({
      step,
      path,
      lines: added.filter(({ length }) => length <= MAX.lineLength).slice(0, MAX.lines),
    });
  }
  state.patches = state.patches.slice(-MAX.patches);
}

/** A wrong value that has become another wrong value is the same failure. */
const failureOf = ({ failures, counts }: Outcome): string =>
  fingerprint(
    JSON.stringify([
      counts?.failed,
      failures
        .map(({ test, path, reason }) => `${test ?? path} ${normalise(reason).replace(/-?\d[\d.]*/g, '0')}`)
        .sort(),
    ]),
  );

/** The fault is over. Unless a later change mended it, those before may have been right, and only waited for a restart. */
function settle({ patches }: Patches, id: string, lastSeen: number): void {
  const wasMended = patches.some(({ step }) => step > lastSeen);
  for (const patch of patches.filter(({ outlivedBy }) => outlivedBy === id))
    Object.assign(patch, { outlivedBy: 'nothing', superseded: wasMended });
}

function noteRun(state: Patches, moment: ResultMoment): void {
  const outcome = outcomeOfRun(moment);
  const { call, step } = moment;
  if (!outcome || outcome.verdict === 'unclear' || (call.shell?.effect === 'writes' && !call.shell.runsTests)) return;
  const [id, tests] = [commandId(call), Boolean(outcome.runner)];
  if (outcome.verdict === 'pass') {
    const isWholeSuite = tests && !call.shell?.selectsTests;
    const mended = state.failing.filter((check) => check.id === id || (check.tests && isWholeSuite));
    state.failing = state.failing.filter((check) => !mended.includes(check));
    for (const check of mended) settle(state, check.id, check.step);
    const { command = '' } = call.tool.kind === 'shell' && call.shell?.effect !== 'writes' ? call.tool : {};
    if (mended.length > 0)
      state.passed = command.length > MAX.commandLength || command.includes('\n') ? undefined : command;
    return;
  }
  const failure = failureOf(outcome);
  const last = state.failing.find((check) => check.id === id);
  // With several failures of a compiler, or none named, a change can be right and not show.
  const isTelling = outcome.failures.length > 0 && !outcome.partial && !call.shell?.does;
  if (last?.failure === failure && isTelling)
    for (const patch of state.patches) if (patch.step > last.step) patch.outlivedBy ??= id;
  state.failing = [...state.failing.filter((check) => check !== last), { id, failure, step, tests }].slice(-MAX.checks);
}

/** A fault that the person or CI reports is over when the person says so, or when a run passes after the latest fix. */
function noteFault(state: Patches, moment: Moment, fault: Fault): void {
  const id = `fault ${fault.askedAt}`;
  const [failed, reportedAt] = [fault.outlived.at(-1), fault.reports.at(-1)?.step ?? 0];
  if (!failed) return;
  if (fault.back === 'same')
    for (const patch of state.patches)
      if (patch.step >= failed.step && patch.step < reportedAt && failed.files.includes(patch.path))
        patch.outlivedBy ??= id;
  // A fault that came back after its fix had been tried is not one that the tests show.
  const isOver =
    moment.type === 'prompt'
      ? moment.event.tone?.movesOn
      : moment.type === 'result' &&
        !failed.triedBy &&
        fault.attempt?.files.length &&
        moment.event.outcome?.runner &&
        outcomeOfRun(moment)?.verdict === 'pass';
  if (isOver) settle(state, id, reportedAt);
}

export function followAttempts(state: Patches, moment: Moment, faults: readonly Fault[], root?: string): void {
  if (moment.type === 'result') {
    notePatches(state, moment, root);
    noteRun(state, moment);
  }
  for (const fault of faults) noteFault(state, moment, fault);
}
