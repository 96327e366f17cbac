import { fingerprint } from '../../../base/text/hash.ts';
import { projectPath } from '../../../base/text/paths.ts';
import type { Bearing } from '../../../events/chance.ts';
import type { CallEvent, Checkpoint, ResultEvent } from '../../../events/event.ts';
import type { FileEdit } from '../../../events/tool.ts';
import { differsInRemarks, isProse, printsWhatFailed } from '../../../evidence/remarks.ts';
import { isTestFile } from '../../../evidence/tests/paths.ts';
import { keepRecent } from '../../facts/runs.ts';
import type { ResultMoment } from '../detector.ts';
import { isOfTheMachine, type Run, showsPass } from './run.ts';

const MAX = { traces: 10, marks: 9, edited: 8, replaced: 24 };
const BRINGS_BACK = /\bgit (?:stash|checkout|restore|reset|revert|apply)\b|(?:^|[\s;&])(?:cp|mv|patch) /;
const ONE_LINER = /^(?:python[\d.]*|node|tsx) (?:-[cep] |- |<<<)/;
const SHARED_BY_TESTS = /util|helper|base|common|fixture|support|setup/i;
const INSPECTS = /lint|--noEmit|mypy|pyright|flake8|ruff|\b(?:vet|clippy|type-?check|biome)\b|--check/;

/**
 * What lay between two runs of a test. `outside`: an effect that no comparison of code shows, such as a build's.
 * `explained`: an undo, an install or the user, after which another result is no surprise.
 */
export type Between = 'nothing' | Bearing | 'outside' | 'explained';
const ORDER: Between[] = ['nothing', 'inert', 'apart', 'near', 'outside', 'explained'];

/** One run of a test. `reason` is there if it failed. `start` and `end` are the files that the run found and left. */
export type Mark = {
  step: number;
  reason?: string;
  /** The line of the test that failed, which tells its assertions apart. */
  line?: number;
  between: Between;
  /** Its own file was edited since the run before. */
  rewritten?: boolean;
  files?: string;
  start?: Checkpoint;
  end?: Checkpoint;
};

/** A test under one command, from its first failure on. */
export type Trace = {
  test: string;
  command: string;
  /** Its latest failing run, cut down to this test. */
  failed: Run;
  marks: Mark[];
  since: Between;
  rewritten?: boolean;
  edited: string[];
};

/** `replaced`: fingerprints of the latest edits, by which an undo is known. */
export type Traces = { list: Trace[]; replaced: string[] };

export const onlyInspects = ({ shell }: CallEvent): boolean => shell?.effect === 'checks' && INSPECTS.test(shell.core);

export function noteBetween(trace: Trace, between: Between): void {
  if (ORDER.indexOf(between) > ORDER.indexOf(trace.since)) trace.since = between;
}

const nameOf = ({ path }: FileEdit): string => path.split('/').at(-1) ?? '';

/** The extension may differ: a compiled test fails in `cart.test.js` and is edited in `cart.test.ts`. */
const isOwnFile = (name: string, { test, failed }: Trace): boolean =>
  isTestFile(name) && `${failed.failures[0]?.path} ${test}`.includes(name.replace(/\w+$/, ''));

function bearingByText(edit: FileEdit, trace: Trace): Between {
  const { path = '', reason = '' } = trace.failed.failures[0] ?? {};
  if (edit.op === 'replace' && differsInRemarks(edit.old, edit.new))
    return printsWhatFailed(edit.new, reason) ? 'outside' : 'inert';
  const name = nameOf(edit);
  const isOtherTest = isTestFile(path) && isTestFile(name) && !isOwnFile(name, trace) && !SHARED_BY_TESTS.test(name);
  return isProse(name) || isOtherTest ? 'apart' : 'near';
}

function undoes({ replaced }: Traces, edit: FileEdit): boolean {
  if (edit.op !== 'replace' || differsInRemarks(edit.old, edit.new)) return false;
  const isUndo = replaced.includes(fingerprint(`${edit.path}\0${edit.new}\0${edit.old}`));
  keepRecent(replaced, fingerprint(`${edit.path}\0${edit.old}\0${edit.new}`), MAX.replaced);
  return isUndo;
}

