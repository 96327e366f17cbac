import { shortId } from '../../../base/text/hash.ts';
import { oneLine } from '../../../base/text/plain.ts';
import type { Outcome } from '../../../events/outcome.ts';
import type { FileEdit } from '../../../events/tool.ts';
import { changedCode } from '../../../evidence/tone/code-change.ts';
import type { ResultMoment } from '../detector.ts';

const LIMITS = { runs: 8, changes: 12, failures: 8, names: 200 };

export type Run = {
  /** The command and where it ran, hashed. */
  key: string;
  command: string;
  step: number;
  tests: boolean;
  failed: boolean;
  /** The same command had failed before, so it is what the agent is trying to get working. */
  again?: boolean;
  /** The file state that it ran on. */
  files?: string;
  counts?: Outcome['counts'];
  /** `passedAt`: the step at which this test was seen to pass, if it had never failed before that. */
  failures: { test?: string; path?: string; reason: string; passedAt?: number }[];
};

/** What has been run and changed, as far as a claim can be checked against it. */
export type RunRecord = {
  /** The latest run of each command, oldest first. */
  runs: Run[];
  /** The latest change to each file of code, oldest first. */
  changes: { path: string; step: number; edited: boolean }[];
  /** By hashed name, the step at which a test, or every test of a command, last passed. 0: it failed from the start. */
  passes: [string, number][];
  /** The latest step that may have checked the work in a way that we cannot read. */
  unreadAt: number;
  /** The latest step that ran a program with no clear outcome. It may have shown a fix, but ran no tests. */
  triedAt?: number;
  /** The latest step that may have mended a failure without touching code. */
  disturbedAt: number;
  /** The file state on which tests last passed. */
  provenFiles?: string;
  /** The agent's changes are set aside, so runs say nothing about them. */
  stashed?: boolean;
};

export const startRecord = (): RunRecord => ({ runs: [], changes: [], passes: [], unreadAt: 0, disturbedAt: 0 });

function replace<Item>(list: Item[], item: Item, same: (other: Item) => boolean, max: number): void {
  const at = list.findIndex(same);
  if (at >= 0) list.splice(at, 1);
  if (list.push(item) > max) list.shift();
}

function notePasses(record: RunRecord, run: Run, outcome: Outcome): void {
  const passes = new Map(record.passes);
  const set = (name: string, step: number): void => {
    if (step && passes.get(name) === 0) return;
    passes.delete(name);
    passes.set(name, step);
  };
  // A run that named all of its failures vouches for the rest of its tests.
  const whole = passes.get(run.key);
  for (const failure of run.failures) {
    const name = shortId(failure.test ?? '');
    const passedAt = failure.test ? (passes.get(name) ?? whole) : undefined;
    if (passedAt && record.changes.some(({ step }) => step > passedAt)) failure.passedAt = passedAt;
    if (failure.test) set(name, failure.passedAt ?? 0);
  }
  for (const name of outcome.passed) set(shortId(name), run.step);
  const named =
    !outcome.partial && outcome.failures.length <= LIMITS.failures && outcome.failures.every(({ test }) => test);
  if (
    !run.failed ||
    (named && outcome.counts?.passed && !whole && !/ (?:-x|--bail|--maxfail|--?fail-?fast)\b/.test(run.command))
  )
    set(run.key, run.step);
  record.passes = [...passes].slice(-LIMITS.names);
}

function noteRun(record: RunRecord, { call, event, step, before }: ResultMoment, outcome: Outcome): void {
  const { core = '', environment = '', runsTests } = call.shell ?? {};
  const run: Run = {
    key: shortId(`${core}\0${environment}`),
    command: oneLine(core, 100),
    step,
    tests: Boolean(runsTests || outcome.runner),
    failed: outcome.verdict === 'fail',
    files: event.changes?.length ? undefined : before.id,
    counts: outcome.counts,
    failures: outcome.failures
      .slice(0, LIMITS.failures)
      .map(({ test, path, reason }) => ({ test, path, reason: oneLine(reason, 120) })),
  };
  if (record.runs.some(({ key, failed }) => failed && key === run.key)) run.again = true;
  if (run.tests && !run.failed) record.provenFiles = run.files;
  if (run.tests) notePasses(record, run, outcome);
  // Scripts and builds must not push the last test run out.
  const others = record.runs.filter(({ tests }) => !tests);
  if (!run.tests && others.length >= 3) record.runs = record.runs.filter((known) => known !== others[0]);
  replace(record.runs, run, ({ key }) => key === run.key, LIMITS.runs);
}

