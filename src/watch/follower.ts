import { statSync } from 'node:fs';
import type { FileChange } from '../events/event.ts';
import { type Header, type JournalRecord, readJournal } from '../journal/journal.ts';
import { BUILD_ID } from '../system/build-id.ts';
import { readIfExists, writeAtomically } from '../system/files.ts';
import { asObject, parseJson } from '../text/json.ts';
import { Engine, type EngineOptions, type EngineState, startState } from './engine.ts';

const LIMITS = { ownEdits: 200, versions: 8, settledCases: 20, openCases: 40 };

/** A file's latest blobs since anyone else last changed it, oldest first. Null is "no such file". */
export type OwnEdit = { path: string; versions: (string | null)[] };

type Folded = {
  build: string;
  /** How much of the journal this state holds. */
  offset: number;
  header?: Header;
  transcriptOffset: number;
  /** The start of the agent's latest closing words, which its transcript will repeat. */
  lastWords?: string;
  ownEdits: OwnEdit[];
  /** Old findings have been left out. */
  trimmed?: boolean;
  engine: EngineState;
};

const statePathOf = (journal: string): string => journal.replace(/\.jsonl$/, '.state.json');

/** Keeps an engine up with a journal. The journal is the truth; the saved state only spares a hook the replay. */
export class Follower {
  readonly folded: Folded;
  readonly engine: Engine;
  private readonly journal: string;
  private readonly onFault: EngineOptions['onFault'];
  private savedOffset: number;

  constructor(journal: string, options: EngineOptions) {
    const saved = asObject(parseJson(readIfExists(statePathOf(journal)) ?? ''));
    const size = statSync(journal, { throwIfNoEntry: false })?.size ?? 0;
    const usable =
      saved.build === BUILD_ID && Number(saved.offset) <= size && Array.isArray(asObject(saved.engine).open);
    this.folded = usable
      ? (saved as Folded)
      : { build: BUILD_ID, offset: 0, transcriptOffset: 0, ownEdits: [], engine: startState() };
    this.savedOffset = this.folded.offset;
    this.journal = journal;
    this.onFault = options.onFault;
    this.engine = new Engine(options, this.folded.engine);
    this.catchUp();
  }

  /** Folds what any process has appended since the last look. */
  catchUp(): void {
    const { records, end } = readJournal(this.journal, this.folded.offset);
    for (const record of records) {
      try {
        this.fold(record);
      } catch (error) {
        // One bad record must not blind every later hook.
        this.onFault?.(error);
      }
    }
    this.folded.offset = end;
  }

  private fold(record: JournalRecord): void {
    const { folded } = this;
    if (record.type === 'journal') folded.header = record;
    else if (record.type === 'cursor') folded.transcriptOffset = record.offset;
    else if (record.type !== 'idle') {
      if (record.type === 'turn-end' && !record.lane) folded.lastWords = record.text.slice(0, 80);
      if (record.type === 'result' && !this.engine.isRepeat(record))
        for (const change of record.changes ?? []) this.noteOwn(change);
      this.engine.fold(record);
    }
  }

  private noteOwn({ path, before, after }: FileChange): void {
    const { folded } = this;
    const known = folded.ownEdits.find((edit) => edit.path === path)?.versions;
    const [from, to] = [before?.blob ?? null, after?.blob ?? null];
    // Calls that overlap both see one change.
    if (known && known.at(-1) === to && known.includes(from)) return;
    const versions = [...(known && known.at(-1) === from ? known : [from]), to];
    if (versions.length > LIMITS.versions) versions.splice(1, 1);
    folded.ownEdits = [
      ...folded.ownEdits.filter((edit) => edit.path !== path).slice(1 - LIMITS.ownEdits),
      { path, versions },
    ];
  }

  save(): void {
    if (this.folded.offset === this.savedOffset) return;
    // Old findings stay in the journal for `status`; a hook needs only those that it may still act on.
    const { cases } = this.folded.engine;
    const active = cases.list
      .filter(({ finding }) => finding.state === 'open' && finding.severity !== 'note')
      .slice(-LIMITS.openCases);
    const settled = cases.list.filter((known) => !active.includes(known)).slice(-LIMITS.settledCases);
    if (active.length + settled.length < cases.list.length) this.folded.trimmed = true;
    cases.list = cases.list.filter((known) => active.includes(known) || settled.includes(known));
    writeAtomically(statePathOf(this.journal), JSON.stringify(this.folded));
    this.savedOffset = this.folded.offset;
  }
}