/** What a call puts between two runs, but for its edits. A run of tests counts for what else it does. */
export function betweenOf({ tool, shell }: CallEvent, wrote: boolean, isTest: boolean): Between {
  if (tool.kind !== 'shell' || !shell) return /^(?:mcp|delegate|poll)$/.test(tool.kind) ? 'outside' : 'nothing';
  if (shell.effect === 'reads') return 'nothing';
  if (shell.changesEnvironment || shell.syncs || BRINGS_BACK.test(tool.command)) return 'explained';
  if (shell.effect === 'writes') return 'near';
  if (isTest || INSPECTS.test(shell.core)) return 'nothing';
  if (!ONE_LINER.test(shell.core)) return 'outside';
  return wrote || /write|open\(/.test(tool.command) ? 'near' : 'nothing';
}

export function noteCall(traces: Traces, moment: ResultMoment, isTest: boolean, root?: string): void {
  const { call, event, wrote, changed } = moment;
  if (event.status === 'refused' || event.status === 'rejected') return;
  const edits = call.tool.kind === 'edit' && wrote ? call.tool.edits : [];
  const isUndo = edits.filter((edit) => undoes(traces, edit)).length > 0;
  // An ignored file, such as .env, is in no checkpoint.
  const isUnseen = edits.length > 0 && call.checkpoint !== undefined && call.checkpoint.tree === event.checkpoint?.tree;
  for (const trace of traces.list) {
    noteBetween(trace, isUndo ? 'explained' : isUnseen ? 'outside' : betweenOf(call, wrote, isTest));
    for (const edit of edits) noteBetween(trace, bearingByText(edit, trace));
    if (edits.some((edit) => isOwnFile(nameOf(edit), trace))) trace.rewritten = true;
    if (!isTest) for (const path of changed) keepRecent(trace.edited, projectPath(path, root), MAX.edited);
  }
}

/** This run's mark for a test, or nothing where the run does not show how it went. */
export function markOf(trace: Trace, run: Run, call: CallEvent, result: ResultEvent, files?: string): Mark | undefined {
  const { reason, path, line } = run.failures.find(({ test }) => test === trace.test) ?? {};
  if (reason === undefined && !showsPass(run, trace.test, trace.failed)) return undefined;
  const last = trace.marks.at(-1);
  // Earlier files with their earlier result: a fix was taken out to see the test fail, or put back.
  const isReturn =
    files !== undefined &&
    files !== last?.files &&
    trace.marks.some((mark) => mark.files === files && (mark.reason === undefined) === (reason === undefined));
  const isExplained = isReturn || [reason, last?.reason].some((text) => text && isOfTheMachine(text));
  const start = call.shell?.effect === 'writes' ? result.checkpoint : call.checkpoint;
  return {
    step: run.step,
    reason,
    line: path && isTestFile(path) ? line : undefined,
    between: isExplained ? 'explained' : trace.since,
    rewritten: trace.rewritten,
    files,
    start,
    end: result.checkpoint,
  };
}

/** Returns the traces that the run added to. */
export function noteRun({ list }: Traces, run: Run, command: string, moment: ResultMoment, files?: string): Trace[] {
  for (const { test } of run.failures) {
    if (!test || list.some((trace) => trace.test === test && trace.command === command)) continue;
    keepRecent(list, { test, command, failed: run, marks: [], since: 'explained', edited: [] }, MAX.traces);
  }
  return [...list].filter((trace) => {
    const mark = trace.command === command && markOf(trace, run, moment.call, moment.event, files);
    if (!mark) return false;
    keepRecent(trace.marks, mark, MAX.marks);
    Object.assign(trace, { since: 'nothing', rewritten: undefined });
    if (mark.reason === undefined) return true;
    const failures = run.failures.filter(({ test }) => test === trace.test);
    trace.failed = { ...run, failures, passed: '', skipped: '' };
    keepRecent(list, trace, MAX.traces);
    return true;
  });
}
