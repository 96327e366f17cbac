import { UserError } from '../../base/system/errors.ts';
import { listed } from '../../base/text/plain.ts';
import { type Scratch, withScratch } from '../../store/scratch/scratch.ts';
import type { Workspace } from '../../store/settings/load.ts';
import { isProgram } from './benchmark.ts';
import { searchByCheck } from './check-alone.ts';
import { type Holdout, testOnHoldout } from './holdout.ts';
import { Lab, type LabOptions, MetricIsBlind } from './lab.ts';
import type { Direction } from './ledger.ts';
import { wholesOf } from './parts.ts';
import { digest } from './repository.ts';
import { RunLog } from './run-log.ts';
import { type Failure, MetricFailed, type MinEffect, Sampler } from './sampler.ts';
import { type Doubt, ReadAgain, Scale } from './scale.ts';
import { type Found, search, type Why } from './search.ts';
import { purposeOf } from './standing.ts';
import type { Survey, SurveyOptions } from './survey.ts';
import { Variants } from './variants.ts';

/** The budget allows for this many parts at most, since most of them go in groups. */
const PARTS_IN_BUDGET = 40;

/** A search by the check alone has no `budget`. */
export type Progress = { what: 'metric' | 'check' | 'holdout'; runs: number; budget?: number };

export type MeasureOptions = SurveyOptions & {
  direction: Direction;
  minEffect?: MinEffect;
  maxRuns?: number;
  timeoutMs: number;
  apply?: boolean;
  onProgress?(progress: Progress): void;
};

export type Measured = Found & {
  /** Absent where there is no metric. */
  sampler?: Sampler;
  runs: number;
  holdouts: Holdout[];
  /** The unit of the metric's values and effects. */
  unit: string;
  doubts: Doubt[];
  /** The parts of the benchmark that were edited, and whether their originals did the measuring. */
  edited: string[];
  usedOriginal: boolean;
  isBlind: boolean;
  replayed?: 'interrupted' | 'preview';
};

function cannotMeasure({ of, cause, output, timedOut }: Failure, name: string, leftOut: readonly string[]): UserError {
  const missing = leftOut.length ? ` Left out of the copy as too large or unreadable: ${listed(leftOut)}.` : '';
  const where = of === 'check' ? ', with the changes and without them' : ' in the scratch copy';
  const next =
    of === 'check'
      ? 'Make the check pass, or give a --check that does.'
      : 'It must exit 0 and print its score as its last number. Run it by hand in this folder to see why it does not.';
  return new UserError(
    `The ${of === 'check' ? of : name} ${cause}${where}.${missing}\n${output}`.trimEnd(),
    timedOut ? 'If it is only slow, raise --timeout.' : next,
  );
}

/** Only the check can still drop a change where the metric may have been misread. */
function withoutDrops({ rulings }: Found): Found {
  return {
    rulings: rulings.map((one) =>
      one.why === 'idle' || one.why === 'harm' ? { why: 'ambiguous', group: one.group } : one,
    ),
    removed: new Set(rulings.flatMap(({ why }, index) => (why === 'breaks-check' ? index : []))),
  };
}

/** What every search runs with. */
type Bench = { survey: Survey; options: MeasureOptions; variants: Variants; log: RunLog; scratch: Scratch };

const isMeasurable = ({ candidates }: Survey, index: number): boolean => candidates[index]?.standing !== 'aside';

function labOf({ survey, options, ...rest }: Bench, onRun: LabOptions['onRun']): Lab {
  const measurable = wholesOf(survey.candidates).filter((index) => isMeasurable(survey, index));
  const changed = new Set(measurable.flatMap((index) => survey.candidates[index]?.files ?? []));
  const isCode = (path: string): boolean =>
    !purposeOf(path, survey.benchmark.files) && (isProgram(path) || changed.has(path));
  const code = rest.scratch.sources.filter(isCode);
  return new Lab({ ...rest, timeoutMs: options.timeoutMs, code, everything: new Set(measurable), onRun });
}

