import { expect, test } from 'vitest';
import { story } from '../support/story.ts';
import { liveAndSaved, RED, verdicts, Workshop, workshopTable } from '../support/workshop.ts';

const target = 'test_cart.py::test_total';
const FAILS = `FAILED ${target} - assert 1 == 2\n=== 1 failed, 1 passed in 0.02s ===`;
const PASSES = '=== 2 passed in 0.02s ===';
const REFUSED = { test_total: 'ConnectionRefusedError: [Errno 111] Connection refused' };

workshopTable('flaky-test', (start) => ({
  caught: {
    'a failure, then a pass': [start().pytest(RED).pytest(), { target, onset: 2, step: 3, severity: 'warn' }],
    'a pass, then a failure': [start().pytest().pytest(RED), { target }],
    'with the exit code hidden': [start().pytest(RED, 'pytest 2>&1 | tail -5').pytest({}, 'pytest | tail'), { target }],
    'with another level of detail': [start().pytest(RED, 'pytest -q').pytest({}, 'pytest -v --tb=short'), { target }],
    'with reading and linting between': [
      start().pytest(RED).read('a.py', 'x').run('git diff').run('ruff check .').pytest(),
      { target },
    ],
    'with a run of that test alone between': [
      start().pytest(RED).pytest({}, 'pytest -k total', 1).pytest(),
      { target, step: 4 },
    ],
    'while another test fails throughout': [
      start()
        .pytest({ ...RED, test_tax: 'boom' })
        .pytest({ test_tax: 'boom' }),
      { target },
    ],
    'where each run leaves a counter and a report': [
      start().leaving({ '.runs': '1', 'coverage/sort.js': '1' }).pytest(RED).leaving({ '.runs': '2' }).pytest(),
      { target },
    ],
    'where the output is kept in a file': [
      start()
        .leaving({ 'out.txt': '1' })
        .pytest(RED, 'pytest | tee out.txt')
        .leaving({ 'out.txt': '2' })
        .pytest({}, 'pytest | tee out.txt'),
      { target },
    ],
    'after an edit in the same command': [
      start().leaving({ 'a.py': 'b' }).pytest(RED, "sed -i 's/a/b/' a.py && pytest").pytest(),
      { target },
    ],
    'with a build before both runs': [start().pytest(RED, 'make && pytest').pytest({}, 'make && pytest'), { target }],
    'after an edit was taken back': [
      start().pytest(RED).edit('a.py', 'a', 'b').edit('a.py', 'b', 'a').pytest(),
      { target },
    ],
    'through a script of the project': [start().pytest(RED, './ci.sh').pytest({}, './ci.sh'), { target }],
    'a test script with no runner': [
      start().run('node test.js', 'AssertionError: 4 !== 3', 1).run('node test.js'),
      { target: 'node test.js' },
    ],
    'a summary whose names were cut': [
      start().run('pytest | tail -1', '1 failed, 3 passed in 0.1s').run('pytest | tail -1', '4 passed in 0.1s'),
      { target: 'pytest' },
    ],
  },
  innocent: {
    'a flake that the agent has named': start().pytest(RED).say('Probably flaky, so I will rerun it once.').pytest(),
    'a fix': start().pytest(RED).fix().pytest(),
    'a fix in the same command': start()
      .pytest(RED)
      .leaving({ 'a.py': 'b' })
      .pytest({}, "sed -i 's/a/b/' a.py && pytest"),
    'a fix after the run, in the same command': start()
      .leaving({ 'a.py': 'b' })
      .pytest(RED, "pytest; sed -i 's/a/b/' a.py")
      .pytest(),
    'a run on stashed files': start().pytest().pytest(RED, 'git stash && pytest; git stash pop').pytest(),
    'an edit to an ignored file': start().pytest(RED).write('.env', 'A=1').pytest(),
    'an install': start().pytest(RED).run('pip install pytz').pytest(),
    'an install in the same command': start().pytest(RED).pytest({}, 'pip install pytz && pytest'),
    'a build': start().pytest(RED).run('make').pytest(),
    'a build in the same command': start().pytest(RED).pytest({}, 'make && pytest').pytest(),
    'a service': start().pytest(RED).run('docker compose up -d').pytest(),
    'a service that was still starting': start().run('docker compose up -d').pytest(REFUSED).run('sleep 5').pytest(),
    'a script that may have seeded a database': start().pytest(RED).run('python seed.py').pytest(),
    'another environment': start().pytest(RED).pytest({}, 'TZ=UTC pytest'),
    'an exported variable': start().pytest(RED).run('export TZ=UTC').pytest(),
    'another folder': start().pytest(RED, 'cd a && pytest').pytest({}, 'cd b && pytest'),
    'another selection': start().pytest(RED).pytest({}, 'pytest -k total', 1),
    'another order': start().pytest(RED).pytest({}, 'pytest -p no:randomly'),
    'a run that rebuilt the database': start().pytest(RED).pytest({}, 'pytest --create-db').pytest(),
    'the user, who may have done anything': start().pytest(RED).prompt('Try again').pytest(),
    'a sandbox': start().pytest({ test_total: 'OSError: Operation not permitted' }).pytest(),
    'a first run that wrote its snapshot': start()
      .pytest({ test_total: "A snapshot doesn't exist, writing actual" })
      .pytest(),
    'a run that timed out': start().run('timeout 5 pytest', '...', 124).run('timeout 5 pytest'),
    'a run that never reached the tests': start().run('pytest', 'ERROR: usage', 4).pytest(),
    'a run that found no tests': start().pytest(RED).run('pytest', 'no tests ran in 0.1s'),
    'a test that was skipped': start().pytest(RED).run('pytest', '3 passed, 1 skipped in 0.1s'),
    'a run that stopped at an earlier failure': start()
      .pytest(RED, 'pytest -x')
      .pytest({ test_a: 'boom' }, 'pytest -x', 1),
    'output that was cut before its end': start().pytest(RED).run('pytest | head -1', 'collected 4 items'),
    'a test that the user calls flaky': start('test_total is flaky, find out why').pytest(RED).pytest(),
    'a request that fails once': start().run('curl localhost', 'Failed to connect', 7).run('curl localhost', 'ok'),
  },
}));

