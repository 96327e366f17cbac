import type { Direction, Verdict } from '../../src/remedies/prune/ledger.ts';
import type { Candidate } from '../../src/remedies/prune/parts.ts';
import { type Failure, MetricFailed, type MinEffect, Sampler } from '../../src/remedies/prune/sampler.ts';
import { search, VERDICTS } from '../../src/remedies/prune/search.ts';

type Has = (change: number) => boolean;
type Chance = { normal(): number; uniform(): number; run: number };

export type World = {
  changes: number;
  /** The metric without noise. Undefined where it does not build. */
  truth(has: Has): number | undefined;
  noise?(value: number, chance: Chance, has: Has): number | undefined;
  passes?(has: Has): boolean;
  candidates?: Record<number, Partial<Candidate>>;
  direction?: Direction;
  minEffect?: MinEffect;
  maxRuns?: number;
  /** The first two runs may both fail by chance, which ends the command. */
  mayNotStart?: boolean;
};

export type Trial = Awaited<ReturnType<typeof simulate>>;

/** splitmix32. */
function generator(seed: number) {
  let state = Math.imul(seed, 0x2545f491);
  return () => {
    state = (state + 0x9e3779b9) | 0;
    let bits = Math.imul(state ^ (state >>> 16), 0x21f0aaad);
    bits = Math.imul(bits ^ (bits >>> 15), 0x735a2d97);
    return (((bits ^ (bits >>> 15)) >>> 0) + 0.5) / 2 ** 32;
  };
}

/** Runs the real search on a made-up metric. */
export async function simulate(world: World, seed = 1) {
  const uniform = generator(seed);
  const normal = () => Math.sqrt(-2 * Math.log(uniform())) * Math.cos(2 * Math.PI * uniform());
  const failure = (of: Failure['of']) => ({ of, cause: 'exit 1', output: '' });
  let runs = 0;
  const sampler = new Sampler(
    {
      key: (removal) => [...removal].sort().join(),
      async measure(removal) {
        const has = (change: number) => !removal.has(change);
        const [value, run] = [world.truth(has), runs++];
        const seen = value === undefined || !world.noise ? value : world.noise(value, { normal, uniform, run }, has);
        return seen ?? failure('metric');
      },
    },
    {
      direction: world.direction ?? 'higher',
      minEffect: world.minEffect,
      maxRuns: world.maxRuns,
      changes: Math.min(world.changes, 41),
    },
  );
  const candidates = Array.from({ length: world.changes }, (_, index) => ({
    needs: [],
    growth: 1,
    files: ['a.js'],
    ...world.candidates?.[index],
  }));
  const { rulings, removed } = await search(candidates, sampler, async (removal) =>
    world.passes?.((change) => !removal.has(change)) === false ? failure('check') : undefined,
  );
  const verdicts: Verdict[] = rulings.map(({ why }) => VERDICTS[why]);
  return { verdicts, rulings, runs, left: world.truth((change) => !removed.has(change)) ?? Number.NaN };
}

export async function trials(world: World, count: number) {
  const all: Trial[] = [];
  for (let seed = 1; seed <= count; seed++) {
    try {
      all.push(await simulate(world, seed));
    } catch (error) {
      if (!world.mayNotStart || !(error instanceof MetricFailed)) throw error;
    }
  }
  const average = (of: (trial: Trial) => number | boolean) =>
    all.reduce((total, trial) => total + Number(of(trial)), 0) / all.length;
  return {
    all,
    average,
    /** How many of these changes get the verdict in a trial, on average. */
    given: (verdict: Verdict, changes: number[]) =>
      average(({ verdicts }) => changes.filter((change) => verdicts[change] === verdict).length),
    mostRuns: Math.max(...all.map(({ runs }) => runs)),
  };
}

export const range = (from: number, to: number) => Array.from({ length: to - from }, (_, index) => from + index);

export const twoPercent = (value: number, { normal }: Chance) => value * (1 + 0.02 * normal());
const gains = (has: Has) => 100 * (has(0) ? 1.1 : 1) * (has(1) ? 1.1 : 1);
const TOWER: World = { changes: 22, truth: gains, noise: twoPercent };

/** Change 0 is a commit, the others are its parts, and part 5 gains 20%. */
export const stackOf = (parts: number): World => ({
  changes: parts + 1,
  candidates: Object.fromEntries(range(1, parts + 1).map((part) => [part, { parent: 0 }])),
  truth: (has) => (has(0) && has(5) ? 120 : 100),
});

/** Changes 0 and 1 each gain 10%. Those from `idleFrom` on do nothing. */
export const WORLDS: Record<string, World & { idleFrom?: number }> = {
  'two gains, 2% noise': TOWER,
  '4% noise': { ...TOWER, noise: (value, { normal }) => value * (1 + 0.04 * normal()) },
  'no noise': { ...TOWER, noise: undefined },
  'lower is better': { ...TOWER, direction: 'lower', truth: (has) => 100 * (has(0) ? 0.9 : 1) * (has(1) ? 0.9 : 1) },
  'drift of 1% every 10 runs': {
    ...TOWER,
    noise: (value, chance) => twoPercent(value, chance) * (1 - chance.run / 1000),
  },
  'a step of 15% at run 60': {
    ...TOWER,
    noise: (value, chance) => twoPercent(value, chance) * (chance.run < 60 ? 1 : 0.85),
  },
  'one run in 20 is 30% off': {
    ...TOWER,
    noise: (value, chance) => twoPercent(value, chance) * (chance.uniform() < 0.05 ? 0.7 : 1),
  },
  'one run in 30 fails': {
    ...TOWER,
    mayNotStart: true,
    noise: (value, chance) => (chance.uniform() < 1 / 30 ? undefined : twoPercent(value, chance)),
  },
  'whole numbers, often equal': { ...TOWER, noise: (value, { normal }) => Math.round(value / 4 + 0.5 * normal()) },
  'a metric near zero': {
    ...TOWER,
    truth: (has) => gains(has) - 121,
    noise: (value, { normal }) => value + 2 * normal(),
  },
  'a negative metric': { ...TOWER, truth: (has) => -12100 / gains(has) },
  'a harmful change': { ...TOWER, idleFrom: 3, truth: (has) => gains(has) * (has(2) ? 0.9 : 1) },
  'an enabler': { ...TOWER, idleFrom: 3, truth: (has) => (has(0) && !has(2) ? undefined : gains(has)) },
  'two spares': { ...TOWER, idleFrom: 4, truth: (has) => gains(has) * (has(2) || has(3) ? 1.1 : 1) },
  'ten gains of 1.5%': {
    ...TOWER,
    idleFrom: 12,
    truth: (has) => gains(has) * 1.015 ** range(2, 12).filter(has).length,
  },
};
