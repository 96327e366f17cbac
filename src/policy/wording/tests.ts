import type { WordingTable } from './wording.ts';

export const TESTS_WORDING: WordingTable = {};
