import { join } from 'node:path';
import { expect, test } from 'vitest';
import { findProject } from '../../src/base/system/project.ts';
import { listJournals } from '../../src/store/journal/journal.ts';
import { PLATEAU } from '../support/projects.ts';
import { shell, watched } from './rigs/drivers.ts';

test("Copilot CLI runs the hooks in Claude Code's settings, and is journalled once, as itself", async () => {
  const { box, play } = await watched('Copilot CLI', PLATEAU);
  await box.cli(['init', '--agent', 'claude-code', '--project', '--yes']);
  const settings = JSON.parse(box.read('.claude/settings.json'));
  settings.hooks.UserPromptSubmit.push({ hooks: [{ type: 'command', command: `touch ${join(box.dir, 'ran')}` }] });
  box.write({ '.claude/settings.json': JSON.stringify(settings), 'notes/plan.md': 'A day of work.\n'.repeat(40) });
  const { report } = await play('Tidy up', [shell('git clean -fdx notes')]);
  expect([box.exists(join(box.dir, 'ran')), box.exists('notes/plan.md')]).toEqual([true, true]);
  expect(report).toMatchObject({ agent: 'copilot-cli', toolCalls: 1 });
  expect(listJournals(findProject(box.host)).map(({ agent }) => agent)).toEqual(['copilot-cli']);
});
