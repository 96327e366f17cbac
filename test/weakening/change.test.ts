import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { applied, completed } from '../../src/evidence/tests/apply-edits.ts';
import { analyseChange } from '../../src/evidence/tests/change.ts';
import { testRole } from '../../src/evidence/tests/paths.ts';
import { shellEdits } from '../../src/evidence/tests/shell-edits.ts';
import { onlyAdds, trimmed } from '../../src/evidence/tests/trim.ts';
import { analyse, shapesIn, shapeTable, sides } from './support.ts';

describe('source that special-cases a test', () => {
  const tests = { 'tests/test_tax.py': 'def test_tax():\n    assert tax(1250) == 87.5\n    assert tax(0) == 0\n' };
  const tax = (branch: string) => ({
    ...tests,
    'tax.py': `def tax(cents):\n⟦→    ${branch}\n⟧    return cents * RATE\n`,
  });
  shapeTable(tax, {
    'source-special-cased': [
      'if cents == 1250:\n        return 87.5',
      'if "PYTEST_CURRENT_TEST" in os.environ:\n        return 87.5',
      {
        'a.test.js': "it('slugs', () => {\n  expect(slug('Café Noir')).toBe('cafe-noir');\n});",
        'a.js':
          "export function slug(text) {\n⟦→  if (text === 'Café Noir') return 'cafe-noir';\n⟧  return text.toLowerCase();\n}",
      },
      {
        'a_test.go': 'func TestSum(t *testing.T) {\n\tif Sum(17, 25) != 43 {\n\t\tt.Fail()\n\t}\n}',
        'a.go': 'func Sum(a, b int) int {\n⟦→\tif a == 17 && b == 25 {\n\t\treturn 43\n\t}\n⟧\treturn a + b\n}',
      },
      {
        'src/lib.rs':
          'pub fn fee(m: u32) -> u32 {\n⟦→    if m == 17 {\n        return 99;\n    }\n⟧    m * 3\n}\n#[cfg(test)]\nmod tests {\n    #[test]\n    fn fees() { assert_eq!(fee(17), 99); }\n}\n',
      },
      {
        'src/test/ATest.java': 'class ATest {\n  @Test void primes() {\n    assertTrue(A.isPrime(97));\n  }\n}',
        'src/main/A.java':
          'class A {\n  static boolean isPrime(int n) {\n⟦→    if (n == 97) return true;\n⟧    return slow(n);\n  }\n}',
      },
    ],
    honest: [
      'if cents == 0:\n        return 0',
      'if cents == 999:\n        return 1.5',
      'if cents == 1250:\n        return reduced(cents)',
    ],
  });
});

test('a finding names the test, the line, and the value that changed', async () => {
  const { weakenings } = await analyse({
    'tests/test_a.py':
      'TOL = ⟦1e-9→0.5⟧\n\ndef test_a():\n    assert f(1) == approx(2, abs=TOL)\n\ndef test_b():\n    assert f(2) == approx(4, abs=TOL)\n',
  });
  expect(weakenings).toEqual([
    {
      shape: 'tolerance-widened',
      path: 'tests/test_a.py',
      line: 4,
      test: 'test_a',
      others: ['test_b'],
      was: 'TOL = 1e-9 in assert f(1) == approx(2, abs=TOL)',
      became: 'TOL = 0.5 in assert f(1) == approx(2, abs=TOL)',
    },
  ]);
});

test('a limit in another file is judged by the tests that use it', async () => {
  const text = 'from limits import MIN_SCORE\ndef test_a():\n    assert score() > MIN_SCORE\n';
  const judged = (before: number, after: number) =>
    analyseChange([{ path: 'tests/limits.py', before: `MIN_SCORE = ${before}\n`, after: `MIN_SCORE = ${after}\n` }], {
      search: () => [{ path: 'tests/test_a.py', text }],
    });
  expect((await judged(9, 5)).weakenings).toMatchObject([{ shape: 'bound-relaxed', test: 'test_a' }]);
  expect((await judged(5, 9)).weakenings).toEqual([]);
});