const HOUSEKEEPING = /^(?:git (?!commit|push)|mkdir|rm|mv|cp|chmod|touch|kill|pkill|cd|echo|cat|sed|ln)\b/;
const MAY_RUN_TESTS =
  /test|spec|check|verif|validat|\bci\b|^git (?:commit|push)|^gh (?:run|pr)|^(?:make|just|mise|task|tox|nox)\b/i;

const unwrapped = (code: string): string => code.replace(/\s*\n\s*/g, ' ').replace(/,? ?([)\]}])|([([{]) /g, '$1$2');

/** It breaks or joins lines, as a formatter asks. In Python a line's end and indent have meaning. */
const onlyRewraps = (edit: FileEdit): boolean =>
  edit.op === 'replace' &&
  !edit.path.endsWith('.py') &&
  edit.old.length + edit.new.length < 5000 &&
  unwrapped(edit.old) === unwrapped(edit.new);

export function noteResult(record: RunRecord, moment: ResultMoment, rootKnown: boolean): void {
  const { call, event, step } = moment;
  const { tool, shell } = call;
  if (event.status === 'refused' || event.status === 'rejected') return;
  if (shell?.syncs) {
    Object.assign(record, startRecord());
    return;
  }
  const command = tool.kind === 'shell' ? tool.command : '';
  const stashes = /\bgit stash\b(?! (?:pop|apply|list|show|drop))/.test(command);
  const onOldCode = stashes || record.stashed;
  record.stashed = (onOldCode && !/\bgit stash (?:pop|apply)\b/.test(command)) || undefined;
  if (onOldCode) {
    // The agent looked for itself at how things were, which is better evidence than ours.
    if (shell?.runsTests && event.outcome?.verdict !== 'pass') {
      record.passes = [];
      for (const failure of record.runs.flatMap(({ failures }) => failures)) failure.passedAt = undefined;
    }
    return;
  }
  // Formatters and clean-ups write too, so only a change that the call spells out counts.
  const spelt =
    tool.kind === 'edit'
      ? !tool.edits.every(onlyRewraps)
      : shell?.writes?.length && !/^(?:rm|git|mv|cp)\b/.test(shell.core);
  const edited =
    tool.kind === 'edit' ? tool.edits.some(({ op }) => op !== 'write') : !/^(?:cat|tee|echo|printf)\b/.test(command);
  for (const path of spelt ? changedCode(tool, moment.changed, rootKnown) : [])
    replace(record.changes, { path, step, edited }, (known) => known.path === path, LIMITS.changes);
  if (moment.wrote || shell?.changesEnvironment || shell?.effect === 'may-write') record.disturbedAt = step;

  const { outcome } = event;
  const runs = shell && shell.effect !== 'reads' && (shell.runsTests || !HOUSEKEEPING.test(shell.core));
  // Passing tests log errors too, so a failure needs the exit code or the runner's word. A subagent's may be in a tree of its own.
  const certain = event.status === 'failed' || Boolean(outcome?.runner);
  const readable = outcome && (outcome.verdict === 'pass' || (outcome.verdict === 'fail' && certain && !call.lane));
  if (runs && readable) noteRun(record, moment, outcome);
  // A file that was only ever written whole, and then run by name, is a script of its own that no test depends on.
  if (runs && !shell.runsTests)
    record.changes = record.changes.filter(({ path, edited }) => edited || !shell.core.includes(path));
  const mayTest = shell
    ? (runs || shell.waits) &&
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