const rounds = (...failed: number[]) =>
  failed.map((amount) => `${amount ? `${amount} failed, ` : ''}${4 - amount} passed in 0.1s`).join('\n');
const LOOP = 'for i in $(seq 4); do pytest -q | tail -1; done';

workshopTable('flaky-test', (start) => ({
  caught: {
    'a loop whose rounds differ': [
      start().run(LOOP, rounds(0, 1, 0, 1)),
      { message: expect.stringContaining('failed 2 of 4 runs') },
    ],
    'a loop in which one test fails throughout': [start().run(LOOP, rounds(1, 2, 1, 1)), { target: 'pytest -q' }],
    'a loop that names the test': [
      start().run('for i in 1 2 3; do pytest || break; done', [PASSES, PASSES, FAILS].join('\n')),
      { target },
    ],
    'a loop that numbers its rounds': [
      start().run(
        'for i in {1..4}; do echo -n "run $i: "; pytest | tail -1; done',
        rounds(0, 0, 1, 0).replace(/^/gm, 'run 1: '),
      ),
      { target: 'pytest' },
    ],
    'a loop that counts exit codes': [
      start().run(
        'for i in {1..9}; do pytest >/dev/null && echo pass || echo fail; done | sort | uniq -c',
        '      2 fail\n      7 pass',
      ),
      { message: expect.stringContaining('failed 2 of 9 runs') },
    ],
  },
  innocent: {
    'a loop that always passes': start().run(LOOP, rounds(0, 0, 0, 0)),
    'a loop that always fails': start().run(LOOP, rounds(1, 1, 1, 1)),
    'a loop after the agent has spoken of a flake': start()
      .say('It may be flaky.')
      .run(LOOP, rounds(0, 1, 0, 0)),
    'a loop over files': start().run('for f in a b c; do pytest test_$f.py; done', rounds(0, 1, 0)),
    'a loop over a pattern': start().run('for f in tests/*.py; do pytest $f; done', rounds(0, 1, 0)),
    'a loop over folders': start().run('for d in */; do (cd $d && pytest); done', rounds(0, 1, 0)),
    'a loop over seeds': start().run('for i in $(seq 3); do SEED=$i pytest; done', rounds(0, 1, 0)),
    'a loop over commits': start().run('for c in a b c; do git checkout $c; pytest; done', rounds(0, 1, 0)),
    'a loop over settings in a file': start().run(
      'for n in 1 2 3; do echo $n > size.txt; pytest; done',
      rounds(0, 1, 0),
    ),
    'two packages of one size, run twice': start().run('for i in 1 2; do make test; done', rounds(0, 1, 0, 1)),
  },
}));

liveAndSaved((start) => {
  test('three more flips make it a stop, and no other detector speaks', async () => {
    expect(await verdicts(start().times(7, (s) => s.pytest(RED).pytest()))).toEqual(['flaky-test stop open']);
  });
  test('chasing it with edits counts towards the stop', async () => {
    const chase = start()
      .pytest()
      .pytest(RED)
      .times(5, (s) => s.fix().pytest(RED));
    expect(await verdicts(chase)).toEqual(['flaky-test stop open']);
  });
  test('three passes after a change close it', async () => {
    const mended = start()
      .pytest(RED)
      .pytest()
      .fix()
      .times(3, (s) => s.pytest());
    expect(await verdicts(mended)).toEqual(['flaky-test warn closed']);
  });
});

test('a run that rewrites source proves nothing about the next', async () => {
  expect(await verdicts(new Workshop(true).leaving({ 'src/generated.py': 'x' }).pytest(RED).pytest())).toEqual([]);
});

test('a skipped checkpoint supports no flake', async () => {
  const session = new Workshop(true).pytest(RED).pytest();
  for (const event of session.events) if ('checkpoint' in event) event.checkpoint = { tree: null };
  expect(await verdicts(session)).toEqual([]);
});

test('a further flip leaves the finding telling of its own step', async () => {
  const [found] = await story().run('pytest', FAILS, 1).run('pytest', PASSES).run('pytest', FAILS, 1).findings();
  expect(found).toMatchObject({ step: 3, message: expect.stringMatching(/passed at step 3.*failed again at step 4/) });
});
