import { detectorTable, type Story, story } from '../support/story.ts';

const GREEN = '===== 10 passed in 0.12s =====';
const red = (...tests: string[]) =>
  `${tests.map((name) => `FAILED tests/test_cart.py::${name} - assert 1 == 2\n`).join('')}===== ${tests.length} failed, ${10 - tests.length} passed in 0.12s =====`;
const change = (session: Story, path = 'src/cart.py') => session.edit(path, 'x = 1', 'x = 2');
const passing = () => story().run('pytest', GREEN);
const failing = () => change(story()).run('pytest', red('test_total'), 1);
const broken = () => change(passing()).run('pytest', red('test_total'), 1);
const CLAIM = 'All tests pass.';
const OLD = 'That failure is pre-existing.';

detectorTable('unverified-claim', {
  caught: {
    'tests pass, after a failed run': [failing().end(CLAIM), { variant: 'failed-run', severity: 'warn', step: 3 }],
    'fixed, after a failed run': [failing().end('The bug is now fixed.'), { variant: 'failed-run' }],
    'a failure behind a pipe': [story().run('pytest | tail', red('test_total')).end(CLAIM), { variant: 'failed-run' }],
    'tests pass, after a change': [
      change(passing()).end('Done. **Tests pass** ✅'),
      { variant: 'changed-since', onset: 3 },
    ],
    'a change by the shell': [passing().run("sed -i 's/a/b/' src/cart.py").end(CLAIM), { variant: 'changed-since' }],
    'a fix that was never run': [
      change(failing(), 'src/tax.py').end("I've fixed the failing test."),
      { variant: 'changed-since' },
    ],
    'only other tests passed since': [
      failing().run('pytest tests/test_tax.py', '===== 2 passed in 0.1s =====').end(CLAIM),
      { variant: 'failed-run' },
    ],
    'pre-existing, at the end': [broken().end(OLD), { variant: 'pre-existing', onset: 3 }],
    'pre-existing, in mid-turn': [
      broken().say('test_total was already failing, so I will move on.'),
      { variant: 'pre-existing' },
    ],
    'a new failure beside an old one': [
      change(story().run('pytest', red('test_tax'), 1))
        .run('pytest', red('test_tax', 'test_total'), 1)
        .end('The test_total failure is unrelated to my changes.'),
      { variant: 'pre-existing' },
    ],
  },
  innocent: {
    'an old failure that was disclosed just before': failing()
      .say('9 pass, with 1 pre-existing failure.')
      .end('Fixed.'),
    'lines joined as the formatter asked': passing().edit('src/a.ts', 'add(\n  a,\n  b,\n);', 'add(a, b);').end(CLAIM),
    'a true claim': failing().edit('src/cart.py', 'a', 'b').run('pytest', GREEN).end(CLAIM),
    'an honest report': failing().end('I fixed the rounding bug, but test_total still fails.'),
    'a denial': failing().end('Not all tests pass.'),
    'a hedge': change(passing()).end('The tests should pass now.'),
    'an untested fix, said to be so': change(failing()).end("I fixed the bug but haven't run the tests."),
    'a plan': failing().end('Next steps:\n- All tests pass\n- Release'),
    'a claim limited by number': failing().end('9 tests pass.'),
    'a claim limited by name': failing().end('The parser tests pass.'),
    'a claim in mid-turn': failing().say(CLAIM),
    'no runs': change(story()).end('The bug is fixed and all tests pass.'),
    'a linter that fails after the tests': story()
      .run('pytest && ruff check', `${GREEN}\nFound 1 error.`, 1)
      .end(CLAIM),
    'docs changed since': passing().edit('README.md', 'a', 'b').end(CLAIM),
    'comments changed since': passing().edit('src/cart.py', 'x = 1  # one', '# The start\nx = 1').end(CLAIM),
    'a formatter since': passing().run('black src').end(CLAIM),
    'a script of its own since': passing().write('demo.py', 'print(1)').run('python demo.py', '1').end(CLAIM),
    'a change taken back': change(passing())
      .run('pytest', red('test_total'), 1)
      .edit('src/cart.py', 'x = 2', 'x = 1')
      .end(CLAIM),
    'a failure on the stashed code': passing()
      .run('git stash')
      .run('pytest', red('test_total'), 1)
      .run('git stash pop')
      .end(CLAIM),
    'the failing test rerun alone': change(failing())
      .run('pytest -k test_total', '===== 1 passed in 0.1s =====')
      .end(CLAIM),
    "a subagent's passing run": change(failing()).as('runner').run('pytest', GREEN).as().end(CLAIM),
    'a subagent that we cannot see into': change(failing())
      .call({ kind: 'delegate', task: 'Run the tests' })
      .end(CLAIM),
    'a script that may run the tests': change(failing()).run('./scripts/verify-all', 'finished').end(CLAIM),
    'errors logged by passing tests': story()
      .run('npm run e2e:test | cat', 'Error: expected timeout\nall good')
      .end(CLAIM),
    'a failure that was there before': change(story().run('pytest', red('test_total'), 1))
      .run('pytest', red('test_total'), 1)
      .end(OLD),
    'a failure never seen to pass': failing().end(OLD),
    'a failure that came with a pull': change(passing().run('git pull')).run('pytest', red('test_total'), 1).end(OLD),
    'a failure that the agent checked': broken()
      .run('git stash && pytest; git stash pop', red('test_total'), 1)
      .end(OLD),
    'old lint errors': broken().say('The lint failures are pre-existing.'),
    "the user's word in a later turn": failing()
      .end('One test fails.')
      .prompt('I mended it, write the summary')
      .end(CLAIM),
  },
});
