import type { Host } from '../../../base/system/host.ts';
import { fingerprint } from '../../../base/text/hash.ts';
import { latestRewind } from '../../../remedies/rewind/record.ts';
import { type JournalFile, listJournals } from '../../../store/journal/journal.ts';
import { listProjects } from '../../../store/journal/projects.ts';
import type { Workspace } from '../../../store/settings/load.ts';
import { loadSettings } from '../../../store/settings/load.ts';
import type { FirstScreens, Origin } from './first-screens.ts';
import { JournalReader, journalKey } from './journal-reader.ts';
import { breathe } from './pace.ts';
import { safeLine, safeProblem } from './safe.ts';
import type { Shelf } from './shelf.ts';
import { type Listed, listedOf, type Summaries } from './summaries.ts';

/** A journal that changed this lately is likely to change again, so its reader is kept. */
const RECENT_MS = 3600_000;
/** A backlog is worked off in turns this long, so that a session at work never waits behind it. */
const TURN_MS = 700;

type Entry = {
  where: Workspace;
  file: JournalFile;
  settingsId: string;
  stamp: string;
  /** `leftAt` is how many steps it had when a rewind that still stands left it for a new session. */
  rewind?: { leftAt?: number };
};

function rewindOf({ path }: JournalFile): Entry['rewind'] {
  const record = latestRewind(path);
  return record && { leftAt: record.result.resume.length && !record.undone ? record.steps : undefined };
}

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

  sessions(): Listed[] {
    const all = [...this.entries.values()].flatMap(({ file, rewind }) => {
      const { sessions = [], parent } = this.summaries.get(file.path) ?? {};
      return sessions.map((session) => ({ session, rewind, parent }));
    });
    // Version 1 kept no record of a rewind. There the session that it made names its parent.
    const childActiveAt = new Map(all.map(({ parent, session }) => [parent, session.row.activeAt]));
    const marked = all.map(({ session, rewind }): Listed => {
      const { row } = session;
      const isLeft = rewind ? rewind.leftAt === row.steps : (childActiveAt.get(row.session) ?? 0) > row.activeAt;
      return isLeft ? { ...session, row: { ...row, standing: 'rewound', line: undefined } } : session;
    });
    // A session that has moved between work trees has a journal in each. A subagent's own has no prompt, and stays.
    const fullest = new Map<string, Listed>();
    for (const session of marked.sort(({ row: a }, { row: b }) => a.steps - b.steps || a.activeAt - b.activeAt))
      fullest.set(session.words ? `${session.row.agent} ${session.row.session}` : session.row.key, session);
    return [...fullest.values()];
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
          entries.set(journalKey(file.path), { where, file, settingsId, stamp, rewind: rewindOf(file) });
        }
      } catch (error) {
        problems.push(safeProblem(error));
      }
      await breathe();
    }
    this.entries = entries;
    this.problems = problems;
  }

  /** An agent that is killed writes nothing more, so one at work or waiting is looked at again though its journal is the same. */
  private isDue({ file, stamp }: Entry): boolean {
    const known = this.summaries.get(file.path);
    const standing = known?.sessions?.[0]?.row.standing;
    return known?.stamp !== stamp || standing === 'working' || standing === 'asking' || standing === 'lifted';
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
    const sessions = isEmpty ? [] : [listedOf(reader, report, status)];
    this.summaries.set(entry.file.path, { stamp: entry.stamp, sessions, parent: status.parent });
    if (status.standing === 'idle' || status.standing === 'stopped')
      this.screens.keep(reader, { path: entry.file.path, stamp: entry.stamp });
  }
}
