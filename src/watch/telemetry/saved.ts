import { statSync } from 'node:fs';
import type { Settings } from '../../events/settings/settings.ts';
import { auditSession, type SavedReport } from '../scan/audit.ts';
import type { OpenedSession } from '../scan/read.ts';
import { type Items, SessionTrace } from './trace.ts';

/** A saved session's spans, with the findings of its report, which may include the judge's. */
export async function savedItems(report: SavedReport, session: OpenedSession, settings: Settings): Promise<Items> {
  const trace = new SessionTrace({
    agent: report.agent,
    session: report.session,
    origin: session.file,
    project: report.project,
    // Some formats record no times.
    startedAt: Date.parse(report.startedAt ?? '') || Math.floor(statSync(session.file).mtimeMs),
    inheritedSteps: report.inherited?.steps,
    saved: true,
    content: Boolean(settings.telemetry?.content),
  });
  await auditSession(session, {
    settings,
    onMoment: trace.addMoment,
    onEvent: (event) => trace.addRecord(event),
    // The scan has reported them.
    onFault() {},
  });
  return trace.items(report, true);
}

/** One session can lie in several files, such as an archived copy. This passes each of its spans and findings once. */
export function withoutRepeats(reports: readonly SavedReport[]): (report: SavedReport, items: Items) => Items {
  const [sessions, repeated, passed] = [new Set<string>(), new Set<string>(), new Set<string>()];
  for (const { session } of reports) (sessions.has(session) ? repeated : sessions).add(session);
  const isNew = ({ traceId, key }: { traceId: string; key: string }): boolean =>
    !passed.has(traceId + key) && Boolean(passed.add(traceId + key));
  return ({ session }, items) =>
    repeated.has(session) ? { traces: items.traces.filter(isNew), logs: items.logs.filter(isNew) } : items;
}
