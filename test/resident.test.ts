import { execFileSync } from 'node:child_process';
import { chmodSync, cpSync, existsSync, readFileSync, rmSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import { faultsSince } from '../src/base/system/faults.ts';
import { findProject } from '../src/base/system/project.ts';
import { isRunning, listResidents } from '../src/base/system/resident/control.ts';
import { decodeRequest, encodeRequest } from '../src/base/system/resident/request.ts';
import { journalPath, readJournal } from '../src/store/journal/journal.ts';
import { claudeHooks, HOOK } from './support/claude-hooks.ts';
import { REPO, type RunOptions, type Sandbox, sandbox } from './support/sandbox.ts';

const SILENT = { code: 0, stdout: '', stderr: '' };
const DIST = join(REPO, 'dist');
const PATIENTLY = { timeout: 60_000, interval: 50 };

const placeOf = (program: string) => execFileSync('sh', ['-c', `command -v ${program}`], { encoding: 'utf8' }).trim();

const payloadOf = (box: Sandbox, fields: object) => JSON.stringify({ session_id: 's', cwd: box.root, ...fields });
const call = (id: string, command = `cat ${id}`, event = 'PreToolUse') => ({
  hook_event_name: event,
  tool_name: 'Bash',
  tool_use_id: id,
  tool_input: { command },
  tool_response: { stdout: id },
});
const ending = (text: string) => ({ hook_event_name: 'Stop', last_assistant_message: text });

/** Fires the hook as `init` installs it. */
const fire = (box: Sandbox, fields: object, { dist = DIST, ...options }: RunOptions & { dist?: string } = {}) =>
  box.run('/bin/sh', [join(dist, 'stopdigging-hook.sh'), 'claude-code', process.execPath], {
    input: payloadOf(box, fields),
    ...options,
  });

const recorded = (box: Sandbox, type: string, agent = 'claude-code', root = box.root) =>
  readJournal(journalPath(findProject(box.host, root), agent, 's')).records.filter((record) => record.type === type);
const idsOf = (box: Sandbox, type: string) => recorded(box, type).map((record) => 'id' in record && record.id);

const listening = (box: Sandbox, root = box.root) =>
  vi.waitUntil(
    () =>
      listResidents(box.host).find(
        (found) => found.root === root && isRunning(found, box.host) && existsSync(join(found.dir, 'socket')),
      ),
    PATIENTLY,
  );

async function started(box: Sandbox, options?: Parameters<typeof fire>[2]) {
  await fire(box, { hook_event_name: 'SessionStart' }, options);
  return listening(box);
}

const hasLeft = (box: Sandbox, resident: Awaited<ReturnType<typeof started>>) =>
  vi.waitUntil(() => !isRunning(resident, box.host) && !existsSync(resident.dir), PATIENTLY);

/** A PATH on which git first runs this script. */
function gitThatFirst(box: Sandbox, script: string) {
  box.write({ '../slow/git': `#!/bin/sh\n${script}\nexec ${placeOf('git')} "$@"\n` });
  chmodSync(join(box.dir, 'slow/git'), 0o755);
  return `${join(box.dir, 'slow')}:${box.env.PATH}`;
}

test('the first hook starts it, later ones need no Node, and only the user can reach it', async () => {
  const box = sandbox({ 'src/a.js': '' }, { name: "it's an app" });
  const { dir, pid } = await started(box, { env: { API_KEY: 'of-the-first-agent' } });
  const held = await box.run('/bin/sh', [join(DIST, 'stopdigging-hook.sh'), 'claude-code', '/bin/false'], {
    input: payloadOf(box, call('a', 'git push --force origin main; rm -rf ~')),
    cwd: join(box.root, 'src'),
    // Neither a proxy nor a variable that the script also uses gets in the way.
    env: { http_proxy: 'http://127.0.0.1:9', payload: 'x', nearest: box.root.repeat(2) },
  });
  expect(JSON.parse(held.stdout).hookSpecificOutput.permissionDecision).toBe('ask');
  expect([dir, join(dir, 'socket')].map((path) => statSync(path).mode & 0o777)).toEqual([0o700, 0o600]);
  expect(execFileSync('ps', ['eww', '-p', `${pid}`], { encoding: 'utf8' })).not.toContain('of-the-first-agent');
  expect((await box.cli(['doctor'])).stdout).toContain(`A resident process (pid ${pid}) is running`);
});

test("each request is judged with its own agent's environment and the current settings", async () => {
  const box = sandbox();
  const { pid } = await started(box);
  const decision = async (id: string, env = {}) => {
    const { stdout } = await fire(box, { ...call(id, `rm -rf ~/ # ${id}`), session_id: id }, { env });
    return stdout && JSON.parse(stdout).hookSpecificOutput.permissionDecision;
  };
  expect(await decision('a', { CLAUDE_CODE_ENTRYPOINT: 'sdk-cli', ODD: 'two\nlines=é' })).toBe('deny');
  expect(await decision('b')).toBe('ask');
  expect(await decision('c', { STOPDIGGING_OFF: '1' })).toBe('');
  box.configure({ mode: 'observe' });
  expect(await decision('d')).toBe('');
  expect((await listening(box)).pid).toBe(pid);
});

test('it sees what other processes add to the journal, and a journal that was deleted', async () => {
  const box = sandbox();
  await started(box);
  await fire(box, call('a'));
  await fire(box, call('b'), { env: { STOPDIGGING_RESIDENT: 'off' } });
  await fire(box, call('b'));
  expect(idsOf(box, 'call')).toEqual(['a', 'b']);
  rmSync(journalPath(findProject(box.host), 'claude-code', 's'));
  await fire(box, call('a'));
  expect([idsOf(box, 'call'), recorded(box, 'journal').length]).toEqual([['a'], 1]);
});

describe('it leaves', () => {
  test('when its agent has gone', async () => {
    const box = sandbox();
    const agent = box.start('sleep', ['600']);
    const resident = await started(box, { env: { CLAUDE_PID: `${agent.child.pid}` } });
    agent.child.kill();
    await expect(hasLeft(box, resident)).resolves.toBe(true);
  });

  test('when its last session has ended', async () => {
    const box = sandbox();
    const resident = await started(box);
    await fire(box, { hook_event_name: 'SessionEnd' });
    await expect(hasLeft(box, resident)).resolves.toBe(true);
  });

  test('when its state folder is deleted', async () => {
    const box = sandbox();
    const resident = await started(box);
    await vi.waitFor(() => rmSync(box.host.stateDir, { recursive: true }), PATIENTLY);
    await expect(hasLeft(box, resident)).resolves.toBe(true);
  });

  test('on uninstall', async () => {
    const box = sandbox();
    await box.cli(['init', '--agent', 'claude-code', '--yes']);
    const resident = await started(box);
    await box.cli(['uninstall']);
    expect([isRunning(resident, box.host), existsSync(resident.dir)]).toEqual([false, false]);
  });

  test('on an upgrade in mid-session, which loses no event', async () => {
    const box = sandbox();
    const dist = join(box.dir, 'dist');
    cpSync(DIST, dist, { recursive: true });
    box.write({ '../package.json': '{"type":"module"}' });
    const old = await started(box, { dist });
    await fire(box, call('a'), { dist });
    const build = old.dir.split('-').at(-1) ?? '';
    const holders = execFileSync('grep', ['-rl', build, dist], { encoding: 'utf8' }).trim().split('\n');
    for (const path of new Set([...holders, join(dist, 'resident.js')]))
      writeFileSync(path, readFileSync(path, 'utf8').replaceAll(build, 'next'));
    expect(await fire(box, call('a', 'cat a', 'PostToolUse'), { dist })).toEqual(SILENT);
    await hasLeft(box, old);
    expect((await listening(box)).dir).toMatch(/-next$/);
    await fire(box, call('b'), { dist });
    expect([idsOf(box, 'call'), idsOf(box, 'result')]).toEqual([['a', 'b'], ['a']]);
  });
});

describe('it is never the problem', () => {
  test('without curl', async () => {
    const box = sandbox();
    await started(box);
    const PATH = join(box.dir, 'tools');
    symlinkSync(placeOf('git'), join(PATH, 'git'));
    expect(await fire(box, call('a'), { env: { PATH } })).toEqual(SILENT);
    expect(idsOf(box, 'call')).toEqual(['a']);
    expect((await box.cli(['doctor'], { env: { PATH } })).stdout).toContain('Without curl');
  });

  test('with a state folder whose path is too long for a socket', async () => {
    const box = sandbox();
    const env = { XDG_STATE_HOME: join(box.dir, 'long'.repeat(30)) };
    const host = { ...box.host, stateDir: join(env.XDG_STATE_HOME, 'stopdigging') };
    await started({ ...box, host }, { env });
    await fire(box, call('a'), { env });
    await box.run(process.execPath, [HOOK, 'claude-code'], { input: payloadOf(box, call('b')), env });
    expect(idsOf({ ...box, host }, 'call')).toEqual(['a', 'b']);
  });

  test('killed in the middle of a checkpoint', async () => {
    const box = sandbox({ 'a.txt': 'a' });
    const { pid } = await started(box);
    const PATH = gitThatFirst(box, `[ $PPID != ${pid} ] || { kill -9 ${pid}; exit 1; }`);
    const { stdout } = await fire(box, call('a', './build; rm -rf ~'), { env: { PATH } });
    expect(JSON.parse(stdout).hookSpecificOutput.permissionDecision).toBe('ask');
    expect(recorded(box, 'call')).toMatchObject([{ id: 'a', checkpoint: { tree: expect.any(String) } }]);
    expect((await listening(box)).pid).not.toBe(pid);
  });

  test.each([
    ['claude-code', call('a', 'rm -rf ~'), 'call', 'deny'],
    ['claude-code', ending('Done.'), 'turn-end', ''],
    [
      'gemini-cli',
      { hook_event_name: 'BeforeTool', tool_name: 'run_shell_command', tool_input: { command: 'rm -rf ~' } },
      'call',
      'deny',
    ],
  ])('killed after any line that it wrote for %s, and before its answer: %j', async (agent, fields, type, word) => {
    const box = sandbox();
    const env = { CLAUDE_CODE_ENTRYPOINT: 'sdk-cli', STOPDIGGING_RESIDENT: 'off', CI: 'true' };
    const attempt = () => box.run(process.execPath, [HOOK, agent, '77'], { input: payloadOf(box, fields), env });
    const first = await attempt();
    expect(first.stdout).toContain(word);
    const journal = journalPath(findProject(box.host), agent, 's');
    const whole = readFileSync(journal, 'utf8');
    for (const kept of [whole, whole.replace(/\{"type":"response".*/s, '')]) {
      writeFileSync(journal, kept);
      expect(await attempt()).toEqual(first);
      expect([recorded(box, type, agent).length, recorded(box, 'response', agent).length]).toEqual([1, word ? 1 : 0]);
    }
  });

  test('killed at random moments', async () => {
    const box = sandbox();
    // Turns that follow each other with no prompt are a loop.
    box.configure({ mode: 'observe' });
    await started(box);
    const delays = fc.sample(fc.nat(40), 10);
    for (const [turn, delay] of delays.entries()) {
      const { pid } = await listening(box);
      const hooks = Promise.all([0, 1, 2].map((part) => fire(box, ending(`Turn ${turn}.${part}`))));
      await sleep(delay);
      process.kill(pid, 'SIGKILL');
      expect(await hooks).toEqual([SILENT, SILENT, SILENT]);
      await fire(box, ending(`Turn ${turn}.3`));
    }
    const texts = recorded(box, 'turn-end').map((record) => 'text' in record && record.text);
    expect(texts.sort()).toEqual(delays.flatMap((_, turn) => [0, 1, 2, 3].map((part) => `Turn ${turn}.${part}`)));
  });

  test('hung', async () => {
    const box = sandbox();
    const resident = await started(box);
    process.kill(resident.pid, 'SIGSTOP');
    expect(await fire(box, ending('Done.'))).toEqual(SILENT);
    expect([recorded(box, 'turn-end').length, isRunning(resident, box.host)]).toEqual([1, false]);
    expect(faultsSince(box.host, 0)).toMatchObject([{ where: 'resident' }]);
    expect((await listening(box)).pid).not.toBe(resident.pid);
  });

  test('with 200 hooks at once', async () => {
    const box = sandbox();
    await started(box);
    const ids = Array.from({ length: 200 }, (_, n) => `call${n}`);
    const answers = await Promise.all(ids.map((id) => fire(box, call(id, `cat ${id}`, 'PostToolUse'))));
    expect(answers).toEqual(ids.map(() => SILENT));
    expect([idsOf(box, 'call').sort(), idsOf(box, 'result').sort()]).toEqual([ids.toSorted(), ids.toSorted()]);
    expect(await claudeHooks(box, { session: 's' }).status()).toMatchObject({ steps: 200 });
  });

  test("one project's slow git delays no other, even one inside it", async () => {
    const box = sandbox();
    await started(box);
    const inner = join(box.root, 'inner');
    box.git('init', inner);
    const fireInner = (id: string) => fire(box, { ...call(id), cwd: inner }, { cwd: inner });
    await fireInner('first');
    await listening(box, inner);
    box.configure({ checkpoints: { deadlineMs: 600_000 } });
    const PATH = gitThatFirst(box, 'touch "$0.began"; until [ -e "$0.go" ]; do sleep 0.05; done');
    const slow = fire(box, call('slow', './build'), { env: { PATH } });
    await vi.waitUntil(() => box.exists('../slow/git.began'), PATIENTLY);
    await fireInner('second');
    expect([recorded(box, 'call', 'claude-code', inner).length, idsOf(box, 'call')]).toEqual([2, []]);
    box.write({ '../slow/git.go': '' });
    expect([await slow, idsOf(box, 'call')]).toEqual([SILENT, ['slow']]);
  });
});

test('a request arrives as it was sent', () => {
  const text = fc.string({ unit: 'grapheme' }).filter((value) => !value.includes('\0'));
  const env = fc.dictionary(fc.stringMatching(/^[A-Z]\w*$/), text, { minKeys: 1, noNullPrototype: true });
  const id = fc.stringMatching(/^[\w-]{1,20}$/);
  const fields = {
    env,
    agent: id,
    id,
    parentPid: fc.nat(),
    isRetry: fc.boolean(),
    payload: fc.string({ unit: 'binary' }),
  };
  fc.assert(
    fc.property(fc.record(fields), (request) => void expect(decodeRequest(encodeRequest(request))).toEqual(request)),
  );
});
