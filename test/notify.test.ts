import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { faultsSince } from '../src/base/system/faults.ts';
import { findProject } from '../src/base/system/project.ts';
import type { Response } from '../src/events/response.ts';
import { mergeSettings, type NotifySettings } from '../src/events/settings/settings.ts';
import { appendToJournal, type JournalRecord, journalPath } from '../src/store/journal/journal.ts';
import { announce } from '../src/watch/notify/announce.ts';
import { notifyChecks } from '../src/watch/notify/checks.ts';
import { desktopArguments } from '../src/watch/notify/desktop.ts';
import { readUnsent } from '../src/watch/notify/outbox.ts';
import { stopsIn } from '../src/watch/notify/stops.ts';
import { post, slackMessage } from '../src/watch/notify/webhook.ts';
import { claudeHooks } from './support/claude-hooks.ts';
import { eventually, receiver, runJob } from './support/receiver.ts';
import { type Sandbox, sandbox } from './support/sandbox.ts';

const SECRET_PATH = '/services/T000/B000/verysecretpart';
const NOTICE = { at: Date.now(), title: 'stopdigging stopped codex in app', lines: ['a line'] };
const QUICK = { timeoutMs: 30_000, pausesMs: [1, 1] };

const said = (response: Partial<Response>, { id = 'f1', at = 1, message = 'The same failure.' } = {}) =>
  ({
    type: 'response',
    at,
    action: 'halt',
    findings: [{ id, detector: 'no-progress', severity: 'stop', message, evidence: [], state: 'open', onset: 1 }],
    ...response,
  }) as JournalRecord;
const HALT = { stop: 'question' } as const;
const PROMPT: JournalRecord = { type: 'prompt', id: 'p', text: 'Go on' };

/** A project whose journal holds these records. */
function stopped(
  notify: NotifySettings,
  records = [said(HALT, { at: Date.now() })],
  box = sandbox({}, { repository: false }),
) {
  const project = findProject(box.host);
  const journal = journalPath(project, 'codex', 's1');
  appendToJournal(journal, [PROMPT, ...records]);
  const where = { host: box.host, project, settings: mergeSettings({ notify }) };
  return { box, journal, where, checks: () => notifyChecks(box.host, project, where.settings) };
}

/** Stands in for the desktop's program, and keeps its arguments. */
function desktop(box: Sandbox, body = `printf '%s\\0' "$@" >> "$HOME/shown"`) {
  for (const name of ['notify-send', 'osascript']) {
    box.write({ [join(box.dir, 'tools', name)]: `#!/bin/sh\n${body}\n` });
    chmodSync(join(box.dir, 'tools', name), 0o755);
  }
  return () => box.read(join(box.home, 'shown')).split('\0').slice(0, -1);
}

describe('what is announced', () => {
  test.each<[string, JournalRecord[], number]>([
    ['a halt that the policy repeats', [said(HALT), said(HALT), said(HALT)], 1],
    ['a request for a report, then a halt', [said({ action: 'nudge', stop: 'report' }), said(HALT)], 1],
    ['the same stop after the user spoke', [said(HALT), PROMPT, said(HALT)], 2],
    ['each held call', [said({ action: 'ask', held: 'a' }), said({ action: 'ask', held: 'b' })], 2],
    ['a question at the end of a turn', [said({ action: 'inform' })], 1],
    [
      'nudges, denials and held prompts',
      (['nudge', 'deny', 'hold-prompt'] as const).map((action) => said({ action })),
      0,
    ],
    ['a response that lost its finding', [said({ ...HALT, findings: [] })], 0],
  ])('%s', (_, records, times) => expect(stopsIn(records)).toHaveLength(times));

  test.each([false, true])('a real stop reaches the desktop and the webhook once (headless: %s)', async (headless) => {
    const [box, hook] = [sandbox({ 'a.js': 'a' }), await receiver()];
    const shown = desktop(box);
    box.configure({ mode: 'strict', notify: { desktop: true, webhook: hook.url + SECRET_PATH } });
    const agent = claudeHooks(box, { headless });
    await agent.prompt('Make the build pass');
    const fail = () => agent.bash('npm test', () => ({ output: 'Error: the build is broken', code: 1 }));
    for (let round = 0; round < 8 && (await fail()).ran; round++);
    expect((await fail()).ran).toBe(false);
    await eventually(() => expect(hook.taken()).toHaveLength(1));
    await eventually(shown);
    await runJob(box, 'notify', [journalPath(findProject(box.host), 'claude-code', agent.session), '0']);

    const [{ detector, message }] = (await agent.status()).findings;
    expect(hook.requests.map(({ path }) => path)).toEqual([SECRET_PATH]);
    const lines = hook.taken()[0].blocks.map(({ text }: { text: { text: string } }) => text.text);
    expect(lines).toEqual([
      `stopdigging ${headless ? 'asked claude-code to stop and report' : 'stopped claude-code'} in app`,
      `${detector}: ${message}`,
      expect.stringMatching(/\?$/),
      expect.stringMatching(/^Next: stopdigging (rewind|status) --session session-1/),
    ]);
    expect(shown().filter((argument) => argument === lines[0])).toHaveLength(1);
    expect(faultsSince(box.host, 0)).toEqual([]);
  });

  test('a held call says that the agent is waiting', async () => {
    const [box, hook] = [sandbox({ 'a.js': 'a' }), await receiver()];
    box.configure({ notify: { webhook: hook.url } });
    box.write({ 'a.js': 'work that is not committed' });
    const agent = claudeHooks(box);
    await agent.prompt('Tidy up');
    expect((await agent.bash('git reset --hard', () => ({ output: '' }))).ran).toBe(false);
    await eventually(() => expect(hook.taken()[0].text).toMatch(/held a call.*destructive-command.*terminal/s));
  });

  test('stops from before the hook are not news, and parallel jobs announce one once', async () => {
    const hook = await receiver();
    const { box, journal } = stopped({}, [said(HALT), PROMPT, said(HALT, { at: 5000, message: 'The new one.' })]);
    box.configure({ notify: { webhookVariable: 'HOOK_URL' } });
    await Promise.all([1, 2].map(() => runJob(box, 'notify', [journal, '4000'], { HOOK_URL: hook.url })));
    expect(hook.taken()).toMatchObject([{ text: expect.stringContaining('The new one.') }]);
  });
});

