import betaQuantile from '@stdlib/stats-base-dists-beta-quantile';

const ALPHA = 0.05;

/** The exact (Clopper-Pearson) 95% interval of a failure rate. */
export function failureInterval(failures: number, runs: number): [low: number, high: number] {
  return [
    failures === 0 ? 0 : betaQuantile(ALPHA / 2, failures, runs - failures + 1),
    failures === runs ? 1 : betaQuantile(1 - ALPHA / 2, failures + 1, runs - failures),
  ];
}

/** The failure rate that so many clean runs rule out, with 95% confidence. */
export const rateRuledOut = (cleanRuns: number): number => 1 - ALPHA ** (1 / cleanRuns);

export const runsToRuleOut = (rate: number): number => Math.ceil(Math.log(ALPHA) / Math.log(1 - rate));

export const percent = (rate: number): string =>
  `${(rate * 100).toFixed((rate > 0 && rate < 0.1) || (rate > 0.99 && rate < 1) ? 1 : 0)}%`;
