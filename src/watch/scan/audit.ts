import type { EngineOptions } from '../../engine/engine.ts';
import type { Event } from '../../events/event.ts';
import type { Report } from '../../events/finding.ts';
import type { Settings } from '../../events/settings/settings.ts';
import { Session } from '../session.ts';
import type { OpenedSession } from './read.ts';

export type SavedReport = Report & {
  /** Records that were damaged, too large or of an unknown type. */
  skippedRecords?: number;
  /** Those of them that were too large. */
  largeRecords?: number;
  /** The past that a fork shares with another session of the same scan. The other figures include it. */
  inherited?: { steps: number; toolCalls: number; tokens: number };
};

export type AuditOptions = Pick<EngineOptions, 'onMoment' | 'onFault'> & {
  settings: Settings;
  /** Told of each event once it is folded, with the number of the latest step. */
  onEvent?(event: Event, step: number): void;
};

/** Runs one saved session through the detectors. */
export async function auditSession(saved: OpenedSession, { onEvent, ...options }: AuditOptions): Promise<SavedReport> {
  const { agent, session, file, project, gaps } = saved;
  const audit = new Session({ ...options, session, root: project, saved: true });
  for (const event of saved.events) {
    await audit.observe(event);
    onEvent?.(event, audit.engine.state.steps);
  }
  const report = audit.report({ agent, file });
  return {
    ...report,
    toolCalls: report.toolCalls - gaps.impliedCalls,
    skippedRecords: gaps.skippedRecords || undefined,
    largeRecords: gaps.largeRecords,
  };
}
