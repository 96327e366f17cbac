import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import axe from 'axe-core';
import type { Page } from 'playwright-core';
import { expect, test } from 'vitest';
import { findProject } from '../../src/base/system/project.ts';
import { journalPath } from '../../src/store/journal/journal.ts';
import { PLATEAU } from '../support/projects.ts';
import { sandbox } from '../support/sandbox.ts';
import { EXAMPLES, measuredProject, plateauAgent, serve } from '../support/web.ts';
import { button, heading, openSession, region, visit } from './browser.ts';

async function showIn(page: Page, colorScheme: 'dark' | 'light') {
  // Playwright cannot set the system's scheme in Firefox, so there it is chosen as the theme button does.
  if (process.env.STOPDIGGING_TEST_BROWSER === 'firefox')
    await page.evaluate((theme) => document.documentElement.setAttribute('data-theme', theme), colorScheme);
  else await page.emulateMedia({ colorScheme });
  const text = await page.evaluate(() => getComputedStyle(document.body).color);
  expect(Number(/\d+/.exec(text)) > 128 ? 'dark' : 'light').toBe(colorScheme);
}

/** In light and dark, wide and narrow: no serious violation, and nothing that scrolls the page sideways. */
async function check(page: Page, screen: string) {
  await page.evaluate(axe.source);
  for (const width of [360, 1440]) {
    await page.setViewportSize({ width, height: 900 });
    await expect
      .poll(() => page.evaluate(() => document.documentElement.scrollWidth), { message: screen })
      .toBeLessThanOrEqual(width);
    for (const colorScheme of ['dark', 'light'] as const) {
      await showIn(page, colorScheme);
      const { violations, passes } = await page.evaluate<axe.AxeResults>('axe.run()');
      const serious = violations
        .filter(({ impact }) => impact === 'serious' || impact === 'critical')
        .flatMap(({ id, nodes }) => nodes.map(({ target, failureSummary }) => `${id} at ${target}: ${failureSummary}`));
      expect.soft(serious, `${screen}, ${colorScheme}, ${width}px`).toEqual([]);
      expect(passes.map(({ id }) => id)).toContain('color-contrast');
    }
  }
}

test('the empty screens and the errors', async () => {
  const { url } = await serve(sandbox());
  const page = await visit(url);
  for (const [route, title] of [
    ['', 'No sessions yet'],
    ['projects', 'No map to show'],
    ['sessions/unknown', 'There is no such session.'],
  ]) {
    await page.goto(`${url.origin}/#/${route}`);
    await heading(page, title).waitFor();
    await check(page, title);
  }
  await page.keyboard.press('?');
  await heading(page, 'Keyboard shortcuts').waitFor();
  await check(page, 'the keys');
});

test('the list, a saved session, a stopped one, and a rewind', async () => {
  const box = sandbox(PLATEAU);
  await (await plateauAgent(box)).dig(6);
  appendFileSync(journalPath(findProject(box.host), 'claude-code', 'session-1'), 'damaged\n');
  const page = await visit((await serve(box, [EXAMPLES])).url);
  await page.getByText('5 sessions; 1 needs you.', { exact: true }).waitFor();
  await check(page, 'the list');

  await openSession(page, 'The pi estimate test');
  await region(page, 'Selected step').locator('.step-body').waitFor();
  await check(page, 'a saved session');
  await page.keyboard.press('u');

  await openSession(page, 'The total on the cart page');
  await heading(page, 'A fault that came back').waitFor();
  await check(page, 'a fault that came back');
  await page.keyboard.press('u');

  await openSession(page, 'Make the price test pass');
  await page.getByRole('option', { name: /^3 price\.js/ }).click();
  await page.locator('.diff').waitFor();
  await check(page, 'a stopped session');

  await region(page, 'Findings')
    .getByRole('button', { name: /^Rewind to step/ })
    .click();
  await page.getByLabel('The amended prompt').waitFor();
  await check(page, 'the preview');
  await button(page, 'Rewind').click();
  await button(page, 'Undo').waitFor();
  await check(page, 'the outcome');
});

test('a project with a ledger and a map', async () => {
  const page = await visit((await serve(await measuredProject(sandbox()))).url);
  await page.getByRole('link', { name: 'Projects' }).click();
  await button(page, 'order').click();
  await check(page, 'a project');
});

test('the report, with every step open', async () => {
  const box = sandbox();
  await box.cli(['scan', '--examples', '--html', 'report.html']);
  const page = await visit(pathToFileURL(join(box.root, 'report.html')));
  await heading(page, 'Where the agents dug').waitFor();
  await page.locator('details').evaluateAll((all) => all.map((details) => details.setAttribute('open', '')));
  await check(page, 'the report');
});
