import { join } from 'node:path';
import { expect, test } from 'vitest';
import { policyChecks } from '../../src/agents/copilot-cli/install-checks.ts';
import { hookOf, SESSION, uncommittedWork } from '../support/dialects.ts';
import { type Sandbox, sandbox } from '../support/sandbox.ts';

const shell = (command: string) => ({ toolName: 'bash', toolArgs: { command } });
const ending = (text: string) => ({ toolResult: { resultType: 'success', textResultForLlm: text } });
const FAILED = ending('Error: no table\n<shellId: 1 completed with exit code 1>');

async function copilot(box: Sandbox) {
  const hook = hookOf(box, 'copilot-cli');
  const log = join(box.home, '.copilot/session-state', SESSION, 'events.jsonl');
  const record = (type: string, data: object, more = {}) => hook.record({ type, data, ...more }, log);

  /** Gives the lines of the answer. Copilot logs that a hook has started. */
  function send(fields: object, timestamp = Date.now(), env = {}) {
    record('hook.start', {});
    return hook.exchange({ sessionId: SESSION, timestamp, cwd: box.root, ...fields }, env);
  }
  /** One reply's calls: first every hook before them, under one timestamp. Gives the lines of all answers. */
  async function batch(calls: object[], result: object = FAILED) {
    const [repliedAt, lines, allowed] = [Date.now(), [], []] as [number, object[], object[]];
    for (const call of calls) {
      const answer = await send(call, repliedAt);
      lines.push(...answer);
      if (answer.length === 0) allowed.push(call);
    }
    for (const call of allowed) lines.push(...(await send({ ...call, ...result })));
    return lines;
  }
  await send({ prompt: 'Make the check pass' });
  return { ...hook, record, send, batch };
}

test('the two hooks of a call make one step, also the same call twice in a reply, and in any order', async () => {
  const { send, journalled } = await copilot(sandbox());
  const repliedAt = Date.now();
  for (const command of ['./check', './other', './check']) await send(shell(command), repliedAt);
  await send({ ...shell('./other'), ...ending('<command started in background with shellId: 2>') });
  await send({ ...shell('./check'), ...FAILED });
  await send({ ...shell('./changed-by-another-hook'), error: 'Command not executed.' });
  const [first, second, third] = journalled('call').map((call) => ({ id: 'id' in call && call.id }));
  expect(journalled('call')).toHaveLength(3);
  expect(journalled('result')).toMatchObject([
    { ...second, status: 'running' },
    { ...first, status: 'failed', exitCode: 1, output: 'Error: no table' },
    { ...third, status: 'rejected' },
  ]);
});

test('a nudge has a line for the user before it, and is not held against the rest of its reply', async () => {
  const { batch, status } = await copilot(sandbox());
  expect(await batch(Array(9).fill(shell('./check')))).toEqual([
    { type: 'progress', message: expect.stringContaining('repeat-loop') },
    { additionalContext: expect.stringContaining('stopdigging (repeat-loop)') },
  ]);
  expect((await status()).stopped).toBeFalsy();
});

test('a turn is ended by a stand-in for the command, which the permission hook refuses and which does no harm', async () => {
  const box = sandbox();
  box.configure({ mode: 'strict', unattended: true });
  await box.cli(['init', '--agent', 'copilot-cli', '--yes']);
  const { batch } = await copilot(box);
  let halt: { modifiedArgs?: { command: string } } | undefined;
  for (let round = 0; round < 10 && !halt?.modifiedArgs; round++) halt = (await batch([shell('./check')])).at(-1);
  const standIn = halt?.modifiedArgs?.command ?? '';
  expect(await box.run('bash', ['-c', standIn])).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('did not run'),
  });

  const [{ bash }] = JSON.parse(box.read(join(box.home, '.copilot/hooks/stopdigging.json'))).hooks.permissionRequest;
  const ask = (command: string) => box.run('bash', ['-c', bash], { input: JSON.stringify({ toolInput: { command } }) });
  expect(JSON.parse((await ask(standIn)).stdout)).toMatchObject({ behavior: 'deny', interrupt: true });
  expect(await ask(`grep '${JSON.stringify({ command: standIn })}' log`)).toEqual({ code: 0, stdout: '', stderr: '' });

  const edit = { toolName: 'create', toolArgs: { path: 'a.txt', file_text: '' } };
  expect((await batch([edit])).at(-1)).toMatchObject({ permissionDecision: 'deny' });
});

test('a held call is denied where nobody can be asked', async () => {
  const box = sandbox();
  box.configure({ unattended: false });
  const { batch } = await copilot(box);
  expect((await batch([shell(uncommittedWork(box))])).at(-1)).toEqual({
    permissionDecision: 'deny',
    permissionDecisionReason: expect.stringContaining('destructive-command'),
  });
});

