// Prints the tables of docs/measurements.md: the search of `prune` on made-up metrics, with fixed seeds.
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

const TRIALS = Number(process.argv[2] ?? 1000);

const entry = fileURLToPath(new URL('../test/ledger/simulation.ts', import.meta.url));
const { outputFiles } = await build({ entryPoints: [entry], bundle: true, format: 'esm', write: false });
const source = Buffer.from(outputFiles[0].contents).toString('base64');
const { WORLDS, range, stackOf, trials, twoPercent } = await import(`data:text/javascript;base64,${source}`);

console.log('| Case | Idle kept | Idle unsure | Each gain kept | Metric lost | Runs, mean | Runs, most |');
console.log('|---|---|---|---|---|---|---|');
for (const [name, world] of Object.entries(WORLDS)) {
  const { all, given, average, mostRuns } = await trials(world, TRIALS);
  const idle = range(world.idleFrom ?? 2, world.changes);
  const start = world.truth(() => true);
  const sign = world.direction === 'lower' ? -1 : 1;
  const cells = [
    all.length < TRIALS ? `${name} (${TRIALS - all.length} of the trials ended with exit 2)` : name,
    given('keep', idle).toFixed(3),
    given('unsure', idle).toFixed(2),
    `${(100 * Math.min(given('keep', [0]), given('keep', [1]))).toFixed(1)}%`,
    `${average(({ left }) => (100 * sign * (start - left)) / Math.max(Math.abs(start), 100)).toFixed(1)}%`,
    average(({ runs }) => runs).toFixed(0),
    mostRuns,
  ];
  console.log(`| ${cells.join(' | ')} |`);
}

console.log(
  '\n| Parts in one commit, of which one gains 20% | Runs with no noise | Runs at 2% noise, mean | Gain kept | Idle parts dropped |',
);
console.log('|--:|--:|--:|--:|--:|');
for (const parts of [8, 32, 128]) {
  const exact = await trials(stackOf(parts), 1);
  const { given, average } = await trials({ ...stackOf(parts), noise: twoPercent }, TRIALS);
  const percent = (share) => `${(100 * share).toFixed(1)}%`;
  const dropped = given('drop', range(1, parts + 1)) / (parts - 1);
  const runs = average(({ runs }) => runs).toFixed(0);
  console.log(`| ${[parts, exact.mostRuns, runs, percent(given('keep', [5])), percent(dropped)].join(' | ')} |`);
}
