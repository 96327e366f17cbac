import { Engine, type EngineOptions, type EngineState, startState } from '../engine/engine.ts';
import { Tally } from '../engine/tally.ts';
import type { CallEvent, Event, FileChange } from '../events/event.ts';
import type { Finding, Report } from '../events/finding.ts';
import type { Header, JournalRecord } from '../store/journal/journal.ts';
import { Withholder } from '../store/journal/withhold.ts';
import { examine, probesFor } from './examine.ts';
import type { Probe } from './probes/probe.ts';

const LIMITS = { ownEdits: 200, versions: 8 };

/** A file's latest blobs since anyone else last changed it, oldest first. Null is "no such file". */
type OwnEdit = { path: string; versions: (string | null)[] };

/** Plain JSON, so that one hook can save it for the next. */
export type SessionState = {
  header?: Header;
  transcriptOffset: number;
  /** The start of the agent's latest closing words, which its transcript will repeat. */
  lastWords?: string;
  ownEdits: OwnEdit[];
  engine: EngineState;
};

export const startSession = (): SessionState => ({ transcriptOffset: 0, ownEdits: [], engine: startState() });

/**
 * One session, live or saved. Hooks, `scan`, `status`, the web view, telemetry and the judge all fold through this,
 * so they agree. Whoever needs more than findings listens with `onMoment`.
 */
export class Session {
  readonly state: SessionState;
  readonly engine: Engine;
  readonly withholder = new Withholder();
  /** The engine sees a call without its secrets, and probes need it as it was made. */
  private readonly asMade = new Map<string, CallEvent>();
  private readonly tally: Tally;
  private probes?: Probe[];
  private readonly options: EngineOptions;

  constructor(options: EngineOptions, state = startSession()) {
    this.options = options;
    this.state = state;
    this.engine = new Engine(options, state.engine);
    this.tally = new Tally(this.engine);
  }

  /** Takes a record that has its facts, as a journal holds it. Returns the findings that it opened or added to. */
  fold(record: JournalRecord): Finding[] {
    const { state } = this;
    if (record.type === 'journal') state.header = record;
    else if (record.type === 'cursor') state.transcriptOffset = record.offset;
    else if (record.type !== 'idle') {
      if (record.type === 'turn-end' && !record.lane) state.lastWords = record.text.slice(0, 80);
      if (record.type === 'result' && !this.engine.isRepeat(record))
        for (const change of record.changes ?? []) this.noteOwn(change);
      return this.tally.fold(record);
    }
    return [];
  }

  /** Takes an event as an agent gave it, where there is no journal and the files cannot be looked at. */
  async observe(given: Event): Promise<Finding[]> {
    const { engine, asMade } = this;
    if (engine.isRepeat(given)) return [];
    for (const id of asMade.keys()) if (!engine.openCall(id)) asMade.delete(id);
    const call = given.type === 'result' ? (asMade.get(given.id) ?? engine.callOf(given)) : undefined;
    const event = await this.withFacts(given, call);
    const kept = this.withholder.withhold(event, call);
    if (event.type === 'call') {
      asMade.set(event.id, event);
      // A result that came before its call could not be read without it.
      const { earlyResults } = engine.state;
      for (const [index, early] of earlyResults.entries())
        if (early.id === event.id)
          earlyResults[index] = this.withholder.withhold(await this.withFacts(early, event), event);
    }
    return this.fold(kept);
  }

  /** Its times and costs are whole only where the session has been folded from its start. */
  report(about: Pick<Report, 'agent' | 'file'>): Report {
    return this.tally.report({ ...about, session: this.options.session, project: this.options.root });
  }

  private withFacts<Kind extends Event>(event: Kind, call?: CallEvent): Promise<Kind> {
    const { settings, root, onFault } = this.options;
    this.probes ??= probesFor(settings);
    return examine(event, this.probes, { settings, root, call, onFault, doubtsAbout: this.engine.doubtsAbout });
  }

  private noteOwn({ path, before, after }: FileChange): void {
    const { state } = this;
    const known = state.ownEdits.find((edit) => edit.path === path)?.versions;
    const [from, to] = [before?.blob ?? null, after?.blob ?? null];
    // Calls that overlap both see one change.
    if (known && known.at(-1) === to && known.includes(from)) return;
    const versions = [...(known && known.at(-1) === from ? known : [from]), to];
    if (versions.length > LIMITS.versions) versions.splice(1, 1);
    state.ownEdits = [
      ...state.ownEdits.filter((edit) => edit.path !== path).slice(1 - LIMITS.ownEdits),
      { path, versions },
    ];
  }
}
