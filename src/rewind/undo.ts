import { closeSync, fsyncSync, openSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { UserError } from '../system/errors.ts';
import { listIfExists, makePrivateDir, readIfExists, writeAtomically } from '../system/files.ts';
import type { Host } from '../system/host.ts';
import { takeLock } from '../system/lock.ts';
import type { Project } from '../system/project.ts';
import { asObject, parseJson } from '../text/json.ts';
import { type Conflict, planTakeBack, type TakeBack } from './take-back.ts';
import { applyWrites, type Content, type FileWrite, readContent, removeDrafts, sameContent } from './work-tree.ts';

const CHANGE_VERSION = 1;

/** Where a version's bytes lie in files.bin. */
type Stored = { at: number; length: number; mode: string } | null;

type ChangeRecord = {
  version: number;
  at: number;
  what: string;
  undone?: boolean;
  files: { path: string; from: Stored; to: Stored }[];
};

export const changesDir = (project: Project): string => join(project.stateDir, 'changes');

/** A folder for one change of ours, named so that the latest sorts last. It is made when something is saved in it. */
export const newChangeDir = (project: Project): string =>
  join(changesDir(project), `${new Date().toISOString().replace(/\D/g, '')}-${process.pid}`);

function exclusively<Result>(project: Project, work: () => Result): Result {
  makePrivateDir(changesDir(project));
  const release = takeLock(join(project.stateDir, 'changes.lock'), { waitMs: 2000, staleMs: 10 * 60_000 });
  if (!release)
    throw new UserError(
      'Another stopdigging command is changing the files of this project.',
      'Let it finish, then run this again.',
    );
  try {
    return work();
  } finally {
    release();
  }
}

/** A preview can stay on the screen for minutes. */
function assertUnchanged({ root }: Project, writes: readonly FileWrite[]): void {
  const moved = writes.find(({ path, from }) => !sameContent(readContent(root, path), from));
  if (moved)
    throw new UserError(`${moved.path} changed in the meantime. Nothing was changed.`, 'Run the command again.');
}

export type FileChangeRequest = {
  /** For people: "the rewind to step 4". */
  what: string;
  writes: readonly FileWrite[];
  dir?: string;
  /** Folders that end up empty are removed if they were made after this time. */
  foldersSince?: number;
};

/** The one way that stopdigging changes a project's files. Both sides are on disk first, so `undo` works after a kill. */
export function changeFiles(
  project: Project,
  { what, writes, dir = newChangeDir(project), foldersSince = 0 }: FileChangeRequest,
): void {
  exclusively(project, () => {
    assertUnchanged(project, writes);
    makePrivateDir(dir);
    const data = openSync(join(dir, 'files.bin'), 'w', 0o600);
    let at = 0;
    const store = (content: Content): Stored => {
      if (!content) return null;
      writeFileSync(data, content.bytes);
      at += content.bytes.length;
      return { at: at - content.bytes.length, length: content.bytes.length, mode: content.mode };
    };
    try {
      const files = writes.map(({ path, from, to }) => ({ path, from: store(from), to: store(to) }));
      fsyncSync(data);
      writeAtomically(
        join(dir, 'change.json'),
        JSON.stringify({ version: CHANGE_VERSION, at: Date.now(), what, files } satisfies ChangeRecord),
      );
    } finally {
      closeSync(data);
    }
    applyWrites(project.root, writes, foldersSince);
  });
}

/** Writes each conflict's proposal under `dir`, and returns where. */
export function saveProposals(dir: string, conflicts: readonly Conflict[]): string {
  const folder = join(dir, 'conflicts');
  for (const { path, proposal } of conflicts) if (proposal) writeAtomically(join(folder, path), proposal);
  return folder;
}

export type UndoPlan = TakeBack & { dir: string; record: ChangeRecord };

/** Plans taking back our latest change that has not been undone. Edits made since then stay. */
export function planUndo(host: Host, project: Project): UndoPlan {
  for (const name of listIfExists(changesDir(project)).sort().reverse()) {
    const dir = join(changesDir(project), name);
    const text = readIfExists(join(dir, 'change.json'));
    // Without that file, the change was cut short before it touched the project.
    if (text === undefined) continue;
    const record = asObject(parseJson(text)) as ChangeRecord;
    if (record.undone) continue;
    const damaged = new UserError(
      `The record in ${dir} is damaged, or from a newer stopdigging. Nothing was changed.`,
      'To pass over it, move that folder away.',
    );
    if (record.version !== CHANGE_VERSION || !Array.isArray(record.files)) throw damaged;
    const data = readFileSync(join(dir, 'files.bin'));
    const load = (stored: Stored): Content => {
      if (stored && stored.at + stored.length > data.length) throw damaged;
      return stored && { bytes: data.subarray(stored.at, stored.at + stored.length), mode: stored.mode };
    };
    const changes = new Map(
      record.files.map(({ path, from, to }) => [path, [{ before: load(from), after: load(to) }]]),
    );
    return { ...planTakeBack(host, project.root, changes), dir, record };
  }
  throw new UserError('There is nothing to undo in this project.', 'To go back in a session, run: stopdigging rewind');
}

export function applyUndo(project: Project, { dir, record, writes, conflicts }: UndoPlan): void {
  exclusively(project, () => {
    assertUnchanged(project, writes);
    saveProposals(dir, conflicts);
    removeDrafts(
      project.root,
      record.files.map(({ path }) => path),
    );
    applyWrites(project.root, writes, record.at - 20);
    writeAtomically(join(dir, 'change.json'), JSON.stringify({ ...record, undone: true }));
  });
}
