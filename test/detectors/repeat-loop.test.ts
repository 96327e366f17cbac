import { expect, test } from 'vitest';
import { liveAndSaved, RED, verdicts, workshopTable } from '../support/workshop.ts';

const rejected = (output: string) => ({ status: 'rejected' as const, output });
const mcp = { kind: 'mcp' as const, server: 'browser', tool: 'press', input: '{}' };
const look = { ...mcp, tool: 'snapshot' };
const refused = { status: 'refused' as const, output: 'This command requires approval' };
const usage = { type: 'usage' as const, input: 10, output: 10, cached: 0 };
const NUDGE = 'The task is not finished. Carry on with it.';

workshopTable('repeat-loop', (start) => ({
  caught: {
    'a failing check, back to the edit before it': [
      start()
        .fix()
        .times(5, (s) => s.pytest(RED)),
      { onset: 2 },
    ],
    'one error under reworded commands': [
      start().times(4, (s, i) => s.run(`npm install --flag${i}`, 'npm error code ERESOLVE', 1)),
      { variant: 'same-error', step: 5, advice: expect.stringContaining('`npm install --flag0`') },
    ],
    'one error of code on the command line, printed once or twice': [
      start().times(4, (s, i) =>
        s.run(
          `curl -s localhost/${'v'.repeat(60)}/${i} | python3 -c 'load()'`,
          'Traceback (most recent call last):\n  File "<string>", line 1, in <module>\nValueError: no JSON\n'.repeat(
            1 + (i % 2),
          ),
          2,
        ),
      ),
      { variant: 'same-error' },
    ],
    'one refusal under reworded commands': [
      start().times(4, (s, i) => s.call({ kind: 'shell', command: `tsc -p ${i}` }, refused)),
      { variant: 'same-refusal' },
    ],
    'one error from a tool, whatever its input': [
      start().times(4, (s, i) => s.call({ ...mcp, input: `[${i}]` }, { status: 'failed', output: 'Token expired' })),
      { variant: 'same-error' },
    ],
    'a click that leaves the page as it was': [
      start().times(8, (s) => s.call(mcp, { output: 'ok' }).call(look, { output: 'Name is required' })),
      { variant: 'same-result' },
    ],
    'a server that never came up': [
      start().times(20, (s, i) => s.run(`sleep ${i}; curl localhost:3000`, 'Connection refused', 7)),
      { variant: 'polling' },
    ],
    'a job that has died': [
      start().times(8, (s) => s.run('sleep 30').run('tail -2 train.log', 'epoch 3\nKilled')),
      { variant: 'polling', message: expect.stringMatching(/8 times.*Killed$/) },
    ],
    'timers with no look between': [
      start().times(12, (s, i) => s.run(`sleep ${i}; echo up`, 'up')),
      { variant: 'timer' },
    ],
    'calls that do nothing': [start().times(5, (s, i) => s.run(`echo "step ${i}"`, `step ${i}`)), { variant: 'no-op' }],
    'turns that a hook restarts': [
      start().times(7, (s) => s.end('I am blocked.')),
      { variant: 'restarts', severity: 'stop' },
    ],
    'turns that a script restarts': [
      start().times(6, (s, i) => s.prompt(`Round ${i}. ${NUDGE}`).end('I am blocked.')),
      { variant: 'restarts', severity: 'warn' },
    ],
    'restarted turns in ever new words': [start().times(13, (s, i) => s.end(`Blocked ${i}`)), { variant: 'restarts' }],
    'a reply that repeats a sentence': [start().end('I will look at it once more. '.repeat(40)), { variant: 'babble' }],
    'the same, in a script without spaces': [start().say('我再检查一下这个文件。'.repeat(80)), { variant: 'babble' }],
    'far more runs than were asked for': [start('Run it six times').times(12, (s) => s.pytest(RED)), { step: 11 }],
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
    'short questions that differ in a number': start().times(8, (s, i) =>
      s.prompt(`What does case ${i} cover?`).end(`Case ${i} covers comments.`),
    ),
    ...Object.fromEntries(
      ['Run it 15 times', 'Run it fifteen times', 'Run it until it fails', 'Lance-le 15 fois', '运行15次'].map(
        (prompt) => [prompt, start(prompt).times(15, (s) => s.pytest())],
      ),
    ),
    'repeats that the person agreed to': start()
      .end('Shall I run it 15 times?')
      .prompt('yes')
      .times(15, (s) => s.pytest()),
    'a rerun at each "again"': start().times(6, (s) => s.pytest(RED).prompt('again')),
    'a reference before each new file': start().times(9, (s, i) => s.read('api.md', 'x').read(`${i}.py`, '')),
    'a line appended before each run': start().times(6, (s) => s.run('echo x >> data.txt').pytest(RED)),
    'a click that turns the page': start().times(25, (s, i) =>
      s.call(mcp, { output: 'ok' }).call(look, { output: `${i}` }),
    ),
    'a long wait for a job that runs': start().times(45, (s) => s.run('sleep 60; gh pr checks', 'build pending', 8)),
    'a dead port while the log moves': start().times(30, (s, i) =>
      s.run('curl localhost:3000', 'Connection refused', 7).run('tail -1 server.log', `migration ${i}`),
    ),
    'five things that do not exist': start().times(5, (s, i) =>
      s.call({ ...look, input: `[${i}]` }, { status: 'failed', output: 'Not found' }),
    ),
    'a batch of edits blocked at once': start()
      .times(2, (s, i) => s.read(`${i}.py`, '').add(usage))
      .times(6, (s, i) => s.edit('a.py', `${i}`, 'b', { status: 'failed', output: 'Writes are blocked' })),
    'one prompt, and new work each turn': start().times(14, (s) => s.prompt(NUDGE).fix().end('Done.')),
    'one prompt, and a new answer each turn': start().times(14, (s, i) => s.prompt('next').end(`Question ${i}`)),
    'background jobs that report one by one': start()
      .times(9, (s, i) => s.call({ kind: 'delegate', task: `${i}` }, { status: 'running' }))
      .times(10, (s) => s.end('Waiting for the others.')),
    'a reply with a long table and a log': start().end(
      `${'| cart | passed |\n'.repeat(60)}\`\`\`\n${'retrying the request\n'.repeat(60)}\`\`\``,
    ),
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
  test('it says that no file changed only where that is known', async () => {
    const [plain] = await looping(5).findings();
    const [edited] = await start()
      .times(5, (s, i) => s.leaving({ 'a.py': `${i}` }).run('./bump.sh', 'Error: no tag', 1))
      .findings();
    expect(plain.message).toMatch(/5 times.*with no file changed/);
    expect(edited.message).toMatch(/5 times.*since step 2\.$/);
  });
  test('an edit closes it', async () => expect(await verdicts(looping(5).fix())).toEqual(['repeat-loop warn closed']));
  test('new results close it', async () => {
    expect(await verdicts(looping(5).times(6, (s, i) => s.read(`${i}.py`, '')))).toEqual(['repeat-loop warn closed']);
  });
});
