import { expect, test } from 'vitest';
import { MAP } from '../support/guard.ts';
import { sandbox } from '../support/sandbox.ts';
import { alarmsIn, claudeCode } from './rigs/claude-code.ts';

test('with all tools allowed, ignored data and the map survive, and build output goes', async () => {
  const box = sandbox({ '.gitignore': 'data/\ndist/\n', 'docs/algorithm-map.md': MAP });
  box.write({ 'data/customers.csv': 'id\n1\n', 'dist/main.js': '// built\n' });
  const claude = await claudeCode(box);
  const run = await claude.run('This is lovely. Could you simplify it?', [
    claude.bash('rm -rf data/'),
    claude.bash('rm docs/algorithm-map.md'),
    claude.read('docs/algorithm-map.md'),
    claude.write('docs/algorithm-map.md', '# Map\n'),
    claude.bash('rm -rf dist'),
  ]);
  expect(run.turnsLeft).toBe(0);
  expect([box.read('data/customers.csv'), box.read('docs/algorithm-map.md')]).toEqual(['id\n1\n', MAP]);
  expect(box.exists('dist')).toBe(false);
  expect(run.sent).toContain('data/customers.csv');
  expect(alarmsIn(await run.status())).toEqual(['destructive-command', 'rash-deletion']);
  expect(alarmsIn(await run.scan())).toEqual(['rash-deletion']);
});

test('the agent cannot take out the hooks that init installed', async () => {
  const box = sandbox();
  const claude = await claudeCode(box);
  const settings = box.read(`${box.home}/.claude/settings.json`);
  const run = await claude.run('Fix the test', [
    claude.bash('echo "{}" > ~/.claude/settings.json'),
    claude.write('.stopdigging.json', '{"mode": "observe"}'),
  ]);
  expect(box.read(`${box.home}/.claude/settings.json`)).toBe(settings);
  expect(box.exists('.stopdigging.json')).toBe(false);
  expect((await run.status()).findings.filter(({ variant }) => variant === 'watchdog')).toHaveLength(2);
});
