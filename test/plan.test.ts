import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { findTestCommand } from '../src/remedies/plan/baseline.ts';
import { sourcesIn } from '../src/remedies/plan/sources.ts';
import { touchedBy } from '../src/remedies/plan/touched.ts';
import { claudeHooks } from './support/claude-hooks.ts';
import { HEALTHY, judged, scriptedJudge } from './support/judge.ts';
import { type Files, sandbox } from './support/sandbox.ts';
import { nodeTests } from './support/toolchains.ts';

const TASK = 'Add discount codes to the checkout';
const FILE = 'stopdigging-plan.md';
const CODE = {
  'src/checkout.js': `const { round } = require('./money');\nconst apiKey = 'sk-ant-${'x1'.repeat(12)}';\nfunction checkout(sum) {\n  return round(sum);\n}\nmodule.exports = { checkout };\n`,
  'src/money.js': 'function round(sum) {\n  return Math.floor(sum);\n}\nmodule.exports = { round };\n',
  'src/mail.js': 'function sendMail() {}\n',
};
const WRITTEN =
  '## Prerequisites\n1. Mend the rounding. Check: rounds up passes.\n## Steps\n1. Add the table.\n## When to stop and ask\n- If orders need a migration.';

test('with no model it writes the baseline and the code, and says what is missing', async () => {
  const box = sandbox(CODE);
  const counter = JSON.stringify(join(box.dir, 'runs'));
  box.write({
    'shop.test.js': nodeTests(
      `const fs = require('node:fs');\nfs.appendFileSync(${counter}, '.');\nfs.writeFileSync('litter', '');`,
      {
        'adds up': 'true',
        'rounds up': "require('./src/money').round(1.9) === 2",
        'ships in time': `fs.statSync(${counter}).size % 2`,
      },
    ),
  });
  const { code, stdout } = await box.cli(['plan', TASK]);
  expect(code).toBe(0);
  const plan = box.read(FILE);
  expect(stdout).toContain(plan);
  expect(plan).toMatch(
    /no model is set.*`node --test` was run 3 times.*Already failing.*rounds up` failed 3 of 3.*Flaky.*ships in time` failed 1 of 3/s,
  );
  expect(plan).toMatch(/`src\/checkout.js`: `checkout`.*`src\/money.js`: `round` \(used by checkout\)/s);
  expect(plan).not.toMatch(/mail|adds up/);
  expect(box.exists('litter')).toBe(false);
  expect(stdout).toMatch(/no plan yet.*Read stopdigging-plan.md.*Replace its section "What is missing"/s);
  expect(plan).toContain('## What is missing');
  expect(stdout).not.toContain('Follow');
});

test("a function that the task names comes first, however long its file and however well others match the task's words", async () => {
  const filler = Array.from({ length: 400 }, (_, n) => `def helper_${n}(value):\n    return value + ${n}\n`).join('\n');
  const files: Record<string, string> = {
    'lib/tools.py': `${filler}\ndef lru_cache(size):\n    return size\n`,
    'tests/test_lru_cache.py': 'def test_lru_cache_concurrent_calls():\n    assert lru_cache(1)\n',
    'docs/concurrent_calls.py': 'safe_calls = 1\n',
  };
  for (let n = 0; n < 30; n++) files[`lib/user_${n}.py`] = 'from .tools import lru_cache\nlimit = lru_cache(2)\n';
  const sources = { paths: Object.keys(files), read: (path: string) => files[path] };
  const touched = await touchedBy('Make lru_cache safe under bursts of concurrent calls', sources);
  expect(touched[0]).toMatchObject({ path: 'lib/tools.py', symbols: ['lru_cache'], why: 'defines lru_cache' });
  expect(touched.at(-1)?.path).toBe('tests/test_lru_cache.py');
});

