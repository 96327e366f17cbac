import { hash } from 'node:crypto';
import {
  chmodSync,
  lchownSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  readlinkSync,
  renameSync,
  rmdirSync,
  rmSync,
  type Stats,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { modeOnDisk, replaceFile } from '../../base/system/file-system.ts';
import { entriesIn } from '../../base/system/files.ts';
import { folded, spellingIn } from '../../base/system/letter-case.ts';
import { dirname, join } from '../../base/system/path.ts';
import { osPath } from '../../base/text/names.ts';

/** A file's bytes, or a link's target, with its type and permissions in octal. Null is "no such file". */
export type Content = { bytes: Buffer; mode: string } | null;

export type FileWrite = { path: string; from: Content; to: Content };

/** A folder's permissions. Null is "no such folder". */
export type FolderWrite = { path: string; from: number | null; to: number | null };

export type Owner = { uid: number; gid: number };

export const LINK_MODE = '120000';
/** One fixed name, so that a draft left by a kill is found and removed by the next run. */
const DRAFT_NAME = '.stopdigging-draft';
const OWNER_ACCESS = 0o700;

export const sameContent = (a: Content, b: Content): boolean =>
  a && b ? a.mode === b.mode && a.bytes.equals(b.bytes) : a === b;

/** As it will read once it has been written. */
export const asOnDisk = (content: Content): Content =>
  content && content.mode !== LINK_MODE
    ? { bytes: content.bytes, mode: modeOnDisk(Number.parseInt(content.mode, 8)).toString(8) }
    : content;

export const isText = (content: Content): boolean =>
  !content || (content.mode !== LINK_MODE && !content.bytes.subarray(0, 8000).includes(0));

/** The folders that lead to a path, outermost first. */
export const foldersOf = (path: string): string[] =>
  dirname(path) === '.' ? [] : [...foldersOf(dirname(path)), dirname(path)];

const at = (...parts: string[]): string | Buffer => osPath(join(...parts));

/** Never through a link: a folder that has become one must not lead a write out of the project. */
export function inspect(root: string, path: string): Stats | undefined {
  const look = (part: string): Stats | undefined => lstatSync(at(root, part), { throwIfNoEntry: false });
  return foldersOf(path).every((folder) => look(folder)?.isDirectory()) ? look(path) : undefined;
}

/** A file whose name differs in case is another file, even where this path would open it. */
export function readContent(root: string, path: string): Content {
  const stats = inspect(root, path);
  if (stats && spellingIn(root)(path) !== path) return null;
  if (stats?.isSymbolicLink()) return { bytes: readlinkSync(at(root, path), 'buffer'), mode: LINK_MODE };
  return stats?.isFile() ? { bytes: readFileSync(at(root, path)), mode: stats.mode.toString(8) } : null;
}

export function folderMode(root: string, path: string): number | null {
  const stats = inspect(root, path);
  return stats?.isDirectory() ? stats.mode & 0o7777 : null;
}

/** Whether something that is not itself being removed stands where this file must go. */
export function isBlocked(root: string, path: string, removed: ReadonlySet<string>): boolean {
  const spelt = spellingIn(root);
  if (foldersOf(path).some((folder) => inspect(root, folder)?.isDirectory() === false && !removed.has(spelt(folder))))
    return true;
  const staysFilled = (folder: string): boolean =>
    entriesIn(join(root, folder)).some((entry) =>
      entry.isDirectory() ? staysFilled(`${folder}/${entry.name}`) : !removed.has(`${folder}/${entry.name}`),
    );
  const stats = inspect(root, path);
  if (!stats) return false;
  if (stats.isDirectory()) return staysFilled(spelt(path));
  return spelt(path) === path ? !stats.isFile() && !stats.isSymbolicLink() : !removed.has(spelt(path));
}

function removeEmptyTree(folder: string): void {
  for (const entry of entriesIn(folder)) if (entry.isDirectory()) removeEmptyTree(join(folder, entry.name));
  rmdirSync(at(folder));
}

export function removeDrafts(root: string, paths: readonly string[]): void {
  for (const draft of new Set(paths.map((path) => join(dirname(path), DRAFT_NAME))))
    if (inspect(root, draft)) rmSync(at(root, draft));
}

/** Only root may give a file away, anyone may choose among their own groups, and only an owner may set a mode. */
function ifPermitted(change: () => void): boolean {
  try {
    change();
    return true;
  } catch {
    return false;
  }
}

function setOwner(path: string | Buffer, { uid, gid }: Owner): void {
  if (!ifPermitted(() => lchownSync(path, uid, gid))) ifPermitted(() => lchownSync(path, -1, gid));
}

export type Circumstances = {
  /** When the changes that are being taken back began. Zero where that is not known. */
  since: number;
  folders?: readonly FolderWrite[];
  /** Who owned a file or folder, where that was recorded. */
  owners?: ReadonlyMap<string, Owner>;
};

/** A file keeps its owner. One that is gone, or that the agent replaced with its own, is its folder's owner's. */
function ownerOf(root: string, path: string, { since, owners }: Circumstances): Owner | undefined {
  const stats = inspect(root, path);
  const isReplacement = stats && since > 0 && stats.birthtimeMs >= since && stats.uid === process.geteuid?.();
  if (owners?.has(path) || (stats && !isReplacement)) return owners?.get(path) ?? stats;
  const folder = inspect(root, dirname(path));
  return folder?.uid === process.geteuid?.() ? stats : folder;
}

function writeFile(root: string, path: string, to: NonNullable<Content>, how: Circumstances): void {
  const draft = at(root, dirname(path), DRAFT_NAME);
  if (inspect(root, path)?.isDirectory()) removeEmptyTree(join(root, path));
  for (const folder of foldersOf(path)) {
    if (inspect(root, folder)?.isDirectory()) continue;
    const owner = ownerOf(root, folder, how);
    // As private as it will be, from the start.
    const mode = how.folders?.find((planned) => planned.path === folder)?.to ?? 0o777;
    mkdirSync(at(root, folder), { mode: mode | OWNER_ACCESS });
    if (owner) setOwner(at(root, folder), owner);
  }
  if (to.mode === LINK_MODE) symlinkSync(to.bytes, draft);
  else writeFileSync(draft, to.bytes, { mode: 0o600, flag: 'wx' });
  const owner = ownerOf(root, path, how);
  // The owner is set before the mode, because changing it clears the set-id bits.
  if (owner) setOwner(draft, owner);
  if (to.mode !== LINK_MODE) chmodSync(draft, Number.parseInt(to.mode, 8) & 0o7777);
  try {
    replaceFile(draft, at(root, path));
  } catch (error) {
    rmSync(draft, { force: true });
    throw error;
  }
}

/** Where case does not count, files that go from `Src` and come back in `src` need the folder itself renamed. */
function respellFolders(root: string, writes: readonly FileWrite[]): void {
  const foldersWhere = (isWritten: boolean): Set<string> =>
    new Set(writes.flatMap(({ path, to }) => (Boolean(to) === isWritten ? foldersOf(path) : [])));
  const left = new Set([...foldersWhere(false)].map(folded));
  for (const folder of foldersWhere(true)) {
    const now = left.has(folded(folder)) ? spellingIn(root)(folder) : folder;
    if (now === folder || !inspect(root, now)?.isDirectory()) continue;
    renameSync(at(root, now), at(root, folder));
    if (spellingIn(root)(folder) === folder) continue;
    // Some file systems take that for a rename to the same name, and do nothing.
    renameSync(at(root, now), at(root, folder + DRAFT_NAME));
    replaceFile(at(root, folder + DRAFT_NAME), at(root, folder));
  }
}

/** The files that go, and whose content comes back in a folder that is gone. */
function movedFiles(root: string, writes: readonly FileWrite[]): string[] {
  const removals = writes.filter(({ to }) => !to);
  const homeless = removals.length ? writes.filter(({ path, to }) => to && !inspect(root, dirname(path))) : [];
  const keyOf = (content: Content): string => `${content?.mode} ${content && hash('sha1', content.bytes)}`;
  const returning = new Set(homeless.map(({ to }) => keyOf(to)));
  return returning.size ? removals.filter(({ from }) => returning.has(keyOf(from))).map(({ path }) => path) : [];
}

function writeFiles(root: string, writes: readonly FileWrite[], how: Circumstances): void {
  removeDrafts(
    root,
    writes.map(({ path }) => path),
  );
  const removals = writes.filter(({ to }) => !to).map(({ path }) => path);
  const unwanted = new Set(movedFiles(root, writes).flatMap(foldersOf));
  for (const { path, to } of how.folders ?? []) if (to === null) unwanted.add(path);
  for (const path of removals) rmSync(at(root, path), { force: true });
  respellFolders(root, writes);
  for (const { path, to } of writes) if (to) writeFile(root, path, to, how);
  for (const folder of [...new Set(removals.flatMap(foldersOf))].sort((a, b) => b.length - a.length)) {
    const stats = inspect(root, folder);
    // Where the file system keeps no birth time, it reads as 0.
    const isNew =
      stats?.isDirectory() && (unwanted.has(folder) || stats.birthtimeMs === 0 || stats.birthtimeMs >= how.since);
    if (isNew && entriesIn(join(root, folder)).length === 0) rmdirSync(at(root, folder));
  }
}

/** Each file changes in one step. A folder that this empties goes too, if it was made after `since` or moved there. */
export function applyWrites(root: string, writes: readonly FileWrite[], how: Circumstances): void {
  const setMode = (folder: string, mode: number): boolean =>
    folderMode(root, folder) !== null && ifPermitted(() => chmodSync(at(root, folder), mode));
  const finalModes = new Map<string, number>();
  // Read-only folders are made writable while the files change, outermost first.
  for (const folder of new Set(writes.flatMap(({ path }) => foldersOf(path)))) {
    const mode = folderMode(root, folder) ?? OWNER_ACCESS;
    if ((mode & OWNER_ACCESS) !== OWNER_ACCESS && setMode(folder, mode | OWNER_ACCESS)) finalModes.set(folder, mode);
  }
  for (const { path, to } of how.folders ?? []) if (to !== null) finalModes.set(path, to);
  try {
    writeFiles(root, writes, how);
  } finally {
    for (const [folder, mode] of [...finalModes].sort(([a], [b]) => b.length - a.length)) setMode(folder, mode);
  }
}
