import { readdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { expect, test } from 'vitest';
import { PLATEAU } from '../support/projects.ts';
import { sandbox } from '../support/sandbox.ts';
import { plateauAgent, serve } from '../support/web.ts';
import { button, heading, openSession, region, visit } from './browser.ts';

test('a session and its finding arrive live, and "this is intended" lets the agent go on', async () => {
  const box = sandbox(PLATEAU);
  const { url } = await serve(box);
  const [list, page] = [await visit(url), await visit(url)];
  await heading(list, 'No sessions yet').waitFor();

  const agent = await plateauAgent(box);
  await openSession(page, 'Make the price test pass');
  await page.getByText('No sign of digging').waitFor();
  await agent.dig(6);
  await region(page, 'Findings').getByRole('heading', { name: 'No progress' }).waitFor();
  await region(page, 'What to do').getByText('The agent is stopped').waitFor();
  await region(list, 'Needs you').getByText('Stopped').waitFor();
  expect(await list.title()).toContain('(1)');
  expect((await agent.bash('true')).ran).toBe(false);

  await button(page, 'This is intended').click();
  await region(page, 'Findings').getByText('intended', { exact: true }).waitFor();
  await region(list, 'Needs you').waitFor({ state: 'detached' });
  expect((await agent.status()).findings).toMatchObject([{ detector: 'no-progress', state: 'allowed' }]);
  expect((await agent.bash('true')).ran).toBe(true);
});

test('a rewind shows a preview, takes an edited prompt, changes the files, and can be undone', async () => {
  const box = sandbox(PLATEAU);
  const agent = await plateauAgent(box);
  await agent.dig(4);
  await agent.stop('It still fails.');
  box.write({ 'notes.md': 'mine' });
  const [dug, transcript] = [box.read('price.js'), box.read(agent.transcript)];
  const page = await visit((await serve(box)).url);
  await openSession(page, 'Make the price test pass');
  await page.getByRole('option', { name: /^5 price\.js/ }).click();
  await heading(page, 'Step 5').waitFor();
  await button(page, 'Rewind to here…').click();

  const dialog = page.getByRole('dialog');
  const prompt = dialog.getByLabel('The amended prompt');
  expect(await prompt.inputValue()).toContain('The same failure has appeared');
  expect(await dialog.innerText()).toMatch(/1 file will go back.*ROUNDING = 4.*ROUNDING = 1.*which stay\s+notes\.md/s);
  expect(box.read('price.js')).toBe(dug);
  await prompt.fill('');
  expect(await button(page, 'Rewind').isDisabled()).toBe(true);
  await prompt.fill("It's the tax rate: use $RATE.");
  await button(page, 'Rewind').click();

  await heading(page, 'Rewound to just before step 5').waitFor();
  expect([box.read('price.js'), box.read('notes.md')]).toEqual([dug.replace('= 4', '= 1'), 'mine']);
  // The command is run as the user would paste it, with a stand-in that prints its arguments.
  const command = await dialog.locator('.command code').innerText();
  const { stdout } = await box.run('bash', ['-c', `claude() { printf '%s\\n' "$@"; }; ${command}`]);
  const [flag, session, words] = stdout.split('\n');
  expect([flag, words]).toEqual(['--resume', "It's the tax rate: use $RATE."]);
  expect(readdirSync(dirname(agent.transcript))).toContain(`${session}.jsonl`);
  expect(box.read(agent.transcript)).toBe(transcript);

  await button(page, 'Undo').click();
  await heading(page, 'The rewind was taken back').waitFor();
  expect(box.read('price.js')).toBe(dug);
});

test('an agent in mid-turn is not rewound until the user says that it is gone', async () => {
  const box = sandbox(PLATEAU);
  const agent = await plateauAgent(box);
  await agent.dig(1);
  await agent.send('PreToolUse', { tool_name: 'Bash', tool_use_id: 'open', tool_input: { command: 'sleep 100' } });
  const page = await visit((await serve(box)).url);
  await openSession(page, 'Make the price test pass');
  await page.getByRole('option', { name: /^3 price\.js/ }).click();
  await page.keyboard.press('r');
  await page.getByRole('dialog').getByText('The agent is still at work').waitFor();
  await button(page, 'The agent is gone').click();
  await page.getByLabel('Files only').check();
  await button(page, 'Rewind').click();
  await heading(page, /so tell the agent/).waitFor();
  expect(box.read('price.js')).toBe(PLATEAU['price.js']);
});
