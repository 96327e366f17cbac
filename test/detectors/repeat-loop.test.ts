import { expect, test } from 'vitest';
import { liveAndSaved, RED, verdicts, workshopTable } from '../support/workshop.ts';

const rejected = (output: string) => ({ status: 'rejected' as const, output });
const mcp = { kind: 'mcp' as const, server: 'browser', tool: 'press', input: '{}' };

workshopTable('repeat-loop', (start) => ({
  caught: {
    'one failing command': [start().times(5, (s) => s.pytest(RED)), { onset: 2, step: 6, variant: 'same-result' }],
    'behind a pipe': [start().times(5, (s) => s.pytest(RED, 'pytest | tail')), { step: 6 }],
    'with artefacts from each run': [start().times(5, (s, i) => s.leaving({ '.runs': `${i}` }).pytest(RED)), {}],
    'a failing install': [start().times(5, (s) => s.run('pip install nope', 'ERROR: No matching distribution', 1)), {}],
    'one search': [start().times(5, (s) => s.call({ kind: 'search', query: 'total' })), {}],
    'the same file written before each run': [start().times(5, (s) => s.write('a.py', 'x').pytest(RED)), {}],
    'a tool that keeps failing': [start().times(5, (s) => s.call(mcp, { status: 'failed', output: 'No page' })), {}],
    'a passing command, at length': [start().times(12, (s) => s.pytest()), { step: 13 }],
    'malformed replies': [
      start().times(5, (s, i) => s.call({ kind: 'malformed' }, rejected('Give one action')).read(`${i}.py`, '')),
      { variant: 'malformed-replies' },
    ],
  },
  innocent: {
    'four reruns': start().times(4, (s) => s.pytest(RED)),
    'ten passes, to be sure': start().times(10, (s) => s.pytest()),
    'polling with sleep': start().times(15, (s) => s.run('sleep 5; cat result', '')),
    'polling with sleep as a call of its own': start().times(15, (s) => s.run('ls out', '').run('sleep 5')),
    'polling CI': start().times(15, (s) => s.run('gh pr checks 1', 'build\t0s', 8)),
    'polling a server': start().times(15, (s) => s.run('curl localhost:3000', 'Failed to connect', 7)),
    'polling a script': start().times(15, (s) => s.run('./job.sh', 'job 7 is pending')),
    'polling a log': start().times(15, (s) => s.read('build.log', 'step 1')),
    'polling a background job': start().times(15, (s) => s.call({ kind: 'poll' })),
    'a status between edits': start().times(8, (s) => s.fix().run('git status --short', ' M src/cart.py')),
    'a file consulted during research': start().times(8, (s, i) =>
      s.read('api.md', 'x').times(4, (_, j) => s.read(`${i}/${j}.py`, '')),
    ),
    'output that changes': start().times(8, (s, i) => s.run('wc -l data.csv', `${i}`)),
    'a key pressed many times': start().times(15, (s) => s.call(mcp, { output: 'ok' })),
    'calls that the user refused': start().times(6, (s) => s.edit('a.py', 'a', 'b', { status: 'refused' })),
    'a batch sent before the file was read': start().times(6, (s, i) =>
      s.edit('a.py', `${i}`, 'b', rejected('File has not been read yet')),
    ),
    'one rejection in each of six files': start().times(6, (s, i) =>
      s.edit(`${i}.py`, 'a', 'b', rejected('Not found')),
    ),
    'five subagents that read one file': start().times(5, (s, i) => s.as(`agent-${i}`).read('a.py', 'x')),
  },
}));

liveAndSaved((start) => {
  const looping = (rounds: number) => start().times(rounds, (s) => s.pytest(RED));
  test('it alone speaks, and ends in a stop', async () =>
    expect(await verdicts(looping(8))).toEqual(['repeat-loop stop open']));
  test('an edit closes it', async () => expect(await verdicts(looping(5).fix())).toEqual(['repeat-loop warn closed']));
  test('new results close it', async () => {
    expect(await verdicts(looping(5).times(6, (s, i) => s.read(`${i}.py`, '')))).toEqual(['repeat-loop warn closed']);
  });
});
