import type { Host } from '../../base/system/host.ts';
import type { SavedReport } from './audit.ts';
import { findSessions } from './find.ts';
import { type OpenedSession, readSessions } from './read.ts';

/** Each report with its session's events, read again: a scan keeps none of them. */
export async function* reread(host: Host, reports: SavedReport[]): AsyncGenerator<[SavedReport, OpenedSession]> {
  const wanted = new Map(reports.map((report) => [`${report.file}\0${report.session}`, report]));
  const files = new Set(reports.flatMap(({ file }) => file ?? []));
  for (const source of [...files].flatMap((file) => findSessions(host, { paths: [file] }).sources)) {
    for await (const session of readSessions(source)) {
      const key = `${session.file}\0${session.session}`;
      const report = wanted.get(key);
      wanted.delete(key);
      if (report) yield [report, session];
    }
  }
}
