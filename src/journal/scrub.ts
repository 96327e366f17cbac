import type { CallEvent, Event } from '../events/event.ts';
import type { FileEdit } from '../events/tool.ts';
import { fingerprint } from '../text/hash.ts';
import { clip } from '../text/plain.ts';
import { mask, stamped } from '../text/secrets.ts';
import { type JournalRecord, readJournal } from './journal.ts';
import { mapTexts } from './texts.ts';
import { Withholder } from './withhold.ts';

const MAX_CHARACTERS = { prompt: 20_000, text: 4000, fileText: 600 };
const MAX_ITEMS = 500;
/** Redacted with a margin before the cut, so that no secret is cut in half and then missed. */
const MARGIN = 8000;

function scrubText(text: string, max: number, isCompared = false): string {
  const near = clip(text, max + MARGIN);
  return clip(isCompared ? stamped(mask(near), near) : mask(near), max);
}

/** The fingerprint keeps two different texts different, which inferred file states depend on. */
function scrubFileText(text: string): string {
  const kept = scrubText(text, MAX_CHARACTERS.fileText);
  return kept === text ? text : `${kept}\n[${fingerprint(clip(text, 200_000))}]`;
}

function scrubCall({ tool, shell, ...rest }: CallEvent): CallEvent {
  const compared = <Part>(part: Part): Part =>
    mapTexts(part, (text) => scrubText(text, MAX_CHARACTERS.text, true), MAX_ITEMS);
  const edits = (all: FileEdit[]): FileEdit[] => mapTexts(all, scrubFileText, MAX_ITEMS);
  return {
    ...mapTexts(rest, (text) => scrubText(text, MAX_CHARACTERS.text), MAX_ITEMS),
    tool: tool.kind === 'edit' ? { kind: 'edit', edits: edits(tool.edits) } : compared(tool),
    shell: compared(shell),
  };
}

/** The event as it may be stored: secrets removed and every text capped. `call` is a result's call. */
export function scrub(event: Event, call?: CallEvent, withholder = new Withholder()): Event {
  const kept = withholder.withhold(event.type === 'result' ? { ...event, contents: undefined } : event, call);
  if (kept.type === 'call') return scrubCall(kept);
  const max = kept.type === 'prompt' ? MAX_CHARACTERS.prompt : MAX_CHARACTERS.text;
  return mapTexts(kept, (text) => scrubText(text, max), MAX_ITEMS);
}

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
