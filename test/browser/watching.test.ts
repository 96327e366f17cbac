import { readdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { expect, test } from 'vitest';
import { findProject } from '../../src/base/system/project.ts';
import { changesDir } from '../../src/store/changes/undo.ts';
import { PLATEAU } from '../support/projects.ts';
import { sandbox } from '../support/sandbox.ts';
import { plateauAgent, serve } from '../support/web.ts';
import { button, heading, isInView, openSession, region, visit } from './browser.ts';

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
  await region(page, 'What to do').getByText('send it a prompt in its terminal').waitFor();
  await region(list, 'Needs you').getByText('Waits for a prompt').waitFor();
  expect((await agent.status()).findings).toMatchObject([{ detector: 'no-progress', state: 'allowed' }]);
  expect((await agent.bash('true')).ran).toBe(true);
  await region(list, 'Needs you').waitFor({ state: 'detached' });

  await agent.dig(3);
  await region(page, 'Findings').getByText('The same failure has appeared 10 times').waitFor();
  expect(await region(page, 'Findings').innerText()).not.toContain('No sign of digging');
});

/** A session that dug and ended its turn, with the dialog open for a rewind to step 5. */
async function previewing(files = {}) {
  const box = sandbox({ ...PLATEAU, ...files });
  const agent = await plateauAgent(box);
  await agent.dig(4);
  for (const path of Object.keys(files)) await agent.bash(`seq 80 > ${path}`);
  await agent.stop('It still fails.');
  box.write({ 'notes.md': 'mine' });
  const { url } = await serve(box);
  const page = await visit(url, { viewport: { width: 1366, height: 660 } });
  await openSession(page, 'Make the price test pass');
  await page.goto(`${page.url()}/5`);
  await heading(page, 'Step 5').waitFor();
  await button(page, 'Rewind to here…').click();
  const [dialog, prompt] = [page.getByRole('dialog'), region(page, 'The amended prompt')];
  await prompt.waitFor();
  const transcripts = () => readdirSync(dirname(agent.transcript));
  return { box, agent, url, page, dialog, prompt, transcripts, correction: page.getByLabel('Your correction') };
}

test('a rewind shows a preview, takes a correction, outlives a reload, and can be undone', async () => {
  const { box, agent, page, dialog, prompt, correction, transcripts } = await previewing();
  const [dug, transcript] = [box.read('price.js'), box.read(agent.transcript)];
  expect(await prompt.innerText()).toContain('The same failure has appeared');
  expect(await dialog.innerText()).toMatch(/1 file will go back.*ROUNDING = 4.*ROUNDING = 1.*which stay\s+notes\.md/s);
  const words = "It's the tax rate: use $RATE.";
  await correction.fill(words);
  await page.keyboard.press('Escape');
  await page.reload();
  await button(page, 'Rewind to here…').click();
  await prompt.getByText(words).waitFor();
  const previewed = await prompt.locator('p').allInnerTexts();
  expect(box.read('price.js')).toBe(dug);
  await button(page, 'Rewind').click();

  await heading(page, 'Rewound to just before step 5').waitFor();
  expect([box.read('price.js'), box.read('notes.md')]).toEqual([dug.replace('= 4', '= 1'), 'mine']);
  await page.reload();
  const outcome = region(page, 'The rewind');
  await outcome.getByText(words, { exact: true }).waitFor();
  expect(await region(page, 'What to do').count()).toBe(0);
  // The command is run as the user would paste it, with a stand-in that prints its arguments.
  const command = await outcome.locator('.command code').innerText();
  const { stdout } = await box.run('bash', ['-c', `claude() { printf '%s|' "$@"; }; ${command}`]);
  const [flag, session, told] = stdout.split('|');
  expect([flag, told]).toEqual(['--resume', previewed.join('\n\n')]);
  expect(transcripts()).toContain(`${session}.jsonl`);
  expect(box.read(agent.transcript)).toBe(transcript);

  await button(page, 'Undo').click();
  await heading(page, 'The rewind was taken back').waitFor();
  expect(box.read('price.js')).toBe(dug);
  await region(page, 'What to do').waitFor();
});

test("with another choice of what goes back, the user's words stay and the rest of the prompt follows", async () => {
  const { page, prompt, correction } = await previewing();
  await correction.fill('Check the rate first.');
  expect(await prompt.innerText()).toMatch(/Check the rate first.*were taken back.*Its diff is kept/s);
  await page.getByLabel('Conversation only').check();
  await prompt.getByText('are still in place').waitFor();
  expect(await prompt.innerText()).not.toMatch(/were taken back|Its diff/);
  await page.getByLabel('Files, and a new conversation').check();
  await prompt.getByText('Make the price test pass').waitFor();
  await button(page, 'Rewind').click();
  expect(await page.locator('.command code').innerText()).toMatch(
    /--session-id.*Make the price test pass.*Check the rate first/s,
  );
});

test('a refusal is in view however long the preview is, and writes nothing', async () => {
  const { box, page, dialog, transcripts } = await previewing({ 'a.txt': 'a\n', 'b.txt': 'b\n' });
  await region(page, 'The amended prompt').scrollIntoViewIfNeeded();
  box.write({ 'a.txt': 'mine\n' });
  await button(page, 'Rewind').click();
  const refusal = dialog.getByRole('alert');
  expect(await refusal.innerText()).toMatch(/a\.txt changed in the meantime.*Preview the rewind again/s);
  expect(await isInView(refusal)).toBe(true);
  expect([transcripts().length, box.exists(changesDir(findProject(box.host)))]).toEqual([1, false]);
  await button(page, 'Preview again').click();
  await dialog.getByText('Conflicts: these stay').waitFor();
});

test('an undo with a conflict says so, and another tab learns of it', async () => {
  const { box, page } = await previewing();
  await button(page, 'Rewind').click();
  await button(page, 'Undo').waitFor();
  const other = await page.context().newPage();
  await other.goto(page.url());
  await button(other, 'Undo').waitFor();
  box.write({ 'price.js': box.read('price.js').replace('= 1', '= 77') });
  await button(page, 'Undo').click();
  await heading(page, 'The rewind was only partly taken back').waitFor();
  expect(await region(page, 'The rewind').innerText()).toMatch(/0 files came back, and 1 did not.*price\.js/s);
  expect(box.read('price.js')).toContain('= 77');
  await other.getByText('has been undone').waitFor();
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
