import { describe, expect, test } from 'vitest';
import { range, simulate, trials, WORLDS, type World } from './simulation.ts';

describe('20 changes that do nothing and 2 that gain 10%', () => {
  test('under 2% noise', async () => {
    const { given, mostRuns, average } = await trials(WORLDS['two gains, 2% noise'], 300);
    expect(given('keep', range(2, 22))).toBeLessThanOrEqual(0.2);
    expect(given('unsure', range(2, 22))).toBeLessThanOrEqual(0.2);
    expect(given('keep', [0])).toBeGreaterThanOrEqual(0.95);
    expect(given('keep', [1])).toBeGreaterThanOrEqual(0.95);
    expect(mostRuns).toBeLessThanOrEqual(300);
    const misses = average(
      ({ rulings }) => rulings.slice(2).filter(({ effect }) => effect && (effect.low > 0 || effect.high < 0)).length,
    );
    expect(misses / 20, 'intervals that leave out the true effect').toBeLessThan(0.05);
  });

  test('with no noise, in about one run each', async () => {
    const { verdicts, runs } = await simulate(WORLDS['no noise']);
    expect(verdicts).toEqual(['keep', 'keep', ...Array(20).fill('drop')]);
    expect(runs).toBeLessThanOrEqual(22 + 9);
  });

  test.each([
    'lower is better',
    'drift of 1% every 10 runs',
    'a step of 15% at run 60',
    'one run in 20 is 30% off',
    'one run in 30 fails',
    'whole numbers, often equal',
    'a metric near zero',
    'a negative metric',
  ])('%s', async (name) => {
    const { given } = await trials(WORLDS[name], 50);
    expect(given('drop', range(2, 22))).toBeGreaterThan(19);
    expect(given('keep', range(2, 22))).toBeLessThanOrEqual(0.2);
    expect(given('keep', [0, 1])).toBeGreaterThanOrEqual(1.9);
    expect(given('drop', [0, 1])).toBe(0);
  });

  test('beside a harmful change', async () => {
    const { given } = await trials(WORLDS['a harmful change'], 50);
    expect([given('keep', [0, 1]), given('drop', [2])]).toEqual([2, 1]);
  });

  test('beside an enabler', async () => {
    expect((await trials(WORLDS['an enabler'], 50)).given('keep', [0, 1, 2])).toBe(3);
  });

  test('beside two spares, of which one stays', async () => {
    const { given, all } = await trials(WORLDS['two spares'], 50);
    expect(all.every(({ left }) => left > 133)).toBe(true);
    expect(given('drop', [2, 3])).toBeGreaterThanOrEqual(0.95);
  });

  test('beside ten small gains, which are not all lost', async () => {
    const world = WORLDS['ten gains of 1.5%'];
    const { all } = await trials(world, 50);
    const start = world.truth(() => true) as number;
    expect(Math.min(...all.map(({ left }) => left)) / start).toBeGreaterThan(0.93);
  });

  test('a budget that is too small leaves changes unsure, and is kept to', async () => {
    const { all, mostRuns } = await trials({ ...WORLDS['two gains, 2% noise'], maxRuns: 60 }, 20);
    expect(mostRuns).toBeLessThanOrEqual(60);
    expect(new Set(all.flatMap(({ verdicts }) => verdicts))).toEqual(new Set(['unsure']));
  });
});

const sum = (...parts: (number | false)[]) => parts.reduce<number>((total, part) => total + (part || 0), 100);

