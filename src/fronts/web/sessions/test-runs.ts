import type { FileState, ResultMoment } from '../../../engine/detectors/detector.ts';
import { handlingOf } from '../../../engine/policy/handling.ts';
import { type Finding, isAlarm } from '../../../events/finding.ts';
import type { Outcome } from '../../../events/outcome.ts';
import type { Cell, Grid } from '../model.ts';
import { safeLine } from './safe.ts';

const MAX_TESTS = 40;

type Run = {
  step: number;
  command: string;
  result: Outcome;
  isTest: boolean;
  files: FileState;
  /** How many steps had written files when it ended. */
  writes: number;
};

function columnOf({ step, result, files, writes }: Run, last: Run | undefined): Grid['runs'][number] {
  const known = files.id !== undefined && last?.files.id !== undefined;
  const changed = known ? files.id !== last?.files.id : last && writes > last.writes;
  const failure = last?.result.verdict === 'fail' && last.result.signature === result.signature ? 's' : 'f';
  return {
    step,
    files: changed ? 'changed' : known ? 'same' : 'unknown',
    outcome: result.verdict === 'pass' ? 'p' : failure,
    failed: result.counts?.failed,
  };
}

/** Many runners name only failures. There, a test counts as passing in a complete run of a command that runs it. */
function testCells(runs: Run[], name: string): string {
  const failureIn = ({ result }: Run) => result.failures.find(({ test }) => test === name);
  const commands = new Set(runs.filter(failureIn).map(({ command }) => command));
  let lastReason: string | undefined;
  const cellOf = (run: Run): Cell => {
    const { passed, skipped, failures, verdict, partial, counts } = run.result;
    const failure = failureIn(run);
    if (failure) {
      const same = failure.reason === lastReason;
      lastReason = failure.reason;
      return same ? 's' : 'f';
    }
    if (skipped.includes(name)) return 'k';
    const allNamed = verdict === 'pass' || (!partial && failures.filter(({ test }) => test).length === counts?.failed);
    const implied = passed.length === 0 && Boolean(counts?.passed ?? true) && allNamed && commands.has(run.command);
    if (!passed.includes(name) && !implied) return '-';
    lastReason = undefined;
    return 'p';
  };
  return runs.map(cellOf).join('');
}

function scriptCells(runs: Run[], command: string): string {
  let last: Run | undefined;
  const cellOf = (run: Run): Cell => {
    if (run.command !== command) return '-';
    const { outcome } = columnOf(run, last);
    last = run;
    return outcome;
  };
  return runs.map(cellOf).join('');
}

/** A session's runs, and the grid of tests against them. */
export class TestRuns {
  private readonly runs: Run[] = [];
  private writes = 0;

  add({ step, call, event: { outcome: result }, before, wrote }: ResultMoment): void {
    if (wrote) this.writes++;
    if (!result) return;
    const isTest = result.verdict !== 'unclear' && Boolean(result.runner || call.shell?.runsTests);
    this.runs.push({ step, result, isTest, command: call.shell?.core ?? '', files: before, writes: this.writes });
  }

  /** The tests that findings name come first, then those that failed most. */
  grid(findings: readonly Finding[]): Grid {
    const alarms = findings.filter(isAlarm);
    const scripts = this.scriptsIn(alarms);
    // Calls that run side by side end in any order.
    const runs = this.runs
      .filter(({ isTest, command, result }) => isTest || (scripts.has(command) && result.verdict !== 'unclear'))
      .sort((a, b) => a.step - b.step);
    const failures = new Map<string, number>();
    for (const { result } of runs)
      for (const { test } of result.failures) if (test) failures.set(test, (failures.get(test) ?? 0) + 1);
    const patterns = new Map<string | undefined, 'flaky' | 'stuck'>();
    for (const alarm of alarms) {
      const [{ target }, label] = [alarm, handlingOf(alarm).inRunGrid];
      if (label === 'flaky') patterns.set(target, 'flaky');
      else if (label === 'stuck' && !patterns.has(target)) patterns.set(target, 'stuck');
    }
    const names = [...failures]
      .sort(([a, first], [b, second]) => Number(patterns.has(b)) - Number(patterns.has(a)) || second - first)
      .slice(0, MAX_TESTS);
    return {
      runs: runs.map((run, index) => columnOf(run, runs[index - 1])),
      tests: [
        ...[...scripts].map((command) => ({ name: safeLine(command), cells: scriptCells(runs, command) })),
        ...names.map(([name]) => ({ name: safeLine(name), cells: testCells(runs, name), pattern: patterns.get(name) })),
      ],
      moreTests: failures.size - names.length,
    };
  }

  /** A plateau is often on a build or a script that reproduces the bug, which then stands in for a test. */
  private scriptsIn(alarms: Finding[]): Set<string> {
    // An onset may be an edit, so the run that raised the alarm counts too.
    const steps = new Set(
      alarms.flatMap(({ detector, onset, step }) => (handlingOf({ detector }).inRunGrid ? [onset, step] : [])),
    );
    const first = this.runs.filter(
      ({ step, isTest, result }) => steps.has(step) && !isTest && result.verdict === 'fail',
    );
    return new Set(
      first
        .map(({ command }) => command)
        .filter(Boolean)
        .slice(0, MAX_TESTS),
    );
  }
}
