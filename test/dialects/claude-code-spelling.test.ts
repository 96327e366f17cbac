import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { claudeHooks } from '../support/claude-hooks.ts';
import { sandbox } from '../support/sandbox.ts';

/** The line that the user gets when a call is denied. The prompt names a command too, which must stay as typed. */
async function denial({ init = [] as string[], headless = false, olderPlugin = false }) {
  const box = sandbox();
  box.configure({ unattended: true });
  await box.cli(['init', '--agent', 'claude-code', '--yes', ...init]);
  if (olderPlugin) rmSync(join(box.home, '.claude/skills/stopdigging/commands/allow.md'));
  const claude = claudeHooks(box, { headless });
  await claude.prompt('Do not push, I will run: stopdigging undo');
  const { before } = await claude.bash('git push', () => ({ output: '' }));
  return { box, line: before?.systemMessage };
}

test('with the plugin, the hook and status name its commands, and leave the quoted prompt alone', async () => {
  const { box, line } = await denial({});
  expect(line).toMatch(/run: stopdigging undo" If this is intended: \/stopdigging:allow \w+$/);
  const inside = async (...args: string[]) => box.cli([...args, '--inside=claude-code']);
  expect((await inside('status')).stdout).toMatch(/run: stopdigging undo"[\s\S]*intended: \/stopdigging:allow/);
  expect((await inside('allow', 'nothing')).stderr).toContain('run: /stopdigging:status');
  expect((await inside('map', 'check')).stderr).toContain('Run: /stopdigging:map draft');
  expect((await box.cli(['status'])).stdout).toContain('intended: stopdigging allow');
});

test.each([{ headless: true }, { init: ['--project'] }, { olderPlugin: true }])(
  'the shell’s command stays with %o',
  async (setUp) => expect((await denial(setUp)).line).toMatch(/intended: stopdigging allow \w+$/),
);
