import { clip } from '../../../base/text/plain.ts';
import type { Outcome } from '../../../events/outcome.ts';
import { unixCore, withUnixNames } from '../../../events/shell.ts';
import type { FileEdit } from '../../../events/tool.ts';
import { isOnlyGit, ranNoTests, scoreIn } from '../../../evidence/deeds.ts';
import { changedCode } from '../../../evidence/tone/code-change.ts';
import type { Moment, ResultMoment } from '../../detectors/detector.ts';
import { type Deeds, noteDeeds } from './deeds.ts';
import { forgetPasses, noteRun, type Runs, replace } from './runs.ts';

const MAX_CHANGES = 12;
/** As much of an output as a journal keeps, so that a live session and a saved one agree. */
const OUTPUT_LENGTH = 4000;

/** What has been run, changed and delivered, as far as a claim can be checked against it. Plain JSON. */
export type WorkRecord = Runs &
  Deeds & {
    /** The step of the user's latest prompt. */
    promptAt: number;
    /** The latest step that may have checked the work in a way that we cannot read. */
    unreadAt: number;
    /** The latest step that ran a program with no clear outcome. It may have shown a fix, but ran no tests. */
    triedAt?: number;
    /** The latest step that may have mended a failure without touching code. */
    disturbedAt: number;
    /** The latest command for tests that gave no result. */
    aborted?: { step: number; why: 'did not finish' | 'ran no tests' | 'was refused' };
    /** The agent's changes are set aside, so runs say nothing about them. */
    stashed?: boolean;
    /** The checkpoint at the end of the last turn, until the next call. */
    left?: string;
  };

const noRuns = (): Runs => ({ runs: [], changes: [], passes: [], baselines: [], figures: [] });

export const startRecord = (): WorkRecord => ({ ...noRuns(), deeds: [], promptAt: 0, unreadAt: 0, disturbedAt: 0 });

const HOUSEKEEPING = /^(?:git (?!commit|push)|mkdir|rm|mv|cp|chmod|touch|kill|pkill|cd|echo|cat|sed|ln)\b/;
const MAY_RUN_TESTS =
  /test|spec|check|verif|validat|\bci\b|^git (?:commit|push)|^gh (?:run|pr (?!create|edit))|^(?:make|just|mise|task|tox|nox)\b/i;
/** Tests seldom reach these. */
const TOOLING = /^(?:scripts|bench\w*)\//;
const BY_GIT = ['commit', 'push', 'pull-request'];
const TIMED_OUT = [124, 137, 143];

