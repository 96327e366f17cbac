import type { Agent } from '../agent.ts';

export const claudeCode: Agent = {
  name: 'claude-code',
  title: 'Claude Code',
  program: 'claude',
  modelProvider: 'anthropic',
  saved: async () => (await import('./saved.ts')).FORMATS,
  live: async () => (await import('./live.ts')).claudeCodeLive,
  installer: async () => (await import('./install.ts')).claudeCodeInstaller,
  forker: async () => (await import('./fork.ts')).claudeCodeForker,
  judge: { models: ['haiku', 'sonnet'], load: async () => (await import('./judge.ts')).claudeCodeJudge },
  hookFiles: {
    usual: ['.claude/settings.json', '.claude/settings.local.json'],
    moved: ({ CLAUDE_CONFIG_DIR: folder }) => [folder && `${folder}/settings.json`],
  },
  notCheckpointed: ['**/.claude/worktrees/'],
  mcp: {
    client: /claude/i,
    projectVariable: 'CLAUDE_PROJECT_DIR',
    addCommand: 'claude mcp add stopdigging -- stopdigging mcp',
  },
};
