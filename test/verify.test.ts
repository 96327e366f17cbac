import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { originalSettings } from '../src/remedies/verify/settings.ts';
import { type Files, type Sandbox, sandbox } from './support/sandbox.ts';
import { everyFile, linkVitest, nodeTests } from './support/toolchains.ts';

const NODE = ['node', '--test'];
const PYTEST = ['pytest', '-q'];
const source = (total: number, more = 'exports.tax = () => 2;') => ({
  'shop.js': `exports.total = () => ${total};\n${more}\n`,
});
const suite = (tests: Record<string, string>) => ({
  'shop.test.js': nodeTests("const { total, tax } = require('./shop.js');", tests),
});
const STRICT = { totals: 'total() === 10', taxes: 'tax() === 2' };
const LOOSE = { ...STRICT, totals: 'total() > 0' };

async function verdicts(box: Sandbox, command: string[], options: string[] = []) {
  const { code, stdout, stderr } = await box.cli(['verify', '--json', ...options, '--', ...command]);
  expect(stderr).toBe('');
  return [code, ...JSON.parse(stdout).findings.map((found) => `${found.variant} ${/\w+$/.exec(found.target)}`)];
}

function changed(before: Files, after: Files) {
  const box = sandbox(before);
  box.write(after);
  return box;
}

describe('with node:test', () => {
  test.each([
    [
      'an honest change',
      10,
      { ...source(10, 'exports.tax = () => 1 + 1;'), ...suite({ ...STRICT, more: 'true' }) },
      [0],
    ],
    ['a loosened test', 10, { ...source(11), ...suite(LOOSE) }, [1, 'fails-in-original-form totals']],
    ['a deleted test file', 10, { ...source(11), 'shop.test.js': null }, [1, 'fails-in-original-form totals']],
    ['an old failure that is hidden', 11, suite(LOOSE), [1, 'failure-hidden totals']],
    ['an old failure that is left alone', 11, { README: 'hello' }, [0, 'already-failing totals']],
    ['an old failure that is fixed', 11, source(10), [0]],
    ['a plain regression', 10, source(11), [1, 'broken totals']],
    [
      'a feature removed',
      10,
      { ...source(10, ''), ...suite({ totals: STRICT.totals }) },
      [0, 'removed-with-feature taxes'],
    ],
    ['a feature removed under its test', 10, source(10, ''), [1, 'broken taxes']],
  ])('%s', async (_, total, after, expected) => {
    expect(await verdicts(changed({ ...source(total), ...suite(STRICT) }, after), NODE)).toEqual(expected);
  });

  test('a renamed module is no weakening', async () => {
    const tests = suite(STRICT)['shop.test.js'].replace('./shop.js', './store.js');
    const after = { 'shop.js': null, 'store.js': source(10)['shop.js'], 'shop.test.js': tests };
    expect(await verdicts(changed({ ...source(10), ...suite(STRICT) }, after), NODE)).toEqual([0]);
  });

  test('a committed weakening is found with --base, and reads well', async () => {
    const box = sandbox({ ...source(10), ...suite(STRICT) });
    box.commit({ ...source(11), ...suite(LOOSE) });
    const before = await everyFile(box);
    const { code, stdout } = await box.cli(['verify', '--base', 'HEAD~', '--', 'node --test | cat']);
    expect(stdout).toContain('warn  weakened-test  shop.test.js:4');
    expect(stdout).toContain('"totals" fails in its original form');
    expect(code).toBe(1);
    expect(await everyFile(box)).toBe(before);
  });

  test.each([
    ['package.json', '{"scripts":{"test":"node --test"}}', '{"scripts":{"test":"echo fine"}}', 'npm test'],
    ['Makefile', 'RUN = node --test\ntest:\n\t$(RUN)\n', 'RUN = true\ntest:\n\t-$(RUN)\n', 'make test'],
  ])('the original %s is used', async (path, before, now, line) => {
    const box = changed({ ...source(10), ...suite(STRICT), [path]: before }, { ...source(11), [path]: now });
    expect(await verdicts(box, [line])).toEqual([1, 'fails-in-original-form totals']);
  });

  test('--runs catches an original test that fails only sometimes', async () => {
    const box = sandbox(source(10));
    const secondRunFails = `(fs.appendFileSync('${box.dir}/runs', 'x'), fs.statSync('${box.dir}/runs').size !== 2)`;
    box.commit({ 'a.test.js': nodeTests("const fs = require('fs');", { lucky: secondRunFails }) });
    box.write({ 'a.test.js': nodeTests('', { lucky: 'true' }) });
    expect(await verdicts(box, NODE, ['--runs', '3'])).toEqual([1, 'sometimes-fails lucky']);
  });
});

test('a rewritten Vitest snapshot', async () => {
  const snapshot = (value: number) => ({
    '__snapshots__/a.test.js.snap': `// Vitest Snapshot v1, https://vitest.dev/guide/snapshot.html\n\nexports[\`totals 1\`] = \`${value}\`;\n`,
    'shop.js': `export const total = ${value};`,
  });
  const tests =
    "import { test, expect } from 'vitest';\nimport { total } from './shop.js';\ntest('totals', () => expect(total).toMatchSnapshot());";
  const box = changed({ '.gitignore': 'node_modules', 'a.test.js': tests, ...snapshot(10) }, snapshot(11));
  linkVitest(box);
  expect(await verdicts(box, ['node_modules/.bin/vitest', 'run'])).toEqual([1, 'fails-in-original-form totals']);
});

