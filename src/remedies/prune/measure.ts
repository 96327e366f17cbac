import { UserError } from '../../base/system/errors.ts';
import { listed } from '../../base/text/plain.ts';
import { type Scratch, withScratch } from '../../store/scratch/scratch.ts';
import type { Workspace } from '../../store/settings/load.ts';
import { isProgram } from './benchmark.ts';
import { type Holdout, testOnHoldout } from './holdout.ts';
import { Lab, MetricIsBlind } from './lab.ts';
import type { Direction } from './ledger.ts';
import { digest } from './repository.ts';
import { RunLog } from './run-log.ts';
import { type Failure, MetricFailed, type MinEffect, Sampler } from './sampler.ts';
import { type Doubt, ReadAgain, Scale } from './scale.ts';
import { type Found, search } from './search.ts';
import { purposeOf } from './standing.ts';
import type { Survey, SurveyOptions } from './survey.ts';
import { Variants } from './variants.ts';

export type Progress = { what: 'metric' | 'check' | 'holdout'; runs: number; budget: number };

export type MeasureOptions = SurveyOptions & {
  direction: Direction;
  check?: string;
  minEffect?: MinEffect;
  maxRuns?: number;
  timeoutMs: number;
  apply?: boolean;
  onProgress?(progress: Progress): void;
};

export type Measured = Found & {
  sampler: Sampler;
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

/** Runs the search in a scratch copy. The work tree is only read. */
export async function measure(
  { host, project }: Workspace,
  survey: Survey,
  options: MeasureOptions,
): Promise<Measured> {
  const { candidates, benchmark } = survey;
  const { metric, holdout, check, direction, minEffect, maxRuns, timeoutMs, apply = false, onProgress } = options;
  const variants = new Variants(survey.weaves, benchmark);
  const settings = [options.command, metric, holdout, check, direction, minEffect, maxRuns, timeoutMs, host.cwd];
  const name = digest([survey.stamp, survey.base.commit, JSON.stringify([settings, candidates, [...benchmark.files]])]);
  const log = new RunLog(project, name, apply);
  const measurable = [...candidates.entries()].filter(([, { standing }]) => standing !== 'aside');

  const scales = { metric: new Scale('metric'), holdout: new Scale('holdout') };

  const measureIn = async (scratch: Scratch): Promise<Measured> => {
    const changed = new Set(measurable.flatMap(([, { files }]) => files));
    const lab: Lab = new Lab({
      scratch,
      variants,
      log,
      timeoutMs,
      code: scratch.sources.filter(
        (path) => !purposeOf(path, benchmark.files) && (isProgram(path) || changed.has(path)),
      ),
      everything: new Set(measurable.map(([index]) => index)),
      onRun: (what) => onProgress?.({ what, runs: running.runs, budget: running.budget }),
    });
    const changes = measurable.length;
    const sampler = new Sampler(lab.metric(metric, 'metric', scales.metric), {
      direction,
      changes,
      maxRuns,
      minEffect,
    });
    let running = sampler;
    const done = (found: Found, holdouts: Holdout[], isBlind = false): Measured => {
      log.finish();
      const doubts = scales.metric.doubts(minEffect);
      return {
        ...(doubts.some(({ isGrave }) => isGrave) ? withoutDrops(found) : found),
        unit: scales.metric.unit,
        doubts: [...doubts, ...scales.holdout.doubts()],
        sampler,
        holdouts,
        edited: variants.edited(),
        usedOriginal: lab.pinning === 'original',
        isBlind,
        replayed: log.replayed ? (log.wasFinished ? 'preview' : 'interrupted') : undefined,
      };
    };

    try {
      const found = await search(candidates, sampler, check === undefined ? undefined : lab.check(check));
      if (holdout === undefined) return done(found, []);
      running = new Sampler(lab.metric(holdout, 'holdout', scales.holdout), { direction, changes, maxRuns });
      return done(found, await testOnHoldout(found, running));
    } catch (error) {
      if (error instanceof ReadAgain) {
        log.restart();
        return measureIn(scratch);
      }
      if (error instanceof MetricIsBlind) {
        const rulings = candidates.map(({ standing }, index) => ({
          why: standing === 'aside' ? standing : ('blind' as const),
          group: [index],
        }));
        return done({ rulings, removed: new Set() }, [], true);
      }
      // A failure is not replayed from the log, because the user may have mended its cause, such as a missing package.
      log.discard();
      if (!(error instanceof MetricFailed)) throw error;
      throw cannotMeasure(error.failure, running === sampler ? 'metric' : 'holdout', scratch.leftOut);
    }
  };
  return withScratch(host, project.root, measureIn);
}