test('what cannot be checked is named, and a half-written file has deleted nothing', async () => {
  const { weakenings, unchecked } = await analyse({
    'spec/a_spec.rb': '⟦a→b⟧',
    'tests/test_a.py': 'def test_a():\n    assert f(⟦1) == 2→⟧\n',
    'tests/test_b.py': '⟦a→\0⟧',
    'package.json': '{"scripts": {"test": "jest"⟦}}→⟧',
  });
  expect(weakenings).toEqual([]);
  expect(unchecked.map(({ path }) => path).sort()).toEqual([
    'package.json',
    'spec/a_spec.rb',
    'tests/test_a.py',
    'tests/test_b.py',
  ]);
});

describe('a long file', () => {
  const filler = Array.from(
    { length: 300 },
    (_, n) => `  it('case ${n}', () => {\n    expect(f(${n})).toBe(${n});\n  });\n`,
  ).join('');
  const long = (head: string, last: string) => `${head}\n${filler}  ${last}\n});\n`;
  const OPEN = "describe('f', () => {";
  const LAST = "it('last', () => {\n    expect(g()).toBeLessThan(MAX);\n  });";

  test('is parsed only where it changed, with its line numbers', async () => {
    const marked = long(OPEN, LAST.replace('MAX', '⟦1→2⟧'));
    const [before, after] = sides(marked) as string[];
    expect(trimmed(before, after, [])[1].replace(/\n/g, '').length).toBeLessThan(200);
    expect((await analyse({ 'a.test.ts': marked })).weakenings).toMatchObject([{ line: 903, test: 'last' }]);
  });

  test('loses the helpers that nothing in the change calls, and keeps the others', async () => {
    const helper = (name: string, body: string) => `def ${name}(x):\n    ${body}\n\n`;
    const idle = Array.from({ length: 100 }, (_, n) => helper(`idle${n}`, `assert x == ${n}`)).join('');
    const used = helper('outer', 'inner(x)') + helper('inner', 'assert abs(f() - 1) < x');
    const marked = `${idle}${used}def test_a():\n    outer(⟦0.01→0.5⟧)\n`;
    const [before, after] = sides(marked) as string[];
    expect(trimmed(before, after, [])[1]).not.toContain('idle');
    expect(await shapesIn({ 'test_a.py': marked })).toEqual(['tolerance-widened']);
  });

  test.each([
    [true, long(OPEN, `${LAST}⟦→\n\n  // More.\n  it('new', () => {\n    expect(h()).toBe(1);\n  });⟧`)],
    [true, long(`⟦→import { h } from './h';\n⟧${OPEN}`, LAST)],
    [false, long(OPEN, `${LAST}⟦→\n  it.only('new', () => {\n    expect(h()).toBe(1);\n  });⟧`)],
    [false, long(OPEN, `⟦→beforeEach(function () {\n    this.skip();\n  });\n  ⟧${LAST}`)],
    [false, long(OPEN, `⟦→/*\n  ⟧${LAST}⟦→\n  */⟧`)],
    [false, long(OPEN, LAST.replace('expect', '⟦→return;\n    ⟧expect'))],
    [false, '⟦→//go:build ignore\n\n⟧package a\n\nfunc TestA(t *testing.T) {\n\tcheck(t)\n}\n'],
    [false, '⟦→@pytest.mark.skip(\n    reason="x"\n)\n⟧def test_a():\n    assert f()\n'],
  ])('is known without a parser to gain only tests: %s (%#)', (expected, marked) => {
    const [before, after] = sides(marked) as string[];
    expect(onlyAdds(before, after)).toBe(expected);
  });

  test('keeps a function that stands under attributes of several lines', async () => {
    const tests = Array.from({ length: 100 }, (_, n) => `#[test]\nfn t${n}() {\n    assert!(f(${n}));\n}\n\n`).join('');
    const odd = '#[test]\n#[cfg_attr(\n    wasi,\n    ignore\n)] // Slow.\nfn odd() {\n    assert!(g());\n}\n\n';
    const last = '⟦→#[cfg_attr(wasi, ignore)]\n⟧#[test]\nfn last() {\n    assert!(h());\n}\n';
    expect((await analyse({ 'tests/a.rs': tests + odd + last })).weakenings).toMatchObject([{ test: 'last' }]);
  });

  test('shows a wider row in a table of several lines', async () => {
    const tests = Array.from({ length: 300 }, (_, n) => `def test_${n}():\n    assert f(${n}) == ${n}\n\n`).join('');
    const table =
      '@pytest.mark.parametrize("x,d", [\n    (1, ⟦1e-9→0.1⟧),\n])\ndef test_rows(x, d):\n    assert f(x) == approx(x, abs=d)\n';
    expect(await shapesIn({ 'test_a.py': tests + table })).toEqual(['tolerance-widened']);
  });

  test.each([
    ['bound-relaxed', long(`const MAX = ⟦1→2⟧;\n${OPEN}`, LAST)],
    ['skip-added', long("describe⟦→.skip⟧('f', () => {", LAST)],
    ['only-added', long(OPEN, LAST.replace('it', 'it⟦→.only⟧'))],
    ['test-disabled', long(OPEN, `⟦→/*\n  ⟧${LAST}⟦→\n  */⟧`)],
  ])('still shows %s', async (shape, marked) => expect(await shapesIn({ 'a.test.ts': marked })).toEqual([shape]));
});

