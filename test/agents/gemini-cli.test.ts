import { expect, test } from 'vitest';
import { uncommittedWork } from '../support/dialects.ts';
import { fruitless, PLATEAU } from '../support/projects.ts';
import { edit, shell, watched } from './rigs/drivers.ts';

test("on a terminal, with the project's hooks: the user is asked about a held call, and a stop ends the turn", async () => {
  const { box, model, open, onTerminal, status } = await watched('Gemini CLI', PLATEAU, '--project');
  box.configure({ mode: 'strict' });
  const check = shell('node --test');
  const digging = [0, 1, 2, 3, 4].flatMap((n) => [edit(...fruitless(n)), check]);
  model.play({ main: [shell(uncommittedWork(box)), check, ...digging] });
  const screen = onTerminal(open('Make the tests pass'));
  await screen.shows('stopdigging held this call');
  await screen.shows('Allow once');
  expect(box.read('plan.md')).not.toBe('A plan.\n');
  screen.press('Enter');
  await screen.shows('stopdigging stopped the agent (no-progress)');
  expect(box.read('plan.md')).toBe('A plan.\n');
  expect(model.repliesLeft()).toBeGreaterThan(0);
  expect(await status()).toMatchObject({ stopped: true });
  screen.close();
});
