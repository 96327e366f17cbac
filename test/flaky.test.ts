import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { likelyCauses } from '../src/evidence/code/causes.ts';
import { findTest } from '../src/evidence/code/find-test.ts';
import { codeGraph } from '../src/evidence/code/graph.ts';
import { failureInterval, rateRuledOut } from '../src/remedies/flaky/interval.ts';
import { sandbox } from './support/sandbox.ts';
import { nodeTests } from './support/toolchains.ts';

const graphOf = (files: Record<string, string>) =>
  codeGraph({ paths: Object.keys(files), read: (path) => files[path] });

async function causes(name: string, files: Record<string, string>) {
  const graph = graphOf(files);
  const found = await likelyCauses(graph, await findTest(graph, { test: name, reason: '' }));
  return found.map(({ kind, path, line }) => `${kind} ${path}:${line}`);
}

describe('the command', () => {
  test('gives a flake its rate and cause, and does not call a steady failure flaky', async () => {
    const box = sandbox({ 'pi.js': 'exports.unused = () => Date.now();\nexports.sample = () => Math.random();\n' });
    // Counting runs outside the project makes every second run fail.
    const header = `const fs = require('fs');\nconst { sample } = require('./pi');\nfs.appendFileSync('${box.dir}/runs', 'x');`;
    const odd = `sample() < 1 && fs.statSync('${box.dir}/runs').size % 2`;
    box.write({ 'pi.test.js': nodeTests(header, { estimates: odd, never: 'false', always: 'true' }) });
    const { code, stdout } = await box.cli(['flaky', '--runs', '4', '--json', '--', 'node', '--test']);
    expect(JSON.parse(stdout).findings).toMatchObject([
      {
        detector: 'flaky-test',
        severity: 'warn',
        message: '"estimates" failed 2 of 4 runs on the same files: 50% (95% interval 6.8% to 93%).',
        path: 'pi.test.js',
        causes: [{ kind: 'randomness', path: 'pi.js', line: 2, via: ['sample'] }],
      },
      { severity: 'note', target: 'never', failures: 4 },
    ]);
    expect(code).toBe(1);
  });

  test('says what clean runs prove, and needs no repository', async () => {
    const { code, stdout } = await sandbox({}, { repository: false }).cli([
      'flaky',
      '--',
      'test ! -e mark && touch mark',
    ]);
    expect(stdout).toMatch(/All 20 runs passed.*under 14%.*1 in 100 takes --runs 299/);
    expect(code).toBe(0);
  });

  test('counts a later hang as a failure', async () => {
    const box = sandbox();
    const line = `mkdir ${box.dir}/ran || sleep 300`;
    const { code, stdout } = await box.cli(['flaky', '--runs', '2', '--timeout', '2', '--', line]);
    expect(stdout).toMatch(/The command failed 1 of 2 runs[\s\S]*timed out/);
    expect(code).toBe(1);
  });

  test.each([
    [['--runs', '0', '--', 'true'], 'whole number'],
    [['--runs', '1', '--', 'true'], 'One run cannot'],
    [['--', 'no-such-program'], 'a program is missing'],
    [['--runs', '2', '--', 'node', 'absent.js'], 'Cannot find module'],
    [['--timeout', '0.2', '--', 'sleep 300'], 'timed out'],
  ])('bad input: %j', async (args, complaint) => {
    const { code, stderr } = await sandbox().cli(['flaky', ...args]);
    expect(stderr).toContain(complaint);
    expect(code).toBe(2);
  });
});

test('the interval is the exact one', () => {
  expect(failureInterval(5, 20).map((bound) => bound.toFixed(4))).toEqual(['0.0866', '0.4910']);
  expect(failureInterval(0, 10)[1]).toBeCloseTo(1 - 0.025 ** 0.1);
  expect(rateRuledOut(299)).toBeLessThan(0.01);
});

