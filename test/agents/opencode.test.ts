import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import { fruitless, PLATEAU } from '../support/projects.ts';
import { edit, read, shell, watched } from './rigs/drivers.ts';
import { seemInstalled } from './rigs/opencode.ts';

test("on a terminal, with the project's plugin: a held prompt can be sent again, and a stop's question stays", async () => {
  const { box, model, open, onTerminal, status } = await watched('OpenCode', PLATEAU, '--project');
  box.write(seemInstalled(join(box.root, '.opencode')));
  box.configure({ mode: 'strict' });
  const check = shell('node --test');
  model.play({ main: [read('price.js'), check, ...[0, 1, 2, 3, 4].flatMap((n) => [edit(...fruitless(n)), check])] });
  const screen = onTerminal(open('You useless idiot, make the damn tests pass'));
  await screen.shows('stopdigging held this prompt once');
  // It must outlast OpenCode's own complaint, and not only flash before it.
  await sleep(1000);
  await screen.shows('stopdigging held this prompt once');
  await screen.shows('useless idiot');
  screen.press('Enter');
  // The toast is narrower than this line.
  await screen.shows(/stopdigging stopped the agent \(no-progress\): .{50}/);
  expect(model.repliesLeft()).toBeGreaterThan(0);
  expect(await status()).toMatchObject({ stopped: true });

  model.play({ main: [{ text: 'Looking at the rate.' }] });
  await screen.enter('Look at the tax rate instead.');
  await screen.shows('Looking at the rate.');
  expect(model.lastSent()).not.toContain('stopdigging stopped the agent');
  screen.close();
});

test('doctor tells of a session on the second engine', async () => {
  const { box, env } = await watched('OpenCode', PLATEAU);
  const server = box.start('opencode', ['serve', '--hostname', '127.0.0.1', '--port', '0'], { env });
  onTestFinished(async () => {
    server.child.kill('SIGKILL');
    await server.done;
  });
  const wait = { timeout: 240_000, interval: 500 };
  const url = await vi.waitUntil(() => /http:\/\/127\.0\.0\.1:\d+/.exec(server.seen.stdout)?.[0], wait);
  const post = (path: string, body: object) =>
    fetch(url + path, { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) });
  const { id } = await (await post('/session', {})).json();
  expect((await post(`/api/session/${id}/prompt`, { prompt: { text: 'Hello' } })).ok).toBe(true);
  await vi.waitUntil(() => box.exists(join(box.host.stateDir, 'faults.jsonl')), wait);
  expect((await box.cli(['doctor'], { env })).stdout).toMatch(/warn +A session .* second engine/);
});
