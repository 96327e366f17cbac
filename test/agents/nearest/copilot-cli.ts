import type { Story } from '../stories.ts';

export const COPILOT_CLI: Record<string, Partial<Story>> = {};
