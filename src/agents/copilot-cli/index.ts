import type { Agent } from '../agent.ts';

export const copilotCli: Agent = {
  name: 'copilot-cli',
  title: 'Copilot CLI',
  program: 'copilot',
  saved: async () => (await import('./saved.ts')).FORMATS,
  live: async () => (await import('./live.ts')).copilotLive,
  installer: async () => (await import('./install.ts')).copilotInstaller,
  forker: async () => (await import('./fork.ts')).copilotForker,
  hookFiles: {
    usual: [
      '.copilot/hooks/stopdigging.json',
      '.copilot/settings.json',
      '.github/hooks/stopdigging.json',
      '.github/copilot/settings.json',
      '.github/copilot/settings.local.json',
    ],
    moved: ({ COPILOT_HOME: folder }) =>
      folder ? [`${folder}/hooks/stopdigging.json`, `${folder}/settings.json`] : [],
  },
  mcp: { client: /copilot/i },
};
