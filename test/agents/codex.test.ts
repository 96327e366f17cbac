import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { applyInstall, planInstall } from '../../src/agents/install/install.ts';
import { PLATEAU } from '../support/projects.ts';
import { sandbox } from '../support/sandbox.ts';
import { codex } from './rigs/codex.ts';
import { shell, watched } from './rigs/drivers.ts';
import { terminal } from './rigs/terminal.ts';

test.each([[[]], [['--project']]])(
  'init %j leaves trust to the user, and doctor reports what Codex does',
  async (scope) => {
    const box = sandbox(PLATEAU);
    const { env, run, afterInit: trustHooks } = await codex(box);
    const cli = (...args: string[]) => box.cli(args, { env });
    const config = box.read(join(box.home, '.codex/config.toml'));
    expect((await cli('init', '--agent', 'codex', '--yes', ...scope)).stdout).toContain('trust');
    expect(box.read(join(box.home, '.codex/config.toml'))).toBe(config);
    expect(await cli('doctor')).toMatchObject({ code: 2, stderr: expect.stringContaining('not trusted 8 of the 8') });
    await run('Unwatched');
    expect((await cli('status')).code).toBe(2);

    await trustHooks();
    expect(await cli('doctor')).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('reports the hooks as trusted'),
    });
    await run('Watched');
    expect((await cli('status')).stdout).toContain('Watched');
  },
);

test('Codex reads our MCP server, and what it adds to the file afterwards outlives uninstall', async () => {
  const box = sandbox();
  const { env, afterInit: trustHooks } = await codex(box);
  applyInstall(box.host, planInstall(box.host, [{ agent: 'codex', mcp: true }]));
  await trustHooks();
  await box.run('codex', ['mcp', 'add', 'theirs', '--', 'true'], { env });
  const servers = async () => JSON.parse((await box.run('codex', ['mcp', 'list', '--json'], { env })).stdout);
  expect(await servers()).toMatchObject([{ name: 'stopdigging' }, { name: 'theirs' }]);
  await box.cli(['uninstall']);
  expect(await servers()).toMatchObject([{ name: 'theirs' }]);
  expect(box.read(join(box.home, '.codex/config.toml'))).toContain('trusted_hash');
});

test('a session can be rewound to its first prompt, and started afresh with its rollout gone', async () => {
  const { box, play, json, model, run } = await watched('Codex, code mode', PLATEAU);
  const { session } = (await play('Fix the total', [shell('echo MARK > price.js')])).report;
  for (const how of [['--to', '1'], ['--fresh']]) {
    if (how[0] === '--fresh') rmSync(join(box.home, '.codex/sessions'), { recursive: true });
    const rewound = await json('rewind', '--session', session, ...how);
    expect((await run(rewound.prompt, rewound.session)).code).toBe(0);
    expect(model.lastSent().match(/Fix the total|MARK/g)).toEqual(['Fix the total']);
  }
});

test('STOPDIGGING_OFF covers the run that started the shared daemon, and no later one', async () => {
  const { box, env, model, open, status } = await watched('Codex', PLATEAU);
  async function run(prompt: string, more = {}) {
    model.play({ main: [shell('echo "off=$STOPDIGGING_OFF"'), { text: 'Over now.' }] });
    await terminal(box, open(prompt), { ...env, ...more }).shows('Over now.');
  }
  await run('Unwatched', { STOPDIGGING_OFF: '1' });
  expect((await box.cli(['status'])).code).toBe(2);
  await run('Watched');
  expect(model.lastSent()).toContain('off=1');
  expect(await status()).toMatchObject({ title: 'Watched', steps: 2 });
});
