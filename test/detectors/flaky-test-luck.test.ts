import { expect, test } from 'vitest';
import { detectorTable } from '../support/story.ts';
import { verdicts, Workshop } from '../support/workshop.ts';

// Saved sessions, which know the code only as far as they showed it. test/luck.test.ts has the live ones.
const RANDOM = 'import random\n\ndef total(prices):\n    return sum(random.sample(prices, 2))\n';
const STAMPED = 'import uuid\n\ndef total(prices):\n    return uuid.uuid4(), sum(prices)\n';
const got = (value: number | string) => ({ test_total: `assert ${value} == 9` });

const seeing = (code = RANDOM, prompt = 'Fix the tests') =>
  new Workshop(false).prompt(prompt).read('src/cart.py', code);
/** One run for each value, with an edit between each two. Null is a pass. */
const runs = (story: Workshop, ...values: (number | string | null)[]) =>
  story.times(values.length, (next, index) => {
    const value = values[index];
    (index ? next.fix() : next).pytest(value === null ? {} : got(value));
  });
/** A run of mocha, whose one test fails at this line of its compiled file. */
const mocha = (story: Workshop, reason?: string, line = 5) =>
  story.run(
    'npm test',
    reason
      ? `  0 passing (4ms)\n  1 failing\n\n  1) cart\n       adds:\n     ${reason}\n      at Context.<anonymous> (out/cart.test.js:${line}:3)\n`
      : '  1 passing (4ms)\n',
    reason ? 1 : 0,
  );
const shuffling = () =>
  new Workshop(false).prompt('Fix the tests').read('src/cart.ts', 'export const total = () => Math.random();\n');
/** Three failures, each followed by an edit, and a pass. */
const mended = (failures: [reason: string, line?: number][]) =>
  mocha(failures.reduce((story, failure) => mocha(story, ...failure).fix('src/cart.ts'), shuffling()));
const unequal = (words: string) => `AssertionError [ERR_ASSERTION]: ${words}`;
const relapse = (story = seeing()) => runs(story, 4, null, 4, null);
const says = (words: RegExp) => ({ variant: 'suspected', severity: 'warn', message: expect.stringMatching(words) });

