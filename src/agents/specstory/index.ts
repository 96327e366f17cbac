import type { Agent } from '../agent.ts';

export const specStory: Agent = {
  name: 'specstory',
  title: 'SpecStory',
  records: 'Cursor',
  saved: async () => (await import('./saved.ts')).FORMATS,
  mcp: { client: /cursor/i },
};
