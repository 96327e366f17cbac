import { readFileSync, statSync } from 'node:fs';
import { BUILD_ID } from '../base/system/assets.ts';
import { writeAtomically } from '../base/system/files.ts';
import { isObject, parseJson } from '../base/text/json.ts';
import { Engine, type EngineOptions, type EngineState, startState } from '../engine/engine.ts';
import type { FileChange } from '../events/event.ts';
import { appendToJournal, type Header, type JournalRecord, readJournal } from '../store/journal/journal.ts';
import { RedactingReader } from '../store/journal/redacting-reader.ts';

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

const startFolded = (): Folded => ({
  build: BUILD_ID,
  offset: 0,
  transcriptOffset: 0,
  ownEdits: [],
  engine: startState(),
});

function hasShapeOf(model: unknown, value: unknown): boolean {
  if (Array.isArray(model)) return Array.isArray(value) && !value.includes(null);
  if (!isObject(model)) return typeof value === typeof model;
  // An unknown file state has no id.
  return isObject(value) && Object.keys(model).every((key) => key === 'id' || hasShapeOf(model[key], value[key]));
}

/** Nothing where it is absent, damaged, from another build, or ahead of the journal. */
function readSaved(journal: string): Folded | undefined {
  try {
    const saved = parseJson(readFileSync(statePathOf(journal), 'utf8')) as Folded;
    const isWithin = Number.isInteger(saved.offset) && saved.offset >= 0 && saved.offset <= statSync(journal).size;
    return saved.build === BUILD_ID && isWithin && hasShapeOf(startFolded(), saved) ? saved : undefined;
  } catch {
    return undefined;
  }
}

/** Keeps an engine up with a journal. The journal is the truth; the saved state only spares a hook the replay. */
export class Follower {
  folded: Folded;
  engine: Engine;
  /** Why the journal cannot be kept, if it cannot. From then on this process folds its own records from memory. */
  failure?: unknown;
  private readonly journal: string;
  private readonly options: EngineOptions;
  private savedOffset: number;

  constructor(journal: string, options: EngineOptions) {
    this.folded = readSaved(journal) ?? startFolded();
    this.savedOffset = this.folded.offset;
    this.journal = journal;
    this.options = options;
    this.engine = new Engine(options, this.folded.engine);
    this.catchUp();
  }

  /** Folds what any process has appended since the last look. */
  catchUp(): void {
    if (this.failure) return;
    try {
      const { offset } = this.folded;
      // A journal is folded from its start after an upgrade, and findings quote it.
      const { records, end } = offset ? readJournal(this.journal, offset) : new RedactingReader().read(this.journal);
      this.folded.offset = end;
      if (!this.foldAll(records)) this.replay();
    } catch (error) {
      this.failure = error;
    }
  }

  append(records: readonly JournalRecord[]): void {
    try {
      if (!this.failure) appendToJournal(this.journal, records);
    } catch (error) {
      this.failure = error;
    }
    if (this.failure) this.foldAll(records);
  }

  /** Starts again from the journal alone, if it had started from a saved state, which may be what is wrong. */
  replay(): void {
    if (this.savedOffset === 0 || this.failure) return;
    this.savedOffset = 0;
    this.folded = startFolded();
    this.engine = new Engine(this.options, this.folded.engine);
    this.catchUp();
  }

  /** Whether all went well. One bad record must not blind every later hook. */
  private foldAll(records: readonly JournalRecord[]): boolean {
    let isClean = true;
    for (const record of records) {
      try {
        this.fold(record);
      } catch (error) {
        this.options.onFault?.(error);
        isClean = false;
      }
    }
    return isClean;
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
    if (this.failure || this.folded.offset === this.savedOffset) return;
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
