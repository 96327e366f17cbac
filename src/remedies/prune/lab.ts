import type { Quantity } from '../../base/text/quantities.ts';
import { redact } from '../../base/text/secrets.ts';
import { conversion } from '../../base/text/units.ts';
import { type Exit, outputTail } from '../../store/scratch/process.ts';
import { BROKEN, notShown } from '../../store/scratch/proof.ts';
import type { Scratch } from '../../store/scratch/scratch.ts';
import { asTestRun } from '../../store/scratch/test-run.ts';
import type { Variant } from '../../store/scratch/tree.ts';
import type { Check } from './candidates.ts';
import type { RunLog } from './run-log.ts';
import type { Failure, Metric, Removal } from './sampler.ts';
import type { Scale } from './scale.ts';
import { lastQuantity } from './scale.ts';
import type { Pinning, Variants } from './variants.ts';

/** A probe counts as noticed where it moves the metric this many times as far as a few plain runs do. */
const BEYOND_NOISE = 10;
const PLAIN_RUNS = 3;

export type LabOptions = {
  scratch: Scratch;
  variants: Variants;
  log: RunLog;
  timeoutMs: number;
  /** The files under test, and the removal of every change to them. */
  code: readonly string[];
  everything: Removal;
  onRun(what: 'metric' | 'check' | 'holdout'): void;
};

/** `passed` is the number of tests, where the runner says it. */
export type CheckRun = { failure?: Failure; passed?: number };

/** The metric runs in the copy, but gives the same with the code broken or without the changes. */
export class MetricIsBlind extends Error {}

const isFailure = (result: Quantity | Failure): result is Failure => 'cause' in result;

/** Runs the user's commands on variants of the scratch copy. */
export class Lab {
  /** `latest` once the original benchmark has failed on the present code. */
  pinning: Pinning = 'original';
  private readonly options: LabOptions;
  private loaded: string[] = [];

  constructor(options: LabOptions) {
    this.options = options;
  }

  metric(command: string, what: 'metric' | 'holdout', scale: Scale): Metric {
    const { variants, log, onRun } = this.options;
    let isProven = what === 'holdout';
    const measure = async (removal: Removal): Promise<number | Failure> => {
      onRun(what);
      const { variant, key } = variants.of(removal, this.pinning);
      const result = await log.once(`${what} ${key}`, () => this.score(command, variant));
      if (!isFailure(result)) {
        const score = scale.read(result);
        if (isProven) return score;
        if (!(await log.once('proof', () => this.prove(command, variant, result)))) throw new MetricIsBlind();
        isProven = true;
        return score;
      }
      if (!isProven && this.pinning === 'original' && !result.timedOut && variants.edited().length > 0) {
        this.pinning = 'latest';
        return measure(removal);
      }
      return result;
    };
    // The benchmark is the same in every variant, so the key need not follow `pinning`.
    return { key: (removal) => variants.of(removal, 'original').key, measure };
  }

  /** Each variant is checked once. */
  check(command: string): Check {
    const known = new Map<string, Failure | undefined>();
    return async (removal) => {
      const { key } = this.options.variants.of(removal, 'none');
      if (!known.has(key)) known.set(key, (await this.runCheck(command, removal)).failure);
      return known.get(key);
    };
  }

  async runCheck(command: string, removal: Removal): Promise<CheckRun> {
    const { scratch, variants, log, timeoutMs, onRun } = this.options;
    const { variant, key } = variants.of(removal, 'none');
    onRun('check');
    return log.once(`checked ${key}`, async (): Promise<CheckRun> => {
      const run = asTestRun(await scratch.run([command], { variant, timeoutMs, prove: 'loads' }));
      return run.failed
        ? { failure: this.failure('check', run, 'reported failures') }
        : { passed: run.outcome.counts?.passed };
    });
  }

  private failure(of: Failure['of'], exit: Exit, otherwise: string): Failure {
    const { exitCode, timedOut, output, errors = '' } = exit;
    const ending = exitCode ? `failed (exit ${exitCode})` : otherwise;
    return {
      of,
      cause: timedOut ? `timed out after ${this.options.timeoutMs / 1000} s` : ending,
      output: redact([output, errors].flatMap((text) => (text.trim() ? outputTail(text) : [])).join('\n')),
      timedOut,
    };
  }

  private async score(
    command: string,
    variant: Variant,
    prove: 'loads' | false = 'loads',
  ): Promise<Quantity | Failure> {
    const { scratch, timeoutMs } = this.options;
    const exit = await scratch.run([command], { variant, timeoutMs, prove, errorsApart: true });
    this.loaded = exit.loaded;
    // Warnings on standard error often hold numbers too.
    const score = lastQuantity(exit.output) ?? lastQuantity(exit.errors ?? '');
    if (!exit.exitCode && !exit.timedOut && score !== undefined && !Number.isNaN(score.value)) return score;
    return this.failure('metric', exit, score === undefined ? 'printed no number' : 'printed no finite number');
  }

  /** Whether the metric sees the copy's code. Throws where nothing shows that it runs in the copy at all. */
  private async prove(command: string, variant: Variant, first: Quantity): Promise<boolean> {
    const { variants, code, everything } = this.options;
    const { loaded } = this;
    if (loaded.some((path) => code.includes(path))) return true;
    const broken = new Map([...variant, ...code.map((path) => [path, BROKEN] as const)]);
    const score = first.value;
    const plain = [score];
    // These runs must not decide the metric's unit or notation: broken code may print anything.
    const comparable = (result: Quantity | Failure): number | undefined => {
      if (isFailure(result) || result.flaw) return undefined;
      const factor = conversion(result.unit, first.unit);
      return typeof factor === 'number' ? result.value * factor : undefined;
    };
    for (const probe of [broken, variants.of(everything, this.pinning).variant]) {
      const probed = comparable(await this.score(command, probe, false));
      if (probed === undefined) return true;
      while (probed !== score && plain.length < PLAIN_RUNS)
        plain.push(comparable(await this.score(command, variant)) ?? score);
      if (Math.abs(probed - score) > BEYOND_NOISE * (Math.max(...plain) - Math.min(...plain))) return true;
    }
    if (loaded.length > 0) return false;
    throw notShown(
      `the metric never varies with it. It printed ${score}, and much the same with all the copy's code broken.`,
      "Give a --metric that builds and runs the code in this folder, as in: --metric 'make && ./bench'",
    );
  }
}