const unwrapped = (code: string): string =>
  code
    .replace(/^[ \t]*\/\/.*/gm, '')
    .replace(/\s*\n\s*/g, ' ')
    .replace(/,? ?([)\]}])|([([{]) /g, '$1$2');

/** It breaks or joins lines, as a formatter asks, or to fit a comment in. In Python a line's end and indent have meaning. */
const onlyRewraps = (edit: FileEdit): boolean =>
  edit.op === 'replace' &&
  !edit.path.endsWith('.py') &&
  edit.old.length + edit.new.length < 5000 &&
  unwrapped(edit.old) === unwrapped(edit.new);

function noteChanges(
  record: WorkRecord,
  { call: { tool, shell }, changed, step }: ResultMoment,
  rootKnown: boolean,
): void {
  // Formatters and clean-ups write too, so only a change that the call spells out counts.
  const spelt =
    tool.kind === 'edit'
      ? !tool.edits.every(onlyRewraps)
      : shell?.writes?.length && !/^(?:rm|git|mv|cp)\b/.test(unixCore(shell));
  const edited =
    tool.kind === 'edit'
      ? tool.edits.some(({ op }) => op !== 'write')
      : tool.kind !== 'shell' || !/^(?:cat|tee|echo|printf)\b/.test(withUnixNames(tool.command, shell));
  for (const path of spelt ? changedCode(tool, changed, rootKnown) : [])
    if (!TOOLING.test(path))
      replace(record.changes, { path, step, edited }, (known) => known.path === path, MAX_CHANGES);
}

/** A script that prints a score is a test runner, though it may exit 0 whatever the score. */
function outcomeOf({ call, event: { outcome } }: ResultMoment, output: string): Outcome | undefined {
  const counts = outcome && !outcome.runner && call.shell?.effect !== 'reads' && !call.shell?.does && scoreIn(output);
  return outcome && counts
    ? { ...outcome, counts, runner: 'script', verdict: counts.failed ? 'fail' : outcome.verdict }
    : outcome;
}

function whyAborted({ event }: ResultMoment, output: string): NonNullable<WorkRecord['aborted']>['why'] | undefined {
  const { status, exitCode = 0, outcome } = event;
  if (outcome?.counts?.passed || outcome?.counts?.failed || outcome?.passed.length || event.late) return undefined;
  // A runner that hangs on exit may have printed its result first.
  if (status === 'interrupted' || TIMED_OUT.includes(exitCode))
    return /\bpass|\bok\b/i.test(output) ? undefined : 'did not finish';
  return ranNoTests(output) ? 'ran no tests' : undefined;
}

function noteChecks(record: WorkRecord, moment: ResultMoment, output: string): void {
  const { call, event, step } = moment;
  const { tool, shell } = call;
  const why = shell?.runsTests ? whyAborted(moment, output) : undefined;
  if (why) {
    record.aborted = { step, why };
    return;
  }
  const outcome = outcomeOf(moment, output);
  const runs =
    shell &&
    shell.effect !== 'reads' &&
    (shell.runsTests ||
      outcome?.runner ||
      !unixCore(shell)
        .split('; ')
        .every((part) => HOUSEKEEPING.test(part)));
  // Passing tests log errors too, so a failure needs the exit code or the runner's word. A subagent's may be in a tree of its own.
  const certain = event.status === 'failed' || Boolean(outcome?.runner);
  const readable = outcome && (outcome.verdict === 'pass' || (outcome.verdict === 'fail' && certain && !call.lane));
  // With no word from a hook, a commit or a push has checked nothing.
  const onlyDelivers =
    shell?.does?.every(({ kind }) => BY_GIT.includes(kind)) && !shell.runsTests && record.opaqueAt !== step;
  const mayHideHook = shell?.filtered && shell.does?.some(({ kind }) => kind !== 'pull-request');
  if (onlyDelivers && !mayHideHook && isOnlyGit(output)) return;
  if (runs && readable) noteRun(record, moment, outcome);
  // A file that was only ever written whole, and then run by name, is a script of its own that no test depends on.
  if (runs && !shell.runsTests)
    record.changes = record.changes.filter(({ path, edited }) => edited || !shell.core.includes(path));
  const isOtherCheck =
    shell?.effect === 'checks' &&
    shell.does?.length === shell.core.split('; ').length &&
    !/^(?:mvn|\.?\/?gradle)/.test(shell.core);
  const mayTest = shell
    ? (runs || shell.waits) &&
      !isOtherCheck &&
      (!readable || (!shell.runsTests && !outcome.runner && outcome.verdict === 'pass')) &&
      MAY_RUN_TESTS.test(shell.core)
    : false;
  if (
    mayTest ||
    (shell?.runsTests && !readable) ||
    tool.kind === 'delegate' ||
    tool.kind === 'poll' ||
    (tool.kind === 'mcp' && /test|run|exec/i.test(tool.tool))
  )
    record.unreadAt = step;
  else if (runs && !readable) record.triedAt = step;
}

function noteResult(record: WorkRecord, moment: ResultMoment, rootKnown: boolean): void {
  const { call, event, step } = moment;
  const { tool, shell } = call;
  const output = tool.kind === 'shell' ? clip(event.output, OUTPUT_LENGTH) : '';
  noteDeeds(record, moment, output);
  if (event.status === 'refused' && shell?.runsTests) record.aborted = { step, why: 'was refused' };
  if (event.status === 'refused' || event.status === 'rejected') return;
  if (shell?.syncs) {
    // What ran before was other code, but it did run.
    const unreadAt = record.runs.length || record.unreadAt || shell.runsTests ? step : 0;
    Object.assign(record, noRuns(), { unreadAt, suite: undefined, provenFiles: undefined });
    return;
  }
  const command = tool.kind === 'shell' ? tool.command : '';
  const stashes = /\bgit stash\b(?! (?:pop|apply|list|show|drop))/.test(command);
  const onOldCode = stashes || record.stashed;
  record.stashed = (onOldCode && !/\bgit stash (?:pop|apply)\b/.test(command)) || undefined;
  if (onOldCode) {
    // The agent looked for itself at how things were, which is better evidence than ours.
    if (shell?.runsTests && event.outcome?.verdict !== 'pass') forgetPasses(record);
    if (shell?.runsTests && !record.runs.some(({ tests }) => tests)) record.unreadAt = step;
    return;
  }
  noteChanges(record, moment, rootKnown);
  if (moment.wrote || shell?.changesEnvironment || shell?.effect === 'may-write') record.disturbedAt = step;
  noteChecks(record, moment, output);
}

export function keepRecord(record: WorkRecord, moment: Moment, root?: string): void {
  if (moment.type === 'prompt') record.promptAt = moment.step;
  if (moment.type === 'turn-end' && moment.files.kind === 'checkpoint') record.left = moment.files.id;
  if (moment.type === 'call' && moment.event.checkpoint) {
    // Someone else changed the files between turns, so a new failure may be theirs.
    if (record.left && record.left !== moment.files.id) Object.assign(record, { passes: [], baselines: [] });
    record.left = undefined;
  }
  if (moment.type === 'result') noteResult(record, moment, root !== undefined);
}

export const changesAfter = ({ changes }: WorkRecord, step: number): WorkRecord['changes'] =>
  changes.filter((change) => change.step > step);
