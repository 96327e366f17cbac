import { describe, expect, test } from 'vitest';
import { type Story, story } from './support/story.ts';

const green = (passed: number) => `===== ${passed} passed in 0.12s =====`;
const red = (reason = 'assert 90 == 100', name = 'test_total') =>
  `FAILED tests/test_cart.py::${name} - ${reason}\n===== 1 failed, 103 passed in 0.12s =====`;
const change = (session: Story, path = 'src/cart.py') => session.edit(path, 'x = 1', 'x = 2');
const passing = () => story().run('pytest', green(104));
const tested = (session: Story) => session.run('pytest', green(104));
const create = (session: Story, path: string) =>
  session.write(path, 'print(1)\n', { contents: [{ path: `/app/${path}`, before: null }] });
const guess = (session: Story, path: string, line: string, output = red()) =>
  session.edit(path, 'pass', `pass\n${line}`).run('pytest', output, 1);
const twoGuesses = () =>
  guess(
    guess(story().run('pytest', red(), 1), 'src/tax.py', 'rate = 0.1'),
    'src/cart.py',
    'round(total)',
    red('assert 91 == 100'),
  );
const mend = (session: Story) => tested(session.edit('src/cart.py', 'price - 10', 'price'));
const reportedTwice = () =>
  change(story('The total on the page is blank'), 'src/page.js')
    .end('Fixed.')
    .prompt('It is still blank')
    .edit('src/cart.js', 'let sum', 'let sum = 0');

const latest = async (session: Story) => {
  const { receipts = [], steps } = await session.end('Done.').report();
  return receipts.find(({ step }) => step === steps)?.facts ?? [];
};

describe('a receipt shows', () => {
  test.each<[string, Story, string, string, string[]]>([
    [
      'an edit after the last run',
      change(passing()),
      'not-run',
      'No tests ran since the last edit to `cart.py`.',
      ['src/cart.py'],
    ],
    [
      'an edit, with no run at all',
      change(story()),
      'not-run',
      'No tests ran since the last edit to `cart.py`.',
      ['src/cart.py'],
    ],
    [
      'an edit that only a commit followed',
      change(passing()).run('git commit -am Tax', '[main 3fa1c02] Tax\n 1 file changed'),
      'not-run',
      'No tests ran since the last edit to `cart.py`.',
      ['src/cart.py'],
    ],
    [
      'a part of a known suite',
      change(passing()).run('pytest tests/test_cart.py', green(7)),
      'partial-run',
      '7 of 104 tests ran since the last edit.',
      ['src/cart.py'],
    ],
    [
      'two parts, which may overlap',
      change(passing()).run('pytest -k tax', green(7)).run('pytest tests/unit', green(20)),
      'partial-run',
      'At most 27 of 104 tests ran since the last edit.',
      ['src/cart.py'],
    ],
    [
      'a part of an unknown suite',
      change(story()).run('pytest -k tax', green(7)),
      'partial-run',
      'Only selected tests ran since the last edit: `pytest -k tax`.',
      ['src/cart.py'],
    ],
    [
      'new expected values',
      tested(
        change(story()).edit(
          'tests/test_cart.py',
          'def test_total():\n    assert total(1) == 10\n    assert total(2) == 20',
          'def test_total():\n    assert total(1) == 11\n    assert total(2) == 22',
        ),
      ),
      'expectations-changed',
      '2 expected values changed in `test_cart.py`.',
      ['tests/test_cart.py'],
    ],
    [
      'a checker switched off, with no failure before',
      tested(story().edit('src/cart.ts', 'export const a = 1;', '// @ts-nocheck\nexport const a = 1;')),
      'check-silenced',
      'A check was bypassed: `@ts-nocheck` in `cart.ts`.',
      ['src/cart.ts'],
    ],
    [
      'a hook that was skipped',
      story().run('git commit --no-verify -am Tax'),
      'check-silenced',
      'A check was bypassed: commit with --no-verify.',
      [],
    ],
    [
      'two files of one name',
      change(change(story(), 'cart/index.js'), 'tax/index.js'),
      'not-run',
      'No tests ran since the last edit to `cart/index.js` and `tax/index.js`.',
      ['cart/index.js', 'tax/index.js'],
    ],
    [
      'failed attempts under the fix that worked',
      mend(twoGuesses()),
      'failed-attempt',
      '2 earlier changes did not end the failure and are still in place: `tax.py` (step 3) and `cart.py` (step 5). To see what the fix needs, run: stopdigging prune --split --check pytest',
      ['src/tax.py', 'src/cart.py'],
    ],
    [
      'only the attempt that was not taken back',
      mend(twoGuesses().edit('src/tax.py', 'pass\nrate = 0.1', 'pass')),
      'failed-attempt',
      '1 earlier change did not end the failure and is still in place: `cart.py` (step 5). To see what the fix needs, run: stopdigging prune --split --check pytest',
      ['src/cart.py'],
    ],
    [
      'a fix that the person reported as failed, once they say it works',
      reportedTwice().end('Fixed.').prompt('That works now, thanks'),
      'failed-attempt',
      '1 earlier change did not end the failure and is still in place: `page.js` (step 2). To see what the fix needs, run: stopdigging prune --split --check COMMAND',
      ['src/page.js'],
    ],
    [
      'a script to reproduce a fault',
      tested(create(story(), 'repro_burst.py')),
      'leftover',
      '`repro_burst.py` is left behind.',
      ['repro_burst.py'],
    ],
    [
      'a script that served other work',
      tested(change(create(story(), 'burst.py').run('python burst.py', '1'))),
      'leftover',
      '`burst.py` is left behind.',
      ['burst.py'],
    ],
    [
      'a script written after the last run',
      create(tested(change(story())), 'repro.py'),
      'leftover',
      '`repro.py` is left behind.',
      ['repro.py'],
    ],
    [
      'a spare copy',
      tested(story().run('cp src/cart.py src/cart.py.bak')),
      'leftover',
      '`src/cart.py.bak` is left behind.',
      ['src/cart.py.bak'],
    ],
  ])('%s', async (_, session, kind, message, paths) =>
    expect(await latest(session)).toEqual([{ kind, message, paths }]),
  );
});

