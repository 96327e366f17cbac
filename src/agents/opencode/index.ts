import type { Agent } from '../agent.ts';

export const openCode: Agent = {
  name: 'opencode',
  title: 'OpenCode',
  saved: async () => (await import('./saved.ts')).FORMATS,
  live: async () => (await import('./live.ts')).openCodeLive,
  installer: async () => (await import('./install.ts')).openCodeInstaller,
  forker: async () => (await import('./fork.ts')).openCodeForker,
  hookFiles: {
    usual: ['opencode.json', 'opencode.jsonc'],
    moved: (env, home) => [`${env.XDG_CONFIG_HOME || `${home}/.config`}/opencode/opencode.json`],
    pluginHomes: ['.opencode', '~/.config/opencode'],
  },
  mcp: { client: /opencode/i },
};