describe('text stays text', () => {
  const HOSTILE = '<!channel> <@U1> @here <https://a.example|b> [c](https://a.example) ``` *d* \\074b> \x1b[31m&amp;';

  test('in the webhook, with secrets and its own URL removed', async () => {
    const hook = await receiver();
    const message = `${HOSTILE} API_KEY=abcd1234efgh ${hook.url}${SECRET_PATH}`;
    const { where, journal } = stopped({ webhook: hook.url + SECRET_PATH }, [said(HALT, { message })]);
    await announce(where, journal);
    const [{ text, blocks }] = hook.taken();
    expect(hook.everything()).not.toMatch(/[<>]|\\u001b|abcd1234|verysecret/);
    expect(text.slice(3, -3)).not.toMatch(/``|@here|https:\/\/|\]\(/);
    expect(blocks[1].text).toMatchObject({ type: 'plain_text', text: expect.stringContaining('&lt;!channel&gt;') });
  });

  test('whatever it holds', () => {
    const pieces = fc.array(fc.constantFrom(...'`@<>&:/[]()\\a -'), { maxLength: 30 }).map((parts) => parts.join(''));
    fc.assert(
      fc.property(pieces, (line) => {
        const notice = { ...NOTICE, lines: [line] };
        expect((slackMessage(notice) as { text: string }).text.slice(3, -3)).not.toMatch(/``|[<>]|@\w|:\/\//);
        expect(desktopArguments(notice, 'linux').args.at(-1)?.replaceAll('\\\\', '')).not.toMatch(/[<>\\]/);
      }),
    );
  });

  test('on each desktop', () => {
    const line = '--icon=x " & (do shell script "x") $(x) <b>';
    const on = (platform: NodeJS.Platform) => desktopArguments({ ...NOTICE, lines: [line] }, platform);
    expect(on('linux').args.slice(-3)).toEqual(['--', NOTICE.title, expect.stringMatching(/^--icon.*&lt;b&gt;$/)]);
    expect(on('darwin').args.slice(-3)).toEqual(['--', NOTICE.title, line]);
    expect(on('darwin').args.slice(0, -1).join()).not.toContain('shell script');
    expect(on('win32').args.join()).not.toContain('shell script');
    expect(on('win32').env).toEqual({ STOPDIGGING_TITLE: NOTICE.title, STOPDIGGING_BODY: line });
  });
});

describe('a webhook that fails', () => {
  test.each([
    [[500, 429, 200], undefined],
    [[503, 503, 503], 'answered HTTP 503'],
    [[404], 'answered HTTP 404'],
    [[302], 'answered HTTP 302'],
  ])('answering %j', async (statuses, problem) => {
    const left = [...statuses];
    const hook = await receiver(() => left.shift() ?? 200);
    const refusal = await post(new URL(hook.url), NOTICE, QUICK);
    expect(refusal?.problem).toBe(problem && `The webhook at 127.0.0.1:${hook.port} ${problem}.`);
    expect(hook.requests.map(({ status }) => status)).toEqual(statuses);
  });

  test('by never answering', async () => {
    const hook = await receiver(() => 0);
    const refusal = await post(new URL(hook.url), NOTICE, { timeoutMs: 50, pausesMs: [1] });
    expect(refusal?.problem).toContain('did not answer in time');
  });

  test('is a fault without its URL, and the next turn end posts what it missed', async () => {
    const hook = await receiver();
    await hook.stop();
    const notify = { webhook: `http://user:p%40ss@127.0.0.1:${hook.port}${SECRET_PATH}` };
    const { box, where, journal } = stopped(notify, [said(HALT, { at: Date.now() - 3600_000 })]);
    await announce(where, journal);
    expect(faultsSince(box.host, 0).map(({ message }) => message)).toEqual([
      `The webhook at 127.0.0.1:${hook.port} refused the connection. The notification is kept, and is posted later.`,
    ]);

    await hook.restart();
    box.configure({ notify });
    await claudeHooks(box).stop('Done.');
    await eventually(() => expect(readUnsent(where.project)).toEqual([]));
    expect(hook.taken()).toMatchObject([{ text: expect.stringContaining('This happened 1 hour ago.') }]);
    expect(hook.requests[0].headers.authorization).toBe(`Basic ${btoa('user:p@ss')}`);
  });

  test('fails doctor until it is mended', async () => {
    const hook = await receiver(() => 403);
    const { where, journal, checks } = stopped({ webhook: hook.url });
    await announce(where, journal);
    expect(await checks()).toMatchObject([
      { level: 'fail', text: expect.stringMatching(/403. 1 notification is kept/) },
    ]);
    hook.answer = () => 200;
    expect(await checks()).toMatchObject([
      { level: 'ok', text: expect.stringContaining('1 notification that it had') },
    ]);
    expect(hook.taken()).toHaveLength(1);
  });

  test('by refusing one message still gets the next', async () => {
    const statuses = [400];
    const hook = await receiver(() => statuses.shift() ?? 200);
    const { where, journal } = stopped({ webhook: hook.url }, [said(HALT), PROMPT, said(HALT, { at: 2 })]);
    await announce(where, journal);
    expect([hook.taken().length, readUnsent(where.project).length]).toEqual([1, 1]);
  });
});

describe('wrong settings', () => {
  test.each<[NotifySettings, RegExp]>([
    [{ webhook: `chat.example${SECRET_PATH}` }, /"notify.webhook" is not an http/],
    [{ webhookVariable: `https://chat.example${SECRET_PATH}` }, /should be the name of an environment variable/],
    [{ webhookVariable: 'UNSET' }, /UNSET, which should hold/],
  ])('%j is named, never quoted, and loses nothing', async (notify, problem) => {
    const { box, where, journal, checks } = stopped(notify);
    await announce(where, journal);
    const [found, faults] = [await checks(), faultsSince(box.host, 0)];
    expect(found).toMatchObject([{ level: 'fail', text: expect.stringMatching(problem) }]);
    expect(faults).toMatchObject([{ message: expect.stringMatching(problem) }]);
    expect(JSON.stringify([found, faults])).not.toContain('verysecret');
    expect(readUnsent(where.project)).toHaveLength(1);
  });

  test('a desktop that fails is a fault, and the webhook is still called', async () => {
    const hook = await receiver();
    const { box, where, journal } = stopped({ desktop: true, webhook: hook.url });
    desktop(box, 'echo "no session bus" >&2; exit 1');
    await announce(where, journal);
    expect(faultsSince(box.host, 0)).toMatchObject([{ message: expect.stringContaining('no session bus') }]);
    expect(hook.taken()).toHaveLength(1);
  });

  test('doctor names a missing program, and observe mode', async () => {
    const { box, where } = stopped({ desktop: true });
    const checks = await notifyChecks({ ...box.host, env: {} }, where.project, { ...where.settings, mode: 'observe' });
    expect(checks).toMatchObject([
      { level: 'fail', text: expect.stringContaining('not on the PATH') },
      { level: 'warn' },
    ]);
  });

  test("a project's file calls no webhook and runs no program until it is approved", async () => {
    const hook = await receiver();
    const { box, journal } = stopped({});
    desktop(box);
    box.write({ '.stopdigging.json': JSON.stringify({ notify: { desktop: true, webhook: hook.url } }) });
    await runJob(box, 'notify', [journal, '0']);
    const { stdout } = await box.cli(['doctor']);
    expect(stdout).toMatch(/sets notify, which is ignored until you approve it/);
    expect([hook.requests, box.exists('../home/shown')]).toEqual([[], false]);

    await box.cli(['trust', '--yes']);
    await runJob(box, 'notify', [journal, '0']);
    expect([hook.taken().length, box.exists('../home/shown')]).toEqual([1, true]);
    expect((await box.cli(['doctor'])).stdout).toMatch(/Notifications\n.*\n(.*\n)?.*ok .*posted to the webhook at/);
  });
});
