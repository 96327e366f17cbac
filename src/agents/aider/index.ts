import type { Agent } from '../agent.ts';

export const aider: Agent = {
  name: 'aider',
  title: 'Aider',
  saved: async () => (await import('./saved.ts')).FORMATS,
};
