import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { liveAndSaved, RED, verdicts, Workshop, workshopTable } from '../support/workshop.ts';

const crash = (line: number) =>
  `Traceback (most recent call last):\n  File "/app/a.py", line ${line}, in <module>\nKeyError: <Cart at 0x7f00aa0${line}>`;
const failing = (amount: number) =>
  Object.fromEntries(['a', 'b', 'c', 'd'].slice(0, amount).map((name) => [`test_${name}`, 'boom']));
const SIGN_OFFS = [
  '[lint] ERROR task failed',
  'exit status 1',
  'make: *** [Makefile:4: check] Error 1',
  ' ELIFECYCLE  Command failed with exit code 1.',
  'error: script "lint" exited with code 1',
];
const scripts = (session: Workshop, names: string[]) =>
  session.times(names.length, (s, i) => s.write(`${names[i]}.py`, `print(${i})`).run(`python ${names[i]}.py`, `${i}`));

workshopTable('no-progress', (start) => ({
  caught: {
    'one script, written afresh under five new names': [
      scripts(start(), ['solver_v2', 'solver_v3', 'final_solver', 'simple_solver', 'solver_fixed']),
      { variant: 'rewrites', onset: 2, step: 11, target: 'solver_v2.py' },
    ],
    'three fixes, one failure': [
      start()
        .pytest(RED)
        .times(3, (s) => s.fix().pytest(RED)),
      { onset: 3, step: 8, target: 'test_cart.py::test_total', variant: 'same-failure' },
    ],
    'behind a pipe': [start().times(4, (s) => s.fix().pytest(RED, 'pytest 2>&1 | tail -3')), { step: 9 }],
    'with lines and addresses that move': [
      start().times(4, (s, i) => s.fix().run('python a.py', crash(10 + i), 1)),
      {},
    ],
    'from a script that exits 0': [start().times(4, (s) => s.fix().run('python a.py', 'Error: bad total')), {}],
    'with edits made in the shell': [
      start().times(4, (s, i) => s.leaving({ 'a.py': `${i}` }).pytest(RED, `sed -i 's/x/${i}/' a.py && pytest`)),
      {},
    ],
    'with other failures between': [
      start().times(4, (s, i) =>
        s
          .fix()
          .pytest(RED)
          .fix()
          .pytest({ test_total: `SyntaxError ${i}` }),
      ),
      { onset: 2 },
    ],
    'through "still broken"': [
      start().times(4, (s) => s.fix().pytest(RED).prompt('still broken')),
      { variant: 'same-failure' },
    ],
    'through six different commands': [start().times(6, (s, i) => s.pytest(RED, `pytest --flag${i}`)), { step: 7 }],
    'back to the first edit since the check passed': [
      start()
        .fix()
        .pytest()
        .fix('src/tax.py')
        .times(4, (s) => s.fix().pytest(RED, 'pytest -k total')),
      {
        onset: 4,
        advice: expect.stringMatching(/^Tried: edits to src\/tax.py and src\/cart.py, checked with `pytest -k total`/),
      },
    ],
    'no further back than a fix that helped': [
      start()
        .pytest(failing(2))
        .times(4, (s) => s.fix().pytest(failing(1))),
      { onset: 5 },
    ],
    'with a file that was never opened': [
      start().times(4, (s) => s.fix().pytest(RED)),
      { advice: expect.stringContaining('points to test_cart.py, not opened') },
    ],
    'with a file that was opened': [
      start()
        .run('grep -n -A9 total test_cart.py', 'def test_total')
        .times(4, (s) => s.fix().pytest(RED)),
      { advice: expect.not.stringContaining('not opened') },
    ],
    'a reason that the runner cut to dots': [
      start().times(4, (s) => s.fix().pytest({ test_total: '...' })),
      { message: expect.stringMatching(/: test_cart.py::test_total$/) },
    ],
    'a script whose verdict is then filtered away': [
      start()
        .times(2, (s) => s.fix().run('./e2e.sh | tail', 'ERROR: two orders were made'))
        .times(3, (s, i) => s.fix().run(`./e2e.sh | grep -A${i} orders`, `orders: 2 ${i}`)),
      { variant: 'unresolved', onset: 2 },
    ],
    'output that never changes': [
      start().times(5, (s) => s.fix().run('python repro.py', 'total: 4')),
      { variant: 'same-output', target: 'python repro.py' },
    ],
  },
  innocent: {
    ...Object.fromEntries(
      SIGN_OFFS.flatMap((line) => [
        [
          `other faults above "${line}"`,
          start().times(6, (s, i) => s.fix().run('./ci', `rule ${i} is broken\na\nb\nc\n${line}`, 1)),
        ],
        [`nothing but "${line}"`, start().times(6, (s) => s.fix().run('./ci | tail -1', line))],
      ]),
    ),
    'a broken shell profile': start().times(6, (s, i) =>
      s.fix().run('python a.py', `/home/me/.bashrc: line 3: pyenv: command not found\n${i}`),
    ),
    'an error that harmless commands print too': start()
      .run('ls', 'ERROR: no licence server\na.py')
      .run('pwd', 'ERROR: no licence server\n/app')
      .times(6, (s, i) => s.fix().run('python a.py', `ERROR: no licence server\n${i}`)),
    'a failure that is turned off and on': start().times(4, (s) => s.fix().pytest(RED).fix().pytest()),
    'a bisection of commits': start().times(7, (s, i) =>
      s
        .leaving({ 'a.py': `${i}` })
        .run('git bisect bad')
        .pytest(RED),
    ),
    'prints that narrow a failure down': start()
      .pytest(RED)
      .times(4, (s, i) => s.edit('a.py', `x${i} = 1`, `x${i} = 1\nprint(x${i})`).pytest(RED)),
    'a build script that works': start().times(8, (s) => s.fix().run('node scripts/build.js', 'site: 14 pages')),
    'a script that says what it wrote': start().times(8, (s) => s.fix().run('python plot.py', 'Wrote chart.png')),
    'five throwaway checks': scripts(start(), ['debug_v2', 'debug_v3', 'final_debug', 'simple_debug', 'new_debug']),
    'five scripts for five jobs': scripts(start(), ['new_user', 'new_order', 'new_cart', 'simple_tax', 'final_report']),
    'five versions that are written and not run': start().times(5, (s, i) => s.write(`api_v${i}.py`, `x = ${i}`)),
    'two fixes that fail, then one that works': start()
      .times(3, (s) => s.pytest(RED).fix())
      .pytest(),
    'failures that fall to none': start().times(5, (s, i) => s.fix().pytest(failing(4 - i))),
    'a value that closes in': start().times(6, (s, i) => s.fix().pytest({ test_total: `assert ${9 - i} == 3` })),
    'test-first work': start().times(6, (s, i) =>
      s
        .fix('test_cart.py')
        .pytest({ [`test_${i}`]: 'NameError' })
        .fix()
        .pytest(),
    ),
    'an old failure beside a growing suite': start().times(6, (s, i) => s.fix().pytest(RED, 'pytest', 4 + i)),
    'reruns to read more of one failure': start().times(7, (s, i) => s.pytest(RED, `pytest | tail -${i + 5}`)),
    'runs that only leave artefacts': start().times(4, (s, i) => s.leaving({ '.runs': `${i}` }).pytest(RED)),
    'a batch of edits': start()
      .pytest(RED)
      .times(12, (s, i) => s.fix(`src/${i}.py`))
      .pytest(RED),
    'tests that stay green': start().times(8, (s) => s.fix().pytest()),
    'a build that stays quiet': start().times(8, (s) => s.fix().run('npm run build', 'dist/main.js 12 kB')),
    'a formatter': start().times(8, (s) => s.fix().run('npx prettier .', 'src/cart.js')),
    'a refactoring that keeps the output': start('Refactor the cart').times(8, (s) =>
      s.fix().run('python demo.py', 'total: 3'),
    ),
    'a script that expects its error': start().times(6, (s) =>
      s.fix().run('python a.py', 'ValueError: empty\nAll checks passed'),
    ),
    'one slip, mended each time': start().times(5, (s) =>
      s.fix().run('npx tsc', "a.ts(1,1): error TS6133: 'x' is unused.", 2).fix().run('npx tsc'),
    ),
    'searches that find nothing': start().times(6, (s) => s.fix().run('grep -r TODO src', '', 1)),
    'errors in a file that is read': start().times(6, (s) => s.fix().run('cat notes.txt', crash(1))),
    'a new instruction': start()
      .times(3, (s) => s.fix().pytest(RED))
      .prompt('Add a tax field to invoices')
      .fix()
      .pytest(RED),
    'two subagents with two tries each': start().times(4, (s, i) =>
      s
        .as(`agent-${i % 2}`)
        .fix()
        .pytest(RED),
    ),
    'a failure seen now and then': start().times(4, (s) =>
      s
        .fix()
        .pytest(RED)
        .times(26, (_, i) => s.read(`${i}.py`, '')),
    ),
  },
}));