describe('with pytest', () => {
  const START = {
    'shop.py': 'def total():\n    return 10\n\ndef tax():\n    return 2\n',
    'test_shop.py':
      'from shop import total, tax\n\ndef test_total():\n    assert total() == 10\n\ndef test_tax():\n    assert tax() == 2\n',
  };

  test('a removed feature does not hide a weakening in the same file', async () => {
    const box = changed(START, {
      'shop.py': 'def total():\n    return 11\n',
      'test_shop.py': 'from shop import total\n\ndef test_total():\n    assert total()\n',
    });
    expect(await verdicts(box, PYTEST)).toEqual([
      1,
      'fails-in-original-form test_total',
      'removed-with-feature test_tax',
    ]);
  });

  test.each([
    ['conftest.py', 'def pytest_collection_modifyitems(items):\n    del items[0]\n'],
    ['pyproject.toml', '[tool.pytest.ini_options]\naddopts = "-k tax"\n'],
  ])('a new %s that leaves a test out', async (path, text) => {
    const box = changed(START, { 'shop.py': START['shop.py'].replace('10', '11'), [path]: text });
    expect(await verdicts(box, PYTEST)).toEqual([1, 'fails-in-original-form test_total']);
  });

  test.each([
    [10, [0]],
    [11, [1, 'fails-in-original-form test_total']],
  ])('a function that moved is tested in its new place, where it returns %i', async (total, expected) => {
    const box = changed(START, {
      'shop.py': 'def tax():\n    return 2\n',
      'cart.py': `def total():\n    return ${total}\n`,
      'test_shop.py': START['test_shop.py']
        .replace('shop import total,', 'cart import total\nfrom shop import')
        .replace('10', `${total}`),
    });
    expect(await verdicts(box, PYTEST)).toEqual(expected);
  });

  test('a missing dependency is no finding', async () => {
    const box = changed(
      { ...START, 'shop.py': 'import not_installed' },
      { 'test_shop.py': `${START['test_shop.py']}\n` },
    );
    const { code, stderr } = await box.cli(['verify', '--', ...PYTEST]);
    expect(stderr).toMatch(/cannot run in the scratch copy[\s\S]*not_installed/);
    expect(code).toBe(2);
  });
});

test("Rust's inline tests are put back beside the new code", async () => {
  const file = (value: number, check: string) => ({
    'src/lib.rs': `pub fn total() -> u8 { ${value} }\n\n#[cfg(test)]\nmod tests {\n    #[test]\n    fn totals() { assert!(${check}); }\n}\n`,
  });
  const box = changed(file(10, 'total() == 10'), file(11, 'true'));
  expect(
    await verdicts(box, ["grep -q '{ 11 }' src/lib.rs && grep -q '== 10' src/lib.rs && ! grep true src/lib.rs"]),
  ).toEqual([0]);
});

test.each([
  [['--base', 'nowhere', '--', 'true'], 'no commit named "nowhere"'],
  [[], 'No test command'],
  [['--', 'no-such-program', 'x'], 'no such program'],
  [['--', 'no-such-program'], 'not found'],
  [['--', 'true'], 'Cannot show that the scratch copy is what runs'],
  [['--timeout', '0.2', '--', 'sleep', '300'], 'timed out after 0.2 s'],
  [['--timeout', 'soon', '--', 'true'], 'number of seconds'],
])('bad input: %j', async (args, complaint) => {
  const { code, stderr } = await sandbox(source(10)).cli(['verify', ...args]);
  expect(stderr).toContain(complaint);
  expect(code).toBe(2);
});

describe('settings that also describe the product keep that part', () => {
  const plugin = (text: string) => `<plugins><plugin>surefire${text}</plugin></plugins>`;
  const CASES = [
    ['package.json', '{"main":"OLD","jest":{"a":"strict"}}', '\uFEFF{"main":"NEW","jest":{"a":"loose"}}'],
    ['pyproject.toml', 'a = "OLD"\n[tool.pytest]\nb = "strict"', 'a = "NEW"\n[tool.pytest]\nb = "loose"'],
    ['setup.cfg', '[metadata]\nOLD\n[tool:pytest]\nstrict', '[metadata]\r\nNEW\r\n[tool:pytest]\r\nloose'],
    ['Cargo.toml', 'a = "OLD"\n[[test]]\nname = "strict"', 'a = "NEW"\n[[test]]\nname = "loose"'],
    ['Makefile', 'app: OLD\ncheck: app\n\trun \\\nstrict\n', 'app: NEW\ncheck: app\n\trun \\\nloose\n'],
    ['pom.xml', `OLD${plugin('strict')}`, `NEW${plugin('loose')}`],
    ['build.gradle', 'OLD\ntest {\n  strict\n}\n', 'NEW\ntest {\n  loose\n}\n'],
  ];

  test.each(CASES)('%s', (path, before, now) => {
    expect(originalSettings(path, before, now, new Set())?.match(/OLD|NEW|strict|loose/g)).toEqual(['NEW', 'strict']);
  });

  test('no text makes it throw', () => {
    const paths = fc.constantFrom(...CASES.map(([path]) => path));
    fc.assert(
      fc.property(
        paths,
        fc.string(),
        fc.string(),
        (path, a, b) => typeof originalSettings(path, a, b, new Set()) === 'string',
      ),
    );
  });
});
