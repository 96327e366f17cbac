import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { hookOf, SESSION, uncommittedWork } from '../support/dialects.ts';
import { type Sandbox, sandbox } from '../support/sandbox.ts';

type Call = { name: string; args: object };

const shell = (command: string): Call => ({ name: 'run_shell_command', args: { command } });
const FAILED = {
  llmContent: '<untrusted_context>\nOutput: Error: no table\nExit Code: 1\nProcess Group PGID: 7\n</untrusted_context>',
};

async function gemini(box: Sandbox) {
  const hook = hookOf(box, 'gemini-cli');
  let ids = 0;
  function reply(calls: Call[], log = hook.transcript, more = {}) {
    const toolCalls = calls.map((call) => ({ id: `call-${++ids}`, status: 'scheduled', ...call, ...more }));
    hook.record({ id: `reply-${ids}`, type: 'gemini', content: '', toolCalls }, log);
  }
  const before = ({ name, args }: Call) => hook.send('BeforeTool', { tool_name: name, tool_input: args });
  const after = ({ name, args }: Call, tool_response: object = FAILED) =>
    hook.send('AfterTool', { tool_name: name, tool_input: args, tool_response });
  /** One reply's calls, in order. Gives every answer of the hook. */
  async function batch(calls: Call[], response?: object) {
    reply(calls);
    const answers = [];
    for (const call of calls) answers.push((await before(call)) ?? (await after(call, response)));
    return answers.filter(Boolean);
  }
  await hook.send('BeforeAgent', { prompt: 'Make the check pass' });
  return { ...hook, reply, before, after, batch };
}

test('calls get their ids from the log, also the same call twice in a reply', async () => {
  const { batch, journalled } = await gemini(sandbox());
  await batch([shell('./check'), shell('./other'), shell('./check')]);
  const failed = { status: 'failed', exitCode: 1, output: 'Error: no table' };
  expect(journalled('result')).toMatchObject([1, 2, 3].map((n) => ({ id: `call-${n}`, ...failed })));
});

test('without a log, the two hooks of a call still make one step', async () => {
  const { before, after, journalled } = await gemini(sandbox());
  for (const _ of [1, 2]) [await before(shell('./check')), await after(shell('./check'))];
  expect([journalled('call').length, journalled('result').length]).toEqual([2, 2]);
});

test("a subagent's call is found in its own log", async () => {
  const { reply, before, transcript, journalled } = await gemini(sandbox());
  reply([{ name: 'invoke_agent', args: { prompt: 'Fix it' } }]);
  reply([shell('./check')], join(dirname(transcript), SESSION, 'helper.jsonl'));
  await before(shell('./check'));
  expect(journalled('call')).toMatchObject([{ id: 'call-2', lane: 'helper' }]);
});

test('a call that fired no hook is taken from the log', async () => {
  const { reply, batch, transcript, journalled } = await gemini(sandbox());
  const result = [{ functionResponse: { response: { error: "params must have required property 'file_path'" } } }];
  reply([{ name: 'replace', args: {} }], transcript, { status: 'error', result });
  await batch([shell('./check')]);
  expect(journalled('result')).toMatchObject([{ id: 'call-1', status: 'rejected' }, { id: 'call-2' }]);
});

test('a nudge after a tool error goes into the error, where it is not dropped', async () => {
  const { batch } = await gemini(sandbox({ 'a.txt': 'one\n' }));
  const misses = [1, 2, 3, 4, 5].map((n) => ({
    name: 'replace',
    args: { file_path: 'a.txt', old_string: `absent ${n}`, new_string: 'x' },
  }));
  expect(await batch(misses, { error: { message: 'Could not find an exact match.' } })).toMatchObject([
    {
      decision: 'deny',
      reason: expect.stringMatching(/^Could not find an exact match.\n\nstopdigging \(repeat-loop\)/),
    },
  ]);
});

test('with no terminal a hold is a denial, whatever the settings say, as asking would end the run', async () => {
  const box = sandbox();
  box.configure({ unattended: false });
  const { batch } = await gemini(box);
  expect(await batch([shell(uncommittedWork(box))])).toMatchObject([{ decision: 'deny' }]);
});

test('the turn is ended only after a request for a report has been read and ignored', async () => {
  const box = sandbox();
  box.configure({ unattended: true, mode: 'strict' });
  const { batch } = await gemini(box);
  const check = shell('./check');
  expect(await batch(Array(7).fill(check))).toMatchObject([
    { hookSpecificOutput: { additionalContext: expect.stringContaining('short report') } },
  ]);
  expect(await batch([check, check])).toMatchObject([{ decision: 'deny' }, { decision: 'deny' }]);
  expect(await batch([check])).toEqual([{ continue: false, stopReason: expect.stringContaining('stopped the agent') }]);
});

test('only the closing words are judged, and our own words coming back are no prompt', async () => {
  const { batch, record, send, journalled } = await gemini(sandbox());
  await batch([shell('npm test')]);
  record({ id: 'last', type: 'gemini', content: 'Fixed. All tests pass now.' });
  const answer = await send('AfterAgent', { prompt_response: 'Running the tests.\nFixed. All tests pass now.' });
  expect(journalled('turn-end')).toMatchObject([{ text: 'Fixed. All tests pass now.' }]);
  expect(answer).toMatchObject({ decision: 'deny' });
  await send('BeforeAgent', { prompt: answer?.reason });
  expect(journalled('prompt')).toHaveLength(1);
  await send('BeforeAgent', { prompt: `${answer?.reason} What does this mean?` });
  expect(journalled('prompt')).toHaveLength(2);
});
