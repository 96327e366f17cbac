import { mask, stamped } from '../../base/text/secrets.ts';
import type { CallEvent, Event } from '../../events/event.ts';
import { type JournalRecord, readJournal } from './journal.ts';
import { mapTexts } from './texts.ts';
import { Withholder } from './withhold.ts';

/** Reads a journal to show or send it. It is redacted afresh, since an earlier release may have written it. */
export class RedactingReader {
  private readonly withholder = new Withholder();
  private readonly calls = new Map<string, CallEvent>();

  /** As `readJournal`. A record whose facts are too damaged to be redacted counts as damaged. */
  read(path: string, offset = 0): ReturnType<typeof readJournal> {
    const { records, end, damaged } = readJournal(path, offset);
    const kept = this.refresh(records);
    return { records: kept, end, damaged: damaged + records.length - kept.length };
  }

  private refresh(records: JournalRecord[]): JournalRecord[] {
    return records.flatMap((record) => {
      if (record.type === 'journal' || record.type === 'cursor' || record.type === 'idle') return record;
      try {
        return this.refreshEvent(record);
      } catch {
        return [];
      }
    });
  }

  private refreshEvent(event: Event): Event {
    if (event.type === 'call') this.calls.set(event.id, event);
    const kept = this.withholder.withhold(event, event.type === 'result' ? this.calls.get(event.id) : undefined);
    return mapTexts(kept, kept.type === 'call' ? (text) => stamped(mask(text), text) : mask);
  }
}