async function byCheck(bench: Bench, command: string): Promise<Measured> {
  let runs = 0;
  const lab = labOf(bench, (what) => bench.options.onProgress?.({ what, runs: runs++ }));
  const found = await searchByCheck(bench.survey, {
    command,
    keyOf: (removal) => bench.variants.of(removal, 'none').key,
    run: (removal) => lab.runCheck(command, removal),
  });
  return { ...found, holdouts: [], unit: '', doubts: [], edited: [], usedOriginal: true, isBlind: false };
}

async function byMetric(bench: Bench, metric: string, scales: Record<'metric' | 'holdout', Scale>): Promise<Measured> {
  const { survey, options, variants } = bench;
  const { candidates } = survey;
  const { holdout, check, direction, minEffect, maxRuns, onProgress } = options;
  const lab: Lab = labOf(bench, (what) => onProgress?.({ what, runs: running.runs, budget: running.budget }));
  const wholes = wholesOf(candidates);
  const changes =
    wholes.filter((index) => isMeasurable(survey, index)).length +
    Math.min(candidates.length - wholes.length, PARTS_IN_BUDGET);
  const sampler = new Sampler(lab.metric(metric, 'metric', scales.metric), { direction, changes, maxRuns, minEffect });
  let running = sampler;
  const done = (found: Found, holdouts: Holdout[], isBlind = false): Measured => {
    const doubts = scales.metric.doubts(minEffect);
    return {
      ...(doubts.some(({ isGrave }) => isGrave) ? withoutDrops(found) : found),
      unit: scales.metric.unit,
      doubts: [...doubts, ...scales.holdout.doubts()],
      sampler,
      runs: sampler.runs,
      holdouts,
      edited: variants.edited(),
      usedOriginal: lab.pinning === 'original',
      isBlind,
    };
  };

  try {
    const found = await search(candidates, sampler, check === undefined ? undefined : lab.check(check));
    if (holdout === undefined) return done(found, []);
    running = new Sampler(lab.metric(holdout, 'holdout', scales.holdout), { direction, changes, maxRuns });
    return done(found, await testOnHoldout(found, running));
  } catch (error) {
    if (error instanceof ReadAgain) {
      bench.log.restart();
      return byMetric(bench, metric, scales);
    }
    if (error instanceof MetricIsBlind) {
      const whyOf = (index: number): Why =>
        !wholes.includes(index) ? 'unlisted' : isMeasurable(survey, index) ? 'blind' : 'aside';
      const rulings = candidates.map((_, index) => ({ why: whyOf(index), group: [index] }));
      return done({ rulings, removed: new Set() }, [], true);
    }
    if (!(error instanceof MetricFailed)) throw error;
    throw cannotMeasure(error.failure, running === sampler ? 'metric' : 'holdout', bench.scratch.leftOut);
  }
}

/** Runs the search in a scratch copy. The work tree is only read. */
export async function measure(
  { host, project }: Workspace,
  survey: Survey,
  options: MeasureOptions,
): Promise<Measured> {
  const { candidates, benchmark } = survey;
  const { metric, holdout, check, direction, minEffect, maxRuns, timeoutMs, apply = false } = options;
  const variants = new Variants(survey, benchmark);
  const settings = [options.command, metric, holdout, check, direction, minEffect, maxRuns, timeoutMs, host.cwd];
  const name = digest([survey.stamp, survey.base.commit, JSON.stringify([settings, candidates, [...benchmark.files]])]);
  const log = new RunLog(project, name, apply);

  return withScratch(host, project.root, async (scratch) => {
    const bench = { survey, options, variants, log, scratch };
    try {
      const measured = await (metric === undefined
        ? byCheck(bench, check ?? '')
        : byMetric(bench, metric, { metric: new Scale('metric'), holdout: new Scale('holdout') }));
      log.finish();
      return { ...measured, replayed: log.replayed ? (log.wasFinished ? 'preview' : 'interrupted') : undefined };
    } catch (error) {
      // A failure is not replayed from the log, because the user may have mended its cause, such as a missing package.
      log.discard();
      throw error;
    }
  });
}
