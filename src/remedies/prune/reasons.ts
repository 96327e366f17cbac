import { count, listed, oneLine } from '../../base/text/plain.ts';
import type { Change } from './history.ts';
import { effectText } from './ledger.ts';
import type { Ruling } from './search.ts';
import type { Purpose } from './standing.ts';

const PURPOSES: Record<Purpose, string> = {
  benchmark: 'the benchmark',
  tests: 'tests',
  docs: 'docs',
  housekeeping: 'files that are not code',
};

/** `minEffect` is absent where there is no metric. */
export type ReasonContext = {
  changes: readonly Change[];
  index: number;
  purposes: Purpose[];
  growth: number;
  minEffect?: number;
};

export const nameOf = ({ commit, id }: Pick<Change, 'commit' | 'id'>): string => commit?.slice(0, 7) ?? id;

/** One or two sentences that stand on their own in the ledger. */
export function reasonFor(ruling: Ruling, { changes, index, purposes, growth, minEffect }: ReasonContext): string {
  const { why, group, effect, failure } = ruling;
  const others = listed(changes.filter((_, other) => other !== index && group.includes(other)).map(nameOf));
  const isSame = effect?.low === 0 && effect.high === 0;
  const together = others && effect && !isSame ? ` Measured together with ${others}: ${effectText(effect)}.` : '';
  const error = failure?.output.split('\n').find((line) => /^(?![=_]{4}).*(?:error\b|\bfail)|^\s*not ok/i.test(line));
  const failing = failure && `the ${failure.of} ${failure.cause}${error ? `: ${oneLine(error, 120)}` : '.'}`;
  // Among many idle changes, noise puts one just below zero. So the whole interval must lie past the least effect.
  const isWorse = effect && effect.high < -(minEffect ?? 0);
  const worse = isWorse ? `${others ? 'With the others, it' : 'It'} makes the metric worse.` : '';
  const judge = minEffect === undefined ? 'check' : 'metric';
  switch (why) {
    case 'gain':
      return others ? `A dependency: ${others} cannot stay without its lines.${together}` : 'It improves the metric.';
    case 'spare':
      return `It improves the metric once its spare, which does the same job, is dropped.${together}`;
    case 'share':
      return `Its gain is small, but such gains matter together.${together}`;
    case 'simpler':
      return `It saves ${count(-growth, 'line')} at no loss that matters.${together}`;
    case 'needed':
      return `${judge === 'check' ? 'Needed' : 'A dependency'}: without it${others && ` and ${others}`}, ${failing}`;
    case 'idle':
      if (judge === 'check') return 'The check passes without it.';
      return `${isSame ? 'The metric is the same without it.' : 'Any benefit is too small to matter.'}${together}`;
    case 'harm':
      return `${worse || 'It shows no benefit.'}${together}`;
    case 'breaks-check':
      return `With it${others && ` and ${others}`}, ${failing}`;
    case 'unclear':
      return `The runs ran out before its effect was clear; --max-runs or a larger --min-effect may settle it.${together}`;
    case 'unconfirmed':
      return `It shows no clear gain alone, but dropping it with the others was not shown to be free.${together}`;
    case 'aside':
      return `It changes only ${listed(purposes.map((purpose) => PURPOSES[purpose]))}, which the ${judge} cannot judge.`;
    case 'tested':
      return `It comes with its own test, so it may be a fix. ${worse || `The ${judge} is blind to it.`}${together}`;
    case 'pinned':
      return `${judge === 'check' ? 'It was not shown to be needed' : 'No gain was shown'}, but ${others} cannot stay without its lines.${together}`;
    case 'overfit':
      return `Its gain does not hold on the holdout.${together}`;
    case 'ambiguous':
      return 'It shows no gain as the metric was read, but that output can be read in another way.';
    case 'unlisted':
      return '';
    case 'blind':
      return 'The metric does not see this code.';
  }
}
