import type { Agent } from '../agent.ts';

export const openHands: Agent = {
  name: 'openhands',
  title: 'OpenHands',
  saved: async () => (await import('./saved.ts')).FORMATS,
};
