import type { Agent } from '../agent.ts';

export const geminiCli: Agent = {
  name: 'gemini-cli',
  title: 'Gemini CLI',
  program: 'gemini',
  modelProvider: 'gcp.gemini',
  saved: async () => (await import('./saved.ts')).FORMATS,
  live: async () => (await import('./live.ts')).geminiLive,
  installer: async () => (await import('./install.ts')).geminiInstaller,
  forker: async () => (await import('./fork.ts')).geminiForker,
  hookFiles: {
    usual: ['.gemini/settings.json'],
    moved: ({ GEMINI_CLI_HOME: folder }) => [folder && `${folder}/.gemini/settings.json`],
  },
  mcp: { client: /gemini/i },
};
