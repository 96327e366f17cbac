import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Page } from 'playwright-core';
import { expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.ts';
import {
  EXAMPLES,
  MARKUP,
  measuredProject,
  type SavedCall,
  saveSession,
  saveUnrulySession,
  serve,
} from '../support/web.ts';
import { heading, openSession, region, visit } from './browser.ts';

const focused = (page: Page) => page.evaluate(() => document.activeElement?.textContent);
const background = (page: Page) => page.evaluate(() => getComputedStyle(document.body).backgroundColor);

test("a session opens at its finding's step, with the grid, and a step's output and diff", async () => {
  const page = await visit((await serve(sandbox(), [EXAMPLES])).url);
  await openSession(page, 'Invoice totals are off');
  const pane = region(page, 'Selected step');
  await pane.getByText('No progress: The same failure').waitFor();
  await page.getByRole('link', { name: 'step 6', exact: true }).click();
  await pane.getByText('No progress begins here').waitFor();
  await heading(page, 'Step 6').waitFor();
  await page.getByRole('option', { name: /^5 / }).click();
  await pane.locator('.output').getByText('110 !== 120').first().waitFor();
  const stuck = page.getByRole('row', { name: 'stuck' });
  expect(await stuck.getByRole('img', { name: 'failed the same way' }).count()).toBe(5);
  await page.getByRole('img', { name: /^Tokens used/ }).waitFor();

  await page.getByRole('option', { name: /^6 price\.js/ }).click();
  await pane.locator('.diff .add').first().waitFor();
  // The address names the step, and no longer holds the token.
  expect(page.url()).toMatch(/:\d+\/#\/sessions\/\w+\/6$/);
  await page.reload();
  await heading(page, 'Step 6').waitFor();
});

test("a saved session's receipt names what was left, and leads to its turn's end", async () => {
  const box = sandbox();
  const path = join(box.root, 'saved.jsonl');
  saveSession(path, 'saved', 'Raise the rate', [
    ['Edit', { file_path: '/home/dev/shop/price.js', old_string: '1.1', new_string: '1.2' }, 'Updated.'],
  ]);
  const ending = {
    type: 'assistant',
    uuid: 'end',
    parentUuid: 'saved-2',
    sessionId: 'saved',
    message: { role: 'assistant', content: [{ type: 'text', text: 'Done.' }] },
  };
  appendFileSync(path, `${JSON.stringify(ending)}\n`);
  const page = await visit((await serve(box, [path])).url);
  await openSession(page, 'Raise the rate');
  await region(page, 'Findings').getByText('No tests ran since the last edit to price.js.').waitFor();
  await page.getByRole('link', { name: 'The turn that ended at step 2' }).click();
  await heading(page, 'Step 2').waitFor();
  await region(page, 'Selected step').getByText('The receipt of this turn').waitFor();
});

test('the keyboard alone finds a session and moves through it', async () => {
  const page = await visit((await serve(sandbox(), [EXAMPLES])).url);
  const press = async (...keys: string[]) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await page.getByText('4 sessions; none needs you.', { exact: true }).waitFor();
  const titles = await page.locator('.session-row .title').allInnerTexts();
  await press('j', 'j', 'ArrowDown', 'k');
  expect(await focused(page)).toContain(titles[1]);
  await press('/');
  await page.keyboard.insertText('flaky');
  await press('ArrowDown');
  await expect.poll(() => focused(page)).toContain('The pi estimate test');
  await press('/');
  await page.keyboard.type('no-progress');
  await press('Enter');
  await page.getByText('No progress: The same failure').waitFor();

  const selected = async () => Number(await page.locator('[aria-selected=true]').getAttribute('aria-posinset'));
  const found = await selected();
  for (const [key, step] of [
    ['k', found - 1],
    ['[', found - 2],
    ['[', found - 4],
    ['j', found - 3],
    [']', found - 2],
    ['n', found],
  ] as const) {
    await press(key);
    await expect.poll(selected).toBe(step);
  }
  const inSteps = () => page.evaluate(() => document.activeElement?.role === 'listbox');
  for (let tabs = 0; tabs < 40 && !(await inSteps()); tabs++) await press('Tab');
  await press('End', 'ArrowUp');
  await heading(page, 'Step 14').waitFor();

  await press('?');
  await heading(page, 'Keyboard shortcuts').waitFor();
  await press('Escape');
  await expect.poll(inSteps).toBe(true);
  const light = await background(page);
  await press('t', 'u');
  await heading(page, 'Sessions').waitFor();
  await page.reload();
  await heading(page, 'Sessions').waitFor();
  expect(await background(page)).not.toBe(light);
});

test('a long session holds only the rows in view, and its last step can be reached', async () => {
  const box = sandbox();
  const calls = Array.from({ length: 4999 }, (_, n): SavedCall => ['Bash', { command: `echo ${n}` }, `said ${n}`]);
  saveSession(join(box.root, 'long.jsonl'), 'long', 'Count', calls);
  const page = await visit((await serve(box, ['long.jsonl'])).url);
  await openSession(page, 'Count');
  await page.locator('[aria-busy=false]').getByText('5,000 steps').waitFor();
  await page.getByRole('listbox').press('End');
  await region(page, 'Selected step').getByText('said 4998').waitFor();
  await page.getByRole('option', { name: 'echo 4998', selected: true }).waitFor();
  expect(await page.getByRole('option').count()).toBeLessThan(60);
});

test('markup from a session stays text, in the page and in the report', async () => {
  const box = sandbox();
  saveUnrulySession(join(box.root, 'unruly.jsonl'));
  await box.cli(['scan', '--html', 'report.html', 'unruly.jsonl']);
  const page = await visit((await serve(box, ['unruly.jsonl'])).url);
  await openSession(page, MARKUP);
  await page
    .getByRole('option', { name: /pytest/ })
    .first()
    .click();
  await region(page, 'Selected step').locator('.output').getByText(MARKUP).waitFor();
  const report = await visit(pathToFileURL(join(box.root, 'report.html')));
  await report.locator('summary.step-line', { hasText: 'pytest' }).first().click();
  await report.locator('.output:visible').getByText(MARKUP).first().waitFor();
  for (const shown of [page, report]) {
    expect(await shown.locator('body :is(img, script, b)').count()).toBe(0);
    expect(await shown.title()).toMatch(/stopdigging$/);
  }
  expect(await background(report)).toBe(await background(page));
});

test("a project shows its ledger, and a node of its map leads to the stage's words", async () => {
  const page = await visit((await serve(await measuredProject(sandbox()))).url);
  await page.getByRole('link', { name: 'Projects' }).click();
  const dotOf = async (name: string) =>
    (await page.getByRole('row', { name }).locator('circle').boundingBox())?.x ?? Number.NaN;
  const zero = (await page.locator('.zero').first().boundingBox())?.x ?? Number.NaN;
  expect(await dotOf('Weight titles twice')).toBeGreaterThan(zero);
  expect(await dotOf('Boost recent documents')).toBeLessThan(zero);
  await page.getByRole('button', { name: 'order' }).press('Enter');
  expect(await page.locator('.chosen').innerText()).toContain('order.js#order');
});

test('without the token, and once the server has gone, the page says what to do', async () => {
  const { url, stop } = await serve(sandbox(), [EXAMPLES]);
  await heading(await visit(new URL(url.origin)), 'This page has no valid token.').waitFor();
  const page = await visit(url);
  await openSession(page, 'Invoice totals are off');
  await page.getByText('No progress: The same failure').waitFor();
  await stop();
  expect(await page.getByRole('alert').first().innerText()).toContain('To start it again, run: stopdigging ui');
  expect(await region(page, 'Findings').innerText()).toContain('No progress');
});
