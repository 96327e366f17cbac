import type { WordingTable } from './wording.ts';

export const MAP_WORDING: WordingTable = {};
