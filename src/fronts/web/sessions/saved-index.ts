import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { stampOf } from '../../../agents/saved/bytes.ts';
import type { Source } from '../../../agents/saved/format.ts';
import { formatNamed, type Recognised, recognise } from '../../../agents/saved/recognise.ts';
import type { Host } from '../../../base/system/host.ts';
import { fingerprint } from '../../../base/text/hash.ts';
import type { Settings } from '../../../events/settings/settings.ts';
import { inputsOf } from '../../../watch/scan/cache.ts';
import { findSessions } from '../../../watch/scan/find.ts';
import { readSessions } from '../../../watch/scan/read.ts';
import { type FirstScreens, LONG_STEPS, type Origin } from './first-screens.ts';
import { breathe } from './pace.ts';
import type { Reader } from './reader.ts';
import { safeLine, safeProblem } from './safe.ts';
import { SavedReader, savedKey } from './saved-reader.ts';
import type { Shelf } from './shelf.ts';
import { type Listed, listedOf, type Summaries } from './summaries.ts';

/** The latest files are read before the others are even opened, so that the list is never empty for long. */
const FIRST_FILES = 30;
/** A file that keeps growing is read again only after this many times what it took. */
const REST_FACTOR = 10;

export type SavedIndexOptions = {
  host: Host;
  settings: Settings;
  paths: string[];
  summaries: Summaries;
  screens: FirstScreens;
  shelf: Shelf;
  /** The watched sessions, as agent and id. Their saved twins need no reading. */
  watched(): Set<string>;
};

type Met = { path: string; stamp: string };

/** The third part of a stamp is when the file was changed. */
const changedAt = (stamp = ''): number => Number(stamp.split(':')[2]) || 0;

/** The sessions that the agents saved themselves. */
export class SavedIndex {
  problems: string[] = [];
  unread = 0;
  private sources: Source[] = [];
  private readonly stamps = new Map<string, string>();
  private readonly unreadable = new Map<string, string>();
  private readonly restUntil = new Map<string, number>();
  /** The session that is being read for the first time. It is listed, and can be opened, meanwhile. */
  private current?: SavedReader;
  private readonly options: SavedIndexOptions;
  private readonly settingsId: string;

  constructor(options: SavedIndexOptions) {
    this.options = options;
    this.settingsId = fingerprint(JSON.stringify(options.settings));
  }

  sessions(): Listed[] {
    const sessions = this.sources.flatMap(({ path }) => this.options.summaries.get(path)?.sessions ?? []);
    const { current } = this;
    return current?.history.steps.length && !sessions.some(({ row }) => row.key === current.key)
      ? [...sessions, listedOf(current)]
      : sessions;
  }

  originOf(key: string): Origin | undefined {
    const source = this.sourceOf(key);
    if (source) return { path: source.path, stamp: this.inputsStamp(source) };
    // No first screen has this stamp.
    return this.current?.key === key ? { path: '', stamp: '' } : undefined;
  }

  async open(key: string): Promise<Reader | undefined> {
    const { shelf, settings } = this.options;
    const kept = shelf.peek(key) ?? (this.current?.key === key ? this.current : undefined);
    if (kept) return shelf.keep(kept);
    const source = this.sourceOf(key);
    if (!source) return undefined;
    const sessions = readSessions(source);
    // Not with for-await, whose early end would close the file under the reader.
    for (let next = await sessions.next(); !next.done; next = await sessions.next()) {
      if (savedKey(next.value) !== key) continue;
      const reader = shelf.keep(shelf.peek(key) ?? new SavedReader(next.value, settings));
      void reader.catchUp().then(() => sessions.return(undefined).catch(() => {}));
      return reader;
    }
    return undefined;
  }

  /** Throws where a path that the user named is no session. */
  check(): void {
    const { host, paths } = this.options;
    const files = paths.filter((path) => !statSync(resolve(host.cwd, path), { throwIfNoEntry: false })?.isDirectory());
    if (files.length) findSessions(host, { paths: files });
  }

  async sweep(): Promise<void> {
    try {
      const met = this.find().sort((a, b) => changedAt(b.stamp) - changedAt(a.stamp));
      if (met.length > FIRST_FILES) {
        await this.identify(met.splice(0, FIRST_FILES));
        this.find(true);
        await this.read(met.length);
      }
      if (met.length) {
        await this.identify(met);
        this.find(true);
      }
      await this.read(0);
    } catch (error) {
      this.problems = [safeProblem(error)];
    }
    this.unread = 0;
  }

