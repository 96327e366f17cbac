import { type Amount, worstFirst } from '../../engine/waste.ts';
import type { Report } from '../../events/finding.ts';
import type { SavedReport } from './audit.ts';

/** A session's own calls and tokens: a fork's shared past is left to the session that it came from. */
export const ownSize = ({ toolCalls, tokens = 0, inherited }: SavedReport): Partial<Amount> => ({
  calls: toolCalls - (inherited?.toolCalls ?? 0),
  tokens: tokens - (inherited?.tokens ?? 0),
});

export const worstReportsFirst = <Item extends Report>(reports: Item[]): Item[] =>
  worstFirst(reports, ({ endedAt = '' }) => Date.parse(endedAt) || 0);
