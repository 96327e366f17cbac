import { closeSync, fsyncSync, openSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf, UserError } from '../../base/system/errors.ts';
import { isInUse } from '../../base/system/file-system.ts';
import { listIfExists, makePrivateDir, readIfExists, writeAtomically } from '../../base/system/files.ts';
import type { Host } from '../../base/system/host.ts';
import { takeLock } from '../../base/system/lock.ts';
import type { Project } from '../../base/system/project.ts';
import { requireRoomForUndo } from '../../base/system/state-access.ts';
import { asNumber, asObject, parseJson } from '../../base/text/json.ts';
import { legible } from '../../base/text/names.ts';
import { registerProject } from '../journal/projects.ts';
import { type Conflict, planTakeBack, type TakeBack } from './take-back.ts';
import {
  applyWrites,
  asOnDisk,
  type Content,
  type FileWrite,
  type FolderWrite,
  folderMode,
  foldersOf,
  inspect,
  type Owner,
  readContent,
  removeDrafts,
  sameContent,
} from './work-tree.ts';

const CHANGE_VERSION = 1;

/** Where a version's bytes lie in files.bin. */
type Stored = { at: number; length: number; mode: string } | null;

type ChangeRecord = {
  version: number;
  at: number;
  /** Counts the project's changes as they are applied: clocks get set back. Absent from early records. */
  order?: number;
  what: string;
  undone?: boolean;
  /** Of a rewind: the journal of the session, and of the one that it made. */
  journals?: string[];
  files: { path: string; from: Stored; to: Stored }[];
  /** The folders on the way to those files, and those whose permissions changed. */
  folders?: FolderWrite[];
  owners?: [path: string, Owner][];
};

export const changesDir = (project: Project): string => join(project.stateDir, 'changes');

/** A folder for one change of ours. It is made when something is saved in it. */
export function newChangeDir(project: Project): string {
  const time = new Date().toISOString().replace(/\D/g, '');
  return join(changesDir(project), `${time}-${Math.random().toString(36).slice(2, 8)}`);
}

type Applied = { dir: string; record: ChangeRecord };

const isSound = (record: ChangeRecord): boolean => record.version === CHANGE_VERSION && Array.isArray(record.files);

/** Our changes, the one applied last first. A record may be damaged. */
function appliedChanges(project: Project): Applied[] {
  const changes = listIfExists(changesDir(project))
    .sort()
    .reverse()
    .flatMap((name) => {
      const dir = join(changesDir(project), name);
      const text = readIfExists(join(dir, 'change.json'));
      // Without that file, the change was cut short before it touched the project.
      return text === undefined ? [] : { dir, record: asObject(parseJson(text)) as ChangeRecord };
    });
  const sound = changes
    .filter(({ record }) => isSound(record))
    .sort(({ record: a }, { record: b }) => (b.order ?? 0) - (a.order ?? 0) || b.at - a.at);
  // A damaged record has no number, so it is ordered by its folder's name.
  return changes.map((change) => (isSound(change.record) && sound.shift()) || change);
}

export const isUndone = (dir: string): boolean =>
  asObject(parseJson(readIfExists(join(dir, 'change.json')) ?? '')).undone === true;

function exclusively<Result>(project: Project, work: () => Result): Result {
  requireRoomForUndo(project);
  makePrivateDir(changesDir(project));
  const release = takeLock(join(project.stateDir, 'changes.lock'), { waitMs: 2000, staleMs: 10 * 60_000 });
  if (!release)
    throw new UserError(
      'Another stopdigging command is changing the files of this project.',
      'Let it finish, then run this again.',
    );
  try {
    return work();
  } catch (error) {
    if (!isInUse(error)) throw error;
    throw new UserError(
      `Windows refused a change, so only some files may have changed: ${messageOf(error)}`,
      'Close the program that has the file open, or for a link turn on Developer Mode. Then run this again.',
    );
  } finally {
    release();
  }
}

/** A preview can stay on the screen for minutes. */
export function assertUnchanged({ root }: Project, writes: readonly FileWrite[]): void {
  const moved = writes.find(({ path, from }) => !sameContent(readContent(root, path), from));
  if (moved)
    throw new UserError(`${moved.path} changed in the meantime. Nothing was changed.`, 'Run the command again.');
}

export type FileChangeRequest = {
  /** For people: "the rewind to step 4". */
  what: string;
  writes: readonly FileWrite[];
  folders?: readonly FolderWrite[];
  dir?: string;
  /** Folders that end up empty are removed if they were made after this time. */
  foldersSince?: number;
  journals?: string[];
};

