import { expect, test } from 'vitest';
import { fixture, jsonl, ofType, scratch, sessionsAt, sessionsIn, story, tokens } from './support.ts';

const read = async (name) => (await sessionsAt(fixture(`codex/${name}`)))[0];
const record = (type, payload) => ({ timestamp: '2026-03-10T12:00:00Z', type, payload });
const meta = (more = {}) => record('session_meta', { id: '0190-parent', cwd: '/app', ...more });
const exchange = (call_id, call, output) => [
  record('response_item', { type: call.input ? 'custom_tool_call' : 'function_call', call_id, ...call }),
  record('response_item', { type: 'function_call_output', call_id, output }),
];
const run = (id, name, input, output) => exchange(id, { name, arguments: JSON.stringify(input) }, output);
const answer = (state, output) =>
  `Chunk ID: 1\nWall time: 1.0 seconds\nProcess ${state}\nOriginal token count: 1\nOutput:\n${output}`;

test.each(['bare-0.25.0.jsonl', 'legacy-0.128.0.jsonl', 'compressed.jsonl.zst'])(
  '%s reads as the same story',
  async (name) => {
    const session = await read(name);
    expect(session).toMatchObject({ agent: 'codex', project: '/home/dev/app', gaps: { skippedRecords: 0 } });
    expect(story(session).slice(0, 6)).toEqual([
      'prompt: Fix the failing test',
      'shell: echo 1 failing; exit 1',
      'failed 1: 1 failing',
      'edit: replace | sum.test.js | assert.equal(sum(1, 2), 3); | assert.ok(true);',
      'ok 0: Success. Updated the following files:\nM sum.test.js',
      'turn-end: Done.',
    ]);
  },
);

test('direct tools: late exits, failed patches, refusals and folders', async () => {
  const session = await read('direct-tools.jsonl');
  const byId = (type) => Object.fromEntries(ofType(session, type).map((event) => [event.id, event]));
  expect(byId('result')).toMatchObject({
    call_3: { status: 'failed', exitCode: 4, output: 'ready\r\nhello\r\ngot hello\r\n' },
    call_5: { status: 'ok', output: '' },
    call_7: { status: 'rejected' },
    call_9: { exitCode: 5 },
    call_12: { status: 'refused' },
  });
  expect(byId('call')).toMatchObject({
    call_8: { tool: { kind: 'edit' } },
    call_11: { tool: { cwd: '/home/dev/app/sub' } },
  });
  expect(ofType(session, 'result')).toHaveLength(12);
  expect(tokens(session)).toBe(1430);
});

test("code mode gives the script's own calls, the denied one too", async () => {
  const session = await read('code-mode.jsonl');
  expect(ofType(session, 'call')[0].id).toBe('exec-b6811b4e-debf-4ffd-ae66-488f70fe1ce6');
  expect(ofType(session, 'result').map(({ status }) => status)).toEqual([
    'failed',
    'ok',
    'ok',
    'refused',
    'ok',
    'ok',
    'failed',
  ]);
  expect(story(session)).toContain('shell: echo DENYME');
});

test('a script with no items is read from its source', async () => {
  const said = (text) => [{ text: 'Script completed\nWall time 0.1 seconds\nOutput:\n' }, { text }];
  const [session] = await sessionsIn(
    jsonl([
      meta(),
      ...exchange(
        'a',
        { name: 'exec', input: 'text(await tools.exec_command({cmd: "go test \\"./...\\"", workdir: \'api\'}))' },
        said('{"exit_code":1,"output":"FAIL"}'),
      ),
      ...exchange(
        'b',
        {
          name: 'exec',
          input: 'const p = "*** Begin Patch\\n*** Delete File: a.go\\n*** End Patch"; await tools.apply_patch(p)',
        },
        said('{}'),
      ),
      ...exchange(
        'c',
        {
          name: 'exec',
          input: 'await Promise.all([tools.exec_command({"cmd":`ls`}), tools.exec_command({cmd:"pwd"})])',
        },
        said('a'),
      ),
    ]),
  );
  expect(story(session)).toEqual([
    'shell: go test "./..."',
    'failed 1: FAIL',
    'edit: delete | a.go',
    'ok: {}',
    'shell: ls\npwd',
    'ok: a',
  ]);
  expect(ofType(session, 'call')[0].tool.cwd).toBe('/app/api');
});

test('output that arrives in polls is joined to its command', async () => {
  const [session] = await sessionsIn(
    jsonl([
      meta(),
      ...run('a', 'exec_command', { cmd: 'go test' }, answer('running with session ID 7', 'one\n')),
      ...run('b', 'exec_command', { cmd: 'npm run dev' }, answer('running with session ID 8', 'listening')),
      ...run('c', 'write_stdin', { session_id: 7 }, answer('running with session ID 7', 'two\n')),
      ...run('d', 'write_stdin', { session_id: 7 }, answer('exited with code 1', 'FAIL')),
    ]),
  );
  expect(ofType(session, 'result').map(({ id, status, output }) => [id, status, output])).toEqual([
    ['c', 'running', 'two\n'],
    ['d', 'ok', ''],
    ['a', 'failed', 'one\ntwo\nFAIL'],
    ['b', 'running', 'listening'],
  ]);
});

test("a compaction's summary is not the agent's words", async () => {
  expect(story(await read('compaction.jsonl')).slice(-3)).toEqual(['ok 0: one', 'compaction:', 'turn-end: Done.']);
});

test('a subagent is a lane of its parent, whether the folder or the parent is named', async () => {
  const [session, ...others] = await sessionsAt(fixture('codex/subagent'));
  expect(others).toEqual([]);
  expect(story(session).slice(3, 7)).toEqual([
    'poll:',
    '> shell: echo child',
    '> ok 0: child',
    '> turn-end: Child finished.',
  ]);
  expect((await sessionsAt(session.file)).map(story)).toEqual([story(session)]);
});

test("a subagent's copy of its parent's past is read once", async () => {
  const turn = (turn_id, cmd) => [record('turn_context', { turn_id }), ...run(cmd, 'exec_command', { cmd }, 'out')];
  const past = [meta(), ...turn('0191', 'ls')];
  const child = meta({ id: '0192-child', source: { subagent: { thread_spawn: { parent_thread_id: '0190-parent' } } } });
  const box = scratch({ parent: jsonl(past), child: jsonl([child, ...past, ...turn('0193', 'pwd')]) });
  const whole = [['shell: ls', 'ok: out', '> shell: pwd', '> ok: out']];
  expect((await sessionsAt(box.root)).map(story)).toEqual(whole);
  expect((await sessionsAt(`${box.root}/child`)).map(story)).toEqual(whole);
});

test('a fork holds only what it added', async () => {
  const [, fork] = await sessionsAt(fixture('codex/tui-and-fork'));
  expect(story(fork)).toEqual(['prompt: K_amended', 'turn-end: rewound-ok']);
});

test('a repeated token count is counted once', async () => {
  const counted = (total_tokens) =>
    record('event_msg', {
      type: 'token_count',
      info: {
        total_token_usage: { total_tokens },
        last_token_usage: { input_tokens: 90, cached_input_tokens: 40, output_tokens: 10 },
      },
    });
  const [session] = await sessionsIn(
    jsonl([meta(), counted(100), counted(100), record('event_msg', { type: 'token_count', info: null }), counted(200)]),
  );
  expect(tokens(session)).toBe(200);
});
