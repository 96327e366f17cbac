import type { EngineOptions } from '../engine/engine.ts';
import type { Report } from '../events/finding.ts';
import { type Header, type JournalFile, type JournalRecord, readJournal } from '../store/journal/journal.ts';
import { RedactingReader } from '../store/journal/redacting-reader.ts';
import { Session } from './session.ts';

const headerOf = (records: JournalRecord[]): Header | undefined =>
  records.findLast((record) => record.type === 'journal');

export const headerIn = (journal: string): Header | undefined => headerOf(readJournal(journal).records);

type Options = Pick<EngineOptions, 'settings' | 'onMoment' | 'onFault'> & { root: string };

/** A live session, read back from the start of its journal for those who show or send it. */
export class Replay {
  header: Header;
  session: Session;
  readonly records: JournalRecord[] = [];
  /** Lines that could not be read, and records that could not be folded. */
  damaged = 0;
  offset = 0;
  private readonly path: string;
  private readonly options: Options;
  private readonly reader = new RedactingReader();

  constructor({ path, agent, name, modifiedAt }: JournalFile, options: Options) {
    this.path = path;
    this.options = options;
    // A journal whose header is damaged is still worth reading.
    const startedAt = Math.floor(modifiedAt);
    this.header = { type: 'journal', version: 1, agent, session: name, root: options.root, startedAt };
    this.session = this.newSession();
  }

  /** Folds what has been appended since the last look, and yields each record once it is folded. */
  *readOn(): Generator<JournalRecord> {
    const { records, end, damaged } = this.reader.read(this.path, this.offset);
    this.header = headerOf(records) ?? this.header;
    // The ids of findings are made from the session's own id, which only the header has.
    if (this.offset === 0) this.session = this.newSession();
    this.offset = end;
    this.damaged += damaged;
    for (const record of records) {
      this.records.push(record);
      try {
        this.session.fold(record);
      } catch (error) {
        this.noteFault(error);
      }
      yield record;
    }
  }

  report(): Report {
    return this.session.report({ agent: this.header.agent, file: this.header.transcript });
  }

  private newSession(): Session {
    const { session, root } = this.header;
    return new Session({ ...this.options, session, root, onFault: (error) => this.noteFault(error) });
  }

  private noteFault(error: unknown): void {
    this.damaged++;
    this.options.onFault?.(error);
  }
}
