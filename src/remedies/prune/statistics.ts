import tQuantile from '@stdlib/stats-base-dists-t-quantile';
import { mean, median, medianAbsoluteDeviation, rootMeanSquare, sampleStandardDeviation, sum } from 'simple-statistics';

/** The numbers of runs after which a comparison may be decided. The late ones are taken where the budget allows. */
const EARLY_LOOKS = [2, 3, 4, 6, 9, 13, 18, 24];
const LATE_LOOKS = [48, 96, 192, 384, 768];
export const LOOKS = [...EARLY_LOOKS, ...LATE_LOOKS];
export const LAST_EARLY_LOOK = Math.max(...EARLY_LOOKS);
/** 5% is shared out among the looks, so that an interval holds with 95% confidence whichever look ends the comparison. */
const alphaAt = (runs: number): number =>
  runs <= LAST_EARLY_LOOK ? 0.045 / EARLY_LOOKS.length : 0.005 / LATE_LOOKS.length;
const MAD_TO_DEVIATION = 1.4826;
/** In deviations. */
const OUTLIER = 4;
/** An effect of this many standard deviations can be ruled out in few runs. */
const CLEAR_EFFECT = 2.5;
const MAX_EFFORT = 4;
const LARGEST_USUAL_SHARE = 0.05;
/** Sums of floating-point numbers differ by this much when only their order changes. */
const ROUNDING = 1e-12;

export type Noise = { deviation: number; degrees: number };
export type Interval = { estimate: number; low: number; high: number };

/** `idle`: its benefit is under the smallest effect that matters, or for a simplification, its cost is. */
export type Outcome = 'gain' | 'idle' | 'harm' | 'unclear';

export const isClose = (a: number, b: number): boolean =>
  Math.abs(a - b) <= ROUNDING * Math.max(Math.abs(a), Math.abs(b));

/** If over a third of the runs lie far out, they are ordinary noise and not outliers. */
function withoutOutliers(values: readonly number[], centre: number, usual: number): number[] {
  const near = values.filter((value) => Math.abs(value - centre) <= OUTLIER * usual);
  return usual > 0 && 3 * near.length >= 2 * values.length ? near : [...values];
}

/** The noise, estimated from the differences between successive runs of the same files, so that slow drift hardly counts. */
export function noiseOf(steps: readonly number[]): Noise {
  if (steps.length === 0) return { deviation: 0, degrees: 1 };
  const usual = MAD_TO_DEVIATION * median(steps.map(Math.abs));
  return {
    deviation: rootMeanSquare(withoutOutliers(steps, 0, usual)) / Math.SQRT2,
    // Neighbouring steps share a run.
    degrees: Math.max(1, (2 * steps.length) / 3),
  };
}

/** A run far from its neighbours is put at their median. A lasting change of level stays as it is. */
export function withoutSpikes(runs: readonly number[], { deviation }: Noise): number[] {
  return runs.map((run, at) => {
    const around = median(runs.slice(Math.max(0, at - 2), at + 3));
    return Math.abs(run - around) > OUTLIER * deviation ? around : run;
  });
}

/** A variant's score, from a run `share` of the way between the reference's runs at `place` and the next. */
export type Sample = { score: number; place: number; share: number };

/** Each run is compared with the line between the reference's runs on either side of it, which cancels drift. */
export function advantageOver(samples: readonly Sample[], reference: readonly number[], noise: Noise): Interval {
  const weights = new Map<number, number>();
  const weighed = (place: number, weight: number): number => {
    weights.set(place, (weights.get(place) ?? 0) + weight);
    return weight * (reference[place] ?? 0);
  };
  const differences = samples.map(({ score, place, share }) => {
    const difference = weighed(place, 1 - share) + weighed(place + 1, share) - score;
    return isClose(score + difference, score) ? 0 : difference;
  });
  const squares = samples.length + sum([...weights.values()].map((weight) => weight ** 2));
  return intervalOf(differences, squares / samples.length ** 2, noise);
}

/**
 * The mean of at least two differences. `weight` is the sum of the squared weights of all the runs in that mean.
 * Differences that scatter more than the noise explains widen the interval.
 */
function intervalOf(differences: number[], weight: number, noise: Noise): Interval {
  const expected = noise.deviation * Math.sqrt(weight * differences.length);
  const usual = Math.max(expected, MAD_TO_DEVIATION * medianAbsoluteDeviation(differences));
  const values = withoutOutliers(differences, median(differences), usual);
  const scatter = sampleStandardDeviation(values);
  const degrees = scatter > 3 * expected ? values.length - 1 : noise.degrees;
  const quantile = tQuantile(1 - alphaAt(differences.length) / 2, degrees);
  const margin = (quantile * Math.max(expected, scatter)) / Math.sqrt(values.length);
  const estimate = mean(values);
  return { estimate, low: estimate - margin, high: estimate + margin };
}

/** What few runs can rule out. Where that is over 5% of a metric that is clear of zero, more runs are spent instead. */
export function defaultMinEffect({ deviation }: Noise, level: number): number {
  const cheap = CLEAR_EFFECT * deviation;
  return Math.abs(level) < cheap ? cheap : Math.min(cheap, Math.max(LARGEST_USUAL_SHARE * Math.abs(level), deviation));
}

/** How many times the usual runs a comparison needs, where the smallest effect that matters lies deep in the noise. */
export const effortOf = ({ deviation }: Noise, minEffect: number): number =>
  deviation > 0 ? Math.max(1, Math.floor(((CLEAR_EFFECT * deviation) / minEffect) ** 2)) : 1;

export const defaultBudget = (changes: number, effort: number): number =>
  (80 + 10 * changes) * Math.min(effort, MAX_EFFORT);

/** A gain that may still prove too small to matter is `unclear` until the last look. */
export function outcomeOf(effect: Interval, minEffect: number, simplifies: boolean, isLast: boolean): Outcome {
  const { estimate, low, high } = effect;
  if (low > 0 && estimate >= minEffect) return 'gain';
  if (high < 0 && -estimate >= minEffect) return 'harm';
  const worst = simplifies ? -low : high;
  if (worst <= 0 || worst < minEffect) return 'idle';
  if (isLast && low > 0) return 'gain';
  return isLast && high < 0 ? 'harm' : 'unclear';
}
