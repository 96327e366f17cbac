import type { Forker } from './fork/forker.ts';

export const FORKERS = new Map<string, () => Promise<Forker>>([
  ['claude-code', async () => (await import('./claude-code/fork.ts')).claudeCodeForker],
  ['codex', async () => (await import('./codex/fork.ts')).codexForker],
  ['gemini-cli', async () => (await import('./gemini-cli/fork.ts')).geminiForker],
  ['opencode', async () => (await import('./opencode/fork.ts')).openCodeForker],
]);
