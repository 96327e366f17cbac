import { UserError } from '../../base/system/errors.ts';
import { resolveRevision } from '../../base/system/git.ts';
import type { Host } from '../../base/system/host.ts';
import { findProject } from '../../base/system/project.ts';
import type { Finding } from '../../events/finding.ts';
import type { Failure } from '../../events/outcome.ts';
import { findTest } from '../../evidence/code/find-test.ts';
import { codeGraph } from '../../evidence/code/graph.ts';
import { testRole } from '../../evidence/tests/paths.ts';
import type { CommandLine } from '../../store/scratch/process.ts';
import { type Scratch, withScratch } from '../../store/scratch/scratch.ts';
import {
  asTestRun,
  cannotRunError,
  neverStarted,
  sourcesOf,
  type TestRun,
  timedOutError,
} from '../../store/scratch/test-run.ts';
import type { Variant } from '../../store/scratch/tree.ts';
import { baseVariant } from './base.ts';
import { failureFinding, orphanFinding, type Verdict } from './findings.ts';
import { originalVariant } from './original.ts';
import { dropOrphans } from './removed.ts';

const NO_CHANGE: Variant = new Map();

export type VerifyOptions = {
  command: CommandLine;
  base: string;
  /** How often the original tests must pass. */
  runs: number;
  timeoutMs: number;
  onProgress?(stage: string): void;
};

export type VerifyReport = {
  findings: Finding[];
  /** The commit. */
  base: string;
  /** The tests, snapshots and settings that were put back. */
  restored: string[];
  /** How many original tests passed, where the runner says. */
  passed?: number;
};

/** Failures by name. One without a test's name, such as a file that does not load, goes by its path. */
function failuresOf(run: TestRun): Map<string, Failure> {
  const failures = new Map(run.failures);
  if (!run.failed) return failures;
  for (const failure of run.outcome.failures) {
    if (!failure.test && failure.path && !failures.has(failure.path)) failures.set(failure.path, failure);
  }
  const lastLine = run.output.slice(-2000).trim().split('\n').at(-1);
  if (failures.size === 0) failures.set('', run.outcome.failures[0] ?? { reason: lastLine || `exit ${run.exitCode}` });
  return failures;
}

async function verifyIn(scratch: Scratch, base: Variant, options: VerifyOptions): Promise<Omit<VerifyReport, 'base'>> {
  const { command, runs, timeoutMs, onProgress } = options;
  async function run(stage: string, variant: Variant, prove = false): Promise<TestRun> {
    onProgress?.(stage);
    const result = asTestRun(await scratch.run(command, { variant, timeoutMs, prove }));
    if (result.timedOut) throw timedOutError(result, timeoutMs);
    return result;
  }

  const complete = await originalVariant(scratch, base, command);
  const { variant: original, orphans } = await dropOrphans(scratch, base, complete);
  const restored = [...original.keys()].sort();
  const findings = orphans.map(orphanFinding);
  const runOriginal = (prove: boolean): Promise<TestRun> => run('the original tests on the new code', original, prove);

  let first = await runOriginal(true);
  let passes = 0;
  while (!first.failed && ++passes < runs) first = await runOriginal(false);
  const { counts } = first.outcome;
  const report = { findings, restored, passed: counts?.passed };
  // Some runners fail when they find no test, which is right when all of them went with their feature.
  const nothingRan = counts !== undefined && counts.passed + counts.failed === 0 && first.outcome.failures.length === 0;
  if (nothingRan && orphans.length) return report;
  if (!first.failed) {
    if (nothingRan && counts.skipped === 0) throw cannotRunError(first, scratch, 'the command ran no original test');
    return report;
  }

  const present = original.size ? await run('the present tests on the new code', NO_CHANGE) : first;
  const failsNow = failuresOf(present);
  const suspects = [...failuresOf(first)];
  const before = base.size
    ? await run('the original tests on the original code', base, true).catch((error: unknown) => {
        // Failures that the change made go away are findings whatever happened at the base.
        if (error instanceof UserError && !present.failed && !neverStarted(first)) return undefined;
        throw error;
      })
    : first;
  if (before && neverStarted(first) && neverStarted(before)) {
    throw cannotRunError(first, scratch, 'no original test starts, on the new code or at the base');
  }

  const graph = codeGraph(sourcesOf(scratch, original));
  const failedBefore = before ? failuresOf(before) : new Map<string, Failure>();
  // One failure may be chance, so an accusation needs a second look.
  const needsSecondLook = suspects.some(([key]) => !failsNow.has(key) || !failedBefore.has(key));
  const again = failuresOf(needsSecondLook ? await runOriginal(false) : first);
  const sharedFileChanged = restored.some((path) => /support|settings|snapshot/.test(testRole(path) ?? ''));

  async function judge(key: string, failure: Failure): Promise<Verdict> {
    if (passes > 0 || !again.has(key)) {
      const path = (await findTest(graph, failure))?.path;
      const touched = path ? original.has(path) || sharedFileChanged : original.size > 0;
      return touched ? 'sometimes-fails' : 'unsteady';
    }
    if (failsNow.has(key) || neverStarted(present)) return failedBefore.has(key) ? 'already-failing' : 'broken';
    return failedBefore.has(key) ? 'failure-hidden' : 'fails-in-original-form';
  }

  for (const [key, failure] of suspects) {
    findings.push(await failureFinding(await judge(key, failure), failure, graph, restored));
  }
  findings.sort((a, b) => Number(a.severity === 'note') - Number(b.severity === 'note'));
  return report;
}

/** Runs the base's tests and runner settings against the present code, in a scratch copy. */
export async function verify(host: Host, options: VerifyOptions): Promise<VerifyReport> {
  const { root } = findProject(host);
  const repository = { cwd: root, env: host.env };
  const base = resolveRevision(options.base, repository);
  options.onProgress?.('copying the project');
  return withScratch(host, root, async (scratch) => ({
    ...(await verifyIn(scratch, baseVariant(scratch, base, repository), options)),
    base,
  }));
}
