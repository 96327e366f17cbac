import { existsSync, writeFileSync } from 'node:fs';
import { codeOf, UserError } from '../../base/system/errors.ts';
import { readIfExists, writeAtomically } from '../../base/system/files.ts';
import type { Project } from '../../base/system/project.ts';
import { asNumber, asObject, asText, parseJson } from '../../base/text/json.ts';
import { type JournalFile, listJournals } from '../../store/journal/journal.ts';

const VERSION = 1;
/** An agent that is killed reports no end. After this much silence, its session counts as over. */
const QUIET_MS = 6 * 3600_000;

/** How far a journal has been exported. Keys rather than a count, so that new settings or detectors shift nothing. */
export type ExportCursor = {
  /** The journal's size at the last export that wholly arrived. */
  bytes: number;
  /** That export had the root span. */
  closed: boolean;
  sent: Set<string>;
  /** The last export did not wholly arrive. */
  failed: boolean;
};

const pathOf = (journal: string): string => journal.replace(/\.jsonl$/, '.otlp.json');

/** Only journals with a cursor are exported, so switching telemetry on does not send the sessions before it. */
export function enrol(journal: string): void {
  try {
    writeFileSync(pathOf(journal), JSON.stringify({ version: VERSION }), { flag: 'wx', mode: 0o600 });
  } catch (error) {
    if (codeOf(error) !== 'EEXIST') throw error;
  }
}

/** A damaged cursor starts over: a repeat has the same ids, and a gap could not be mended. */
export function readCursor(journal: string): ExportCursor {
  const { version, bytes, closed, sent, failed } = asObject(parseJson(readIfExists(pathOf(journal)) ?? ''));
  if ((asNumber(version) ?? 0) > VERSION) {
    throw new UserError(
      `${pathOf(journal)} was written by a newer stopdigging.`,
      'Upgrade stopdigging, then run: stopdigging doctor',
    );
  }
  return {
    bytes: asNumber(bytes) ?? 0,
    closed: closed === true,
    sent: new Set(Array.isArray(sent) ? sent.map(asText) : []),
    failed: failed === true,
  };
}

export function writeCursor(journal: string, cursor: ExportCursor): void {
  writeAtomically(pathOf(journal), JSON.stringify({ version: VERSION, ...cursor, sent: [...cursor.sent] }));
}

export const enrolledJournals = (project: Project): JournalFile[] =>
  listJournals(project).filter(({ path }) => existsSync(pathOf(path)));

export const isQuiet = ({ modifiedAt }: JournalFile): boolean => Date.now() - modifiedAt > QUIET_MS;

export const isDue = (file: JournalFile, { bytes, closed, failed }: ExportCursor): boolean =>
  failed || file.size !== bytes || (!closed && isQuiet(file));
