import { expect, test } from 'vitest';
import { RED, Workshop, workshopTable } from '../support/workshop.ts';

const FAULTS = [
  'KeyError: currency',
  'no such column: rate',
  'ImportError: ledger',
  'TypeError: naive datetime',
  'ValueError: bad locale',
  'OSError: no cache',
  'LookupError: codec',
  'NameError: vat',
];
const fails = (session: Workshop, n: number, command?: string) => session.pytest({ test_total: FAULTS[n] }, command);
const chain = (session: Workshop, repairs: number, place = (n: number) => `src/part${n}.py`) =>
  fails(session, 0).times(repairs, (s, n) => fails(s.fix(place(n)), n + 1));
const blocked = (input: string, server = 'stopdigging') => ({ kind: 'mcp' as const, server, tool: 'blocked', input });

workshopTable('missing-prerequisite', (start) => ({
  caught: {
    'four repairs in four files each uncover another fault': [
      chain(start(), 4),
      { severity: 'warn', variant: 'chain', onset: 2, step: 10, target: 'pytest' },
    ],
    'seven repairs in one file do': [chain(start(), 7, () => 'src/cart.py'), { variant: 'chain' }],
    'the faults are met by other commands': [
      fails(start(), 0).times(4, (s, n) => fails(s.fix(`src/part${n}.py`), n + 1, `pytest test_part${n}.py`)),
      { target: 'pytest', onset: 2 },
    ],
    'each repair passes its own test, and the first check still fails': [
      fails(start(), 0).times(4, (s, n) =>
        fails(s.fix(`src/part${n}.py`).pytest({}, `pytest test_part${n}.py`), n + 1),
      ),
      { target: 'pytest' },
    ],
    'the user only says that it is still broken': [
      fails(fails(chain(start(), 2).prompt('still broken').fix('a.py'), 3).fix('b.py'), 4),
      { onset: 2 },
    ],
    'the agent says that it is blocked': [
      start().call(blocked('{"reason":"Orders have no currency","first":"Add the column","question":"Add it now?"}')),
      {
        severity: 'stop',
        message: 'The agent says it is blocked: Orders have no currency. First: Add the column.',
        question: 'Add it now?',
      },
    ],
    'it says so at length': [
      start().call(blocked(JSON.stringify({ reason: 'word '.repeat(99), first: 'word '.repeat(99) }))),
      { variant: 'blocked' },
    ],
    'it says so in input that was cut': [
      start().call(blocked('{"reason":"Ord')),
      { message: 'The agent says it is blocked.' },
    ],
  },
  innocent: {
    'a compiler leads from caller to caller': start().times(8, (s, n) =>
      s.fix(`part${n}.go`).run('go build ./...', `./part${n + 1}.go:3:2: undefined: ${'abcdefgh'[n]}Total`, 1),
    ),
    'three faults, one behind another, and then a pass': chain(start(), 3).fix('src/last.py').pytest(),
    'six different errors in the file that is being written': chain(start(), 6, () => 'src/cart.py'),
    'a test harness is being built': chain(start(), 7, (n) => `tests/test_part${n}.py`),
    'missing packages are installed one by one': ['yaml', 'toml', 'pytz', 'rich', 'lxml', 'attr'].reduce(
      (s, name) =>
        s
          .run('python app.py', `ModuleNotFoundError: No module named '${name}'`, 1)
          .run(`pip install ${name}`, 'Successfully installed'),
      start(),
    ),
    'fewer tests fail each time': start().times(7, (s, n) =>
      s
        .fix(`src/part${n}.py`)
        .pytest(Object.fromEntries(FAULTS.slice(n).map((fault, i) => [`test_${n + i}`, fault])), 'pytest', 9),
    ),
    'a run that stops at the first failure gets further each time': start().times(8, (s, n) =>
      s.fix(`src/part${n}.py`).pytest({ [`test_${n}`]: FAULTS[n] }, 'pytest -x', n + 1),
    ),
    'a wrong value moves': start().times(9, (s, n) =>
      s.fix(`src/part${n}.py`).pytest({ test_total: `assert ${20 - n} == 3` }),
    ),
    'test-first work goes red and green': start().times(8, (s, n) =>
      fails(s.fix(`src/part${n}.py`), n)
        .fix()
        .pytest(),
    ),
    'a command was mistyped once': start()
      .run('pytest tset', 'ERROR: file not found: tset', 4)
      .times(8, (s, n) =>
        fails(s.fix(`src/part${n}.py`), n)
          .fix()
          .pytest(),
      ),
    'the user gives each fault as a new task': start().times(8, (s, n) =>
      fails(s.prompt(`Now add feature ${n}.`).fix(`src/part${n}.py`), n),
    ),
    'failures differ with nothing changed': start().times(8, (s, n) => fails(s, n)),
    'one failure stays': start().times(8, (s, n) => s.fix(`src/part${n}.py`).pytest(RED)),
    "another server's tool is called blocked": start().call(blocked('{}', 'tracker')),
    'the call to blocked was refused': start().call(blocked('{}'), { status: 'refused' }),
  },
}));

test('the finding is over once the check passes', async () => {
  const session = chain(new Workshop(true).prompt('Fix the total'), 4).fix().pytest();
  expect(await session.findings()).toMatchObject([{ detector: 'missing-prerequisite', state: 'closed' }]);
});
