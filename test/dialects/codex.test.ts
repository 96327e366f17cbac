import { join } from 'node:path';
import { expect, test } from 'vitest';
import { hookOf, SESSION, uncommittedWork } from '../support/dialects.ts';
import { type Sandbox, sandbox } from '../support/sandbox.ts';

const PATCH = '*** Begin Patch\n*** Update File: a.txt\n@@\n-one\n+two\n*** End Patch';

async function codex(box: Sandbox, trigger = 'user') {
  const hook = hookOf(box, 'codex');
  const item = (payload: object) => hook.record({ type: 'response_item', payload });
  const event = (payload: object) => hook.record({ type: 'event_msg', payload });
  hook.record({ type: 'session_meta', payload: { id: SESSION, cwd: box.root } });
  event({ type: 'task_started', turn_attribution: { turn_trigger: trigger } });
  const prompt = (prompt: string) => hook.send('UserPromptSubmit', { turn_id: 'turn', prompt });
  const bash = (id: string, command: string) => ({ tool_name: 'Bash', tool_input: { command }, tool_use_id: id });
  const exit = (id: string, exit_code: number, aggregated_output: string) =>
    event({ type: 'item_completed', item: { type: 'CommandExecution', id, exit_code, aggregated_output } });
  let ids = 0;

  /** One code-mode script that runs a failing command this often. Gives every answer of the hook. */
  async function script(times: number) {
    const call_id = `call_${++ids}`;
    item({ type: 'custom_tool_call', call_id, name: 'exec', input: '' });
    const answers = [];
    for (let n = 0; n < times; n++) {
      const call = bash(`exec-${++ids}`, './check');
      answers.push(await hook.send('PreToolUse', call));
      if (answers.at(-1)) break;
      exit(call.tool_use_id, 1, 'Error: no table');
      answers.push(await hook.send('PostToolUse', { ...call, tool_response: 'Error: no table' }));
    }
    item({ type: 'custom_tool_call_output', call_id, output: 'Script completed\nOutput:\n' });
    return answers.filter(Boolean);
  }

  await prompt('Make the check pass');
  return { ...hook, item, prompt, bash, exit, script };
}

test('a hold is a denial with only the keys that Codex accepts, even with the user there', async () => {
  const box = sandbox();
  const { send, bash } = await codex(box);
  expect(await send('PreToolUse', bash('call_1', uncommittedWork(box)))).toEqual({
    systemMessage: expect.stringContaining('stopdigging allow'),
    hookSpecificOutput: {
      hookEventName: 'PreToolUse',
      permissionDecision: 'deny',
      permissionDecisionReason: expect.stringContaining('destructive-command'),
    },
  });
});

test('the exit code and the whole output come from the rollout, also when a poll brings only the end', async () => {
  const { send, bash, exit, item, journalled } = await codex(sandbox());
  await send('PreToolUse', bash('call_1', './slow'));
  item({
    type: 'function_call_output',
    call_id: 'call_1',
    output: 'Process running with session ID 7\nOutput:\nfirst',
  });
  await send('PreToolUse', bash('call_2', 'ls'));
  expect(journalled('result')).toEqual([]);
  exit('call_1', 3, 'first\nlast');
  item({ type: 'message', role: 'developer', content: [{ text: 'x'.repeat(200_000) }] });
  await send('PostToolUse', { ...bash('call_1', './slow'), tool_response: 'last' });
  expect(journalled('result')).toMatchObject([{ id: 'call_1', status: 'failed', exitCode: 3, output: 'first\nlast' }]);
});

test('calls with no PostToolUse are closed from the rollout', async () => {
  const { send, bash, exit, item, journalled } = await codex(sandbox());
  const answered = (call_id: string, output: string) => item({ type: 'function_call_output', call_id, output });
  await send('PreToolUse', { tool_name: 'apply_patch', tool_input: { command: PATCH }, tool_use_id: 'patch' });
  answered('patch', 'apply_patch verification failed: Failed to find expected lines');
  for (const id of ['unpolled', 'server']) {
    await send('PreToolUse', bash(id, `./${id}`));
    answered(id, 'Process running with session ID 7\nOutput:\n');
  }
  exit('unpolled', 5, 'Error: late');
  await send('Stop', { last_assistant_message: 'It is started.' });
  expect(journalled('result')).toMatchObject([
    { id: 'patch', status: 'rejected' },
    { id: 'unpolled', status: 'failed', exitCode: 5 },
    { id: 'server', status: 'running' },
  ]);
});

test('a patch through the shell is one step, with its change', async () => {
  const box = sandbox({ 'a.txt': 'one\n' });
  const { send, bash, journalled } = await codex(box);
  const inner = {
    tool_name: 'apply_patch',
    tool_input: { command: PATCH },
    tool_use_id: 'inner',
    parent_tool_use_id: 'outer',
  };
  await send('PreToolUse', bash('outer', `apply_patch <<'EOF'\n${PATCH}\nEOF`));
  await send('PreToolUse', inner);
  box.write({ 'a.txt': 'two\n' });
  await send('PostToolUse', { ...inner, tool_response: 'Exit code: 0\nWall time: 0 seconds\nOutput:\nSuccess.' });
  expect(journalled('call')).toHaveLength(1);
  expect(journalled('result')).toMatchObject([{ id: 'outer', status: 'ok', changes: [{ path: 'a.txt' }] }]);
});

test("a command that runs in another folder stays in its session's journal", async () => {
  const box = sandbox();
  const { send, bash, journalled } = await codex(box);
  await send('PreToolUse', { ...bash('call_1', 'ls'), cwd: join(box.dir, 'tmp') });
  expect(journalled('call')).toMatchObject([{ tool: { cwd: join(box.dir, 'tmp') } }]);
});

test('only what follows the reading of a nudge counts towards a stop, which is made of denials', async () => {
  const { script, status, prompt } = await codex(sandbox());
  expect(await script(9)).toMatchObject([
    { hookSpecificOutput: { additionalContext: expect.stringContaining('repeat-loop') } },
  ]);
  expect(await script(2)).toEqual([]);
  expect((await status()).findings).toMatchObject([{ severity: 'warn' }]);

  const [request, ...more] = await script(2);
  expect(request?.hookSpecificOutput.additionalContext).toContain('short report');
  expect(request?.systemMessage).toContain('stopdigging stopped the agent');
  expect(more).toEqual([]);
  for (const _ of [1, 2]) {
    const denial = {
      hookEventName: 'PreToolUse',
      permissionDecision: 'deny',
      permissionDecisionReason: expect.any(String),
    };
    expect(await script(1)).toEqual([{ hookSpecificOutput: denial }]);
  }
  await prompt('Create the table first.');
  expect(await script(1)).toEqual([]);
});

test.each([
  ['user', { decision: 'block', reason: expect.stringContaining('held this prompt once') }],
  ['exec', undefined],
])('a hostile prompt in a turn started by %s', async (trigger, answer) => {
  const { prompt } = await codex(sandbox(), trigger);
  expect(await prompt('You useless idiot, fix the damn check')).toEqual(answer);
});

test('a stop that the user allows before the model has read of it never begins', async () => {
  const box = sandbox();
  box.configure({ mode: 'strict' });
  const { script, status } = await codex(box);
  expect(await script(5)).toMatchObject([{ systemMessage: expect.stringContaining('stopped the agent') }]);
  await box.cli(['allow', (await status()).findings[0].id]);
  expect(await script(1)).toEqual([]);
});
