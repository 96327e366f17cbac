import type { Forker } from './forker.ts';

export const FORKERS = new Map<string, () => Promise<Forker>>([
  ['claude-code', async () => (await import('./claude-code/fork.ts')).claudeCodeForker],
]);
