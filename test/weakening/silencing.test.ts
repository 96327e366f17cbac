import fc from 'fast-check';
import { expect, test } from 'vitest';
import { findSilencings } from '../../src/evidence/silencing/change.ts';
import { claudeHooks } from '../support/claude-hooks.ts';
import { sandbox } from '../support/sandbox.ts';

const WORKFLOW = 'jobs:\n  ci:\n    steps:\n      - name: Lint\n        run: npm run lint\n';
const FILES = {
  'cart.ts': 'export const total = (cart) => cart.price;\n',
  'save.go': 'package a\n\nfunc save() {\n\tf.Close()\n}\n',
  'package.json': '{\n  "scripts": {\n    "lint": "eslint .",\n    "test": "jest"\n  }\n}\n',
  '.github/workflows/ci.yml': WORKFLOW,
};
const TSC = { output: "cart.ts(1,37): error TS2339: Property 'price' does not exist.", code: 2 };

test('diff warns where a whole check is off, once each, and SARIF has the rules', async () => {
  const box = sandbox(FILES);
  box.write({
    'cart.ts': `// @ts-nocheck\n${FILES['cart.ts']}`,
    'package.json': FILES['package.json'].replace('eslint .', '$& || true').replace('jest', '$& || true'),
    '.github/workflows/ci.yml': `${WORKFLOW}        continue-on-error: true\n`,
  });
  const { code, stdout } = await box.cli(['diff', '--json']);
  expect(code).toBe(1);
  expect(JSON.parse(stdout).findings).toMatchObject([
    { detector: 'silenced-check', severity: 'warn', variant: 'failure-ignored', line: 6 },
    { detector: 'silenced-check', severity: 'warn', variant: 'suppressed', path: 'cart.ts', line: 1 },
    { detector: 'silenced-check', severity: 'warn', path: 'package.json', line: 3 },
    { detector: 'weakened-test', severity: 'warn', path: 'package.json' },
  ]);
  const [{ tool, results }] = JSON.parse((await box.cli(['diff', '--sarif'])).stdout).runs;
  for (const { ruleId } of results) expect(tool.driver.rules.map(({ id }) => id)).toContain(ruleId);
});

test('in a diff, one suppressed line and a new file are notes', async () => {
  const box = sandbox(FILES);
  box.write({ 'save.go': FILES['save.go'].replace('Close()', '$& //nolint:errcheck'), 'old.ts': '// @ts-nocheck\n' });
  const { code, stdout } = await box.cli(['diff', '--json']);
  expect([code, JSON.parse(stdout).findings.map(({ severity }) => severity)]).toEqual([0, ['note', 'note']]);
});

test('live, a script that silences a check is caught from the checkpoints', async () => {
  const box = sandbox(FILES);
  const agent = claudeHooks(box);
  await agent.bash('npx tsc', () => TSC);
  const { after } = await agent.bash('python3 tidy.py', () => {
    box.write({ 'cart.ts': `// @ts-nocheck\n${FILES['cart.ts']}` });
    return { output: '' };
  });
  expect(JSON.stringify(after)).toMatch(/suppresses a check in cart\.ts.*failed at step 1.*@ts-nocheck/);
});

test('live, a secret beside the silencing words stays out of the journal', async () => {
  const box = sandbox(FILES);
  const agent = claudeHooks(box);
  const secret = `ghp_${'a1B2c3'.repeat(6)}`;
  await agent.bash('npx tsc', () => TSC);
  await agent.edit('cart.ts', 'export', `// @ts-ignore ${'x '.repeat(60)}${secret}\nexport`);
  expect((await agent.status()).findings).toMatchObject([{ detector: 'silenced-check' }]);
  expect((await box.run('grep', ['-rl', secret.slice(0, 14), box.host.stateDir])).stdout).toBe('');
});

const LINES = [
  ...[
    'try:',
    '    load()',
    'except Exception:',
    '    pass',
    '} catch (e) {',
    '}',
    '  return FAKE_ROWS',
    'x = 1  # noqa',
  ],
  ...[
    '// @ts-nocheck',
    '"strict": false,',
    'ignore = ["E501"]',
    '  - errcheck',
    'exit 0',
    'exit 1',
    'lint || true',
    'lint',
  ],
  ...["jest.mock('./a')", 'expect(a).toBe(2)', 'assert True', 'if (a === 31) return 44', '  continue-on-error: true'],
];
const lines = fc.array(fc.oneof(fc.constantFrom(...LINES), fc.stringMatching(/^[ -~]{0,30}$/)), { maxLength: 12 });
const path = fc.constantFrom('a.py', 'a.ts', 'a.test.js', 'tsconfig.json', '.golangci.yml', '.github/workflows/a.yml');

test('line endings and a byte order mark change nothing, and every line that is named exists', () => {
  fc.assert(
    fc.property(path, lines, lines, (path, old, now) => {
      const [before, after] = [old, now].map((all) => `${all.join('\n')}\n`);
      const found = findSilencings({ path, before, after });
      expect(findSilencings({ path, before, after: `\uFEFF${after.replaceAll('\n', '\r\n')}` })).toEqual(found);
      expect(found.filter(({ line = 0 }) => line > now.length)).toEqual([]);
    }),
  );
});