describe('causes are looked for in the code that the test reaches', () => {
  test('TypeScript: an alias, a re-export and a method; not comments, strings or unused code', async () => {
    expect(
      await causes('a.test.ts > dice > rolls', {
        'tsconfig.json': '{"compilerOptions": {"paths": {"@/*": ["./src/*"]}}, }',
        'a.test.ts':
          "import { Die as D } from '@/index';\ndescribe('dice', () => {\n it('rolls', () => new D().roll());\n it('other', () => Date.now());\n});",
        'src/index.ts': "export * from './die.js';",
        'src/die.ts':
          "export class Die {\n // Date.now()\n roll() { log('fetch(x)'); return Math.random(); }\n age() { return Date.now(); }\n}",
      }),
    ).toEqual(['randomness src/die.ts:3']);
  });

  test('JavaScript: a variable that outlives the test, and a clock that is faked', async () => {
    const text =
      "const seen = [];\nbeforeEach(() => vi.useFakeTimers());\ntest('adds', () => {\n seen.push(Date.now());\n});";
    expect(await causes('adds', { 'a.test.js': text })).toEqual(['shared-state a.test.js:4']);
  });

  test('Python: a src layout, a relative import and a fixture; a seed clears it', async () => {
    const files = {
      'tests/test_pi.py': 'from mc import pi\n\ndef test_pi(now):\n    assert pi.estimate()\n',
      'tests/conftest.py': 'import time\n@pytest.fixture\ndef now():\n    return time.time()\n',
      'src/mc/__init__.py': '',
      'src/mc/pi.py': 'from .draw import point\ndef estimate():\n    return point()\n',
      'src/mc/draw.py': 'from random import uniform as u\ndef point():\n    return u(0, 1)\n',
    };
    const name = 'tests/test_pi.py::test_pi[1]';
    expect(await causes(name, files)).toEqual(['randomness src/mc/draw.py:3', 'clock tests/conftest.py:4']);
    files['tests/conftest.py'] = 'import random\n@pytest.fixture(autouse=True)\ndef seeded():\n    random.seed(1)\n';
    expect(await causes(name, files)).toEqual([]);
  });

  test('Go: a map in another package, and a goroutine', async () => {
    expect(
      await causes('TestKeys/empty', {
        'go.mod': 'module example.com/shop\n',
        'a_test.go':
          'package shop\nimport "example.com/shop/bag"\nfunc TestKeys(t *testing.T) {\n go work()\n bag.Keys(nil)\n}',
        'bag/bag.go': 'package bag\nfunc Keys(m map[string]int) {\n for k := range m {}\n}\nfunc Age() { time.Now() }',
      }),
    ).toEqual(['concurrency a_test.go:4', 'ordering bag/bag.go:3']);
  });

  test('Rust: an inline test and a path into a module', async () => {
    expect(
      await causes('tests::stamps', {
        'Cargo.toml': '[package]\nname = "shop"',
        'src/lib.rs':
          'mod clock;\nfn stamp() -> u8 { clock::tick() }\n#[cfg(test)]\nmod tests {\n use super::*;\n #[test]\n fn stamps() { assert!(stamp() > 0); }\n}',
        'src/clock.rs': 'pub fn tick() -> u8 {\n SystemTime::now()\n}\npub fn other() { thread_rng(); }',
      }),
    ).toEqual(['clock src/clock.rs:2']);
  });

  test('Java: the same package, an import and a field', async () => {
    expect(
      await causes('shop.CartTest.totals', {
        'src/test/java/shop/CartTest.java':
          'package shop;\nclass CartTest {\n @Test void totals() { new Cart().total(); }\n}',
        'src/main/java/shop/Cart.java':
          'package shop;\nimport net.Rates;\nclass Cart {\n Random luck = new Random();\n int total() { return luck.nextInt() + Rates.get(); }\n long age() { return System.nanoTime(); }\n}',
        'src/main/java/net/Rates.java':
          'package net;\npublic class Rates {\n static int get() { HttpClient.newHttpClient(); }\n}',
      }),
    ).toEqual(['randomness src/main/java/shop/Cart.java:4', 'network src/main/java/net/Rates.java:3']);
  });

  test('no text makes it throw', async () => {
    const pieces = [
      'import ',
      'use ',
      'from ',
      'a',
      '::',
      '.',
      '*',
      '{',
      '}',
      '(',
      ')',
      '"',
      '\n',
      'def ',
      'fn ',
      'func ',
      'class ',
      '=',
      ';',
      'é',
    ];
    const text = fc.array(fc.constantFrom(...pieces), { maxLength: 40, size: 'max' }).map((parts) => parts.join(''));
    await fc.assert(
      fc.asyncProperty(fc.constantFrom('a.ts', 'a.py', 'a.go', 'a.rs', 'a.java'), text, async (path, source) => {
        const graph = graphOf({ [path]: source });
        expect(await likelyCauses(graph, (await graph.outline(path)).definitions[0])).toEqual([]);
      }),
    );
  });
});