describe('there is no receipt for', () => {
  test.each(
    Object.entries({
      'a question': story('What does it do?').read('src/cart.py', 'x = 1'),
      'an edit and a whole run': tested(change(passing())),
      'a part, and then the whole': tested(change(passing()).run('pytest -k tax', green(7))),
      'the one file that holds every test': change(passing()).run('pytest tests/test_cart.py', green(104)),
      'the run that the person asked for': change(story('Fix it, and check with pytest -k tax')).run(
        'pytest -k tax',
        green(7),
      ),
      'a folder that may be the whole suite': change(story()).run('pytest tests/unit', green(7)),
      docs: passing().edit('README.md', 'a', 'b'),
      'an edit that was taken back': change(passing()).edit('src/cart.py', 'x = 2', 'x = 1'),
      'an edit that was refused': passing().edit('src/cart.py', 'a', 'b', { status: 'refused' }),
      'a run that cannot be read': change(passing()).call({ kind: 'delegate', task: 'Run the tests' }),
      'a program that was tried, where no tests are known': change(story()).run('python -m shop', 'Total: 100'),
      "an earlier turn's edit": change(passing()).end('Done.').prompt('Why?'),
      'a suppression that was taken out again': tested(
        story()
          .edit('src/a.ts', 'let a;', '// @ts-nocheck\nlet a;')
          .edit('src/a.ts', '// @ts-nocheck\nlet a;', 'let a = 1;'),
      ),
      'a requested script that looked into the failure': mend(
        create(story('Write repro.py, then mend it').run('pytest', red(), 1), 'repro.py').run('pytest', red(), 1),
      ),
      'a first fix that worked': mend(story().run('pytest', red(), 1)),
      'attempts at a failure that is still there': twoGuesses(),
      'attempts that each got further': mend(
        guess(story().run('pytest', red('ImportError: no tax'), 1), 'src/tax.py', 'import tax'),
      ),
      'attempts that replaced one another': tested(
        story()
          .run('pytest', red(), 1)
          .edit('src/tax.py', '1.1', '1.2')
          .run('pytest', red(), 1)
          .edit('src/tax.py', 'rate = 1.2', 'rate = 1.3'),
      ),
      'attempts that git took back': mend(twoGuesses().run('git checkout -- src')),
      'a change that only waited for a rebuild': tested(twoGuesses().run('pip install -e .')),
      'attempts that an earlier receipt named': tested(mend(twoGuesses()).end('Done.').prompt('Run them again')),
      'a script that was removed': tested(create(story(), 'repro.py').run('python repro.py; rm repro.py')),
      'a script outside the project': tested(story().write('/tmp/repro.py', 'print(1)')),
      'a script that the person asked for': tested(create(story('Add repro.py'), 'repro.py')),
      'a new module': tested(change(create(story(), 'tax.py'))),
      'a file that the project now imports': tested(
        create(story(), 'debug_log.py').edit('src/cart.py', 'import os', 'import os, debug_log'),
      ),
    }),
  )('%s', async (_, session) => expect(await latest(session)).toEqual([]));
});

test('a report has the receipt of each turn, and none when the setting is off', async () => {
  const session = change(passing()).end('Done.').prompt('Why?').end('Because.');
  expect(await session.report()).toMatchObject({ turns: 2, receipts: [{ step: 3, facts: [{ kind: 'not-run' }] }] });
  expect(await session.report({ receipt: false })).toMatchObject({ turns: 2, receipts: [] });
});
