import type { WordingTable } from './wording.ts';

export const LEDGER_WORDING: WordingTable = {};
