import type { Host } from '../../../base/system/host.ts';
import { SessionCache } from '../../../store/cache.ts';
import { type Overview, pageOf, type StepDetail, type StepRow } from '../model.ts';
import { usualStep } from '../parts/findings.ts';
import { overviewOf } from './overview.ts';
import type { Reader } from './reader.ts';
import { stepDetail, stepPage } from './steps.ts';

/** A shorter session is read in the time that the page takes to load. */
export const LONG_STEPS = 300;
/** More rows than a screen shows. */
const ROWS_AROUND = 60;

/** The answers that a session's page asks for as it opens. */
export type FirstScreen = { overview: Overview; pages: Record<number, StepRow[]>; detail: StepDetail };

/** `stamp` stands for all that a screen was made from. */
type Entry = { stamp: string; screen: FirstScreen };

/** Where a session comes from, and what stands for its present state. */
export type Origin = { path: string; stamp: string };

/** The first screen of each long session, kept on disk so that it opens at once in the next run too. */
export class FirstScreens {
  private readonly host: Host;

  constructor(host: Host) {
    this.host = host;
  }

  get(key: string, { path, stamp }: Origin): FirstScreen | undefined {
    const entry = this.cacheOf(key).get(path);
    return entry?.stamp === stamp ? entry.screen : undefined;
  }

  /** For a reader that has read all there is. */
  keep(reader: Reader, { path, stamp }: Origin): void {
    const { steps } = reader.history;
    if (steps.length < LONG_STEPS) return;
    const overview = overviewOf(reader);
    const step = steps[usualStep(overview) - 1];
    if (!step) return;
    const pages: FirstScreen['pages'] = {};
    const last = pageOf(Math.min(steps.length, step.step + ROWS_AROUND));
    for (let page = pageOf(Math.max(1, step.step - ROWS_AROUND)); page <= last; page++)
      pages[page] = stepPage(reader, page);
    const cache = this.cacheOf(reader.key);
    cache.set(path, { stamp, screen: { overview, pages, detail: stepDetail(reader, step) } });
    cache.save();
  }

  private cacheOf(key: string): SessionCache<Entry> {
    return new SessionCache(this.host, `screen-${key}`);
  }
}