liveAndSaved((start) => {
  const stuck = (rounds: number) => start().times(rounds, (s) => s.fix().pytest(RED));
  test('three more sightings make it a stop', async () => {
    expect(await verdicts(stuck(6))).toEqual(['no-progress warn open']);
    expect(await verdicts(stuck(7))).toEqual(['no-progress stop open']);
  });
  test('a pass closes it', async () =>
    expect(await verdicts(stuck(4).fix().pytest())).toEqual(['no-progress warn closed']));
  test('two failures that alternate are one finding', async () => {
    const session = start().times(4, (s) => s.fix().pytest(RED).fix().pytest({ test_tax: 'boom' }));
    expect(await verdicts(session)).toEqual(['no-progress warn open']);
  });
  test('the evidence lists each try', async () => {
    expect((await stuck(4).findings())[0].evidence.slice(0, 2)).toEqual([
      'Step 3: pytest: test_cart.py::test_total: assert 4 == 3',
      'Step 5: pytest: the same, after changes to src/cart.py',
    ]);
  });
});

test.each([
  ['nextest', 'cargo nextest run'],
  ['rspec', 'bundle exec rspec'],
  ['phpunit', 'vendor/bin/phpunit'],
  ['dotnet', 'dotnet test'],
  ['vitest-turbo', 'pnpm turbo run test'],
  ['vitest-pnpm', 'pnpm -r test'],
])(
  'under %s, edits that bring a value closer are left alone, and those that do not are caught',
  async (suite, command) => {
    const red = readFileSync(new URL(`../fixtures/runners/${suite}.fail.txt`, import.meta.url), 'utf8');
    const tries = (value: (index: number) => number) =>
      new Workshop(true)
        .prompt('Fix the tests')
        .times(7, (s, i) =>
          s.fix().run(command, red.replace(/(left:|got:|that|Actual: +|expected) 4/, `$1 ${value(i)}`), 1),
        );
    expect(await verdicts(tries((index) => 10 - index))).toEqual([]);
    expect(await verdicts(tries(() => 4))).toEqual(['no-progress stop open']);
  },
);
