import { join } from 'node:path';
import { appendLines, readLines } from '../../base/system/lines.ts';
import type { Project } from '../../base/system/project.ts';
import { isWithin } from '../../base/text/paths.ts';

const RECENT_BYTES = 512 * 1024;
/** A call that was never closed stops counting after this long: its agent was killed, or its job has ended unseen. */
const ABANDONED_MS = 30 * 60_000;

/** One line of the log by which sessions see each other's calls. There is one log, since projects can lie inside each other. */
type Entry = {
  version: 2;
  at: number;
  session: string;
  /** Absent where the session has no call open any more. */
  call?: string;
  /** Absent where the call closes. Paths are absolute. */
  opens?: {
    /** A command may write anywhere in its project. An edit has no root. */
    root?: string;
    /** What the call names. */
    paths: string[];
    /** It goes on in the background, so only time ends it. */
    job?: boolean;
  };
};

export const activityPath = (project: Project): string => join(project.stateDir, '../../activity.jsonl');

export function logActivity(project: Project, entry: Omit<Entry, 'version' | 'at'>): void {
  appendLines(activityPath(project), [{ version: 2, at: Date.now(), ...entry }]);
}

/** Where other sessions may have written: the files that they edited, and the folders in which they ran something. */
export type Others = { files: string[]; folders: string[] };

/** What other sessions had open in this project at any time from `since` to `until`. */
export function othersSince(project: Project, session: string, since: number, until = Date.now()): Others {
  const entries = readLines(activityPath(project), { maxBytes: RECENT_BYTES }).records as Entry[];
  const open = new Map<string, Entry[]>();
  for (const entry of entries) {
    if (entry.session === session || entry.at > until) continue;
    const known = open.get(entry.session) ?? [];
    const isClosed = ({ call, opens }: Entry): boolean => !opens?.job && (!entry.call || call === entry.call);
    if (entry.opens) open.set(entry.session, [...known, entry]);
    else if (entry.at < since)
      open.set(
        entry.session,
        known.filter((other) => !isClosed(other)),
      );
  }
  const calls = [...open.values()].flat().flatMap(({ at, opens }) => (at > since - ABANDONED_MS && opens) || []);
  return {
    files: calls.flatMap(({ root, paths }) => (root ? [] : paths)),
    folders: calls
      .flatMap(({ root, paths }) => (root ? [root, ...paths] : []))
      .filter((path) => isWithin(path, project.root)),
  };
}