test.each([
  ['.copilot/hooks/stopdigging.json', 'rm ~/.copilot/hooks/stopdigging.json'],
  ['.copilot/hooks/stopdigging.json', 'rm -r ~/.copilot/hooks'],
  ['.github/hooks/stopdigging.json', 'echo {} > .github/hooks/stopdigging.json'],
  ['.github/copilot/settings.json', `echo '{"disableAllHooks":true}' > .github/copilot/settings.json`],
])('a call that would switch our hooks off in %s is held: %s', async (file, command) => {
  const box = sandbox();
  for (const scope of [[], ['--project']]) await box.cli(['init', '--agent', 'copilot-cli', '--yes', ...scope]);
  box.commit();
  const { batch } = await copilot(box);
  expect((await batch([shell(command)])).at(-1)).toMatchObject({
    permissionDecision: 'deny',
    permissionDecisionReason: expect.stringContaining(file),
  });
});

test('a call with no hook after it gets its result from the log, or else was broken off', async () => {
  const { send, record, journalled } = await copilot(sandbox());
  for (const toolCallId of ['refused', 'lost'])
    record('tool.execution_start', { toolCallId, toolName: 'bash', arguments: { command: `./${toolCallId}` } });
  const repliedAt = Date.now();
  for (const command of ['./refused', './lost']) await send(shell(command), repliedAt);
  record('tool.execution_complete', {
    toolCallId: 'refused',
    success: false,
    error: { message: 'No', code: 'denied' },
  });
  await send({ prompt: 'Try something else' });
  expect(journalled('result')).toMatchObject([
    { status: 'refused', late: true },
    { status: 'interrupted', late: true },
  ]);
});

test("only a person's words are prompts, also those typed in mid-turn", async () => {
  const { send, record, journalled } = await copilot(sandbox());
  record('hook.end', { hookType: 'agentStop', output: { decision: 'block', reason: 'Run the linter.' } });
  await send({ prompt: 'Run the linter.' });
  await send({ prompt: '<system_notification>\nShell command has completed.\n</system_notification>' });
  await send({ prompt: 'Look around', sessionId: 'child', agentId: 'child', parentAgentId: SESSION });
  record('user.message', { content: 'Use the other table', delivery: 'steering' });
  await send({ prompt: 'Run the linter.' });
  const texts = ['Make the check pass', 'Use the other table', 'Run the linter.'];
  expect(journalled('prompt')).toMatchObject(texts.map((text) => ({ text })));
});

test('a patch comes as bare text, and the log tells an MCP server from its tool', async () => {
  const { send, record, journalled } = await copilot(sandbox());
  await send({ toolName: 'apply_patch', toolArgs: '*** Begin Patch\n*** Add File: a.txt\n+one\n*** End Patch\n' });
  await send({ toolName: 'bash', toolArgs: '{"command":"ls"}' });
  const names = { toolName: 'my-docs-find-page', mcpServerName: 'my-docs', mcpToolName: 'find-page' };
  record('tool.execution_start', names);
  await send({ toolName: names.toolName, toolArgs: {} });
  expect(journalled('call')).toMatchObject([
    { tool: { kind: 'edit', edits: [{ op: 'write', path: 'a.txt' }] } },
    { tool: { kind: 'shell', command: 'ls' } },
    { tool: { kind: 'mcp', server: 'my-docs', tool: 'find-page' } },
  ]);
});

test("the project's hooks stand back for the user's, and VS Code's firings are passed over", async () => {
  const box = sandbox();
  const { send, journalled } = await copilot(box);
  const inProject = { STOPDIGGING_PROJECT_HOOK: '1' };
  await send({ prompt: 'Heard' }, Date.now(), inProject);
  await box.cli(['init', '--agent', 'copilot-cli', '--yes']);
  await send({ prompt: 'Unheard' }, Date.now(), inProject);
  await send({ prompt: 'Unheard', timestamp: new Date().toISOString() });
  expect(journalled('prompt')).toMatchObject([{}, { text: 'Heard' }]);
});

test.each([
  ['of a subagent of a subagent', { sessionId: 'inner', agentId: 'inner', parentAgentId: 'outer' }],
  ['that passes for a session, as in older versions', { sessionId: 'inner' }],
])('a call %s is put in its lane', async (_, names) => {
  const { send, record, journalled } = await copilot(sandbox());
  for (const agentId of ['outer', 'inner']) record('subagent.started', {}, { agentId });
  await send({ ...names, ...shell('ls') });
  expect(journalled('call')).toMatchObject([{ lane: 'inner' }]);
});

test("an organisation's policy against hooks fails doctor", () => {
  const box = sandbox({ 'policy.json': '{"allowManagedHooksOnly":true,"strictPluginOnlyCustomization":["hooks"]}' });
  expect(policyChecks(join(box.root, 'policy.json'))).toMatchObject([{ level: 'fail' }, { level: 'fail' }]);
  box.write({ 'policy.json': '{"allowManagedHooksOnly":false,"strictPluginOnlyCustomization":["skills"]}' });
  expect(policyChecks(join(box.root, 'policy.json'))).toEqual([]);
});

test('closing words are taken only from a log that has caught up with the hook', async () => {
  const { send, record, journalled } = await copilot(sandbox());
  record('assistant.message', { content: 'All tests pass.', toolRequests: [] });
  for (const lagMs of [0, 60_000]) await send({ stopReason: 'end_turn' }, Date.now() + lagMs);
  expect(journalled('turn-end')).toMatchObject([{ text: 'All tests pass.' }, { text: '' }]);
});
