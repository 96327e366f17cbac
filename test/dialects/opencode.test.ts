import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { faultsSince } from '../../src/base/system/faults.ts';
import { HOOK } from '../support/claude-hooks.ts';
import { hookOf, SESSION, uncommittedWork } from '../support/dialects.ts';
import { REPO, type Sandbox, sandbox } from '../support/sandbox.ts';

// biome-ignore lint/suspicious/noExplicitAny: OpenCode's side of the plugin interface
type Loose = any;

const { createPlugin } = await import(pathToFileURL(join(REPO, 'dist/stopdigging-plugin.mjs')).href);

/** Plays OpenCode to the built plugin, which runs the built hook. */
function openCode(
  box: Sandbox,
  {
    hookArgv = ['env', `HOME=${box.home}`, process.execPath, HOOK, 'opencode'],
    deadlineMs = 120_000,
    route = async () => ({}),
  } = {},
) {
  const asked: [string, Loose][] = [];
  const routeTo = (name: string) => (request: Loose) => {
    asked.push([name, request.body]);
    return route();
  };
  const routes = (...names: string[]) => Object.fromEntries(names.map((name) => [name, routeTo(name)]));
  const client = { session: routes('get', 'abort', 'prompt', 'promptAsync'), tui: routes('showToast', 'appendPrompt') };
  const hooks = createPlugin({ client, directory: box.root }, { env: box.env, hookArgv, deadlineMs });
  const history: Loose[] = [];
  const sessionID = SESSION;
  const event = (type: string, properties: object) =>
    hooks.event({ event: { type, properties: { sessionID, ...properties } } });

  async function prompt(text: string) {
    const message = { id: `msg_${history.length}`, role: 'user', sessionID, agent: 'plan', model: { modelID: 'm' } };
    const parts = [{ type: 'text', text }];
    await hooks['chat.message']({ sessionID }, { message, parts });
    history.push({ info: message, parts });
    return parts[0].text;
  }
  async function reply(...parts: Loose[]) {
    const info = { id: `msg_${history.length}`, role: 'assistant', sessionID };
    history.push({ info, parts: parts.map((part) => ({ ...part, sessionID, messageID: info.id })) });
    await event('message.updated', { info });
    for (const part of history.at(-1).parts) await event('message.part.updated', { part });
  }
  /** What the model is sent next. */
  async function request() {
    const messages = structuredClone(history);
    await hooks['experimental.chat.messages.transform']({}, { messages });
    return JSON.stringify(messages);
  }
  async function bash(command: string) {
    const [args, result] = [{ command }, { output: 'Error: no table', metadata: { exit: 1 } }];
    const call = { tool: 'bash', sessionID, callID: 'call_0' };
    await reply({ type: 'tool', ...call, state: { status: 'completed', input: args, ...result } });
    await hooks['tool.execute.before'](call, { args });
    await hooks['tool.execute.after']({ ...call, args }, result);
    return request();
  }
  const bodiesOf = (name: string) => asked.filter(([route]) => route === name).map(([, body]) => body);
  return { ...hookOf(box, 'opencode'), client, hooks, event, prompt, reply, request, bash, bodiesOf };
}

test('a nudge stays in every later request, and ignoring it aborts the session and leaves the question', async () => {
  const { prompt, bash, bodiesOf } = openCode(sandbox());
  await prompt('Make the check pass');
  const nudges = [];
  for (let n = 0; n < 7; n++) nudges.push((await bash('./check')).split('stopdigging (repeat-loop)').length - 1);
  expect(nudges).toEqual([0, 0, 0, 0, 1, 1, 1]);
  expect(bodiesOf('abort')).toHaveLength(0);
  await bash('./check');
  expect(bodiesOf('abort')).toHaveLength(1);
  const question = { ignored: true, text: expect.stringContaining('stopdigging stopped the agent') };
  expect(bodiesOf('prompt')).toMatchObject([{ agent: 'plan', noReply: true, parts: [question] }]);
  await expect(bash('./check')).rejects.toThrow('The call was not run.');
});

