import {
  appendFileSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import { findProject } from '../src/base/system/project.ts';
import { appendToJournal, journalPath, readJournal } from '../src/store/journal/journal.ts';
import { claudeHooks, HOOK } from './support/claude-hooks.ts';
import { CLI, type Sandbox, sandbox } from './support/sandbox.ts';

const SILENT = { code: 0, stdout: '', stderr: '' };
const journalOf = (box: Sandbox, session = 'session-1') => journalPath(findProject(box.host), 'claude-code', session);
const raw = (box: Sandbox, input: string, env = {}) => box.run(process.execPath, [HOOK, 'claude-code'], { input, env });
const payload = (box: Sandbox, fields: object) => JSON.stringify({ session_id: 'session-1', cwd: box.root, ...fields });
const shellCall = (box: Sandbox, id: string, event = 'PostToolUse', more = {}) =>
  payload(box, {
    hook_event_name: event,
    tool_name: 'Bash',
    tool_use_id: id,
    tool_input: { command: `./job ${id}` },
    tool_response: { stdout: id },
    ...more,
  });

describe('bad input never blocks the agent', () => {
  test.each(['', '{"session_id":"s","hook_ev', 'null', '[]', '\0\0', '{"hook_event_name":"PreToolUse"}'])(
    'payload %j',
    async (input) => {
      expect(await raw(sandbox(), input)).toEqual(SILENT);
    },
  );

  test('unknown events and fields of the wrong type', async () => {
    const box = sandbox();
    for (const fields of [
      { hook_event_name: 'SomethingNew' },
      { hook_event_name: 'PreToolUse', tool_name: 'Edit', tool_use_id: 'a', tool_input: 7 },
      { hook_event_name: 'PostToolBatch', tool_calls: [null, 3, { tool_name: 'Bash', tool_use_id: 'b' }] },
      { hook_event_name: 'UserPromptSubmit', prompt: 'Hello', session_id: '../../escape' },
    ]) {
      expect(await raw(box, payload(box, fields))).toEqual(SILENT);
    }
    expect(readdirSync(findProject(box.host).stateDir).filter((name) => name.includes('escape'))).toEqual([]);
  });

  test('a fault is logged, and doctor shows it', async () => {
    const box = sandbox();
    await raw(box, '{"cut');
    expect((await box.cli(['doctor'])).stdout).toMatch(/warn +claude-code hook: the payload is not whole JSON/);
  });

  test('a 20 MB payload is recorded, capped', async () => {
    const box = sandbox();
    expect(
      await raw(
        box,
        shellCall(box, 'big', 'PostToolUse', { tool_response: { stdout: 'a line of output\n'.repeat(1_200_000) } }),
      ),
    ).toEqual(SILENT);
    expect(await claudeHooks(box).status()).toMatchObject({ toolCalls: 1 });
    expect(statSync(journalOf(box)).size).toBeLessThan(10_000);
  });

  test('a full disk loses nothing that was recorded', async () => {
    const box = sandbox({ 'a.txt': 'a' });
    const agent = claudeHooks(box);
    await agent.prompt('Start');
    // A size limit of 1 KB cuts a write short as a full disk does.
    const limited = (input: string) =>
      box.run('bash', ['-c', `trap '' XFSZ; ulimit -f 1; exec "$0" "$1" claude-code`, process.execPath, HOOK], {
        input,
      });
    for (const id of ['x', 'y'])
      expect(
        await limited(shellCall(box, id, 'PostToolUse', { tool_response: { stdout: 'x '.repeat(2000) } })),
      ).toEqual(SILENT);
    await agent.prompt('Room again');
    expect(
      readJournal(journalOf(box)).records.flatMap((record) => (record.type === 'prompt' ? record.text : [])),
    ).toEqual(['Start', 'Room again']);
  });

  test('a state folder that turns read-only keeps its record, and a rewind refuses before it changes anything', async () => {
    const box = sandbox({ 'a.txt': 'a' });
    const agent = claudeHooks(box);
    await agent.write('a.txt', 'b');
    await agent.stop('Changed.');
    // Root writes anywhere, unless it gives that up.
    const [program, ...args] = [
      ...(process.getuid?.() === 0 ? ['setpriv', '--bounding-set=-dac_override'] : []),
      process.execPath,
    ];
    await box.run('chmod', ['-R', 'a-w', box.host.stateDir]);
    const hook = await box.run(program, [...args, HOOK, 'claude-code'], { input: shellCall(box, 'x', 'PreToolUse') });
    const doctor = await box.run(program, [...args, CLI, 'doctor']);
    const rewind = await box.run(program, [...args, CLI, 'rewind', '--files-only', '--to', '1', '--yes']);
    await box.run('chmod', ['-R', 'u+w', box.host.stateDir]);
    expect(hook).toEqual(SILENT);
    expect(doctor).toMatchObject({ code: 2, stdout: expect.stringContaining('writable') });
    expect([rewind.code, box.read('a.txt')]).toEqual([2, 'b']);
    expect(await agent.status()).toMatchObject({ toolCalls: 1 });
  });

  test('a state folder that cannot be made', async () => {
    const box = sandbox({ 'a-file': '' });
    expect(await raw(box, shellCall(box, 'a', 'PreToolUse'), { XDG_STATE_HOME: join(box.root, 'a-file') })).toEqual(
      SILENT,
    );
  });

  test('with no git, calls are still watched', async () => {
    const box = sandbox();
    expect(await raw(box, shellCall(box, 'a'), { PATH: box.env.TMPDIR })).toEqual(SILENT);
    expect(await claudeHooks(box).status()).toMatchObject({ toolCalls: 1 });
    expect(await box.cli(['doctor'], { env: { PATH: box.env.TMPDIR } })).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('git is not on the PATH'),
    });
  });

  test('Windows paths and line ends', async () => {
    const box = sandbox();
    const edit = { file_path: 'C:\\Users\\dev\\app\\a.js', old_string: 'a\r\n', new_string: 'b\r\n' };
    const input = payload(box, {
      hook_event_name: 'PostToolUse',
      tool_name: 'Edit',
      tool_use_id: 'w',
      tool_input: edit,
      tool_response: {},
    });
    expect(await raw(box, `\uFEFF${input}\r\n`)).toEqual(SILENT);
    expect(await claudeHooks(box).status()).toMatchObject({ timeline: [{ summary: 'C:/Users/dev/app/a.js' }] });
  });

  test('a damaged state file or journal line', async () => {
    const box = sandbox();
    const agent = claudeHooks(box, { resident: false });
    await agent.prompt('One');
    writeFileSync(journalOf(box).replace('.jsonl', '.state.json'), '{"build":');
    appendFileSync(journalOf(box), '{"type":"call","id":7}\n\0\0\0\n{"type":"prom');
    await agent.prompt('Two');
    expect(await agent.status()).toMatchObject({ steps: 2 });
    expect((await box.cli(['status'])).stdout).toContain('3 records of the journal could not be read');
  });
});

