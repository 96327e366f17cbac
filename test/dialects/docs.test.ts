import { expect, test } from 'vitest';
import { storyOf } from '../agents/nearest/index.ts';
import { documented } from '../agents/rigs/documented.ts';
import { pinnedVersions } from '../agents/rigs/driver.ts';
import { STORIES } from '../agents/stories.ts';

test.each([
  ['Claude Code', 'claude-code', '@anthropic-ai/claude-code'],
  ['Codex', 'codex', '@openai/codex'],
  ['Gemini CLI', 'gemini-cli', '@google/gemini-cli'],
  ['OpenCode', 'opencode', 'opencode-ai'],
  ['Copilot CLI', 'copilot-cli', '@github/copilot'],
  ['pi', 'pi', '@earendil-works/pi-coding-agent'],
])('docs/integrations.md has a cell for each story in %s, at the version that the stories run', (title, agent, cli) => {
  const { Version, ...stories } = documented(title);
  expect(Version).toBe(pinnedVersions()[cli]);
  expect(Object.entries(stories)).toEqual(
    Object.keys(STORIES).map((name) => [name, storyOf(title, name).outcome(agent)]),
  );
});
