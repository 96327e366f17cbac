import { readFileSync, statSync } from 'node:fs';
import { BUILD_ID } from '../base/system/assets.ts';
import { writeAtomically } from '../base/system/files.ts';
import { isObject, parseJson } from '../base/text/json.ts';
import type { EngineOptions } from '../engine/engine.ts';
import { appendToJournal, type JournalRecord, readJournal } from '../store/journal/journal.ts';
import { RedactingReader } from '../store/journal/redacting-reader.ts';
import type { HeldSessions } from './held-sessions.ts';
import { Session, type SessionState, startSession } from './session.ts';

const LIMITS = { settledCases: 20, openCases: 40 };
/** A resident writes its state down only this often: folding so much again takes another process no time. */
const UNWRITTEN_BYTES = 64 * 1024;

export type FollowerState = SessionState & {
  build: string;
  /** How much of the journal this state holds. */
  offset: number;
  /** How much of it the state's file holds. */
  written: number;
  /** Old findings have been left out. */
  trimmed?: boolean;
};

const statePathOf = (journal: string): string => journal.replace(/\.jsonl$/, '.state.json');

const startSaved = (): FollowerState => ({ build: BUILD_ID, offset: 0, written: 0, ...startSession() });

function hasShapeOf(model: unknown, value: unknown): boolean {
  if (Array.isArray(model)) return Array.isArray(value) && !value.includes(null);
  if (!isObject(model)) return typeof value === typeof model;
  // An unknown file state has no id.
  return isObject(value) && Object.keys(model).every((key) => key === 'id' || hasShapeOf(model[key], value[key]));
}

/** Nothing where it is absent, damaged, from another build, or ahead of the journal. */
function readSaved(journal: string): FollowerState | undefined {
  try {
    const saved = parseJson(readFileSync(statePathOf(journal), 'utf8')) as FollowerState;
    const isWithin = Number.isInteger(saved.offset) && saved.offset >= 0 && saved.offset <= statSync(journal).size;
    return saved.build === BUILD_ID && isWithin && hasShapeOf(startSaved(), saved) ? saved : undefined;
  } catch {
    return undefined;
  }
}

/** Keeps a session up with a journal. The journal is the truth; the saved state only spares a hook the replay. */
export class Follower {
  state: FollowerState;
  session: Session;
  /** Why the journal cannot be kept, if it cannot. From then on this process folds its own records from memory. */
  failure?: unknown;
  private readonly journal: string;
  private readonly options: EngineOptions;
  private readonly held?: HeldSessions;
  private isResumed: boolean;

  constructor(journal: string, options: EngineOptions, held?: HeldSessions) {
    this.state = held?.take(journal) ?? readSaved(journal) ?? startSaved();
    this.isResumed = this.state.offset > 0;
    this.held = held;
    this.journal = journal;
    this.options = options;
    this.session = new Session(options, this.state);
    this.catchUp();
  }

  /** Folds what any process has appended since the last look. */
  catchUp(): void {
    if (this.failure) return;
    try {
      const { offset } = this.state;
      // A journal is folded from its start after an upgrade, and findings quote it.
      const { records, end } = offset ? readJournal(this.journal, offset) : new RedactingReader().read(this.journal);
      this.state.offset = end;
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
    if (!this.isResumed || this.failure) return;
    this.isResumed = false;
    this.state = startSaved();
    this.session = new Session(this.options, this.state);
    this.catchUp();
  }

  /** Whether all went well. One bad record must not blind every later hook. */
  private foldAll(records: readonly JournalRecord[]): boolean {
    let isClean = true;
    for (const record of records) {
      try {
        this.session.fold(record);
      } catch (error) {
        this.options.onFault?.(error);
        isClean = false;
      }
    }
    return isClean;
  }

  save(): void {
    if (this.failure) return;
    // Old findings stay in the journal for `status`; a hook needs only those that it may still act on.
    const { cases } = this.state.engine;
    const active = cases.list
      .filter(({ finding }) => finding.state === 'open' && finding.severity !== 'note')
      .slice(-LIMITS.openCases);
    const settled = cases.list.filter((known) => !active.includes(known)).slice(-LIMITS.settledCases);
    if (active.length + settled.length < cases.list.length) this.state.trimmed = true;
    cases.list = cases.list.filter((known) => active.includes(known) || settled.includes(known));
    this.held?.keep(this.journal, this.state);
    if (this.state.offset - this.state.written <= (this.held ? UNWRITTEN_BYTES : 0)) return;
    this.state.written = this.state.offset;
    writeAtomically(statePathOf(this.journal), JSON.stringify(this.state));
  }
}
