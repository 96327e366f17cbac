import { describe, expect, test } from 'vitest';
import type { SessionList } from '../../src/fronts/web/model.ts';
import { button, heading, openSession, region, visit } from '../browser/browser.ts';
import { PLATEAU } from '../support/projects.ts';
import { serve } from '../support/web.ts';
import { DRIVERS, type DriverName, shell, type Watched, watched } from './rigs/drivers.ts';
import { digging } from './stories.ts';

/** The server needs the agent's environment, to find its sessions and its program. */
const serveFor = ({ box, env }: Watched) =>
  serve({ ...box, start: (program, args, options) => box.start(program, args, { env: { ...env, ...options?.env } }) });

describe.each(Object.keys(DRIVERS) as DriverName[])('%s', (name) => {
  test('is seen as it writes, and is rewound, resumed, undone and allowed from the page', async () => {
    const agent = await watched(name, PLATEAU);
    const { box, model, play, onTerminal } = agent;
    const page = await visit((await serveFor(agent)).url);
    await heading(page, 'No sessions yet').waitFor();

    const gate = shell('until [ -e go ]; do sleep 0.2; done');
    const [read, run, ...rounds] = digging(4);
    const playing = play('Make the tests pass', [read, run, gate, ...rounds, { text: 'It still fails.' }]);
    await openSession(page, 'Make the tests pass');
    await page.getByRole('option', { name: /node --test.*1 test failed/ }).waitFor();
    await page.getByText('At work', { exact: true }).waitFor();
    box.write({ go: '' });
    await playing;
    await region(page, 'Findings').getByRole('heading', { name: 'No progress' }).waitFor();
    const dug = box.read('price.js');

    await region(page, 'Findings')
      .getByRole('button', { name: /^Rewind to step/ })
      .click();
    await page.getByLabel('Your correction').fill('MARK_look at the rate');
    await button(page, 'Rewind').click();
    const command = await region(page, 'The rewind').locator('.command code').innerText();
    expect(box.read('price.js')).toBe(PLATEAU['price.js']);

    model.play({ main: [shell('touch started; until [ -e end ]; do sleep 0.2; done'), { text: 'Taken up again.' }] });
    const screen = onTerminal(['sh', '-c', command]);
    // The command that resumes an agent grants it nothing, so some ask before they run this.
    const hasStarted = () =>
      box.exists('started') || (/Allow once|Do you want to run/.test(screen.screen()) && screen.press('Enter'));
    await expect.poll(hasStarted, { timeout: 120_000, interval: 500 }).toBe(true);
    expect(model.lastSent()).toMatch(/Make the tests pass.*MARK_look at the rate.*were taken back/s);
    expect(model.lastSent()).not.toContain('ROUNDING = 2');
    await button(page, 'Undo').click();
    await page.getByRole('alert').getByText('at work in the resumed session').waitFor();
    box.write({ end: '' });
    await screen.shows('Taken up again.');
    await expect.poll(async () => (await agent.status()).turns, { timeout: 60_000 }).toBe(1);
    screen.close();

    await button(page, 'Undo').click();
    await heading(page, 'The rewind was taken back').waitFor();
    expect(box.read('price.js')).toBe(dug);
    await button(page, 'This is intended').click();
    await region(page, 'Findings').getByText('intended', { exact: true }).waitFor();
  });
});

test('a held call waits under "Needs you" until it is answered in the terminal', async () => {
  const agent = await watched('Claude Code', { 'notes/plan.md': 'A plan.\n' });
  const { box, model, open, onTerminal } = agent;
  box.write({ 'notes/plan.md': 'A day of work.\n'.repeat(40) });
  const ui = await serveFor(agent);
  model.play({ main: [shell('git checkout -- notes'), { text: 'It is as it was.' }] });
  const screen = onTerminal(open('Tidy the wording'));
  await screen.shows('Do you want to proceed');

  const page = await visit(ui.url);
  await region(page, 'Needs you').getByText('Asking you').click();
  await button(page, 'This is intended').click();
  await region(page, 'What to do').getByText('the call still waits').waitFor();
  expect(await region(page, 'What to do').innerText()).toContain('answer in the agent’s terminal');
  screen.press('Enter');
  await screen.shows('It is as it was.');
  expect(box.read('notes/plan.md')).toBe('A plan.\n');
  await region(page, 'What to do').waitFor({ state: 'detached' });
  await ui.when<SessionList>('/sessions', ({ waiting }) => waiting === 0);
});

test('a stop that is lifted from the page waits for a prompt in the terminal, and the agent then goes on', async () => {
  const agent = await watched('Claude Code', PLATEAU);
  const { box, model, open, onTerminal } = agent;
  const page = await visit((await serveFor(agent)).url);
  model.play({ main: digging(9) });
  const screen = onTerminal(open('Make the tests pass'));
  await region(page, 'Needs you').getByText('Stopped').click();
  await button(page, 'This is intended').click();
  await region(page, 'What to do').getByText('send it a prompt in its terminal').waitFor();

  await screen.shows('stopdigging');
  await screen.enter('Carry on');
  await screen.shows('That is all.');
  expect(box.read('price.js')).toContain('ROUNDING = 9;');
  await region(page, 'What to do').waitFor({ state: 'detached' });
  await region(page, 'Findings').getByText('intended', { exact: true }).waitFor();
});
