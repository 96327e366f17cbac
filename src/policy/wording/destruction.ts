import type { WordingTable } from './wording.ts';

export const DESTRUCTION_WORDING: WordingTable = {};
