import type { Agent } from '../agent.ts';

export const codex: Agent = {
  name: 'codex',
  title: 'Codex',
  modelProvider: 'openai',
  saved: async () => (await import('./saved.ts')).FORMATS,
  live: async () => (await import('./live.ts')).codexLive,
  installer: async () => (await import('./install.ts')).codexInstaller,
  forker: async () => (await import('./fork.ts')).codexForker,
  judge: { load: async () => (await import('./judge.ts')).codexJudge },
  sharedProcessFlag: '--managed-daemon',
  hookFiles: {
    usual: ['.codex/hooks.json', '.codex/config.toml'],
    moved: ({ CODEX_HOME: folder }) => (folder ? [`${folder}/hooks.json`, `${folder}/config.toml`] : []),
  },
  mcp: { client: /codex/i },
};