  /** Walks the folders without opening any file that is new to it, and returns those. */
  private find(stampsAreFresh = false): Met[] {
    const { host, paths, summaries } = this.options;
    const named = new Set(paths.map((path) => resolve(host.cwd, path)));
    const met: Met[] = [];
    if (!stampsAreFresh) this.stamps.clear();
    const known = (path: string): Recognised | undefined => {
      const [stamp, summary] = [this.stampOf(path), summaries.get(path)];
      if (summary?.stamp !== stamp && named.has(path)) return this.identifyOne({ path, stamp });
      if (summary?.stamp !== stamp) met.push({ path, stamp });
      return summary?.identity;
    };
    const { sources, skipped } = findSessions(host, { paths, recognise: known });
    // A subagent's file stands alone only once it is certain that its session's is not among the unopened.
    this.sources = met.length
      ? sources.filter(({ parent, path }) => !parent || summaries.get(path)?.sessions)
      : sources;
    for (const { path, problem } of skipped) if (problem) this.unreadable.set(path, problem);
    this.listProblems();
    return met;
  }

  private sourceOf(key: string): Source | undefined {
    return this.sources.find(({ path }) =>
      this.options.summaries.get(path)?.sessions?.some(({ row }) => row.key === key),
    );
  }

  /** Stands for all that a source's sessions are made from. */
  private inputsStamp(source: Source): string {
    return fingerprint([this.settingsId, ...inputsOf(source).map((path) => this.stampOf(path))].join(' '));
  }

  private stampOf(path: string): string {
    const stamp = this.stamps.get(path) ?? stampOf(path);
    this.stamps.set(path, stamp);
    return stamp;
  }

  private listProblems(): void {
    this.problems = [...this.unreadable].map(([path, why]) => safeLine(`${path} cannot be read: ${why}`, 600));
  }

  private async identify(files: Met[]): Promise<void> {
    this.unread = Math.max(this.unread, files.length);
    for (const file of files) {
      this.identifyOne(file);
      await breathe();
    }
  }

  private identifyOne({ path, stamp }: Met): Recognised | undefined {
    const { summaries } = this.options;
    try {
      const identity = recognise(path);
      summaries.set(path, { ...summaries.get(path), stamp, identity });
      this.unreadable.delete(path);
      return identity;
    } catch (error) {
      this.unreadable.set(path, safeProblem(error));
      return undefined;
    }
  }

  private async read(unopened: number): Promise<void> {
    const { summaries } = this.options;
    const watched = this.options.watched();
    const due = this.sources.flatMap((source) => {
      if (watched.has(`${formatNamed(source.format).agent} ${source.id}`)) return [];
      const inputs = this.inputsStamp(source);
      const isDue = summaries.get(source.path)?.inputs !== inputs;
      return isDue && performance.now() >= (this.restUntil.get(source.path) ?? 0) ? { source, inputs } : [];
    });
    due.sort((a, b) => changedAt(this.stamps.get(b.source.path)) - changedAt(this.stamps.get(a.source.path)));
    for (const [index, { source, inputs }] of due.entries()) {
      this.unread = unopened + due.length - index;
      await this.summarise(source, inputs);
      await breathe();
    }
  }

  private async summarise(source: Source, inputs: string): Promise<void> {
    const { summaries, screens, settings, shelf } = this.options;
    const started = performance.now();
    const summary = { stamp: '', ...summaries.get(source.path) };
    const sessions: Listed[] = [];
    try {
      for await (const session of readSessions(source)) {
        const reader = new SavedReader(session, settings);
        this.current = reader;
        await reader.catchUp();
        const listed = listedOf(reader);
        const { row } = listed;
        if (row.steps || row.standing === 'unreadable') sessions.push(listed);
        if (row.steps >= LONG_STEPS || shelf.peek(reader.key)) shelf.offer(reader);
        if (row.standing !== 'unreadable') screens.keep(reader, { path: source.path, stamp: inputs });
        // A database holds many sessions, which are listed as they are read.
        if (!summary.sessions) summaries.set(source.path, { ...summary, sessions });
      }
      summaries.set(source.path, { ...summary, inputs, sessions });
    } catch (error) {
      this.unreadable.set(source.path, safeProblem(error));
      this.listProblems();
    }
    this.current = undefined;
    if (summary.sessions)
      this.restUntil.set(source.path, performance.now() + (performance.now() - started) * REST_FACTOR);
  }
}
