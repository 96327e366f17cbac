import type { Agent } from '../agent.ts';

export const miniSweAgent: Agent = {
  name: 'mini-swe-agent',
  title: 'mini-swe-agent',
  saved: async () => (await import('./saved.ts')).FORMATS,
};
