import type { LiveAgent } from './live/dialect.ts';

/** By the name that an installed hook passes. Only the one in use is loaded. */
export const LIVE_AGENTS = new Map<string, () => Promise<LiveAgent>>([
  ['claude-code', async () => (await import('./claude-code/live.ts')).claudeCodeLive],
  ['codex', async () => (await import('./codex/live.ts')).codexLive],
  ['gemini-cli', async () => (await import('./gemini-cli/live.ts')).geminiLive],
  ['opencode', async () => (await import('./opencode/live.ts')).openCodeLive],
]);
