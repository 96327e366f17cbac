// A session's latest rewind is kept beside its journal, so that the way on can be shown again.
import { readIfExists, writeAtomically } from '../../base/system/files.ts';
import { asObject, parseJson } from '../../base/text/json.ts';
import { isUndone } from '../../store/changes/undo.ts';
import type { RewindResult } from './rewind.ts';

const VERSION = 1;

export type RewindRecord = {
  at: number;
  /** The folder of its change to the files. */
  dir: string;
  /** How many steps the session had. */
  steps: number;
  /** The user's correction, as typed. */
  message?: string;
  result: RewindResult;
};

const pathOf = (journal: string): string => journal.replace(/\.jsonl$/, '.rewind.json');

export function saveRewind(journal: string, record: RewindRecord): void {
  writeAtomically(pathOf(journal), JSON.stringify({ version: VERSION, ...record }));
}

export function latestRewind(journal: string): (RewindRecord & { undone: boolean }) | undefined {
  const { version, ...stored } = asObject(parseJson(readIfExists(pathOf(journal)) ?? ''));
  const record = stored as RewindRecord;
  if (version !== VERSION || typeof record.dir !== 'string' || !Array.isArray(record.result?.resume)) return undefined;
  return { ...record, undone: isUndone(record.dir) };
}
