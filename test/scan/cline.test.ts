import { join } from 'node:path';
import { expect, test } from 'vitest';
import { fixture, fixtureText, ofType, scratch, sessionsAt, story, tokens } from './support.ts';

const ID = '1798773431353_5c3gj';
const recorded = (ending: string) => fixtureText(`cline/${ID}/${ID}${ending}`);

test("each command of a call is a step, and Cline's own reminders are no prompts", async () => {
  const [session, ...others] = await sessionsAt(fixture(`cline/${ID}`));
  expect({ ...session, others }).toMatchObject({ agent: 'cline', project: '/home/dev/app', others: [] });
  expect(
    story(session)
      .filter((line) => !line.startsWith('message'))
      .slice(0, 9),
  ).toEqual([
    'prompt: Fix the thing',
    'read: /home/dev/app/a.js',
    'ok: 1 | const a = 1;',
    'shell: echo one',
    'shell: echo bad; exit 3',
    'ok: one',
    'failed 3: bad',
    'edit: replace | /home/dev/app/a.js | a = 1 | a = 2',
    'edit: replace | /home/dev/app/a.js | absent | x',
  ]);
  const statuses = ofType(session, 'result').map(({ status }) => status);
  expect(statuses.join(' ')).toBe('ok ok failed ok rejected ok rejected failed rejected ok');
  expect(ofType(session, 'prompt')).toHaveLength(1);
  expect(story(session).at(-1)).toBe('turn-end: It is all fixed now.');
  expect(tokens(session)).toBe(10 * 120);
});

test("scan finds the store by itself, and a subagent's file joins its session", async () => {
  const box = scratch();
  const folder = join(box.home, '.cline/data/sessions', ID);
  const lead = JSON.parse(recorded('.messages.json'));
  box.write({
    [join(folder, `${ID}.json`)]: recorded('.json'),
    [join(folder, `${ID}.messages.json`)]: recorded('.messages.json'),
    [join(folder, 'agent_1.messages.json')]: JSON.stringify({
      ...lead,
      agent: 'subagent',
      messages: lead.messages.slice(0, 4),
    }),
  });
  const { stdout, stderr } = await box.cli(['scan', '--json']);
  expect([JSON.parse(stdout), stderr]).toMatchObject([{ agent: 'cline', session: ID, toolCalls: 11, steps: 12 }, '']);
});
