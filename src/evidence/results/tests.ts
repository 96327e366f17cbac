import type { Failure } from '../../events/outcome.ts';
import { bun } from './runners/bun.ts';
import { dotnet } from './runners/dotnet.ts';
import { jest, mocha, vitest } from './runners/javascript.ts';
import { gradle, maven } from './runners/jvm.ts';
import { cargoTest, goTest } from './runners/native.ts';
import { nextest } from './runners/nextest.ts';
import { spec, tap } from './runners/node-test.ts';
import { phpunit } from './runners/phpunit.ts';
import { playwright } from './runners/playwright.ts';
import { pytest, unittest } from './runners/python.ts';
import { rspec } from './runners/rspec.ts';
import { addCounts, emptyReading, type Reading } from './runners/runner.ts';

const RUNNERS = [
  ...[tap, spec, vitest, jest, mocha, bun, playwright],
  ...[pytest, unittest, goTest, nextest, cargoTest, maven, gradle, rspec, phpunit, dotnet],
];

const sawTests = ({ counts, failures, passed, skipped }: Reading): boolean =>
  Boolean(counts) || failures.length + passed.length + skipped.length > 0;

/** What the test runners in an output say. One command may run several, so their readings add up. */
export function readTests(text: string, lines: string[]): (Reading & { runner: string }) | undefined {
  const all = emptyReading();
  let runner: string | undefined;
  let summarised = false;
  for (const candidate of RUNNERS) {
    if (!candidate.hints.some((hint) => text.includes(hint))) continue;
    // For each failure, nextest quotes a report of cargo's. Doc tests, which it cannot run, do count.
    if (candidate === cargoTest && runner === nextest.name && !text.includes('Doc-tests ')) continue;
    const reading = candidate.read(lines);
    if (!sawTests(reading) && !reading.verdict) continue;
    // Both of node:test's reporters read the same summary.
    if (!(summarised && runner === candidate.name))
      for (const counts of reading.summaries ?? []) addCounts(all, counts);
    if (!summarised) runner = candidate.name;
    summarised ||= Boolean(reading.counts);
    all.failures = all.failures.concat(reading.failures);
    all.passed = all.passed.concat(reading.passed);
    all.skipped = all.skipped.concat(reading.skipped);
    if (all.verdict !== 'fail') all.verdict = reading.verdict ?? all.verdict;
  }
  if (!runner) return undefined;
  const failures = distinct(all.failures);
  const failed = new Set(failures.map(({ test }) => test));
  if (failures.length > 0 || all.counts?.failed) all.verdict = 'fail';
  else if (all.counts?.passed) all.verdict ??= 'pass';
  const passed = [...new Set(all.passed)].filter((test) => !failed.has(test));
  return { ...all, runner, failures, passed, skipped: [...new Set(all.skipped)] };
}

/** Runners name a failure more than once: as it happens, in detail, and in a closing list. */
function distinct(failures: Failure[]): Failure[] {
  const byTest = new Map<string | undefined, Failure>();
  for (const failure of failures) {
    const known = byTest.get(failure.test);
    byTest.set(failure.test, known?.reason ? { ...failure, ...known } : { ...known, ...failure });
  }
  return [...byTest.values()];
}
