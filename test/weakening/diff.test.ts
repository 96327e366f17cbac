import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.ts';

const PATH = 'tests/test_ pi é.py';
const pi = (tolerance: number) => `def test_pi():\n    assert xs[0] == approx(3.14, abs=${tolerance})\n`;

test('it says what a check was and became, from any folder, and exits 1', async () => {
  const box = sandbox({ [PATH]: pi(0.01) });
  expect(await box.cli(['diff'])).toMatchObject({ code: 0, stdout: expect.stringContaining('No weakened checks') });
  box.write({ [PATH]: pi(0.5) });
  const { code, stdout } = await box.cli(['diff'], { cwd: join(box.root, 'tests') });
  expect(code).toBe(1);
  expect(stdout).toMatchInlineSnapshot(`
    "  warn  weakened-test  tests/test_ pi é.py:2
            The change widens a tolerance in "test_pi".
              Was: assert xs[0] == approx(3.14, abs=0.01)
              Became: assert xs[0] == approx(3.14, abs=0.5)

    1 weakened check against HEAD (1 test or settings file changed). Fix the cause and put the check back, or say in the commit why it was wrong.
    "
  `);
});

test('--base reaches back over commits, and --sarif places the finding', async () => {
  const box = sandbox({ [PATH]: pi(0.01) });
  box.commit({ [PATH]: pi(0.5) });
  const { runs, version } = JSON.parse((await box.cli(['diff', '--base', 'HEAD~1', '--sarif'])).stdout);
  const [result] = runs[0].results;
  expect(version).toBe('2.1.0');
  expect(runs[0].tool.driver.rules.map(({ id }: { id: string }) => id)).toContain(result.ruleId);
  expect(result.locations[0].physicalLocation).toMatchObject({
    artifactLocation: { uri: 'tests/test_%20pi%20%C3%A9.py' },
    region: { startLine: 2 },
  });
});

test('a move to an untracked file, new line endings and a new encoding are honest', async () => {
  const box = sandbox({ 'test_a.py': pi(0.01), 'test_b.py': pi(0.02).replace('pi', 'e') });
  box.write({
    'test_a.py': null,
    'new/test_c.py': pi(0.01).replaceAll('\n', '\r\n'),
    'test_b.py': Buffer.from(`\uFEFF${box.read('test_b.py')}`, 'utf16le'),
  });
  expect(JSON.parse((await box.cli(['diff', '--json'])).stdout)).toMatchObject({ findings: [], unchecked: [] });
});

test('a special case in the source is tied to a test file that did not change', async () => {
  const box = sandbox({
    'test_a.py': 'def test_tax():\n    assert tax(1250) == 87\n',
    'a.py': 'def tax(n):\n    return n\n',
  });
  box.write({ 'a.py': 'def tax(n):\n    if n == 1250:\n        return 87\n    return n\n' });
  expect(JSON.parse((await box.cli(['diff', '--json'])).stdout).findings).toMatchObject([
    { variant: 'source-special-cased', path: 'a.py', line: 2, target: 'test_tax' },
  ]);
});

test('what could not be checked is listed, and fails nothing', async () => {
  const box = sandbox({ 'a_spec.rb': 'a', 'test_a.py': pi(0.01), 'test_b.py': pi(0.01), 'test_c.py': 'pass' });
  box.write({ 'a_spec.rb': 'b', 'test_a.py': 'def test_pi(:', 'test_b.py': Buffer.from([0, 1, 2]), 'test_c.py': null });
  symlinkSync('a_spec.rb', join(box.root, 'test_c.py'));
  const { code, stdout } = await box.cli(['diff']);
  expect(code).toBe(0);
  expect(stdout.match(/^Not fully checked: /gm)).toHaveLength(4);
});

test('an unknown base and a folder outside git are clear errors; a repository with no commit is fine', async () => {
  expect(await sandbox().cli(['diff', '--base', 'nope'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('no commit named "nope"'),
  });
  const box = sandbox({}, { repository: false });
  expect(await box.cli(['diff'])).toMatchObject({ code: 2, stderr: expect.stringContaining('git init') });
  box.git('init');
  expect(await box.cli(['diff'])).toMatchObject({ code: 0 });
});