test('a reasoning model plans from the facts, and the judge watches against the file as the user left it', async () => {
  const box = sandbox({ ...CODE, 'docs/algorithm-map.md': 'Prices flow through one funnel.' });
  const judge = await scriptedJudge(WRITTEN, HEALTHY);
  box.configure({ judge: { ...judge.settings, planModel: 'large', everySteps: 2 } });
  const { stdout } = await box.cli(['plan', TASK, '--check', 'true', '--json']);
  expect(JSON.parse(stdout)).toMatchObject({ written: true, prompt: `Follow ${FILE}`, text: box.read(FILE) });
  expect(judge.requests[0].body.model).toBe('large');
  expect(judge.sent()).toMatch(/discount codes.*never failed.*one funnel.*return round\(sum\).*Math.floor/s);
  expect(judge.sent()).not.toContain('x1x1');
  expect(box.read(FILE)).toContain(WRITTEN);
  expect(box.read(FILE)).not.toContain('What is missing');

  box.write({ [FILE]: box.read(FILE).replace('Add the table', 'Add the coupons table') });
  const agent = claudeHooks(box);
  await agent.prompt(`Follow ${FILE}`);
  await agent.read('src/money.js');
  await agent.read('src/checkout.js');
  await judged(box);
  expect(judge.sent()).toMatch(/plan to watch against.*Mend the rounding.*coupons table/s);
});

test.each([
  [HEALTHY, 'its answer is no plan'],
  ['## Steps\n1. Do it.', 'left out the prerequisites and when to stop and ask'],
])('a model that answers %j does not cost the baseline', async (answer, missing) => {
  const box = sandbox(CODE);
  box.configure({ judge: (await scriptedJudge(answer)).settings });
  expect((await box.cli(['plan', TASK, '--check', 'true', '--runs', '1'])).code).toBe(0);
  expect(box.read(FILE)).toMatch(new RegExp(`${missing}.*never failed`, 's'));
});

test('tests that cannot run are a fact in the plan, and undo brings back the plan before', async () => {
  const box = sandbox({ [FILE]: 'my notes\n' }, { repository: false });
  expect((await box.cli(['plan', TASK, '--check', 'no-such-runner'])).stdout).toMatch(
    /could not be run.*not found.*stopdigging undo/s,
  );
  await box.cli(['undo', '--yes']);
  expect(box.read(FILE)).toBe('my notes\n');
});

test('an empty task, and a place that is taken, are refused', async () => {
  const box = sandbox({ ...CODE, '../outside.md': 'mine' });
  for (const args of [[' '], [TASK, '--out', 'src'], [TASK, '--out', '../outside.md'], [TASK, '--out', '.git/config']])
    expect((await box.cli(['plan', ...args])).code).toBe(2);
  expect(box.read('../outside.md')).toBe('mine');
});

test.each<[Files, string | undefined]>([
  [{ 'package.json': '\uFEFF{"scripts":{"test":"vitest run"}}', 'pnpm-lock.yaml': '' }, 'pnpm test'],
  [{ 'package.json': '{"scripts":{"test":"echo \\"Error: no test specified\\" && exit 1"}}' }, undefined],
  [{ 'package.json': '{', Makefile: 'all:\r\ntest: all\r\n' }, 'make test'],
  [{ 'tests/test_a.py': '', '.venv/bin/python': '' }, '.venv/bin/python -m pytest'],
  [{ 'go.mod': '' }, 'go test -count=1 ./...'],
])('the test command of %j is %s', (files, command) => {
  expect(findTestCommand(sandbox(files, { repository: false }).host, Object.keys(files))).toBe(command);
});

test('code is read however it was saved, and never through a link or from a file of secrets', async () => {
  const source = 'def checkout():\r\n    pass\r\n';
  const box = sandbox({
    'bom.py': `\uFEFF${source}`,
    'wide name.py': Buffer.from(`\uFEFF${source}`, 'utf16le'),
    'latin.py': Buffer.from(`# caf\xe9\n${source}`, 'latin1'),
    'binary.py': Buffer.from('checkout\0\0\x01'),
    '.env': 'checkout=secret',
    '../outside.py': source,
  });
  symlinkSync('../outside.py', join(box.root, 'link.py'));
  mkdirSync(join(box.root, 'folder.py'));
  const touched = await touchedBy('Mend checkout, see .env', sourcesIn(box.root, box.env));
  expect(touched.map(({ path, symbols }) => `${path}#${symbols}`).sort()).toEqual([
    'bom.py#checkout',
    'latin.py#checkout',
    'wide name.py#checkout',
  ]);
});

test('any task can be looked up', async () => {
  const sources = { paths: Object.keys(CODE), read: (path: string) => CODE[path as keyof typeof CODE] };
  await fc.assert(
    fc.asyncProperty(
      fc.string({ unit: 'binary' }),
      async (task) => (await touchedBy(`${task} mail.js`, sources))[0]?.path === 'src/mail.js',
    ),
  );
});
