// A resident can die between recording a hook and answering it. Each record carries the mark of the firing that wrote
// it, so that the process which takes over repeats nothing and still gives the answer.
import { readLines } from '../base/system/lines.ts';
import type { JournalRecord } from '../store/journal/journal.ts';

/** Other hooks add far less than this in the seconds before a retry. */
const RECENT_BYTES = 8 * 2 ** 20;

export type Firing = { mark: string; isRetry: boolean };

export const marked = <Record extends JournalRecord>(record: Record, { mark }: Firing): Record => ({
  ...record,
  firing: mark,
});

export const recordsOfFiring = (journal: string, mark: string): JournalRecord[] =>
  readLines(journal, { maxBytes: RECENT_BYTES, wanted: [`"firing":"${mark}"`] }).records as JournalRecord[];
