import { join } from 'node:path';
import { appendLines, readLines } from '../system/lines.ts';
import type { Project } from '../system/project.ts';

const RECENT_BYTES = 128 * 1024;
/** A call that was never closed stops counting after this long: its agent was killed. */
const ABANDONED_MS = 20 * 60_000;

/** One line of the log by which sessions in one project see each other's calls. */
type Entry = {
  version: 1;
  at: number;
  session: string;
  /** Absent where the session has no call open any more. */
  call?: string;
  /** `shell` may write anywhere; a list is what an edit tool named. Absent where the call closes. */
  opens?: 'shell' | string[];
};

export const activityPath = (project: Project): string => join(project.stateDir, 'activity.jsonl');

export function logActivity(project: Project, entry: Omit<Entry, 'version' | 'at'>): void {
  appendLines(activityPath(project), [{ version: 1, at: Date.now(), ...entry }]);
}

/** What other sessions had open at any time since `since`. */
export function othersSince(project: Project, session: string, since: number): { shell: boolean; paths: string[] } {
  const entries = readLines(activityPath(project), { maxBytes: RECENT_BYTES }).records as Entry[];
  let open: Entry[] = [];
  for (const entry of entries) {
    if (entry.session === session) continue;
    if (entry.opens) open.push(entry);
    else if (entry.at < since)
      open = open.filter((other) => other.session !== entry.session || (entry.call && other.call !== entry.call));
  }
  const overlapping = open.filter(({ at }) => at > since - ABANDONED_MS).map(({ opens }) => opens);
  return {
    shell: overlapping.includes('shell'),
    paths: overlapping.flatMap((opens) => (Array.isArray(opens) ? opens : [])),
  };
}
