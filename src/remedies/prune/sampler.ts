import { chunk, median, shuffle } from 'simple-statistics';
import type { Direction, Effect } from './ledger.ts';
import {
  advantageOver,
  defaultBudget,
  defaultMinEffect,
  effortOf,
  type Interval,
  isClose,
  LAST_EARLY_LOOK,
  LOOKS,
  type Noise,
  noiseOf,
  type Outcome,
  outcomeOf,
  type Sample,
  withoutSpikes,
} from './statistics.ts';

const CALIBRATION_RUNS = 8;
/** How many variants run between two runs of the reference. */
const BLOCK = 4;
/** How often files that have given a score may fail in a row. Others get one more try. */
const TRIES = 5;

/** The changes that are taken out, by index. */
export type Removal = ReadonlySet<number>;

/** A run that gave no score. */
export type Failure = { of: 'metric' | 'check'; cause: string; output: string; timedOut?: boolean };

export type Metric = {
  /** Equal for two removals that leave the same files. */
  key(removal: Removal): string;
  measure(removal: Removal): Promise<number | Failure>;
};

/** In the metric's units, or as a share of its value. */
export type MinEffect = { amount: number; isShare: boolean };
export type SamplerOptions = { direction: Direction; changes: number; maxRuns?: number; minEffect?: MinEffect };

export type Question = { removal: Removal; simplifies?: boolean };

/** How much better the reference scores than a variant. `effect` is absent where the budget ran out first. */
export type Answer = { outcome: Outcome; effect?: Effect; failure?: Failure };

export type CompareOptions = {
  /** The share of the budget to leave for later. */
  reserve?: number;
  /** The most runs of each variant. It grows with the effort that a small `minEffect` takes. */
  maxRounds?: number;
  /** Even a metric without noise runs again. */
  fresh?: boolean;
};

/** The metric had seemed exact and is not, so what was concluded from single runs is void. */
class NoiseFound extends Error {}

/** Files that must be measured cannot be. */
export class MetricFailed extends Error {
  readonly failure: Failure;

  constructor(failure: Failure) {
    super(failure.cause);
    this.failure = failure;
  }
}

type Series = Question & { answer: Answer; samples: Sample[] };

/** Decides what to run next and what the runs show. Inside it, a higher score is always better. */
export class Sampler {
  runs = 0;
  /** Every failed run, also those that a second try made good. */
  readonly failures: { removal: Removal; failure: Failure }[] = [];
  private readonly metric: Metric;
  private readonly options: SamplerOptions;
  private readonly sign: number;
  private readonly scores = new Map<string, number[]>();
  private readonly broken = new Map<string, Failure>();
  private isNoisy = false;
  private steps: number[] = [];
  private level = 0;
  private seed = 1;

  constructor(metric: Metric, options: SamplerOptions) {
    this.metric = metric;
    this.options = options;
    this.sign = options.direction === 'higher' ? 1 : -1;
  }

  get noise(): Noise {
    return noiseOf(this.steps);
  }

  get minEffect(): number {
    const { minEffect } = this.options;
    if (!minEffect) return defaultMinEffect(this.noise, this.level);
    return minEffect.amount * (minEffect.isShare ? Math.abs(this.level) : 1);
  }

  get budget(): number {
    return this.options.maxRuns ?? defaultBudget(this.options.changes, effortOf(this.noise, this.minEffect));
  }

  get hasVaried(): boolean {
    return new Set([...this.scores.values()].flat()).size > 1;
  }

  /** The metric's usual value for these files, if they have run. */
  valueOf(removal: Removal): number | undefined {
    const scores = this.scores.get(this.metric.key(removal));
    return scores && this.sign * median(scores);
  }

  /** Throws NoiseFound at most once in a sampler's life; start again then. */
  async compare(reference: Removal, questions: readonly Question[], options: CompareOptions = {}): Promise<Answer[]> {
    await this.calibrate(reference);
    const all = questions.map((question): Series => ({ ...question, answer: { outcome: 'unclear' }, samples: [] }));
    const differing = all.filter((series) => {
      const isSame = this.metric.key(series.removal) === this.metric.key(reference);
      if (isSame) this.answerExactly(series, 0);
      return !isSame;
    });
    if (this.isNoisy) await this.interleave(reference, differing, options);
    else await this.runOnce(reference, differing, options);
    return all.map(({ answer }) => answer);
  }

  private async run(removal: Removal): Promise<number | Failure> {
    const key = this.metric.key(removal);
    const known = this.scores.get(key) ?? [];
    for (let tries = 1; !this.broken.has(key); tries++) {
      this.runs++;
      const result = await this.metric.measure(removal);
      if (typeof result === 'number') {
        const score = this.sign * result;
        this.scores.set(key, [...known, score]);
        if (this.isNoisy || isClose(known[0] ?? score, score)) return score;
        this.isNoisy = true;
        throw new NoiseFound();
      }
      this.failures.push({ removal, failure: result });
      if (known.length ? tries >= TRIES : tries > 1 || result.timedOut) this.broken.set(key, result);
    }
    return this.broken.get(key) as Failure;
  }

