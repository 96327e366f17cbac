import type { WordingTable } from './wording.ts';

export const PREREQUISITES_WORDING: WordingTable = {};
