import type { Story } from '../stories.ts';

export const PI: Record<string, Partial<Story>> = {};
