import { statSync } from 'node:fs';
import { join } from 'node:path';
import { UserError } from '../../base/system/errors.ts';
import { listIfExists } from '../../base/system/files.ts';
import { appendLines, readLines } from '../../base/system/lines.ts';
import type { Project } from '../../base/system/project.ts';
import { fingerprint } from '../../base/text/hash.ts';
import type { Event } from '../../events/event.ts';
import { isWellFormed } from './shape.ts';

export const JOURNAL_VERSION = 1;

/** The first line. It is written again when a field changes, and the last one counts. */
export type Header = {
  type: 'journal';
  version: number;
  agent: string;
  session: string;
  root: string;
  startedAt: number;
  /** The agent's own record of the session. */
  transcript?: string;
  /** Where the agent was started, if not at the root. */
  cwd?: string;
  /** The agent's process, where it says. */
  pid?: number;
  /** The rewind that made this session. */
  parent?: { session: string; step: number };
};

/** How far the agent's transcript has been read. */
export type Cursor = { type: 'cursor'; offset: number };

/** The agent has stopped without ending its turn: the user broke in, or its process ended. */
export type Idle = { type: 'idle'; at: number; reason: 'interrupt' | 'end' };

export type JournalRecord = (Header | Cursor | Idle | Event) & {
  /** The other work tree in which it happened. */
  elsewhere?: string;
};

export const sessionsDir = (project: Project): string => join(project.stateDir, 'sessions');

export function journalPath(project: Project, agent: string, session: string): string {
  const name = /^[\w-]{1,80}$/.test(session)
    ? session
    : `${session.replace(/[^\w-]/g, '_').slice(0, 40)}-${fingerprint(session)}`;
  return join(sessionsDir(project), `${agent}.${name}.jsonl`);
}

/** A rewind leaves the kept steps here. They become the new session's journal when that session really starts. */
export const seedPathOf = (journal: string): string => journal.replace(/\.jsonl$/, '.seed');

export const appendToJournal = (path: string, records: readonly JournalRecord[]): void => appendLines(path, records);

/** Lines that are damaged are counted and passed over; so are records of a kind that a later release added. */
export function readJournal(path: string, offset = 0): { records: JournalRecord[]; end: number; damaged: number } {
  const lines = readLines(path, { offset });
  const records = lines.records.filter(isWellFormed) as JournalRecord[];
  if (records.some((record) => record.type === 'journal' && record.version > JOURNAL_VERSION)) {
    throw new UserError(
      `${path} was written by a newer stopdigging.`,
      'Upgrade stopdigging, then run: stopdigging doctor',
    );
  }
  return { records, end: lines.end, damaged: lines.damaged + lines.records.length - records.length };
}

export type JournalFile = { path: string; agent: string; name: string; modifiedAt: number; size: number };

/** A project's journals, the latest first. */
export function listJournals(project: Project): JournalFile[] {
  const dir = sessionsDir(project);
  return listIfExists(dir)
    .flatMap((file) => {
      const [, agent, name] = /^([\w-]+)\.([\w-]+)\.jsonl$/.exec(file) ?? [];
      const stats = agent && statSync(join(dir, file), { throwIfNoEntry: false });
      return stats && name ? { path: join(dir, file), agent, name, modifiedAt: stats.mtimeMs, size: stats.size } : [];
    })
    .sort((a, b) => b.modifiedAt - a.modifiedAt);
}