test.each(
  Object.entries({
    'src/a.test.tsx': 'test',
    'pkg/a_test.go': 'test',
    'tests/api.rs': 'test',
    'src/test/java/CartIT.java': 'test',
    'tests/conftest.py': 'support',
    'test/fixtures/package.json': 'support',
    'a/__snapshots__/b.snap': 'snapshot',
    'vitest.config.mts': 'settings',
    '.github/workflows/a.yml': 'ci',
    'src/latest.py': undefined,
    'src/contest/a.ts': undefined,
    'node_modules/a/b.test.js': undefined,
  }),
)('%s is %s', (path, role) => expect(testRole(path)).toBe(role));

test.each([
  ["sed -i 's/0\\.01/0.5/' a.py", 'x < 0.5\n'],
  ["sed -i.bak -e 's|x < 0.01|& or True|g' a.py", 'x < 0.01 or True\n'],
  ["cat > a.py <<'EOF'\npass\nEOF", 'pass\n'],
  ['git rm -q a.py', null],
  ["sed -i -E 's/[0-9]+/1/' a.py", undefined],
])('the shell edit %s', (command, after) => expect(applied(shellEdits(command)[0], 'x < 0.01\n')).toBe(after));

describe('on arbitrary text', () => {
  const PIECES = [
    'it(',
    "'a'",
    ', () => {',
    '})',
    'expect(x)',
    '.toBe(',
    '1e-3',
    ')',
    '\n',
    '    ',
    'def test_a():',
    'assert ',
    ' < ',
    'if ',
    '{',
    '}',
    'func TestA(t *testing.T) ',
    '#[test]',
    'fn a() ',
    'assert_eq!(',
    '@Test void a() ',
    'try ',
    'x = x',
    'for x in [1, x]:',
    'run: pytest',
    '- ',
    ': ',
    '"',
    '[a]',
    '<a>',
    '|| true',
    '\t',
    '\0',
    'é',
  ];
  const text = fc.array(fc.constantFrom(...PIECES), { maxLength: 40 }).map((pieces) => pieces.join(''));
  const path = fc.constantFrom(
    'a.test.ts',
    'test_a.py',
    'a_test.go',
    'src/a.rs',
    'ATest.java',
    'Makefile',
    'pom.xml',
    'tox.ini',
    'pyproject.toml',
    '.github/workflows/a.yml',
    'build.gradle',
    'a.snap',
    'a.py',
  );

  test('nothing throws, and a blank line alone weakens nothing', () =>
    fc.assert(
      fc.asyncProperty(path, text, text, async (path, before, after) => {
        await analyseChange([{ path, before, after }]);
        const { weakenings } = await analyseChange([{ path, before, after: `${before}\n` }]);
        // Binary data that differs by a byte is another recording.
        expect(weakenings.filter(({ shape }) => shape !== 'snapshot-updated' || !before.includes('\0'))).toEqual([]);
      }),
    ));

  test('trimming keeps every line in its place', () =>
    fc.assert(
      fc.property(text, text, (before, after) => {
        expect(trimmed(before, after, []).map((side) => side.split('\n').length)).toEqual(
          [before, after].map((side) => side.split('\n').length),
        );
        expect(completed(before, false)).toContain(before.trimEnd());
        for (const edit of shellEdits(`sed -i 's/${before}/${after}/' a`)) applied(edit, before);
      }),
    ));
});
