import type { Source } from '../../agents/saved/format.ts';
import { formatNamed } from '../../agents/saved/recognise.ts';
import { messageOf } from '../../base/system/errors.ts';
import type { Settings } from '../../events/settings/settings.ts';
import { auditSession } from './audit.ts';
import { type Audited, follow } from './forks.ts';
import { readSessions } from './read.ts';

/** `faults` are what went wrong in detectors. With a `problem`, the file could not be read. */
export type SourceAudit = { audited: Audited[]; faults: string[]; problem?: string };

/** Audits each session of one file. */
export async function auditSource(source: Source, settings: Settings): Promise<SourceAudit> {
  const faults = new Set<string>();
  const onFault = (error: unknown): void => void faults.add(messageOf(error));
  const audited: Audited[] = [];
  try {
    for await (const session of readSessions(source)) {
      const trail = formatNamed(source.format).copiesPast && { marks: [], steps: [], tokens: [] };
      const report = await auditSession(session, { settings, onFault, onEvent: trail && follow(trail) });
      // As a copy, the report holds on to none of the long texts that its strings were cut from.
      audited.push(JSON.parse(JSON.stringify({ report, trail })));
    }
  } catch (error) {
    return { audited: [], faults: [], problem: messageOf(error) };
  }
  return { audited, faults: [...faults] };
}
