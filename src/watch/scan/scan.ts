import { resolve } from 'node:path';
import type { Source } from '../../agents/saved/format.ts';
import { formatNamed } from '../../agents/saved/recognise.ts';
import { messageOf, UserError } from '../../base/system/errors.ts';
import type { Host } from '../../base/system/host.ts';
import type { Finding } from '../../events/finding.ts';
import type { Settings } from '../../events/settings/settings.ts';
import type { SavedReport } from './audit.ts';
import { ScanCache } from './cache.ts';
import { type Filter, matches, mayMatch } from './filter.ts';
import { type FindOptions, findSessions, type SkippedFile } from './find.ts';
import { type Audited, follow, markForks } from './forks.ts';
import { readSessions } from './read.ts';
import { worstFirst } from './totals.ts';

export type ScanOptions = Pick<FindOptions, 'paths' | 'agents'> &
  Filter & {
    settings: Settings;
    onProgress?(done: number, total: number, path: string): void;
  };

export type Scan = {
  /** Worst first. */
  reports: SavedReport[];
  /** The findings in a fork's shared past, which another report has too. */
  repeated: Set<Finding>;
  skipped: SkippedFile[];
  /** OpenedSession files and sessions that the filter left out. */
  filteredOut: number;
  /** What went wrong in a detector, by file. The other detectors carried on. */
  faults: { path: string; message: string }[];
};

/** Audits saved sessions: the given files and folders, or the agents' own stores. */
export async function scan(host: Host, options: ScanOptions): Promise<Scan> {
  const { paths = [], agents, settings, onProgress } = options;
  const cache = new ScanCache(host, settings);
  const { sources, skipped } = findSessions(host, { paths, agents, recognise: (path) => cache.recognise(path) });
  const wanted = sources.filter((source) => mayMatch(source, options));
  const faults: Scan['faults'] = [];
  const kept: Audited[] = [];
  let filteredOut = sources.length - wanted.length;
  for (const [index, source] of wanted.entries()) {
    onProgress?.(index, wanted.length, source.path);
    try {
      for (const audited of await cache.audited(source, () => auditSource(source, settings, faults))) {
        if (matches(audited.report, source, options)) kept.push(audited);
        else filteredOut++;
      }
    } catch (error) {
      const named = paths.find((path) => resolve(host.cwd, path) === source.path);
      if (named)
        throw new UserError(
          `${named} cannot be read: ${messageOf(error)}.`,
          'To pass over it, scan its folder: stopdigging scan FOLDER',
        );
      skipped.push({ path: source.path, problem: messageOf(error) });
    }
  }
  cache.save(settings.retention.days);
  const { reports, repeated } = markForks(kept);
  return { reports: worstFirst(reports), repeated, skipped, filteredOut, faults };
}

async function auditSource(
  source: Source,
  settings: Settings,
  faults: Scan['faults'],
): Promise<{ audited: Audited[]; keep: boolean }> {
  // A scan of unchanged files does without the detectors.
  const { auditSession } = await import('./audit.ts');
  const messages = new Set<string>();
  const audited: Audited[] = [];
  for await (const session of readSessions(source)) {
    const trail = formatNamed(source.format).copiesPast && { marks: [], steps: [], tokens: [] };
    const onFault = (error: unknown): void => void messages.add(messageOf(error));
    const report = await auditSession(session, { settings, onFault, onEvent: trail && follow(trail) });
    // As a copy, the report holds on to none of the long texts that its strings were cut from.
    audited.push(JSON.parse(JSON.stringify({ report, trail })));
  }
  for (const message of messages) faults.push({ path: source.path, message });
  return { audited, keep: messages.size === 0 };
}
