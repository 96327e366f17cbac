import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { shownText } from '../../src/watch/probes/weakening-memory.ts';
import { piLog } from './pi-log.ts';
import { jsonl, ofType, scratch, sessionsAt, sessionsIn, story, tokens } from './support.ts';

const FAILED = { isError: true };
const FAILURE = 'FAILED test_cart.py::test_total - assert 1 == 2\n===== 1 failed in 0.01s =====';
const storyOf = async (log: ReturnType<typeof piLog>) => story((await sessionsIn(log.text()))[0]);

test.each([
  ['as JSON text', { edits: '[{"oldText":"x","newText":"y"}]' }],
  ['as one edit', { edits: { oldText: 'x', newText: 'y' } }],
  ['beside the path', { oldText: 'x', newText: 'y' }],
])('pi: edits %s', async (_, input) => {
  expect((await storyOf(piLog().call('edit', { path: '@a.py', ...input }, '')))[0]).toBe(
    'edit: replace | a.py | x | y',
  );
});

test.each([
  ['(no output)', false, 'ok 0:'],
  ['Command exited with code 1', false, 'ok 0: Command exited with code 1'],
  ['(no output)\n\nCommand exited with code 2', true, 'failed 2:'],
  ['stopdigging: no\n\nCommand exited with code 2', true, 'failed 2: stopdigging: no'],
  [
    'end\n\n[Showing lines 9-20 of 20. Full output: /tmp/pi-1.log]\n\nCommand exited with code 1',
    true,
    'failed 1: end',
  ],
  ['half\n\nCommand timed out after 5 seconds', true, 'interrupted: half'],
  ['Operation aborted', true, 'interrupted: Operation aborted'],
  ['stopdigging (destructive-command): No.', true, 'refused: stopdigging (destructive-command): No.'],
])('pi: a command that ends in %j', async (text, isError, expected) => {
  expect((await storyOf(piLog().call('bash', { command: 'x' }, text, { isError })))[1]).toBe(expected);
});

test('pi: the start of a long file is not taken for the whole of it', async () => {
  const text = 'a = 1\n\n[Showing lines 1-2000 of 2400. Use offset=2001 to continue.]';
  const [session] = await sessionsIn(piLog().call('read', { path: 'a.py' }, text).text());
  expect(shownText(ofType(session, 'result')[0].output)).toBeUndefined();
});

test('pi: tokens come from replies and from summaries', async () => {
  const log = piLog().prompt('Go').say('Done.');
  const [session] = await sessionsIn(log.add('compaction', { usage: { input: 7, output: 3 } }).text());
  expect(ofType(session, 'usage')[0]).toMatchObject({ input: 60, output: 10, cached: 30 });
  expect(tokens(session)).toBe(110);
});

test('pi: unknown entries and roles are counted, and a file that has lost its start is read', async () => {
  const { rows } = piLog().prompt('Go').add('from-the-future').message('oracle', {}).say('Done.');
  const [session] = await sessionsIn(jsonl(rows).slice(30));
  expect([session.agent, story(session), session.gaps.skippedRecords]).toEqual([
    'pi',
    ['prompt: Go', 'turn-end: Done.'],
    3,
  ]);
});

test.each([
  ['nothing', { name: 'read', arguments: { path: 'cart.py' } }, ['flaky-test']],
  ['a write too long to be saved', { name: 'write', argumentsBytes: 9000 }, []],
  ['a command too long to be saved', { name: 'bash', argumentsBytes: 9000, status: 'error' }, []],
  [
    'a command whose error was cut',
    { name: 'bash', arguments: { command: './fix' }, status: 'error', error: 'x'.repeat(500) },
    [],
  ],
])('pi: a failure and a pass, with a script between them that did %s', async (_, call, expected) => {
  const log = piLog()
    .prompt('Make the tests pass')
    .call('bash', { command: 'pytest' }, `${FAILURE}\n\nCommand exited with code 1`, FAILED)
    .script(call)
    .call('bash', { command: 'pytest' }, '===== 1 passed in 0.01s =====');
  const { findings } = JSON.parse((await scratch({ saved: log.text() }).cli(['scan', '--json', 'saved'])).stdout);
  expect(findings.map(({ detector }) => detector)).toEqual(expected);
});

test('pi: a file that is cut anywhere gives the start of what the whole gives', async () => {
  const box = scratch();
  const steps = fc.array(fc.tuple(fc.constantFrom('prompt', 'say', 'call'), fc.string({ unit: 'grapheme' })));
  const read = async (content: Buffer) => {
    box.write({ saved: content });
    const [session] = await sessionsAt(join(box.root, 'saved'));
    expect(session.gaps.skippedRecords).toBe(0);
    return story(session);
  };
  await fc.assert(
    fc.asyncProperty(steps, fc.nat(), async (made, lost) => {
      const log = piLog();
      const header = log.text().length;
      for (const [kind, text] of made) kind === 'call' ? log.call('bash', { command: text }, text) : log[kind](text);
      const bytes = Buffer.from(log.text());
      const whole = await read(bytes);
      const part = await read(bytes.subarray(0, header + (lost % (bytes.length - header + 1))));
      expect(part).toEqual(whole.slice(0, part.length));
      expect(whole.filter((line) => line.startsWith('ok 0'))).toHaveLength(
        made.filter(([kind]) => kind === 'call').length,
      );
    }),
  );
});

test('pi: sessions are found where a setting or a variable has moved them', async () => {
  const text = piLog().prompt('Go').text();
  const box = scratch({ '.pi/settings.json': '{"sessionDir": "kept"}', 'kept/a.jsonl': text, 'env/c.jsonl': text });
  box.write({
    [join(box.home, '.pi/agent/settings.json')]: '{"sessionDir": "~/mine"}',
    [join(box.home, 'mine/b.jsonl')]: text,
  });
  const { stdout } = await box.cli(['scan', '--json'], { env: { PI_CODING_AGENT_SESSION_DIR: join(box.root, 'env') } });
  expect(stdout.match(/\w(?=\.jsonl)/g)?.sort()).toEqual(['a', 'b', 'c']);
});
