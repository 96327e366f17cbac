import { expect, test } from 'vitest';
import { documented } from '../agents/rigs/documented.ts';
import { pinnedVersions } from '../agents/rigs/driver.ts';
import { STORIES } from '../agents/stories.ts';

test.each([
  ['Claude Code', 'claude-code', '@anthropic-ai/claude-code'],
  ['Codex', 'codex', '@openai/codex'],
  ['Gemini CLI', 'gemini-cli', '@google/gemini-cli'],
  ['OpenCode', 'opencode', 'opencode-ai'],
])('docs/integrations.md has a cell for each story in %s, at the version that the stories run', (title, agent, cli) => {
  const { Version, ...stories } = documented(title);
  expect(Version).toBe(pinnedVersions()[cli]);
  expect(Object.entries(stories)).toEqual(Object.entries(STORIES).map(([name, { outcome }]) => [name, outcome(agent)]));
});
