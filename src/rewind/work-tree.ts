import {
  chmodSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  renameSync,
  rmdirSync,
  rmSync,
  type Stats,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';

/** A file's bytes, or a link's target, with its type and permissions in octal. Null is "no such file". */
export type Content = { bytes: Buffer; mode: string } | null;

export type FileWrite = { path: string; from: Content; to: Content };

export const LINK_MODE = '120000';
/** One fixed name, so that a draft left by a kill is found and removed by the next run. */
const DRAFT_NAME = '.stopdigging-draft';

export const sameContent = (a: Content, b: Content): boolean =>
  a && b ? a.mode === b.mode && a.bytes.equals(b.bytes) : a === b;

export const isText = (content: Content): boolean =>
  !content || (content.mode !== LINK_MODE && !content.bytes.subarray(0, 8000).includes(0));

/** The folders that lead to a path, outermost first. */
const foldersOf = (path: string): string[] =>
  dirname(path) === '.' ? [] : [...foldersOf(dirname(path)), dirname(path)];

/** Never through a link: a folder that has become one must not lead a write out of the project. */
export function inspect(root: string, path: string): Stats | undefined {
  const look = (part: string): Stats | undefined => lstatSync(join(root, part), { throwIfNoEntry: false });
  return foldersOf(path).every((folder) => look(folder)?.isDirectory()) ? look(path) : undefined;
}

export function readContent(root: string, path: string): Content {
  const stats = inspect(root, path);
  if (stats?.isSymbolicLink()) return { bytes: readlinkSync(join(root, path), 'buffer'), mode: LINK_MODE };
  return stats?.isFile() ? { bytes: readFileSync(join(root, path)), mode: stats.mode.toString(8) } : null;
}

/** Whether something that is not itself being removed stands where this file must go. */
export function isBlocked(root: string, path: string, removed: ReadonlySet<string>): boolean {
  if (foldersOf(path).some((folder) => !removed.has(folder) && inspect(root, folder)?.isDirectory() === false))
    return true;
  const staysFilled = (folder: string): boolean =>
    readdirSync(join(root, folder), { withFileTypes: true }).some((entry) =>
      entry.isDirectory() ? staysFilled(`${folder}/${entry.name}`) : !removed.has(`${folder}/${entry.name}`),
    );
  const stats = inspect(root, path);
  return stats?.isDirectory() ? staysFilled(path) : Boolean(stats && !stats.isFile() && !stats.isSymbolicLink());
}

function removeEmptyTree(folder: string): void {
  for (const entry of readdirSync(folder, { withFileTypes: true }))
    if (entry.isDirectory()) removeEmptyTree(join(folder, entry.name));
  rmdirSync(folder);
}

export function removeDrafts(root: string, paths: readonly string[]): void {
  for (const draft of new Set(paths.map((path) => join(dirname(path), DRAFT_NAME))))
    if (inspect(root, draft)) rmSync(join(root, draft));
}

/** Each file changes in one step. A folder that this empties goes too, if it was made after `foldersSince` or moved there. */
export function applyWrites(root: string, writes: readonly FileWrite[], foldersSince: number): void {
  removeDrafts(
    root,
    writes.map(({ path }) => path),
  );
  const removals = writes.filter(({ to }) => !to).map(({ path }) => path);
  const homeless = writes.filter(({ path, to }) => to && !inspect(root, dirname(path)));
  const movedFrom = ({ from, to }: FileWrite): boolean => !to && homeless.some((other) => sameContent(other.to, from));
  const moved = new Set(writes.filter(movedFrom).flatMap(({ path }) => foldersOf(path)));
  for (const path of removals) rmSync(join(root, path), { force: true });
  for (const { path, to } of writes) {
    if (!to) continue;
    const [full, draft] = [join(root, path), join(root, dirname(path), DRAFT_NAME)];
    if (inspect(root, path)?.isDirectory()) removeEmptyTree(full);
    mkdirSync(dirname(full), { recursive: true });
    if (to.mode === LINK_MODE) symlinkSync(to.bytes, draft);
    else {
      writeFileSync(draft, to.bytes, { mode: 0o600, flag: 'wx' });
      chmodSync(draft, Number.parseInt(to.mode, 8) & 0o7777);
    }
    renameSync(draft, full);
  }
  for (const folder of [...new Set(removals.flatMap(foldersOf))].sort((a, b) => b.length - a.length)) {
    const stats = inspect(root, folder);
    // Where the file system keeps no birth time, it reads as 0.
    const isNew =
      stats?.isDirectory() && (moved.has(folder) || stats.birthtimeMs === 0 || stats.birthtimeMs >= foldersSince);
    if (isNew && readdirSync(join(root, folder)).length === 0) rmdirSync(join(root, folder));
  }
}
