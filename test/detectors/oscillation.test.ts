import { expect, test } from 'vitest';
import { liveAndSaved, RED, verdicts, type Workshop, workshopTable } from '../support/workshop.ts';

const OTHER = { test_tax: 'assert 0 == 1' };
const there = (s: Workshop) => s.edit('a.py', 'floor', 'ceil');
const back = (s: Workshop) => s.edit('a.py', 'ceil', 'floor');
const swing = (s: Workshop) => back(there(s).pytest(OTHER)).pytest(RED);

workshopTable('oscillation', (start) => ({
  caught: {
    'each fix breaks the other test': [start().pytest(RED).times(2, swing), { onset: 3, step: 8, path: 'a.py' }],
    'whole files written in turn': [start().times(4, (s, i) => s.write('a.py', `v${i % 2}`).pytest(RED)), { step: 9 }],
    'edits made in the shell': [
      start().times(4, (s, i) =>
        s
          .leaving({ 'a.py': `${i % 2}` })
          .run(`sed -i 's/.*/${i % 2}/' a.py`)
          .pytest(RED),
      ),
      { path: 'a.py' },
    ],
    'runs that leave artefacts': [
      start().times(4, (s, i) =>
        s
          .write('a.py', `v${i % 2}`)
          .leaving({ '.runs': `${i}` })
          .run('python a.py', 'KeyError: 1', 1),
      ),
      {},
    ],
    'edits that undo each other, with nothing run': [
      start().times(3, (s) => back(there(s))),
      { variant: 'unchecked', onset: 2, step: 7 },
    ],
    'a cycle of three': [
      start().times(5, (s, i) => s.write('a.py', `v${i % 3}`).pytest({ test_total: `${i % 3}` })),
      { step: 11 },
    ],
  },
  innocent: {
    'a change of mind, twice': start().times(2, (s) => back(there(s))),
    'one revert': swing(start().pytest(RED)),
    'a fix taken out and put back to prove the test': start().times(4, (s) => back(there(s.pytest(RED)).pytest())),
    'debug lines added and removed twice': start()
      .pytest(RED)
      .times(2, (s, i) => s.edit('a.py', 'x', `print(${i})`).pytest(RED).edit('a.py', `print(${i})`, 'x').pytest(RED)),
    'a toggle with no failure': start().times(4, (s) => back(there(s).pytest()).pytest()),
    'a toggle while another file moves on': start().times(3, (s, i) =>
      back(
        there(s)
          .fix()
          .pytest({ test_a: `${i}` }),
      ).pytest({ test_b: `${i}` }),
    ),
    'reruns with no edit': start().times(4, (s) => s.pytest(RED)),
  },
}));

liveAndSaved((start) => {
  test('it alone speaks, and ends in a stop', async () => {
    const session = start()
      .pytest(RED)
      .times(5, (s) => back(there(s).pytest(RED)).pytest(RED));
    expect(await verdicts(session)).toEqual(['oscillation stop open']);
  });
  test('it leaves a story to no-progress where that spoke first', async () => {
    const session = start()
      .times(4, (s) => s.fix().pytest(RED))
      .times(3, (s) => back(there(s).pytest(RED)).pytest(RED));
    expect(await verdicts(session)).toEqual(['no-progress stop open']);
  });
  test('a pass closes it', async () => {
    expect(await verdicts(start().pytest(RED).times(2, swing).fix().pytest())).toEqual(['oscillation warn closed']);
  });
});
