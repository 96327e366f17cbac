import { expect, test } from 'vitest';
import { LIBRARY, MAP } from '../map/support.ts';
import { CLI, sandbox } from '../support/sandbox.ts';
import { CLAUDE, claudeCode } from './rigs/claude-code.ts';
import { terminal } from './rigs/terminal.ts';

test('in the open terminal: /stopdigging:map asks which algorithm, then has the agent write it', async () => {
  const box = sandbox(LIBRARY);
  const claude = await claudeCode(box);
  const screen = terminal(box, [CLAUDE, '--permission-mode', 'acceptEdits'], claude.env);
  await screen.shows('❯');
  await screen.enter('/stopdigging:map');
  await screen.shows(/Which algorithm do you mean[\s\S]*\/stopdigging:map draft --entry 'lib.js#pack'/);
  expect([box.exists(MAP), claude.lastSent()]).toEqual([false, '[]']);

  claude.model.setScript({
    turns: [
      claude.read(MAP),
      claude.edit(MAP, '## 3. squeeze\n', '## 3. Press flat\n\n- Fits: no. Disks are cheap.\n'),
      { text: 'It is written.' },
    ],
  });
  await screen.enter("/stopdigging:map draft --entry 'lib.js#pack'");
  await screen.shows('It is written.');
  expect(claude.lastSent()).toMatch(/skeleton of a map of lib.js#pack.*metaphor.*cli\.js map check/);
  await screen.enter('/stopdigging:map review');
  await screen.shows('Press flat: the map says: Disks are cheap.');
});

test('headless, the algorithm may be named in words, and the command that the agent is given runs', async () => {
  const box = sandbox(LIBRARY);
  const claude = await claudeCode(box);
  const { sent } = await claude.run('/stopdigging:map how files are packed', [{ text: 'Looking.' }]);
  const [, command = ''] = /starts: how files are packed.*?Then run `([^`]+)`/.exec(sent) ?? [];
  const run = await claude.run('Go on.', [
    claude.bash(command.replace('FILE#SYMBOL', 'lib.js#pack')),
    { text: 'Done.' },
  ]);
  expect(run.sent).toContain('Fill each gap');
  expect(box.read(MAP)).toContain('## 2. gather');
});

test('on a terminal, map draft asks which algorithm is meant', async () => {
  const box = sandbox(LIBRARY);
  const screen = terminal(box, [process.execPath, CLI, 'map', 'draft', '--no-judge'], box.env);
  await screen.shows(/Which algorithm do you mean[\s\S]*lib.js#pack[\s\S]*The whole project/);
  screen.press('Enter');
  await screen.shows('mend its findings');
  expect(box.read(MAP)).toContain('"entries":["lib.js#pack"]');
});