/** What `undo` needs besides the files' contents. */
function surroundings(
  { root }: Project,
  writes: readonly FileWrite[],
  planned: readonly FolderWrite[],
): Pick<ChangeRecord, 'folders' | 'owners'> {
  const modes = new Map(planned.map(({ path, to }) => [path, to]));
  const paths = [...new Set([...writes.flatMap(({ path }) => foldersOf(path)), ...modes.keys()])];
  const folders = paths.map((path) => {
    const from = folderMode(root, path);
    return { path, from, to: modes.get(path) ?? from };
  });
  const owners = [...paths, ...writes.map(({ path }) => path)].flatMap((path): [string, Owner][] => {
    const stats = inspect(root, path);
    return stats ? [[path, { uid: stats.uid, gid: stats.gid }]] : [];
  });
  return { folders, owners };
}

/** The one way that stopdigging changes a project's files. Both sides are on disk first, so `undo` works after a kill. */
export function changeFiles(
  project: Project,
  { what, writes, folders = [], dir = newChangeDir(project), foldersSince = 0, journals }: FileChangeRequest,
): void {
  exclusively(project, () => {
    assertUnchanged(project, writes);
    const order =
      1 + appliedChanges(project).reduce((most, { record }) => Math.max(most, asNumber(record.order) ?? 0), 0);
    makePrivateDir(dir);
    registerProject(project);
    const data = openSync(join(dir, 'files.bin'), 'w', 0o600);
    let at = 0;
    const store = (content: Content): Stored => {
      if (!content) return null;
      writeFileSync(data, content.bytes);
      at += content.bytes.length;
      return { at: at - content.bytes.length, length: content.bytes.length, mode: content.mode };
    };
    try {
      const files = writes.map(({ path, from, to }) => ({ path, from: store(from), to: store(asOnDisk(to)) }));
      fsyncSync(data);
      writeAtomically(
        join(dir, 'change.json'),
        JSON.stringify({
          version: CHANGE_VERSION,
          at: Date.now(),
          order,
          what,
          journals,
          files,
          ...surroundings(project, writes, folders),
        } satisfies ChangeRecord),
      );
    } finally {
      closeSync(data);
    }
    applyWrites(project.root, writes, { since: foldersSince, folders });
  });
}

/** Writes each conflict's proposal under `dir`, and returns where. */
export function saveProposals(dir: string, conflicts: readonly Conflict[]): string {
  const folder = join(dir, 'conflicts');
  for (const { path, proposal } of conflicts) if (proposal) writeAtomically(join(folder, legible(path)), proposal);
  return folder;
}

export type UndoPlan = TakeBack & Applied & { folders: FolderWrite[] };

/** A folder's permissions go back unless someone has changed them since. */
function foldersBack({ root }: Project, { folders = [] }: ChangeRecord): FolderWrite[] {
  return folders.flatMap(({ path, from, to }) => {
    const now = folderMode(root, path);
    return now !== from && (now === null || from === null || now === to) ? { path, from: now, to: from } : [];
  });
}

/** Plans taking back our latest change that has not been undone. Edits made since then stay. */
export function planUndo(host: Host, project: Project): UndoPlan {
  for (const { dir, record } of appliedChanges(project)) {
    if (record.undone) continue;
    const damaged = new UserError(
      `The record in ${dir} is damaged, or from a newer stopdigging. Nothing was changed.`,
      'To pass over it, move that folder away.',
    );
    if (!isSound(record)) throw damaged;
    const data = readFileSync(join(dir, 'files.bin'));
    const load = (stored: Stored): Content => {
      if (stored && stored.at + stored.length > data.length) throw damaged;
      return stored && { bytes: data.subarray(stored.at, stored.at + stored.length), mode: stored.mode };
    };
    const changes = new Map(
      record.files.map(({ path, from, to }) => [path, [{ before: load(from), after: load(to) }]]),
    );
    return { ...planTakeBack(host, project.root, changes), dir, record, folders: foldersBack(project, record) };
  }
  throw new UserError('There is nothing to undo in this project.', 'To go back in a session, run: stopdigging rewind');
}

export function applyUndo(project: Project, { dir, record, writes, conflicts, folders }: UndoPlan): void {
  exclusively(project, () => {
    assertUnchanged(project, writes);
    saveProposals(dir, conflicts);
    removeDrafts(
      project.root,
      record.files.map(({ path }) => path),
    );
    applyWrites(project.root, writes, {
      // A record that lists its folders says which it made, whatever the clock did.
      since: record.folders ? Number.POSITIVE_INFINITY : record.at - 20,
      folders,
      owners: new Map(record.owners),
    });
    writeAtomically(join(dir, 'change.json'), JSON.stringify({ ...record, undone: true }));
  });
}
