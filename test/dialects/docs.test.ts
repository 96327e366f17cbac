import { expect, test } from 'vitest';
import { documented } from '../agents/rigs/documented.ts';
import { pinnedVersions } from '../agents/rigs/driver.ts';
import { STORIES } from '../agents/stories.ts';

test.each([
  ['Claude Code', '@anthropic-ai/claude-code'],
  ['Codex', '@openai/codex'],
  ['Gemini CLI', '@google/gemini-cli'],
  ['OpenCode', 'opencode-ai'],
])('docs/agents.md has a cell for each story in %s, at the version that the stories run', (agent, cli) => {
  const { Version, ...stories } = documented(agent);
  expect(Version).toBe(pinnedVersions()[cli]);
  expect(Object.keys(stories)).toEqual(Object.keys(STORIES));
});
