import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test, vi } from 'vitest';
import { faultsSince } from '../../src/base/system/faults.ts';
import { HOOK } from '../support/claude-hooks.ts';
import { hookOf, SESSION, uncommittedWork } from '../support/dialects.ts';
import { REPO, type Sandbox, sandbox } from '../support/sandbox.ts';

// biome-ignore lint/suspicious/noExplicitAny: pi's side of the extension interface
type Loose = any;

const { extend } = await import(pathToFileURL(join(REPO, 'dist/stopdigging-extension.mjs')).href);
const HOSTILE = 'You useless idiot, fix the damn check';

/** Plays pi to the built extension, which runs the built hook. */
function pi(box: Sandbox, { hookArgv = [process.execPath, HOOK, 'pi'], timeoutMs = 120_000, mode = 'tui' } = {}) {
  const handlers = new Map<string, Loose>();
  extend({ on: (name: string, handler: Loose) => handlers.set(name, handler) }, { env: box.env, hookArgv, timeoutMs });
  const ui = { notify: vi.fn(), select: vi.fn(), setEditorText: vi.fn() };
  const sessionManager = { getSessionId: () => SESSION, getSessionFile: () => undefined };
  const context = { cwd: box.root, mode, hasUI: true, ui, sessionManager, abort: vi.fn() };
  const emit = (name: string, event: object = {}) => handlers.get(name)(event, context);
  let replies = 0;

  const deliver = (content: string) => emit('message_end', { message: { role: 'user', content } });
  async function prompt(text: string, more = {}) {
    const answer = await emit('input', { text, source: 'interactive', ...more });
    if (answer?.action !== 'handled') await deliver(answer?.text ?? text);
    return answer;
  }
  async function reply(block: object) {
    const message = { role: 'assistant', content: [block], usage: { input: 1 }, timestamp: ++replies };
    await emit('message_end', { message });
    return () => emit('turn_end', { message, entries: [{ type: 'custom', customType: 'theirs' }] });
  }
  const call = (command: string, toolCallId = 'call_0') =>
    emit('tool_call', { toolCallId, toolName: 'bash', input: { command } });
  /** A reply with one failing command. */
  async function bash(command: string) {
    const end = await reply({ type: 'toolCall' });
    const blocked = await call(command);
    const result = { content: blocked?.reason ?? 'Error: no table\n\nCommand exited with code 1' };
    await emit('tool_execution_end', { toolCallId: 'call_0', toolName: 'bash', result, isError: true });
    return { blocked, added: await end() };
  }
  const say = async (text: string) => (await reply({ type: 'text', text }))();
  return { ...hookOf(box, 'pi'), handlers, context, ui, emit, deliver, prompt, reply, call, bash, say };
}

test("a nudge is appended after other extensions' entries, and ignoring it aborts with one question", async () => {
  const { prompt, bash, context, ui, emit } = pi(sandbox());
  await prompt('Make the check pass');
  const added = [];
  for (let n = 0; n < 7; n++) added.push((await bash('./check')).added);
  const nudge = { type: 'custom_message', display: false, content: expect.stringContaining('(repeat-loop)') };
  expect(added.filter(Boolean)).toMatchObject([{ entries: [{ customType: 'theirs' }, nudge] }]);
  expect(context.abort).not.toHaveBeenCalled();
  await bash('./check');
  expect(context.abort).toHaveBeenCalledOnce();
  expect((await bash('./check')).blocked.reason).toContain('The call was not run.');
  expect(ui.notify.mock.calls.filter(([text]) => text.includes('stopped the agent'))).toHaveLength(1);

  await emit('agent_settled');
  await prompt('Look at the schema instead');
  context.abort.mockClear();
  expect((await bash('./schema')).blocked).toBeUndefined();
  expect(context.abort).not.toHaveBeenCalled();
});

test.each([
  ['a yes', async () => 'Run it', false],
  ['a no', async () => 'Do not run it', true],
  ['Esc', async () => undefined, true],
  ['a dialog that fails', () => Promise.reject(new Error('closed')), true],
])('a held call meets %s', async (_, choose, isBlocked) => {
  const box = sandbox();
  const { prompt, bash, ui, journalled } = pi(box);
  ui.select.mockImplementation(choose);
  await prompt('Tidy the wording');
  expect(Boolean((await bash(uncommittedWork(box))).blocked)).toBe(isBlocked);
  expect(journalled('result')).toMatchObject([{ status: isBlocked ? 'refused' : 'failed' }]);
});

test('calls that are held together are asked about one after the other', async () => {
  const box = sandbox();
  const { prompt, call, ui, journalled } = pi(box);
  const command = uncommittedWork(box);
  let answerFirst = (_: string) => {};
  ui.select.mockReturnValueOnce(new Promise((settle) => (answerFirst = settle)));
  await prompt('Tidy the wording');
  const first = call(command, 'call_0/1');
  await vi.waitUntil(() => ui.select.mock.calls.length, { timeout: 60_000 });
  const second = call(command, 'call_0/2');
  await vi.waitUntil(() => journalled('response').length === 2, { timeout: 60_000 });
  await prompt('Take your time');
  expect(ui.select).toHaveBeenCalledOnce();
  answerFirst('Run it');
  expect([await first, await second]).toMatchObject([undefined, { block: true }]);
});

