import type { FileState, ResultMoment } from '../../../engine/detectors/detector.ts';
import { handlingOf } from '../../../engine/policy/handling.ts';
import type { Finding } from '../../../events/finding.ts';
import type { Outcome } from '../../../events/outcome.ts';
import { normalise } from '../../../evidence/results/normalise.ts';
import type { Cell, Grid } from '../model.ts';
import { isShown } from '../parts/findings.ts';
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

/** Whole runs. A failure is the same as an earlier one by the detectors' own signature, until its command has passed. */
function outcomesOf(runs: Run[]): Cell[] {
  const commands = new Map<string, string>();
  return runs.map(({ command, result: { verdict, signature } }): Cell => {
    if (verdict === 'pass') {
      for (const [failure, failed] of commands) if (failed === command) commands.delete(failure);
      return 'p';
    }
    const isKnown = commands.has(signature);
    commands.set(signature, command);
    return isKnown ? 's' : 'f';
  });
}

function filesOf({ files, writes }: Run, last: Run | undefined): Grid['runs'][number]['files'] {
  const known = files.id !== undefined && last?.files.id !== undefined;
  const changed = known ? files.id !== last?.files.id : last && writes > last.writes;
  return changed ? 'changed' : known ? 'same' : 'unknown';
}

/** Many runners name only failures. There, a test counts as passing in a complete run of a command that runs it. */
function testCells(runs: Run[], name: string): string {
  const failureIn = ({ result }: Run) => result.failures.find(({ test }) => test === name);
  const commands = new Set(runs.filter(failureIn).map(({ command }) => command));
  const reasons = new Set<string>();
  const cellOf = (run: Run): Cell => {
    const { passed, skipped, failures, verdict, partial, counts } = run.result;
    const failure = failureIn(run);
    if (failure) {
      // Without line numbers and times, as the detectors compare them.
      return reasons.size === reasons.add(normalise(failure.reason)).size ? 's' : 'f';
    }
    if (skipped.includes(name)) return 'k';
    const allNamed = verdict === 'pass' || (!partial && failures.filter(({ test }) => test).length === counts?.failed);
    const implied = passed.length === 0 && Boolean(counts?.passed ?? true) && allNamed && commands.has(run.command);
    if (!passed.includes(name) && !implied) return '-';
    reasons.clear();
    return 'p';
  };
  return runs.map(cellOf).join('');
}

function scriptCells(runs: Run[], command: string): string {
  const own = outcomesOf(runs.filter((run) => run.command === command)).values();
  return runs.map((run) => (run.command === command ? own.next().value : '-')).join('');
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
    const alarms = findings.filter(isShown);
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
    const outcomes = outcomesOf(runs);
    return {
      runs: runs.map((run, index) => ({
        step: run.step,
        files: filesOf(run, runs[index - 1]),
        outcome: outcomes[index] ?? '-',
        failed: run.result.counts?.failed,
      })),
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