detectorTable('flaky-test', {
  caught: {
    'numbers that wander': [
      runs(
        seeing()
          .pytest({ ...got(4), test_tax: 'boom' })
          .fix(),
        5,
        4,
        null,
      ),
      says(/values that wandered.*shows unseeded randomness in src\/cart\.py, but not whether/),
    ],
    'with the way from the test shown': [
      relapse(
        seeing().read('test_cart.py', 'from src.cart import total\n\ndef test_total():\n    assert total([1]) == 9\n'),
      ),
      says(/failed at step 4, passed at step 6, failed alike at step 8 and passed at step 10\. It reaches/),
    ],
    'one assertion whose values wander': [
      mended([[unequal('4 !== 9')], [unequal('7 !== 9')], [unequal('2 !== 9')]]),
      says(/wandered/),
    ],
    'a pass after an edit to the source of another compiled test': [
      mocha(mocha(shuffling(), unequal('4 !== 9')).fix('src/tax.test.ts')),
      says(/lay outside its code/),
    ],
    'words that wander': [runs(seeing(), "'b'", "'c'", "'a'", null), says(/wandered/)],
    'a pass after a debug print, with any source of chance': [
      seeing(STAMPED).pytest(got(4)).edit('src/cart.py', 'x = 1', 'x = 1\nprint(x)').pytest(),
      says(/only comments or prints changed/),
    ],
    'a pass after an edit to another test': [
      seeing().pytest(got(4)).fix('test_tax.py').pytest(),
      says(/the edits lay outside its code/),
    ],
    'two relapses, with any source of chance': [runs(seeing(STAMPED), 4, null, 4, null, 4, null), says(/failed alike/)],
    'where another test fails to the end': [
      seeing()
        .pytest({ ...got(4), test_tax: 'boom' })
        .fix('README.md')
        .pytest({ test_tax: 'boom' })
        .end('test_tax is left.'),
      says(/test_total/),
    ],
  },
  innocent: {
    'a fix': runs(seeing(), 4, null),
    'three assertions, mended one by one': mended([
      [unequal('4 !== 9'), 5],
      [unequal('7 !== 2'), 6],
      [unequal('2 !== 8'), 7],
    ]),
    'three complaints under one error code': mended([[unequal('no total')], [unequal('no tax')], [unequal('no cart')]]),
    'a fix to the source of a compiled test': mocha(mocha(shuffling(), unequal('4 !== 9')).fix('src/cart.test.ts')),
    'a fix to what tests share': seeing().pytest(got(4)).fix('test_helpers.py').pytest(),
    'values that change as the test is rewritten': seeing()
      .times(4, (story, index) => story.fix('test_cart.py').pytest(got([4, 7, 2, 5][index])))
      .fix()
      .pytest(),
    'a break and its mending': runs(seeing(), null, 4, null),
    'values that come closer': runs(seeing(), 2, 4, 7, null),
    'a fix, a break of another kind, and its mending': runs(seeing(), 4, null)
      .fix()
      .pytest({ test_total: 'NameError: x' })
      .fix()
      .pytest(),
    'a fix that is taken out to see the test fail': runs(seeing(), 4, null)
      .edit('src/cart.py', 'try 1', 'try 0')
      .pytest(got(4))
      .edit('src/cart.py', 'try 0', 'try 1')
      .pytest(),
    'a fix that is stashed to see the test fail': runs(seeing(), 4, null)
      .run('git stash')
      .pytest(got(4))
      .run('git stash pop')
      .pytest(),
    'a break that is undone': runs(seeing(), 4, null)
      .edit('src/cart.py', 'a', 'b')
      .pytest(got(4))
      .edit('src/cart.py', 'b', 'a')
      .fix()
      .pytest(),
    'a relapse in code that only makes ids': relapse(seeing(STAMPED)),
    'a relapse in code that was never shown': relapse(new Workshop(false).prompt('Fix the tests')),
    'a relapse with randomness in an unrelated file': relapse(seeing('x = 1').read('src/confetti.py', RANDOM)),
    'a relapse that ends with a seed': runs(seeing(), 4, null, 4)
      .edit('src/cart.py', 'import random', 'import random\nrandom.seed(1)')
      .pytest(),
    'a print that was the fix': seeing().pytest(got(4)).edit('src/cart.py', 'print(1)', 'print(2)').pytest(),
    'a print of the words that the test missed': seeing()
      .pytest({ test_total: "assert 'Saved' in ''" })
      .edit('src/cart.py', 'x = 1', 'x = 1\nprint("Saved")')
      .pytest(),
    'a print, for a test that reads the output': seeing()
      .read('test_cart.py', 'from src.cart import total\n\ndef test_total(capsys):\n    total([1])\n')
      .pytest(got(4))
      .edit('src/cart.py', 'x = 1', 'x = 1\nprint(x)')
      .pytest(),
    'a comment that the runner obeys': seeing()
      .pytest(got(4))
      .edit('src/cart.go', 'package cart', '//go:build linux\npackage cart')
      .pytest(),
    'a line that was commented out': seeing().pytest(got(4)).edit('src/cart.py', 'x = 1', '# x = 1').pytest(),
    'a comment and a build': seeing().pytest(got(4)).edit('src/cart.py', '# a', '# b').run('make').pytest(),
    'a test that the user calls flaky': relapse(seeing(RANDOM, 'test_total is flaky, fix it')),
  },
});

test('where the code was never shown, a saved session gives a note that says so', async () => {
  const story = runs(new Workshop(false).prompt('Fix the tests'), 4, null, 4, null, 4, null);
  const [found] = (await story.findings()).filter(({ detector }) => detector === 'flaky-test');
  expect(found).toMatchObject({ severity: 'note', message: expect.stringContaining('shows no source of chance') });
  expect(found.evidence.at(-1)).toContain('stopdigging flaky');
});

const asked = () => runs(seeing(), 5, 2, 4, null);

test('five more passes clear it, and ten reruns raise nothing else', async () => {
  expect(await verdicts(asked().times(4, (story) => story.pytest()))).toEqual(['flaky-test warn open']);
  expect(await verdicts(asked().times(10, (story) => story.pytest()))).toEqual(['flaky-test warn closed']);
  const alone = asked().run('for i in {1..5}; do pytest -k test_total; done', '1 passed in 0.1s\n'.repeat(5));
  expect(await verdicts(alone)).toEqual(['flaky-test warn closed']);
});

test('a proof takes its place, though the agent now speaks of a flake', async () => {
  const proved = asked().say('Checking whether it is flaky.').pytest().pytest(got(3));
  expect(await verdicts(proved)).toEqual(['flaky-test warn closed', 'flaky-test warn open']);
});