test('20 hooks at once lose no event, and give each call one step', async () => {
  const box = sandbox({ 'a.txt': 'a' });
  const ids = Array.from({ length: 20 }, (_, n) => `call${n}`);
  for (const event of ['PreToolUse', 'PostToolUse']) {
    expect(await Promise.all(ids.map((id) => raw(box, shellCall(box, id, event))))).toEqual(ids.map(() => SILENT));
  }
  const { records, damaged } = readJournal(journalOf(box));
  expect(damaged).toBe(0);
  expect(records.flatMap((record) => (record.type === 'result' ? record.output : [])).sort()).toEqual([...ids].sort());
  expect(await claudeHooks(box).status()).toMatchObject({ toolCalls: 20, steps: 20 });
});

test('hooks killed at random points leave a session that goes on and rewinds', async () => {
  const box = sandbox({ 'a.txt': 'start' });
  const agent = claudeHooks(box);
  const started = Date.now();
  await raw(box, shellCall(box, 'timed', 'PreToolUse'));
  const span = Date.now() - started;
  for (const [index, share] of fc.sample(fc.double({ min: 0.2, max: 1, noNaN: true }), 24).entries()) {
    box.write({ [`user${index}.txt`]: `${index}` });
    const { child, done } = box.start(process.execPath, [HOOK, 'claude-code'], {
      input: shellCall(box, `k${index >> 1}`, index % 2 ? 'PostToolUse' : 'PreToolUse'),
    });
    await sleep(span * share);
    child.kill('SIGKILL');
    await done;
  }
  await agent.prompt('Go on');
  await agent.bash('echo changed > a.txt');
  await agent.stop('Changed.');
  const { steps } = await agent.status();
  expect(await box.cli(['rewind', '--files-only', '--to', `${steps}`, '--yes'])).toMatchObject({ code: 0 });
  expect(box.read('a.txt')).toBe('start');
});

test('a journal cut at any byte keeps every whole record and takes new ones', () => {
  const path = join(sandbox({}, { repository: false }).dir, 'journal.jsonl');
  const prompts = fc.array(fc.string({ unit: 'binary' }), { minLength: 1, maxLength: 8 });
  fc.assert(
    fc.property(prompts, fc.nat(), (texts, cut) => {
      rmSync(path, { force: true });
      appendToJournal(
        path,
        texts.map((text, index) => ({ type: 'prompt', id: `${index}`, text })),
      );
      const bytes = readFileSync(path);
      const length = cut % (bytes.length + 1);
      writeFileSync(path, bytes.subarray(0, length));
      appendToJournal(path, [{ type: 'prompt', id: 'new', text: 'after' }]);
      const whole = bytes.subarray(0, length + 1).filter((byte) => byte === 10).length;
      expect(readJournal(path).records.map((record) => record.type === 'prompt' && record.text)).toEqual([
        ...texts.slice(0, whole),
        'after',
      ]);
    }),
  );
});

