import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Page } from 'playwright-core';
import { expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.ts';
import { EXAMPLES, saveSession, serve } from '../support/web.ts';
import { heading, isInView, openSession, region, visit } from './browser.ts';

/** Firefox reports half pixels, and scrolls to whole ones. */
const scrolled = (page: Page) => page.evaluate(() => Math.floor(scrollY));
/** Playwright's `goBack` misses a move within the document in Firefox. */
const goBack = (page: Page) =>
  page.evaluate(
    () =>
      new Promise((moved) => {
        addEventListener('hashchange', () => moved(true), { once: true });
        history.back();
      }),
  );

test.each([
  [1366, 660],
  [900, 800],
  [390, 760],
])('at %i by %i a finding leads to its step in view, and Back returns', async (width, height) => {
  const page = await visit((await serve(sandbox(), [EXAMPLES])).url, { viewport: { width, height } });
  await openSession(page, 'The pi estimate test');
  const card = page.locator('[data-detector=weakened-test]').first();
  const title = card.getByRole('link', { name: 'Weakened test' });
  await title.scrollIntoViewIfNeeded();
  const before = await scrolled(page);
  await title.click();
  const pane = region(page, 'Selected step');
  await pane.locator('.diff .add', { hasText: '< 0.1' }).waitFor();
  expect(await isInView(pane.getByRole('heading'))).toBe(true);

  const after = await scrolled(page);
  await page.reload();
  await pane.locator('.diff').waitFor();
  await expect.poll(() => scrolled(page)).toBe(after);
  await goBack(page);
  await expect.poll(() => scrolled(page)).toBe(before);

  const cited = card.locator('.evidence').getByRole('link').first();
  const name = await cited.innerText();
  await cited.click();
  await heading(page, name).waitFor();
  expect(await isInView(pane.getByRole('heading'))).toBe(true);
});

test('the list keeps its search, its place and its row through Back and a reload', async () => {
  const box = sandbox();
  for (let n = 10; n < 40; n++)
    saveSession(join(box.root, `${n}.jsonl`), `s${n}`, `Task ${n} of the long week\nSecond line\nWombat`, []);
  saveSession(join(box.root, 'other.jsonl'), 'other', 'Something else', []);
  const page = await visit((await serve(box, ['.'])).url, { viewport: { width: 1366, height: 660 } });
  await page.getByText('31 sessions; none needs you.', { exact: true }).waitFor();
  await page.getByLabel('Search sessions').fill('wombat');
  const rows = page.locator('.session-row');
  await expect.poll(() => rows.count()).toBe(30);
  await rows.nth(24).scrollIntoViewIfNeeded();
  const [place, title] = [await scrolled(page), await rows.nth(24).locator('.title').innerText()];
  expect(place).toBeGreaterThan(500);
  await rows.nth(24).click();
  await heading(page, title).waitFor();

  for (const move of [() => goBack(page), () => page.reload()]) {
    await move();
    await expect.poll(() => scrolled(page)).toBe(place);
    expect([await page.getByLabel('Search sessions').inputValue(), await rows.count()]).toEqual(['wombat', 30]);
    expect(await page.evaluate(() => document.activeElement?.textContent)).toContain(title);
  }
});

test('a session opens at its top, also from a list that is still scrolling', async () => {
  const page = await visit((await serve(sandbox(), [EXAMPLES])).url, { viewport: { width: 390, height: 500 } });
  await page.getByRole('link', { name: 'The total on the cart page' }).evaluate((row) => {
    row.scrollIntoView();
    location.hash = row.getAttribute('href');
    dispatchEvent(new Event('scroll'));
  });
  await heading(page, 'A fault that came back').waitFor();
  expect(await scrolled(page)).toBe(0);
});

test('the total follows the project and the period, and a cause leads to its sessions', async () => {
  const page = await visit((await serve(sandbox(), [EXAMPLES])).url);
  const waste = region(page, 'Spent after the trouble began');
  await waste.getByText('In 3 of 4 sessions.').waitFor();
  await waste.getByRole('link', { name: 'Flaky test' }).click();
  await waste.getByText('In 1 of 1 session.').waitFor();
  await goBack(page);
  await page.getByLabel('Project', { exact: true }).selectOption({ label: 'plateau' });
  await waste.getByText('In 1 of 1 session.').waitFor();
  const [calls] = (await page.locator('.spent strong').innerText()).split(' ');
  expect(await waste.locator('dd').nth(1).innerText()).toBe(calls);
  await page.getByLabel('Period').selectOption('Last 24 hours');
  await heading(page, 'No session matches').waitFor();
});

test('a fault that came back is shown round by round, in the page and in the report', async () => {
  const box = sandbox();
  await box.cli(['scan', '--examples', '--html', 'report.html']);
  const page = await visit((await serve(box, [EXAMPLES])).url);
  await openSession(page, 'The total on the cart page');
  const report = await visit(pathToFileURL(join(box.root, 'report.html')), { viewport: { width: 1366, height: 660 } });
  for (const shown of [page, report]) {
    const rounds = region(shown, 'The fault of step 1');
    await expect
      .poll(() => rounds.locator('tbody').allInnerTexts())
      .toEqual([
        expect.stringMatching(/is blank.*no starting value.*cart\.js.*nothing that tries it.*No tests ran/s),
        expect.stringMatching(/Still blank.*arrive as text.*cart\.js.*nothing that tries it/s),
        expect.stringMatching(/I see no total/),
      ]);
    await rounds.getByRole('link', { name: 'cart.js' }).nth(1).click();
  }
  await heading(page, 'Step 5').waitFor();
  expect(await report.locator(':target .number').innerText()).toBe('5');
  expect(await isInView(report.locator(':target'))).toBe(true);
});
