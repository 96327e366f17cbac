import type { Agent } from '../agent.ts';

export const sweAgent: Agent = {
  name: 'swe-agent',
  title: 'SWE-agent',
  saved: async () => (await import('./saved.ts')).FORMATS,
};
