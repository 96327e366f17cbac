import type { Agent } from '../agent.ts';

export const pi: Agent = {
  name: 'pi',
  title: 'pi',
  saved: async () => (await import('./saved.ts')).FORMATS,
  live: async () => (await import('./live.ts')).piLive,
  installer: async () => (await import('./install.ts')).piInstaller,
  forker: async () => (await import('./fork.ts')).piForker,
  hookFiles: {
    usual: ['.pi/agent/settings.json', '.pi/settings.json'],
    moved: ({ PI_CODING_AGENT_DIR: folder }) => [folder && `${folder}/settings.json`],
    pluginHomes: ['.pi', '~/.pi/agent'],
  },
  mcp: { client: /^pi$/i, addCommand: 'pi mcp add stopdigging --exposure direct -- stopdigging mcp' },
};
