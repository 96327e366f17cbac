// The product reads and changes agents' homes, so no test may see the real home or environment.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll } from 'vitest';

const KEPT = /^(PATH|TMPDIR|NODE_ENV|VITEST.*|TINYPOOL.*|STOPDIGGING_TEST_.*)$/;
const home = mkdtempSync(join(tmpdir(), 'stopdigging-home-'));
for (const name of Object.keys(process.env)) if (!KEPT.test(name)) delete process.env[name];
process.env.HOME = home;
afterAll(() => rmSync(home, { recursive: true, force: true }));

const { STOPDIGGING_TEST_SEED = '20260101', STOPDIGGING_TEST_RUNS = '100' } = process.env;
fc.configureGlobal({ seed: Number(STOPDIGGING_TEST_SEED), numRuns: Number(STOPDIGGING_TEST_RUNS) });