  private async runReference(reference: Removal): Promise<number> {
    const score = await this.run(reference);
    if (typeof score !== 'number') throw new MetricFailed(score);
    return score;
  }

  private async calibrate(reference: Removal): Promise<void> {
    const known = (): number[] => this.scores.get(this.metric.key(reference)) ?? [];
    while (known().length < (this.scores.size > 1 ? 1 : 2)) await this.runReference(reference);
    const level = median(known());
    // Noise tends to grow with the value, so what was learnt at a far different one no longer holds.
    const moved = Math.abs(level - this.level);
    if (moved > Math.abs(this.level) / 3 && moved > 20 * this.noise.deviation) this.steps = [];
    this.level = level;
    if (!this.isNoisy || this.steps.length > 0) return;
    // The very first run, which fills caches, is not among these.
    let last = known().at(-1) ?? level;
    while (this.steps.length < CALIBRATION_RUNS - 1 && this.runs < this.budget) {
      const score = await this.runReference(reference);
      this.steps.push(score - last);
      last = score;
    }
    this.level = median(known());
  }

  private answerExactly(series: Series, estimate: number): void {
    this.answer(series, { estimate, low: estimate, high: estimate }, true);
  }

  private answer(series: Series, interval: Interval, isLast: boolean): void {
    series.answer = {
      outcome: outcomeOf(interval, this.minEffect, series.simplifies ?? false, isLast),
      effect: { ...interval, baseline: this.sign * (this.level - interval.estimate) },
    };
  }

  private async runOnce(reference: Removal, all: Series[], { fresh }: CompareOptions): Promise<void> {
    const isFirst = this.scores.size === 1;
    if (fresh) await this.runReference(reference);
    for (const series of all) {
      const known = fresh ? undefined : this.scores.get(this.metric.key(series.removal))?.[0];
      if (known === undefined && this.runs >= this.budget) continue;
      const score = known ?? (await this.run(series.removal));
      if (typeof score !== 'number') series.answer.failure = score;
      else if (isClose(score, this.level)) this.answerExactly(series, 0);
      else {
        // Two equal runs can be chance, and a change may be what took the noise away.
        if (isFirst && this.runs < this.budget) await this.run(series.removal);
        this.answerExactly(series, this.level - score);
      }
    }
  }

  /** A fixed sequence, so that an interrupted search asks for the same runs again. */
  private readonly random = (): number => {
    this.seed = (this.seed * 48271) % 0x7fffffff;
    return this.seed / 0x7fffffff;
  };

  /** Rounds in which every open variant runs once, in a new order, between runs of the reference. */
  private async interleave(reference: Removal, all: Series[], options: CompareOptions): Promise<void> {
    const { reserve = 0, maxRounds = Number.POSITIVE_INFINITY } = options;
    const cost = ({ length }: Series[]): number => length + Math.ceil(length / BLOCK);
    const left = (): number => this.budget * (1 - reserve) - this.runs;
    if (all.length === 0 || 2 * cost(all) >= left()) return;
    const line = [await this.runReference(reference)];
    for (let open = all, round = 1; open.length > 0 && cost(open) <= left(); round++) {
      for (const block of chunk(shuffle(open, this.random), BLOCK)) {
        for (const [index, series] of block.entries()) {
          const score = await this.run(series.removal);
          if (typeof score !== 'number') series.answer = { outcome: 'unclear', failure: score };
          else series.samples.push({ score, place: line.length - 1, share: (index + 1) / (block.length + 1) });
        }
        const score = await this.runReference(reference);
        this.steps.push(score - (line.at(-1) ?? score));
        line.push(score);
      }
      open = open.filter(({ answer }) => !answer.failure);
      if (!LOOKS.includes(round)) continue;
      const { noise } = this;
      const smooth = withoutSpikes(line, noise);
      const look = (isLast: boolean): Series[] => {
        for (const series of open) this.answer(series, advantageOver(series.samples, smooth, noise), isLast);
        return open.filter(({ answer }) => answer.outcome === 'unclear');
      };
      open = look(false);
      const next = LOOKS.find((later) => later > round);
      const isLast =
        next === undefined ||
        next > maxRounds * effortOf(noise, this.minEffect) ||
        (round >= LAST_EARLY_LOOK && (next - round) * cost(open) > left());
      if (isLast) return void look(true);
    }
  }
}

/** Runs the work again from its start if the metric turns out to have noise after all. */
export async function allowingForNoise<Result>(work: () => Promise<Result>): Promise<Result> {
  try {
    return await work();
  } catch (error) {
    if (!(error instanceof NoiseFound)) throw error;
    return work();
  }
}