test('a hold is a denial, and the user is told', async () => {
  const box = sandbox();
  const { prompt, bash, bodiesOf } = openCode(box);
  await prompt('Tidy the wording');
  await expect(bash(uncommittedWork(box))).rejects.toThrow('destructive-command');
  expect(bodiesOf('showToast')).toMatchObject([{ message: expect.stringContaining('stopdigging allow') }]);
});

test('a false claim is sent back once, under the same agent, and our message is no prompt', async () => {
  const { prompt, bash, reply, hooks, bodiesOf, journalled } = openCode(sandbox());
  await prompt('Make the tests pass');
  await bash('npm test');
  const claim = () =>
    reply({ type: 'text', text: 'Fixed. All tests pass now.' }, { type: 'step-finish', reason: 'stop' });
  await claim();
  const [{ parts }] = bodiesOf('promptAsync');
  await hooks['chat.message']({}, { message: { id: 'msg_ours', sessionID: SESSION }, parts });
  await claim();
  expect(bodiesOf('promptAsync')).toMatchObject([{ agent: 'plan', model: { modelID: 'm' } }]);
  expect(journalled('prompt')).toHaveLength(1);
});

test('a hostile prompt goes back to the input once, or is rewritten', async () => {
  const [box, hostile] = [sandbox(), 'You useless idiot, fix the damn check'];
  const { prompt, bodiesOf } = openCode(box);
  await expect(prompt(hostile)).rejects.toThrow('held this prompt once');
  expect(bodiesOf('appendPrompt')).toEqual([{ text: hostile }]);

  const other = sandbox();
  other.configure({ hostilePrompts: 'rewrite' });
  expect(await openCode(other).prompt(hostile)).toMatch(/^[^!]*[Ff]ix the check/);
});

test('a turn that is broken off closes its calls', async () => {
  const { prompt, reply, hooks, event, journalled } = openCode(sandbox());
  await prompt('Run it');
  await reply();
  await hooks['tool.execute.before'](
    { tool: 'bash', sessionID: SESSION, callID: 'call_0' },
    { args: { command: './slow' } },
  );
  await event('session.idle', {});
  expect(journalled('result')).toMatchObject([{ status: 'interrupted' }]);
});

test.each([
  ['the hook is gone', { hookArgv: ['/no/node', '/no/hook.cjs'] }],
  ['the hook prints nonsense', { hookArgv: ['echo', '{"action":'] }],
  ['the hook hangs', { hookArgv: ['sleep', '600'], deadlineMs: 200 }],
  ['OpenCode fails our requests', { route: () => Promise.reject(new Error('down')) }],
  ['OpenCode never answers', { route: () => new Promise<never>(() => {}), deadlineMs: 200 }],
])('every handler returns quietly when %s', async (_, options) => {
  const { hooks, prompt, bash, reply } = openCode(sandbox(), options);
  expect(await prompt('Run it')).toBe('Run it');
  expect(await bash('./check')).not.toContain('stopdigging');
  await reply({ type: 'step-finish', reason: 'stop' });
  for (const handler of Object.values<Loose>(hooks)) await expect(handler()).resolves.toBeUndefined();
});

test('a hook that hangs is logged for doctor', async () => {
  const box = sandbox();
  await openCode(box, { hookArgv: ['sleep', '600'], deadlineMs: 200 }).prompt('Run it');
  expect(faultsSince(box.host, 0)[0]).toMatchObject({ where: 'opencode plugin', message: 'the hook took over 100 ms' });
});

test('a second copy of the plugin stays out of the way', () => {
  const { client } = openCode(sandbox());
  expect(createPlugin({ client, directory: '.' }, { env: {}, hookArgv: [] })).toEqual({});
});

test('a session on the second engine is reported once, to the user and by doctor', async () => {
  const box = sandbox();
  await box.cli(['init', '--agent', 'opencode', '--yes']);
  const { event, bodiesOf } = openCode(box);
  for (const _ of [1, 2]) await event('session.next.step.started', {});
  expect(bodiesOf('showToast')).toHaveLength(1);
  expect((await box.cli(['doctor'])).stdout).toMatch(/warn +A session .* second engine/);
});
