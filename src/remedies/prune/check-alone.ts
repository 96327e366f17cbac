// The search for a smallest set of changes that a check needs. One wrong run would decide a verdict, so each counts twice.
import { UserError } from '../../base/system/errors.ts';
import { count, listed, oneLine, shellQuote } from '../../base/text/plain.ts';
import { type Check, union } from './candidates.ts';
import type { CheckRun } from './lab.ts';
import { wholesOf } from './parts.ts';
import { type Failure, type Removal, Sampler } from './sampler.ts';
import { type Found, search } from './search.ts';
import type { Survey } from './survey.ts';

/** How often the check must agree with itself: on the present files, on those that are left, and where a verdict rests on its failing. */
const RUNS = { present: 5, left: 5, failing: 2 };

export type Checker = { command: string; keyOf(removal: Removal): string; run(removal: Removal): Promise<CheckRun> };

/** The same files, and the runs that they have had. */
class Runs {
  total = 0;
  private readonly checker: Checker;
  private readonly byFiles = new Map<string, CheckRun[]>();

  constructor(checker: Checker) {
    this.checker = checker;
  }

  /** Throws unless that many runs agree. A run that hung is not repeated. */
  async agreed(removal: Removal, times = 1): Promise<CheckRun> {
    const key = this.checker.keyOf(removal);
    const runs = this.byFiles.get(key) ?? [];
    this.byFiles.set(key, runs);
    while (runs.length < times && !runs[0]?.failure?.timedOut) {
      this.total++;
      runs.push(await this.checker.run(removal));
      const failures = runs.flatMap(({ failure }) => failure ?? []);
      if (failures[0] && failures.length < runs.length)
        throw new UserError(
          `The check is flaky: on the same files it failed in ${failures.length} of ${count(runs.length, 'run')}. Its passing would show nothing.\n${failures[0].output}`.trimEnd(),
          `Make it deterministic first. To look for the cause, run: stopdigging flaky -- ${shellQuote(this.checker.command)}`,
        );
    }
    return runs[0] as CheckRun;
  }
}

const failsNow = ({ cause, output, timedOut }: Failure): UserError =>
  new UserError(
    `The check ${cause} on the present files, in the scratch copy.\n${output}`.trimEnd(),
    timedOut ? 'If it is only slow, raise --timeout.' : 'Mend the fault first, or give a --check that passes.',
  );

function passesOnBase({ base, held }: Survey): UserError {
  const tests = held.length ? `, with ${listed(held.map((path) => oneLine(path)))} as now` : '';
  return new UserError(
    `The check already passes on ${base.commit.slice(0, 7)}${tests}, so it cannot tell which changes matter.`,
    'Give a --check that shows the fault, such as a new test for it, or a --base from before the fix.',
  );
}

export async function searchByCheck(survey: Survey, checker: Checker): Promise<Found & { runs: number }> {
  const { candidates } = survey;
  const runs = new Runs(checker);
  const present = await runs.agreed(new Set(), RUNS.present);
  if (present.failure) throw failsNow(present.failure);
  const check: Check = async (removal) => {
    const { failure, passed = 0 } = await runs.agreed(removal);
    // A change may be what lets tests run at all, as the line that declares a module does.
    const isShort = !failure && passed < (present.passed ?? 0);
    return isShort ? { of: 'check', cause: `passed ${passed} of its ${present.passed} tests`, output: '' } : failure;
  };
  const everything = new Set(wholesOf(candidates).filter((index) => candidates[index]?.standing !== 'aside'));
  if (!(await check(everything))) {
    await runs.agreed(everything, RUNS.present);
    throw passesOnBase(survey);
  }

  // To a metric that never moves, each change is idle unless the check needs it.
  const flat = { key: checker.keyOf, measure: async () => 0 };
  const options = { direction: 'higher', changes: 0, maxRuns: Number.POSITIVE_INFINITY } as const;
  const { rulings, removed } = await search(candidates, new Sampler(flat, options), check);
  for (const { failure, group } of rulings) if (failure) await runs.agreed(union(removed, group), RUNS.failing);
  await runs.agreed(removed, RUNS.left);
  return { rulings: rulings.map(({ effect: _, ...ruling }) => ruling), removed, runs: runs.total };
}
