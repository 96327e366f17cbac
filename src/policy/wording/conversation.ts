import type { WordingTable } from './wording.ts';

export const CONVERSATION_WORDING: WordingTable = {};
