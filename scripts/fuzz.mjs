// Runs the test files that hold property tests, with a new seed and many more runs.   npm run fuzz -- [FILE...]
import { spawnSync } from 'node:child_process';
import { randomInt } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));

const withProperties = () =>
  readdirSync('test', { recursive: true })
    .filter((path) => path.endsWith('.test.ts') && !path.includes('node_modules'))
    .map((path) => join('test', path))
    .filter((path) => readFileSync(path, 'utf8').includes("from 'fast-check'"));

const { STOPDIGGING_TEST_SEED = `${randomInt(2 ** 31)}`, STOPDIGGING_TEST_RUNS = '5000' } = process.env;
console.log(`STOPDIGGING_TEST_SEED=${STOPDIGGING_TEST_SEED} STOPDIGGING_TEST_RUNS=${STOPDIGGING_TEST_RUNS}`);
const files = process.argv.length > 2 ? process.argv.slice(2) : withProperties();
const { status } = spawnSync(
  process.execPath,
  ['node_modules/vitest/vitest.mjs', 'run', '--testTimeout=3600000', ...files],
  {
    stdio: 'inherit',
    env: { ...process.env, STOPDIGGING_TEST_SEED, STOPDIGGING_TEST_RUNS },
  },
);
process.exit(status ?? 1);