test('over RPC nobody is asked, unless the settings say that somebody is there', async () => {
  const box = sandbox();
  const { prompt, bash, ui } = pi(box, { mode: 'rpc' });
  const command = uncommittedWork(box);
  expect(await prompt(HOSTILE)).toBeUndefined();
  expect((await bash(command)).blocked.reason).toContain('destructive-command');
  expect(ui.select).not.toHaveBeenCalled();
  box.configure({ unattended: false });
  await bash(command);
  expect(ui.select).toHaveBeenCalledOnce();
});

test('a hostile prompt goes back to the editor once, and one that was queued is never held', async () => {
  const { prompt, ui } = pi(sandbox());
  expect(await prompt(HOSTILE)).toEqual({ action: 'handled' });
  expect(ui.setEditorText).toHaveBeenCalledWith(HOSTILE);
  expect(await prompt(HOSTILE)).toBeUndefined();

  const queued = pi(sandbox());
  expect(await queued.prompt(HOSTILE, { streamingBehavior: 'steer' })).toBeUndefined();
  expect([queued.journalled('prompt').length, queued.journalled('response')]).toEqual([1, []]);
});

test("another extension's messages are no prompts, and nor is a queued one that was taken back", async () => {
  const { prompt, emit, journalled } = pi(sandbox());
  await prompt('Typed');
  await prompt('Made', { source: 'extension' });
  await prompt('Made and queued', { source: 'extension', streamingBehavior: 'followUp' });
  await emit('input', { text: 'Taken back', source: 'interactive', streamingBehavior: 'steer' });
  expect(journalled('prompt')).toMatchObject([{ text: 'Typed' }]);
});

test('a false claim is sent back once', async () => {
  const { prompt, bash, say } = pi(sandbox(), { mode: 'rpc' });
  await prompt('Make the tests pass');
  await bash('npm test');
  expect(await say('Fixed. All tests pass now.')).toMatchObject({ continue: true });
  expect(await say('Fixed. All tests pass now.')).toBeUndefined();
});

test('a run that is broken off closes its calls', async () => {
  const { prompt, reply, call, emit, journalled } = pi(sandbox());
  await prompt('Run it');
  await reply({ type: 'toolCall' });
  await call('./slow');
  await emit('agent_settled');
  expect(journalled('result')).toMatchObject([{ status: 'interrupted' }]);
});

test.each([
  ['is gone', { hookArgv: ['/no/node', '/no/hook.cjs'] }],
  ['prints nonsense', { hookArgv: ['echo', '{"action":'] }],
  ['hangs', { hookArgv: ['sleep', '600'], timeoutMs: 100 }],
])('every handler returns quietly when the hook %s', async (_, options) => {
  const { handlers, prompt, bash, say } = pi(sandbox(), { ...options, mode: 'rpc' });
  expect([await prompt('Run it'), await bash('./check'), await say('Done.')]).toEqual([undefined, {}, undefined]);
  for (const handler of handlers.values()) await expect(handler()).resolves.toBeUndefined();
});

test('a hook that hangs is logged for doctor, even if its child keeps the pipe open', async () => {
  const box = sandbox();
  const hookArgv = ['sh', '-c', 'while [ -d "$HOME" ]; do sleep 0.1; done & wait'];
  await pi(box, { hookArgv, timeoutMs: 100 }).prompt('Run it');
  expect(faultsSince(box.host, 0)[0]).toMatchObject({ where: 'pi extension', message: 'the hook took over 100 ms' });
});

test('a second copy of the extension stays out of the way', async () => {
  const [box, start] = [sandbox(), {}];
  const copies = [pi(box), pi(box)];
  for (const { emit } of copies) await emit('session_start', start);
  for (const { prompt } of copies) await prompt('Run it');
  expect(copies[0].journalled('prompt')).toHaveLength(1);
});

test('in a pi that takes no answer after a reply, the user is told once and nothing more is done', async () => {
  const box = sandbox();
  const { prompt, emit, bash, ui } = pi(box);
  await prompt('Tidy the wording');
  await emit('turn_end', { message: {} });
  expect(await bash(uncommittedWork(box))).toEqual({});
  expect(ui.notify.mock.calls).toEqual([[expect.stringContaining('needs pi 0.87.0'), 'warning']]);
});

test.each([
  ['no decision', {}, {}, false],
  ['a default of always', {}, { defaultProjectTrust: 'always' }, true],
  ['a no that is nearer than a yes', { '..': true, '.': false }, { defaultProjectTrust: 'always' }, false],
  ['a yes further up', { '..': true, '.': null }, {}, true],
])("doctor on a project's extension, with %s", async (_, decisions, settings, isTrusted) => {
  const box = sandbox();
  const byPath = Object.entries(decisions).map(([path, decision]) => [join(box.root, path), decision]);
  box.write({
    [join(box.home, '.pi/agent/trust.json')]: JSON.stringify(Object.fromEntries(byPath)),
    [join(box.home, '.pi/agent/settings.json')]: JSON.stringify(settings),
  });
  await box.cli(['init', '--agent', 'pi', '--project', '--yes']);
  expect(/warn .*do not trust this one/.test((await box.cli(['doctor'])).stdout)).toBe(!isTrusted);
});
