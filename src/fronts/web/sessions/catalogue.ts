import type { Host } from '../../../base/system/host.ts';
import type { Settings } from '../../../events/settings/settings.ts';
import { removeSpentCaches, SessionCache } from '../../../store/cache.ts';
import type { ListQuery, SessionList } from '../model.ts';
import { type FirstScreen, FirstScreens } from './first-screens.ts';
import { listOf } from './listing.ts';
import { LiveIndex } from './live-index.ts';
import { atMost, Chore } from './pace.ts';
import type { Reader } from './reader.ts';
import { safeProblem } from './safe.ts';
import { SavedIndex } from './saved-index.ts';
import { Shelf } from './shelf.ts';
import type { Listed, Summaries } from './summaries.ts';

const REST_MS = { live: 300, saved: 4000, saving: 10_000 };
/** An answer waits this long for reading to end, and then goes out with what there is. */
const PATIENCE_MS = 60;
/** Reading shares the thread, so it starts only when a first screen has been sent. */
const HEAD_START_MS = 400;
const MAX_PROBLEMS = 20;

const nameOf = ({ row }: Listed): string => `${row.agent} ${row.session}`;

/** Every session, watched or saved. It reads only while a page keeps asking, and no answer waits for all of it. */
export class Catalogue {
  private readonly host: Host;
  private readonly summaries: Summaries;
  private readonly screens: FirstScreens;
  private readonly shelf = new Shelf();
  private readonly live: LiveIndex;
  private readonly saved: SavedIndex;
  private readonly liveSweep: Chore;
  private readonly savedSweep: Chore;
  private readonly saving = new Chore(async () => this.summaries.save(), REST_MS.saving);
  private sweptOnce = false;

  constructor(host: Host, settings: Settings, paths: string[]) {
    const summaries: Summaries = new SessionCache(host, 'ui');
    const screens = new FirstScreens(host);
    const { shelf } = this;
    const watched = (): Set<string> => new Set(this.live.sessions().map(nameOf));
    this.host = host;
    this.summaries = summaries;
    this.screens = screens;
    this.live = new LiveIndex(host, summaries, screens, shelf);
    this.saved = new SavedIndex({ host, settings, paths, summaries, screens, shelf, watched });
    this.saved.check();
    const sweepLive = (): Promise<void> =>
      this.live.sweep().catch((error: unknown) => {
        this.live.problems = [safeProblem(error)];
      });
    this.liveSweep = new Chore(sweepLive, REST_MS.live);
    this.savedSweep = new Chore(async () => {
      await atMost(PATIENCE_MS, this.liveSweep.run());
      await this.saved.sweep();
      this.sweptOnce = true;
      await this.saving.run();
    }, REST_MS.saved);
  }

  /** Settles when all that is there now has been read. */
  async refresh(): Promise<void> {
    await Promise.all([this.liveSweep.run(), this.savedSweep.run()]);
  }

  close(): void {
    this.summaries.save();
    removeSpentCaches(this.host);
  }

  /** Nothing for a session that was not watched. */
  journalOf(key: string): string | undefined {
    return this.live.originOf(key)?.path;
  }

  async list(query: ListQuery): Promise<SessionList> {
    const reading = this.refresh();
    if (this.sessions().length < query.limit || this.sweptOnce)
      await atMost(PATIENCE_MS, this.sweptOnce ? this.liveSweep.run() : reading);
    return {
      ...listOf(this.sessions(), query),
      unread: Math.max(this.live.unread + this.saved.unread, Number(!this.sweptOnce)),
      problems: [...new Set([...this.live.problems, ...this.saved.problems])].slice(0, MAX_PROBLEMS),
    };
  }

  /** Stands in for a long session until it has been read again, which this sets going. */
  async firstScreen(key: string): Promise<FirstScreen | undefined> {
    if (this.shelf.peek(key)?.reading === false) return undefined;
    const screen = await this.keptScreen(key);
    if (screen) setTimeout(() => this.open(key).catch(() => {}), HEAD_START_MS).unref();
    return screen;
  }

  /** The session, with as much as could be read in a moment. The rest follows in the background. */
  async open(key: string): Promise<Reader | undefined> {
    const reader = await this.onceKnown(async () => this.live.open(key) ?? (await this.saved.open(key)));
    if (!reader) return undefined;
    // The page takes a first screen for the whole session, so it may ask for any step.
    if (reader.reading && (await this.keptScreen(key))) await reader.catchUp();
    // Later requests find a reading under way, and have nothing to gain from waiting.
    const patience = reader.reading && reader.revision > 0 ? 0 : PATIENCE_MS;
    await atMost(
      patience,
      reader.catchUp().then(() => reader.measure?.()),
    );
    return reader;
  }

  private async keptScreen(key: string): Promise<FirstScreen | undefined> {
    const origin = await this.onceKnown(() => this.live.originOf(key) ?? this.saved.originOf(key));
    return origin && this.screens.get(key, origin);
  }

  /** A link into a session can be followed before the list knows it. */
  private async onceKnown<Found>(
    look: () => Found | undefined | Promise<Found | undefined>,
  ): Promise<Found | undefined> {
    for (;;) {
      const reading = this.refresh();
      const found = await look();
      if (found || this.sweptOnce) return found;
      await atMost(PATIENCE_MS, reading);
    }
  }

  /** Where a session is both, the journal wins: it has the checkpoints and what the watchdog said. */
  private sessions(): Listed[] {
    const live = this.live.sessions();
    const names = new Set(live.map(nameOf));
    return [...live, ...this.saved.sessions().filter((session) => !names.has(nameOf(session)))];
  }
}
