import { shortId } from '../../../base/text/hash.ts';
import { oneLine } from '../../../base/text/plain.ts';
import type { Outcome } from '../../../events/outcome.ts';
import type { ShellTraits } from '../../../events/shell.ts';
import type { ResultMoment } from '../../detectors/detector.ts';
import { commandId } from '../runs.ts';

const LIMITS = { runs: 8, failures: 8, names: 200, baselines: 12, figures: 24 };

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
  runner?: string;
  /** It picked some tests out. */
  narrowed?: ShellTraits['selectsTests'];
  /** The first run of the same tests, where fewer of them failed and code has changed since. */
  better?: { step: number; failed: number };
  /** `passedAt`: the step at which this test was seen to pass, if it had never failed before that. */
  failures: { test?: string; path?: string; reason: string; passedAt?: number }[];
};

/** The first counts that a command gave. */
type Baseline = Pick<Run, 'step' | 'runner' | 'narrowed'> & {
  id: string;
  place: string;
  failed: number;
  total: number;
};

export type Runs = {
  /** The latest run of each command, oldest first. */
  runs: Run[];
  /** The latest change to each file of code, oldest first. */
  changes: { path: string; step: number; edited: boolean }[];
  /** By hashed name, the step at which a test, or every test of a command, last passed. 0: it failed from the start. */
  passes: [string, number][];
  baselines: Baseline[];
  /** The latest numbers that test runs printed beside "passed" or "tests". One output may hold several summaries. */
  figures: number[];
  /** The latest run that picked no tests out, and gave counts. */
  suite?: Pick<Run, 'step' | 'runner'> & { total: number };
  /** The file state on which tests last passed. */
  provenFiles?: string;
};

export const totalOf = ({ counts }: Pick<Run, 'counts'>): number => (counts ? counts.passed + counts.failed : 0);

export function replace<Item>(list: Item[], item: Item, same: (other: Item) => boolean, max: number): void {
  const at = list.findIndex(same);
  if (at >= 0) list.splice(at, 1);
  if (list.push(item) > max) list.shift();
}

/** Nothing that passed before says any longer whose a failure is. */
export function forgetPasses(record: Runs): void {
  record.passes = [];
  record.baselines = [];
  for (const run of record.runs) {
    run.better = undefined;
    for (const failure of run.failures) failure.passedAt = undefined;
  }
}

function noteCounts(record: Runs, run: Run, { call, event }: ResultMoment): void {
  const printed = [...event.output.slice(-2000).matchAll(/\b(\d{1,7}) (?:pass|tests?\b|total|examples)/g)];
  record.figures = [...new Set([...record.figures, ...printed.map(([, number]) => Number(number))])].slice(
    -LIMITS.figures,
  );
  const { step, runner, narrowed, counts } = run;
  const total = totalOf(run);
  if (!counts || !total) return;
  if (!narrowed) record.suite = { step, runner, total };
  const [id, place] = [commandId(call), shortId(call.shell?.environment ?? '')];
  // A test that is new since then may have laid an old fault bare.
  const first = record.baselines.find(
    (known) =>
      known.total >= total &&
      (known.id === id ||
        (!known.narrowed && known.place === place && known.runner === runner && (narrowed || known.total === total))),
  );
  if (first && first.failed < counts.failed && record.changes.some((change) => change.step > first.step))
    run.better = { step: first.step, failed: first.failed };
  if (!record.baselines.some((known) => known.id === id) && record.baselines.length < LIMITS.baselines)
    record.baselines.push({ id, place, step, runner, narrowed, total, failed: counts.failed });
}

function notePasses(record: Runs, run: Run, outcome: Outcome): void {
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

export function noteRun(record: Runs, moment: ResultMoment, outcome: Outcome): void {
  const { call, event, step, before } = moment;
  const { core = '', environment = '', runsTests, selectsTests } = call.shell ?? {};
  const run: Run = {
    key: shortId(`${core}\0${environment}`),
    command: oneLine(core, 100),
    step,
    tests: Boolean(runsTests || outcome.runner),
    failed: outcome.verdict === 'fail',
    files: event.changes?.length ? undefined : before.id,
    counts: outcome.counts,
    runner: outcome.runner,
    narrowed: selectsTests,
    failures: outcome.failures
      .slice(0, LIMITS.failures)
      .map(({ test, path, reason }) => ({ test, path, reason: oneLine(reason, 120) })),
  };
  if (record.runs.some(({ key, failed }) => failed && key === run.key)) run.again = true;
  if (run.tests && !run.failed) record.provenFiles = run.files;
  if (run.tests) notePasses(record, run, outcome);
  if (run.tests) noteCounts(record, run, moment);
  // Scripts and builds must not push the last test run out.
  const others = record.runs.filter(({ tests }) => !tests);
  if (!run.tests && others.length >= 3) record.runs = record.runs.filter((known) => known !== others[0]);
  replace(record.runs, run, ({ key }) => key === run.key, LIMITS.runs);
}