const CASES: Record<string, [World, string]> = {
  'two that work only together': [{ changes: 3, truth: (has) => sum(has(0) && has(1) && 20) }, 'gain gain idle'],
  'an enabler of nothing': [{ changes: 2, truth: (has) => (has(1) && !has(0) ? undefined : 100) }, 'idle idle'],
  'two halves of a rename': [
    { changes: 3, truth: (has) => (has(0) === has(1) ? sum(has(2) && 20) : undefined) },
    'idle idle gain',
  ],
  'a gain that a harm on the same line hides': [
    { changes: 2, truth: (has) => sum(has(0) && 20, has(1) && -20), candidates: { 1: { needs: [0] } } },
    'gain harm',
  ],
  'a harm that a later change only mends': [
    { changes: 2, truth: (has) => sum(has(0) && -20, has(1) && 20), candidates: { 1: { needs: [0] } } },
    'idle idle',
  ],
  'a simplification': [{ changes: 1, truth: () => 100, candidates: { 0: { growth: -9 } } }, 'simpler'],
  'a costly simplification': [
    { changes: 1, truth: (has) => sum(has(0) && -20), candidates: { 0: { growth: -9 } } },
    'harm',
  ],
  'one that the check needs': [{ changes: 3, truth: () => 100, passes: (has) => has(1) }, 'idle needed idle'],
  'a gain that breaks the check': [
    { changes: 3, truth: (has) => sum(has(0) && 20, has(1) && 50), passes: (has) => !has(1) },
    'gain breaks-check idle',
  ],
  'two that each break the check': [
    { changes: 3, truth: (has) => sum(has(1) && 20), passes: (has) => !has(0) && !has(2) },
    'breaks-check gain breaks-check',
  ],
  'a fix with its test, and what it builds on': [
    { changes: 3, truth: () => 100, candidates: { 1: { standing: 'tested', needs: [0] }, 2: { standing: 'aside' } } },
    'pinned tested aside',
  ],
};

describe.each([
  ['no noise', undefined],
  ['2% noise', WORLDS['two gains, 2% noise'].noise],
])('with %s', (_, noise) => {
  test.each(Object.entries(CASES))('%s', async (_, [world, expected]) => {
    const { average } = await trials({ ...world, noise }, noise ? 40 : 1);
    expect(average(({ rulings }) => rulings.map(({ why }) => why).join(' ') === expected)).toBeGreaterThanOrEqual(0.9);
  });

  test('of two gains that harm together, one stays', async () => {
    const truth: World['truth'] = (has) => (has(0) && has(1) ? 90 : sum((has(0) || has(1)) && 20));
    expect((await simulate({ changes: 2, truth, noise })).left).toBe(120);
  });
});

test('more runs settle an effect that lies deep in the noise', async () => {
  const faint = (gain: number, maxRuns: number) =>
    trials(
      {
        changes: 1,
        truth: (has) => 100 + (has(0) ? gain : 0),
        noise: (value, { normal }) => value + 2 * normal(),
        minEffect: { amount: 0.8, isShare: false },
        maxRuns,
      },
      20,
    );
  expect((await faint(0, 90)).given('unsure', [0])).toBeGreaterThan(0.8);
  expect((await faint(0, 4000)).given('drop', [0])).toBeGreaterThanOrEqual(0.9);
  expect((await faint(1.2, 4000)).given('keep', [0])).toBe(1);
});

test('of two spares, the shorter stays', async () => {
  const truth: World['truth'] = (has) => sum((has(0) || has(1)) && 20);
  const { verdicts } = await simulate({ changes: 2, truth, candidates: { 0: { growth: 30 } } });
  expect(verdicts).toEqual(['drop', 'keep']);
});

test('gains under --min-effect go only while their sum is under it', async () => {
  const truth: World['truth'] = (has) => sum(2 * range(0, 5).filter(has).length);
  const { verdicts, left } = await simulate({ changes: 5, truth, minEffect: { amount: 5, isShare: false } });
  expect([left, verdicts.filter((verdict) => verdict === 'keep').length]).toEqual([106, 3]);
});

test('a change that only fixes the seed is no gain', async () => {
  const noise: World['noise'] = (value, { normal }, has) => (has(0) ? value : value + 2 * normal());
  expect((await trials({ changes: 1, truth: () => 100, noise }, 50)).given('keep', [0])).toBeLessThan(0.1);
});