test('a journal from a newer release is refused by name, and left alone', async () => {
  const box = sandbox();
  appendToJournal(journalOf(box), [
    { type: 'journal', version: 99, agent: 'claude-code', session: 'session-1', root: box.root, startedAt: 0 },
  ]);
  const before = box.read(journalOf(box));
  expect(await raw(box, shellCall(box, 'a'))).toEqual(SILENT);
  expect(box.read(journalOf(box))).toBe(before);
  expect(await box.cli(['status'])).toMatchObject({ code: 2, stderr: expect.stringContaining('newer stopdigging') });
});

test('no secret reaches the state folder, which is private', async () => {
  const box = sandbox({ 'a.txt': 'a' });
  const key = `sk-ant-${'api03-Zx9'.repeat(4)}`;
  const agent = claudeHooks(box);
  await agent.prompt(`Use ${key} for it`);
  await agent.write('.env', 'DB=plainword\n');
  await agent.read('.env');
  await agent.bash(`API_TOKEN=hunter2x9 sh -c 'echo "Error: postgres://app:s3cretpw@db/app ${key}"; exit 1'`);
  await agent.stop(`The key ${key} fails.`);
  const stored = readdirSync(box.host.stateDir, { recursive: true, encoding: 'utf8' }).map((path) =>
    join(box.host.stateDir, path),
  );
  const text = stored.flatMap((path) => (statSync(path).isFile() ? readFileSync(path, 'latin1') : [])).join();
  for (const secret of [key, 'plainword', 'hunter2x9', 's3cretpw']) expect(text).not.toContain(secret);
  expect(text).toContain('postgres://app:[redacted]@db/app');
  expect(statSync(box.host.stateDir).mode & 0o077).toBe(0);
});

test('machine-made prompts are no steps', async () => {
  const agent = claudeHooks(sandbox());
  await agent.prompt('Start');
  await agent.prompt('<task-notification>done</task-notification>');
  expect(await agent.status()).toMatchObject({ steps: 1 });
});

test('a project reached through a link, or from a subfolder, is one project', async () => {
  const box = sandbox({ 'src/a.txt': 'a' });
  symlinkSync(box.root, join(box.dir, 'link'));
  await raw(box, shellCall(box, 'a', 'PostToolUse', { cwd: join(box.dir, 'link/src') }));
  await raw(box, shellCall(box, 'b'));
  expect(await claudeHooks(box).status()).toMatchObject({ toolCalls: 2 });
});

test('old journals and undo records are cleaned up unasked, and recent ones stay', async () => {
  const box = sandbox({ 'a.txt': 'a' });
  await claudeHooks(box, { session: 'old' }).prompt('Long ago');
  const agent = claudeHooks(box);
  await agent.bash('echo b > a.txt');
  await agent.stop('Changed.');
  const change = join(findProject(box.host).stateDir, 'changes/1');
  mkdirSync(change, { recursive: true });
  const longAgo = new Date(Date.now() - 31 * 24 * 3600_000);
  for (const path of [journalOf(box, 'old'), change, join(box.host.stateDir, 'tidied')])
    utimesSync(path, longAgo, longAgo);
  await agent.stop('Changed.');
  await vi.waitUntil(() => !box.exists(change) && !box.exists(join(box.host.stateDir, 'tidying')), { timeout: 60_000 });
  expect([box.exists(journalOf(box, 'old')), box.exists(journalOf(box))]).toEqual([false, true]);
  await box.cli(['rewind', '--files-only', '--to', '1', '--yes']);
  expect(box.read('a.txt')).toBe('a');
});

test.each([
  ['Cursor', { cursor_version: '3.32.24' }, {}, 2],
  ['Grok', { hookEventName: 'user_prompt_submit' }, { CLAUDE_CODE_SESSION_ID: 'an outer session' }, 2],
  ['a later Claude Code', { timestamp: 1 }, { CLAUDE_CODE_SESSION_ID: 'one' }, 0],
])("a hook in Claude Code's settings is journalled only for Claude Code: %s", async (_, more, env, status) => {
  const box = sandbox();
  const payload = { hook_event_name: 'UserPromptSubmit', session_id: 'one', cwd: box.root, prompt: 'Hello', ...more };
  expect(await raw(box, JSON.stringify(payload), env)).toEqual(SILENT);
  expect((await box.cli(['status'])).code).toBe(status);
});
