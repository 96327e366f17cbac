import { ago, count, listed, oneLine } from '../../base/text/plain.ts';
import { effectText, figure, isAbout, type LedgerEntry } from './ledger.ts';
import type { Measured, MeasureOptions } from './measure.ts';
import { nameOf } from './reasons.ts';
import { PRINT_ONE } from './scale.ts';
import type { Survey } from './survey.ts';

/** Noise over this share of the metric hides gains that most people would want. */
const LOUD = 0.1;

const named = (paths: readonly string[]): string => listed(paths.map((path) => oneLine(path)));

function ofBenchmark({ benchmark, weaves }: Survey, { edited, usedOriginal }: Measured): string[] {
  const warnings: string[] = [];
  if (edited.length > 0) {
    const how = usedOriginal
      ? 'Everything was measured with the original.'
      : 'The original fails on the present code, so everything was measured with the edited one. Check that it still measures the same thing.';
    warnings.push(`The benchmark or its data was edited: ${named(edited)}. ${how}`);
  }
  const entries = [...benchmark.entries].filter((path) => weaves.has(path));
  if (entries.length > 0 && weaves.size > entries.length)
    warnings.push(
      `The metric runs ${named(entries)}, which was edited too and is measured as code. If it is the benchmark, name it with --benchmark.`,
    );
  return warnings;
}

function ofCheck({ benchmark, weaves }: Survey): string[] {
  const entries = [...benchmark.entries].filter((path) => weaves.has(path));
  return entries.length > 0 && weaves.size > entries.length
    ? [
        `The check runs ${named(entries)}, which was edited too and is weighed as code. If it is a test, hold it with --benchmark.`,
      ]
    : [];
}

function ofMetric({ sampler, isBlind, rulings }: Measured): string[] {
  if (!sampler) return [];
  if (isBlind)
    return [
      'The metric never varies with the code, even when that is broken. Check that it runs the code in this folder.',
    ];
  const warnings: string[] = [];
  const value = sampler.valueOf(new Set()) ?? 0;
  if (!sampler.hasVaried && rulings.some(({ effect }) => effect))
    warnings.push(
      `The metric never varies: it was ${figure(value, true)} in every run, with and without each change. It may be too coarse to show a gain, or its last number may not be the score.`,
    );
  const { deviation } = sampler.noise;
  if (deviation > LOUD * Math.abs(value) && Math.abs(value) > deviation)
    warnings.push(
      `The metric's noise is ${Math.round((100 * deviation) / Math.abs(value))}% of its value, so only large effects show.`,
    );
  const flukes = sampler.failures.filter(({ removal }) => sampler.valueOf(removal) !== undefined);
  const [first] = flukes;
  if (first)
    warnings.push(
      `${count(flukes.length, 'run')} gave no score on files that otherwise do, and did not count. In the first, the metric ${first.failure.cause}.\n${first.failure.output}`.trimEnd(),
    );
  return warnings;
}

function ofHoldout({ changes }: Survey, { holdouts }: Measured): string[] {
  return holdouts.flatMap(({ index, holds, effect }) => {
    const change = changes[index];
    if (!change || holds === 'yes') return [];
    const outcome = holds === 'no' ? 'does not hold on the holdout' : 'could not be confirmed on the holdout';
    return `The gain of ${nameOf(change)} ${outcome}${effect ? `: ${effectText(effect)}` : ''}.`;
  });
}

function ofRepeats({ changes }: Survey, options: MeasureOptions, ledger: readonly LedgerEntry[]): string[] {
  const earlier = ledger.findLast(
    (entry) => changes[0] && isAbout(entry, changes[0]) && entry.metric === options.metric,
  );
  return options.command === 'try' && earlier?.verdict === 'drop' && !options.apply
    ? [`The ledger has this same change as a drop, from ${ago(earlier.time)}.`]
    : [];
}

/** The ways in which the numbers may mislead. A run's output follows on lines of its own. */
export function warningsFor(
  survey: Survey,
  measured: Measured,
  options: MeasureOptions,
  ledger: readonly LedgerEntry[],
): string[] {
  return [
    ...survey.warnings,
    ...(measured.sampler ? ofBenchmark(survey, measured) : ofCheck(survey)),
    ...measured.doubts.map(({ text }) => `${text} ${PRINT_ONE}`),
    ...ofMetric(measured),
    ...ofHoldout(survey, measured),
    ...ofRepeats(survey, options, ledger),
  ];
}
