import { expect, test } from 'vitest';
import type { Overview, SessionList } from '../../src/fronts/web/model.ts';
import { claudeHooks } from '../support/claude-hooks.ts';
import { PLATEAU } from '../support/projects.ts';
import { sandbox } from '../support/sandbox.ts';
import { plateauAgent, serve } from '../support/web.ts';

/** A session that dug, rewound from the command line. */
async function rewound() {
  const box = sandbox(PLATEAU);
  const agent = await plateauAgent(box);
  await agent.dig(4);
  await agent.stop('It still fails.');
  const { session } = JSON.parse((await box.cli(['rewind', '--to', '5', '-m', 'Look at the rate', '--json'])).stdout);
  const ui = await serve(box);
  const { key, rewound: shown } = await ui.first();
  const undo = (force = false) => ui.api(`/sessions/${key}/undo`, { at: shown?.at, force });
  const standing = (wanted: string) =>
    ui.when<SessionList>('/sessions', ({ rows }) => rows.find((row) => row.key === key)?.standing === wanted);
  return { box, agent, ui, key, shown, undo, standing, resumed: claudeHooks(box, { session }) };
}

test('a session is rewound only until it is undone or goes on, and then needs its user again', async () => {
  const { agent, ui, key, shown, undo, standing, resumed } = await rewound();
  expect(shown).toMatchObject({ step: 5, message: 'Look at the rate', command: expect.stringContaining('--resume') });
  await standing('rewound');
  await resumed.prompt('Look at the rate');
  await resumed.stop('I see.');
  expect((await undo()).body).toMatchObject({ restored: ['price.js'], conflicts: [] });
  await standing('idle');
  expect(await undo()).toMatchObject({ status: 409, body: { message: expect.stringContaining('undone already') } });

  await agent.dig(2);
  expect((await standing('stopped')).rows[0]).toMatchObject({ key, group: 'needs' });
  await ui.when<Overview>(`/sessions/${key}`, (overview) => overview.standing === 'stopped' && overview.advice);
});

test('no undo changes the files under the resumed agent, from the page or the command line, unless it is forced', async () => {
  const { box, undo, resumed } = await rewound();
  const files = box.read('price.js');
  await resumed.prompt('Look at the rate');
  await resumed.send('PreToolUse', { tool_name: 'Bash', tool_use_id: 'open', tool_input: { command: 'sleep 100' } });
  expect(await undo()).toMatchObject({
    status: 409,
    body: { canForce: true, message: expect.stringContaining('resumed session') },
  });
  expect(await box.cli(['undo', '--yes'])).toMatchObject({ code: 2, stderr: expect.stringContaining('--force') });
  expect(box.read('price.js')).toBe(files);
  expect((await undo(true)).status).toBe(200);
  expect(box.read('price.js')).toContain('ROUNDING = 4');
});

test('undo takes back only the rewind that the page shows, and only while that is the latest change', async () => {
  const { box, undo } = await rewound();
  await box.cli(['rewind', '--to', '3', '--files-only', '--json']);
  const files = box.read('price.js');
  expect(await undo()).toMatchObject({ status: 409, body: { message: expect.stringContaining('rewound again') } });
  expect(box.read('price.js')).toBe(files);
});

test('a held call that was called intended still waits for its answer', async () => {
  const box = sandbox(PLATEAU);
  const agent = await plateauAgent(box);
  const edit = { file_path: `${box.root}/price.test.js`, old_string: "test('total", new_string: "test.skip('total" };
  await agent.send('PreToolUse', { tool_name: 'Edit', tool_use_id: 'held', tool_input: edit });
  const ui = await serve(box);
  const { key, findings } = await ui.first();
  await ui.api(`/sessions/${key}/allow`, { finding: findings[0].id });
  const { rows } = await ui.when<SessionList>('/sessions', (list) => list.rows[0].line?.includes('intended'));
  expect(rows).toMatchObject([{ group: 'needs', standing: 'asking' }]);
});

test('a preview is true of a link and of a binary file', async () => {
  const box = sandbox(PLATEAU);
  const agent = await plateauAgent(box);
  await agent.bash('ln -s price.js link.js');
  await agent.bash("printf 'a\\000b' > logo.bin");
  await agent.stop('Done.');
  const ui = await serve(box);
  const { body } = await ui.api(`/sessions/${(await ui.first()).key}/rewinds`, { step: 3, scope: 'files' });
  expect(body).toMatchObject({
    cannotUndo: [],
    diffs: [
      { path: 'link.js', note: 'deleted; a link' },
      { path: 'logo.bin', note: 'deleted; a binary file' },
    ],
  });
});

test('a session that has moved to a worktree is listed once', async () => {
  const box = sandbox(PLATEAU);
  const agent = await plateauAgent(box);
  box.git('worktree', 'add', '../tree');
  await agent.send('Stop', { cwd: `${box.dir}/tree`, last_assistant_message: 'I have moved.' });
  const { rows } = await (await serve(box)).list();
  expect(rows).toMatchObject([{ project: `${box.dir}/tree`, steps: 2 }]);
});
