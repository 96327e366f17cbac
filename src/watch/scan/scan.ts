import { resolve } from 'node:path';
import type { Source } from '../../agents/saved/format.ts';
import { UserError } from '../../base/system/errors.ts';
import type { Host } from '../../base/system/host.ts';
import { type Finding, isAlarm } from '../../events/finding.ts';
import type { Settings } from '../../events/settings/settings.ts';
import type { SavedReport } from './audit.ts';
import { ScanCache } from './cache.ts';
import { changedAt, type Filter, matches, mayMatch } from './filter.ts';
import { type FindOptions, findSessions, type SkippedFile } from './find.ts';
import { type Audited, markForks } from './forks.ts';
import { queueOf } from './queue.ts';
import type { SourceAudit } from './source.ts';
import { worstReportsFirst } from './totals.ts';

export type ScanOptions = Pick<FindOptions, 'paths' | 'agents'> &
  Filter & {
    settings: Settings;
    /** `done` and `total` count files; `alarmed`, the sessions so far that have an alarm. */
    onProgress?(progress: { done: number; total: number; alarmed: number }): void;
  };

export type Scan = {
  /** Worst first. */
  reports: SavedReport[];
  /** The findings in a fork's shared past, which another report has too. */
  repeated: Set<Finding>;
  skipped: SkippedFile[];
  /** Session files and sessions that the filter left out. */
  filteredOut: number;
  /** What went wrong in a detector, by file. The other detectors carried on. */
  faults: { path: string; message: string }[];
};

/** Audits saved sessions: the given files and folders, or the agents' own stores. */
export async function scan(host: Host, options: ScanOptions): Promise<Scan> {
  const { paths = [], agents, settings } = options;
  const cache = new ScanCache(host, settings);
  const { sources, skipped } = findSessions(host, { paths, agents, recognise: (path) => cache.recognise(path) });
  const wanted = sources.filter((source) => mayMatch(source, options));
  const audits = await auditNewestFirst(wanted, cache, options);
  const faults: Scan['faults'] = [];
  const kept: Audited[] = [];
  let filteredOut = sources.length - wanted.length;
  // In the order found, so that nothing depends on which thread was quicker.
  for (const source of wanted) {
    const { path } = source;
    const { audited = [], faults: messages = [], problem } = audits.get(source) ?? {};
    const named = problem !== undefined && paths.find((given) => resolve(host.cwd, given) === path);
    if (named)
      throw new UserError(
        `${named} cannot be read: ${problem}.`,
        'To pass over it, scan its folder: stopdigging scan FOLDER',
      );
    if (problem !== undefined) skipped.push({ path, problem });
    for (const message of messages) faults.push({ path, message });
    for (const one of audited) {
      if (matches(one.report, source, options)) kept.push(one);
      else filteredOut++;
    }
  }
  const { reports, repeated } = markForks(kept);
  return { reports: worstReportsFirst(reports), repeated, skipped, filteredOut, faults };
}

async function auditNewestFirst(
  sources: Source[],
  cache: ScanCache,
  options: ScanOptions,
): Promise<Map<Source, SourceAudit>> {
  const audits = new Map<Source, SourceAudit>();
  let alarmed = 0;
  const note = (source: Source, audit: SourceAudit): void => {
    audits.set(source, audit);
    alarmed += audit.audited.filter(
      ({ report }) => report.findings.some(isAlarm) && matches(report, source, options),
    ).length;
  };
  const due: { source: Source; at: number }[] = [];
  for (const source of sources) {
    const audited = cache.audited(source);
    if (audited) note(source, { audited, faults: [] });
    else due.push({ source, at: changedAt(source) });
  }
  // A scan of unchanged files does without the detectors.
  if (due.length > 0) {
    const newestFirst = due.sort((a, b) => b.at - a.at).map(({ source }) => source);
    const tell = (): void => options.onProgress?.({ done: audits.size, total: sources.length, alarmed });
    tell();
    const { auditAll } = await import('./threads.ts');
    await auditAll(queueOf(newestFirst, options.settings), (source, audit) => {
      note(source, audit);
      cache.keep(source, audit);
      tell();
    });
  }
  cache.save(options.settings.retention.days);
  return audits;
}
