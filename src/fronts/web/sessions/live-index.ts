import type { Host } from '../../../base/system/host.ts';
import { fingerprint } from '../../../base/text/hash.ts';
import { type JournalFile, listJournals } from '../../../store/journal/journal.ts';
import { listProjects } from '../../../store/journal/projects.ts';
import type { Workspace } from '../../../store/settings/load.ts';
import { loadSettings } from '../../../store/settings/load.ts';
import type { SessionRow } from '../model.ts';
import type { FirstScreens, Origin } from './first-screens.ts';
import { JournalReader, journalKey } from './journal-reader.ts';
import { rowOf } from './overview.ts';
import { breathe } from './pace.ts';
import { safeLine, safeProblem } from './safe.ts';
import type { Shelf } from './shelf.ts';
import type { Summaries } from './summaries.ts';

/** A journal that changed this lately is likely to change again, so its reader is kept. */
const RECENT_MS = 3600_000;
/** A backlog is worked off in turns this long, so that a session at work never waits behind it. */
const TURN_MS = 700;

type Entry = { where: Workspace; file: JournalFile; settingsId: string; stamp: string };

/** The watched sessions of every project. */
export class LiveIndex {
  problems: string[] = [];
  unread = 0;
  private entries = new Map<string, Entry>();
  private readonly settingsIds = new WeakMap<JournalReader, string>();
  private readonly host: Host;
  private readonly summaries: Summaries;
  private readonly screens: FirstScreens;
  private readonly shelf: Shelf;

  constructor(host: Host, summaries: Summaries, screens: FirstScreens, shelf: Shelf) {
    this.host = host;
    this.summaries = summaries;
    this.screens = screens;
    this.shelf = shelf;
  }

  rows(): SessionRow[] {
    const summaries = [...this.entries.values()].flatMap(({ file }) => this.summaries.get(file.path) ?? []);
    const left = new Set(summaries.map(({ parent }) => parent));
    return summaries
      .flatMap(({ rows = [] }) => rows)
      .map((row) => (left.has(row.session) && row.standing !== 'working' ? { ...row, standing: 'rewound' } : row));
  }

  originOf(key: string): Origin | undefined {
    const entry = this.entries.get(key);
    return entry && { path: entry.file.path, stamp: entry.stamp };
  }

  open(key: string): JournalReader | undefined {
    const entry = this.entries.get(key);
    return entry && this.shelf.keep(this.readerOf(entry));
  }

  /** Looks at every journal, and reads those that have changed, the latest first. */
  async sweep(): Promise<void> {
    do {
      await this.list();
      const due = [...this.entries.values()].filter((entry) => this.isDue(entry));
      due.sort((a, b) => b.file.modifiedAt - a.file.modifiedAt);
      this.unread = due.length;
      const until = performance.now() + TURN_MS;
      for (const entry of due) {
        await this.summarise(entry);
        this.unread--;
        if (performance.now() > until) break;
      }
    } while (this.unread > 0);
  }

  private async list(): Promise<void> {
    const { host } = this;
    const entries = new Map<string, Entry>();
    const problems: string[] = [];
    for (const project of listProjects(host)) {
      try {
        const loaded = loadSettings(host, project);
        problems.push(...loaded.problems.map((problem) => safeLine(problem, 400)));
        const where = { host, project, settings: loaded.settings };
        const settingsId = fingerprint(JSON.stringify(loaded.settings));
        for (const file of listJournals(project)) {
          const stamp = `${file.size} ${file.modifiedAt} ${settingsId}`;
          entries.set(journalKey(file.path), { where, file, settingsId, stamp });
        }
      } catch (error) {
        problems.push(safeProblem(error));
      }
      await breathe();
    }
    this.entries = entries;
    this.problems = problems;
  }

  /** An agent that is killed writes nothing more, so one at work is looked at again though its journal is the same. */
  private isDue({ file, stamp }: Entry): boolean {
    const known = this.summaries.get(file.path);
    return known?.stamp !== stamp || known.rows?.[0]?.standing === 'working';
  }

  private readerOf({ where, file, settingsId }: Entry): JournalReader {
    const kept = this.shelf.peek(journalKey(file.path));
    if (kept instanceof JournalReader && this.settingsIds.get(kept) === settingsId) {
      // A journal only grows. One that shrank was cut or replaced.
      if (kept.offset <= file.size || kept.modifiedAt > file.modifiedAt) return kept;
    }
    const reader = new JournalReader(where, file);
    this.settingsIds.set(reader, settingsId);
    return reader;
  }

  private async summarise(entry: Entry): Promise<void> {
    const reader = this.readerOf(entry);
    if (Date.now() - entry.file.modifiedAt < RECENT_MS) this.shelf.offer(reader);
    // Twice, because a reading that was already under way may have begun before the latest change.
    await reader.catchUp();
    if (reader.offset < entry.file.size) await reader.catchUp();
    const report = reader.report();
    const status = reader.status(report);
    const isEmpty = !report.steps && status.standing !== 'unreadable' && status.notices.length === 0;
    const rows = isEmpty ? [] : [rowOf(reader, report, status)];
    this.summaries.set(entry.file.path, { stamp: entry.stamp, rows, parent: status.parent });
    if (status.standing !== 'working' && status.standing !== 'unreadable')
      this.screens.keep(reader, { path: entry.file.path, stamp: entry.stamp });
  }
}
