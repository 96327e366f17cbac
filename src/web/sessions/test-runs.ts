import type { FileState, ResultMoment } from '../../detectors/detector.ts';
import { type Finding, isAlarm } from '../../events/finding.ts';
import type { Outcome } from '../../events/outcome.ts';
import type { Cell, Grid } from '../model.ts';
import { safeLine } from './safe.ts';

const MAX_TESTS = 40;

type Run = Grid['runs'][number] & { command: string; result: Outcome };

/** A session's test runs, and the grid of tests against them. */
export class TestRuns {
  private readonly runs: Run[] = [];
  private lastFiles: FileState = { kind: 'unknown' };
  private wrote = false;

  add({ step, call, event: { outcome: result }, before, wrote }: ResultMoment): void {
    const ranTests = result && result.verdict !== 'unclear' && (result.runner || call.shell?.runsTests);
    if (!ranTests) {
      this.wrote ||= wrote;
      return;
    }
    const last = this.runs.at(-1);
    const known = before.id !== undefined && this.lastFiles.id !== undefined;
    const changed = known ? before.id !== this.lastFiles.id : this.wrote || wrote;
    const failure = last?.result.verdict === 'fail' && last.result.signature === result.signature ? 's' : 'f';
    this.runs.push({
      step,
      result,
      command: call.shell?.core ?? '',
      files: last && changed ? 'changed' : known ? 'same' : 'unknown',
      outcome: result.verdict === 'pass' ? 'p' : failure,
      failed: result.counts?.failed,
    });
    this.lastFiles = before;
    this.wrote = false;
  }

  /** The tests that findings name come first, then those that failed most. */
  grid(findings: readonly Finding[]): Grid {
    const failures = new Map<string, number>();
    for (const { result } of this.runs)
      for (const { test } of result.failures) if (test) failures.set(test, (failures.get(test) ?? 0) + 1);
    const patterns = new Map<string | undefined, 'flaky' | 'stuck'>();
    for (const { detector, target } of findings.filter(isAlarm)) {
      if (detector === 'flaky-test') patterns.set(target, 'flaky');
      else if (detector === 'no-progress' && !patterns.has(target)) patterns.set(target, 'stuck');
    }
    const names = [...failures]
      .sort(([a, first], [b, second]) => Number(patterns.has(b)) - Number(patterns.has(a)) || second - first)
      .slice(0, MAX_TESTS);
    return {
      runs: this.runs.map(({ step, files, outcome, failed }) => ({ step, files, outcome, failed })),
      tests: names.map(([name]) => ({ name: safeLine(name), cells: this.cellsOf(name), pattern: patterns.get(name) })),
      moreTests: failures.size - names.length,
    };
  }

  /** Many runners name only failures. There, a test counts as passing in a complete run of a command that runs it. */
  private cellsOf(name: string): string {
    const failureIn = ({ result }: Run) => result.failures.find(({ test }) => test === name);
    const commands = new Set(this.runs.filter(failureIn).map(({ command }) => command));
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
      const allNamed =
        verdict === 'pass' || (!partial && failures.filter(({ test }) => test).length === counts?.failed);
      const implied = passed.length === 0 && Boolean(counts?.passed ?? true) && allNamed && commands.has(run.command);
      if (!passed.includes(name) && !implied) return '-';
      lastReason = undefined;
      return 'p';
    };
    return this.runs.map(cellOf).join('');
  }
}
