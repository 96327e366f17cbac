import type { WordingTable } from './wording.ts';

export const DIGGING_WORDING: WordingTable = {};
