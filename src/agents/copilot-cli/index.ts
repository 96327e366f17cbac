import type { Agent } from '../agent.ts';

export const copilotCli: Agent = {
  name: 'copilot-cli',
  title: 'Copilot CLI',
  saved: async () => (await import('./saved.ts')).FORMATS,
  mcp: { client: /copilot/i },
};
