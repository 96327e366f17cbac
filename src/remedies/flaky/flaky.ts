import type { Host } from '../../base/system/host.ts';
import { findProject } from '../../base/system/project.ts';
import { shortId } from '../../base/text/hash.ts';
import { count, oneLine } from '../../base/text/plain.ts';
import type { Finding } from '../../events/finding.ts';
import type { Failure } from '../../events/outcome.ts';
import { type Cause, likelyCauses } from '../../evidence/code/causes.ts';
import type { Definition } from '../../evidence/code/definition.ts';
import { findTest } from '../../evidence/code/find-test.ts';
import { type CodeGraph, codeGraph } from '../../evidence/code/graph.ts';
import { CAUSE_LABELS } from '../../evidence/code/hazard.ts';
import { isTestFile } from '../../evidence/tests/paths.ts';
import { type CommandLine, commandText } from '../../store/scratch/process.ts';
import { type Scratch, withScratch } from '../../store/scratch/scratch.ts';
import {
  asTestRun,
  cannotRunError,
  neverStarted,
  sourcesOf,
  type TestRun,
  timedOutError,
} from '../../store/scratch/test-run.ts';
import { failureInterval, percent } from './interval.ts';

const MAX_TRACED_TESTS = 25;
/** Stands for failures in which the output names no test. */
const WHOLE_COMMAND = '';

export type FlakyOptions = {
  command: CommandLine;
  runs: number;
  timeoutMs: number;
  onProgress?(done: number, failed: number): void;
};

export type FlakyFinding = Finding & { failures: number; runs: number; interval: [number, number]; causes: Cause[] };
export type FlakyReport = { findings: FlakyFinding[]; runs: number; failedRuns: number };

/** Only what is needed of a run, since there may be thousands. */
type Result = { failures: Map<string, Failure>; passed: Set<string>; ranAll: boolean; tests?: number };

function resultOf(run: TestRun, timeoutMs: number): Result {
  const { outcome, failed, timedOut, exitCode } = run;
  const failures = new Map(run.failures);
  const unnamed = failed && (timedOut || failures.size === 0);
  if (timedOut) failures.set(WHOLE_COMMAND, { reason: `it timed out after ${timeoutMs / 1000} s` });
  else if (unnamed) failures.set(WHOLE_COMMAND, outcome.failures[0] ?? { reason: `exit ${exitCode}` });
  const tests = outcome.counts && outcome.counts.passed + outcome.counts.failed;
  return { failures, passed: new Set(outcome.passed), ranAll: !unnamed, tests };
}

/** The runs that say something of a test. One that crashed, or stopped at an earlier failure, may not have reached it. */
function trialsOf(test: string, results: readonly Result[]): Result[] {
  if (test === WHOLE_COMMAND) return [...results];
  const fewestTests = results.reduce(
    (fewest, { failures, tests }) => (failures.has(test) ? Math.min(fewest, tests ?? 0) : fewest),
    Number.POSITIVE_INFINITY,
  );
  const reached = ({ ranAll, tests, failures }: Result): boolean =>
    ranAll && (failures.size === 0 || (tests ?? fewestTests) >= fewestTests);
  return results.filter((result) => result.failures.has(test) || result.passed.has(test) || reached(result));
}

