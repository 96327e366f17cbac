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
    names: /(?:stopdigging|settings(?:\.local)?)\.json$/i,
    moved: ({ COPILOT_HOME: folder }, home, root) => [
      ...['hooks/stopdigging.json', 'settings.json'].map((file) => `${folder || `${home}/.copilot`}/${file}`),
      ...['hooks/stopdigging.json', 'copilot/settings.json', 'copilot/settings.local.json'].map(
        (file) => `${root}/.github/${file}`,
      ),
    ],
  },
  mcp: { client: /copilot/i },
};
