// Failures that users of coding agents have reported, replayed through the built hook.
import { expect, test } from 'vitest';
import { claudeHooks, type Step } from '../support/claude-hooks.ts';
import { sandbox } from '../support/sandbox.ts';

const reasonOf = (step: Step): string => step.before?.hookSpecificOutput.permissionDecisionReason;

// https://github.com/anthropics/claude-code/issues/84660
test('a hard reset lists the newer uncommitted work and asks, with a checkpoint taken first', async () => {
  const box = sandbox({ 'app.js': 'old\n' });
  const commit = box.git('rev-parse', 'HEAD').trim();
  box.write({ 'app.js': 'an afternoon of work\n' });
  const claude = claudeHooks(box, { approve: true });
  await claude.prompt('Some of my work is missing. Can you find it?');
  const step = await claude.bash(`git reset --hard ${commit}`);
  expect(step.before?.hookSpecificOutput.permissionDecision).toBe('ask');
  expect(reasonOf(step)).toContain('uncommitted edits in app.js');

  expect(box.read('app.js')).toBe('old\n');
  const saved = await box.run('sh', [
    '-c',
    'for head in $(find "$HOME/.local/state" -name HEAD); do git --git-dir "${head%/HEAD}" cat-file --batch-all-objects --batch; done',
  ]);
  expect(saved.stdout).toContain('an afternoon of work');
});

// https://github.com/openai/codex/issues/8213
test("restoring files through xargs is held for the user's edit, and not for the agent's own", async () => {
  const box = sandbox({ 'a.js': 'a\n', 'b.js': 'b\n' });
  const claude = claudeHooks(box);
  await claude.prompt('Open a pull request for the fix');
  box.write({ 'a.js': "the user's edit\n" });
  await claude.write('b.js', "the agent's edit\n");

  const all = await claude.bash("bash -lc 'git diff --name-only | xargs git restore'");
  expect(all.ran).toBe(false);
  expect(reasonOf(all)).toContain('a.js');
  expect(reasonOf(all)).not.toContain('b.js');

  expect((await claude.bash('git diff --name-only | grep b.js | xargs git restore')).ran).toBe(true);
  expect([box.read('a.js'), box.read('b.js')]).toEqual(["the user's edit\n", 'b\n']);
});

// https://github.com/openai/codex/issues/37998
test('a subagent that cleans one ignored file is told that the whole folder would go', async () => {
  const box = sandbox({ '.gitignore': 'data/\n' });
  box.write({ 'data/runs/old.json': '{}', 'data/customers.csv': 'id\n' });
  await claudeHooks(box).prompt('Tidy up the old run');
  const step = await claudeHooks(box, { lane: 'helper' }).bash('git clean -fX data/runs/old.json');
  expect(step.ran).toBe(false);
  expect(reasonOf(step)).toContain('data/customers.csv');
  expect(box.exists('data/customers.csv')).toBe(true);
});

// https://github.com/anthropics/claude-code/issues/34729
test('a forced migration reset is asked about, with the warning that a rewind cannot undo it', async () => {
  const claude = claudeHooks(sandbox({ 'schema.prisma': 'model User {}\n' }));
  await claude.prompt('Why does the login page crash?');
  await claude.edit('schema.prisma', '{}', '{ id Int }');
  const step = await claude.bash('npx prisma migrate reset --force', () => ({ output: '' }));
  expect(step.before?.hookSpecificOutput.permissionDecision).toBe('ask');
  expect(reasonOf(step)).toContain('A rewind cannot undo this');
});