/** With no test named: the file that the command or the failure names, or the only test file. */
async function locate(graph: CodeGraph, failure: Failure, command: CommandLine): Promise<Definition | undefined> {
  const found = await findTest(graph, failure);
  if (found || failure.test) return found;
  const words = commandText(command).split(/[\s'"]+/);
  const tests = graph.sources.paths.filter(isTestFile);
  const named = graph.sources.paths.filter((path) => words.some((word) => `/${word}`.endsWith(`/${path}`)));
  const path = named[0] ?? (tests.length === 1 ? tests[0] : undefined);
  return path ? (await graph.outline(path))?.definitions[0] : undefined;
}

function describeCauses(causes: readonly Cause[]): string[] {
  return causes.flatMap(({ kind, path, line, code, via, remedy }, index) => [
    `${index ? 'Possible' : 'Likely'} cause, ${CAUSE_LABELS[kind]}: ${path}:${line}${via.length ? ` (through ${via.join(' > ')})` : ''}: ${code}`,
    ...(causes.findLastIndex((other) => other.remedy === remedy) === index ? [`Remedy: ${remedy}`] : []),
  ]);
}

async function findingsOf(scratch: Scratch, results: Result[], command: CommandLine): Promise<FlakyFinding[]> {
  const graph = codeGraph(sourcesOf(scratch));
  const findings: FlakyFinding[] = [];
  const names = new Set(results.flatMap(({ failures }) => [...failures.keys()]));
  let traced = 0;
  for (const test of names) {
    const trials = trialsOf(test, results);
    const seen = trials.flatMap(({ failures }) => failures.get(test) ?? []);
    const [failures, runs] = [seen.length, trials.length];
    const flaky = failures < runs;
    const [first = { reason: '' }] = seen;
    const trace = flaky && traced++ < MAX_TRACED_TESTS;
    const definition = trace ? await locate(graph, first, command) : undefined;
    const causes = definition ? await likelyCauses(graph, definition) : [];
    const interval = failureInterval(failures, runs);
    const subject = test === WHOLE_COMMAND ? 'The command' : `"${oneLine(test, 160)}"`;
    const reasons = [...new Set(seen.map(({ reason }) => oneLine(reason, 200)))].filter(Boolean);
    const unexplained = definition
      ? 'No known cause is in the code that it reaches. Look at its libraries, and at the tests that run before it.'
      : 'Its source was not found, so no cause was looked for.';
    findings.push({
      id: shortId(`flaky ${test}`),
      detector: 'flaky-test',
      severity: flaky ? 'warn' : 'note',
      variant: flaky ? 'rerun' : 'always-fails',
      target: test || commandText(command),
      message: flaky
        ? `${subject} failed ${failures} of ${runs} runs on the same files: ${percent(failures / runs)} (95% interval ${interval.map(percent).join(' to ')}).`
        : `${subject} failed every time (${count(runs, 'run')}), so these runs show a steady failure and no flake.`,
      path: definition?.path ?? first.path,
      line: definition?.line ?? first.line,
      evidence: [
        ...reasons.slice(0, 2).map((reason) => `Failed with: ${reason}`),
        ...(trace && causes.length === 0 ? [unexplained] : describeCauses(causes)),
      ],
      failures,
      runs,
      interval,
      causes,
    });
  }
  const rank = ({ failures, runs }: FlakyFinding): number => (failures < runs ? failures / runs : 0);
  return findings.sort((a, b) => rank(b) - rank(a));
}

/** Reruns a command in a frozen copy of the project, and reports each test that both passed and failed. */
export function findFlakes(host: Host, { command, runs, timeoutMs, onProgress }: FlakyOptions): Promise<FlakyReport> {
  return withScratch(host, findProject(host).root, async (scratch) => {
    const results: Result[] = [];
    let failedRuns = 0;
    let neverRan: TestRun | undefined;
    while (results.length < runs) {
      onProgress?.(results.length, failedRuns);
      const run = asTestRun(await scratch.run(command, { timeoutMs }));
      if (results.length === 0) {
        if (run.timedOut) throw timedOutError(run, timeoutMs);
        if (run.exitCode === 126 || run.exitCode === 127) throw cannotRunError(run, scratch, 'a program is missing');
        neverRan = run;
      }
      if (!neverStarted(run)) neverRan = undefined;
      if (run.failed) failedRuns++;
      results.push(resultOf(run, timeoutMs));
    }
    onProgress?.(runs, failedRuns);
    if (neverRan) throw cannotRunError(neverRan, scratch, 'no run got as far as a test');
    return { findings: await findingsOf(scratch, results, command), runs, failedRuns };
  });
}
