import { lstatSync, mkdirSync, readdirSync, readFileSync, readlinkSync, writeFileSync } from 'node:fs';
import { linkOrCopy } from '../../base/system/file-system.ts';
import { dirname, join } from '../../base/system/path.ts';
import { type Copied, cloneFile, isCargoTarget, isDependencyFolder, linkTarget, redirectContent } from './copy.ts';
import { removeTree } from './lifetime.ts';
import type { Redirect } from './redirect.ts';

/** `mode` is git's: 0o100644, 0o100755, or 0o120000 for a link whose target is `content`. */
export type FileVersion = { content: Buffer; mode: number };

/** What differs from the work tree as it was when copied, by path from the root. Null removes the file. */
export type Variant = ReadonlyMap<string, FileVersion | null>;

export const LINK_MODE = 0o120000;

export type Tree = {
  /** Makes the copy hold exactly this variant, undoing what runs did. Returns the paths that it wrote. */
  reset(variant: Variant): string[];
  /** A file as it was when copied. */
  read(path: string): FileVersion | undefined;
};

function stampOf(path: string): string {
  const { ino, size, mtimeNs, ctimeNs } = lstatSync(path, { bigint: true });
  return `${ino} ${size} ${mtimeNs} ${ctimeNs}`;
}

/** `like` is the real project's own, which shows what a link leads to. */
function duplicate(from: string, to: string, like: string): void {
  const stats = lstatSync(from);
  if (stats.isSymbolicLink()) linkOrCopy(readlinkSync(from), to, like);
  else cloneFile(from, to, stats);
}

/** Keeps the fresh copy's files in `store`, so that later edits to the real tree change nothing. */
export function freezeTree(paths: Redirect, store: string, copied: Copied): Tree {
  const root = paths.to;
  const frozen = new Set(copied.files);
  const folders = new Set(copied.folders);
  /** What is in place: the variant's version, or undefined for the frozen one. */
  const placed = new Map<string, { version?: FileVersion; stamp: string }>();
  /** Build caches compare times, so a file that ever had other contents must look new from then on. */
  const switched = new Set<string>();
  for (const folder of ['', ...folders]) mkdirSync(join(store, folder), { recursive: true });
  for (const path of frozen) {
    duplicate(join(root, path), join(store, path), join(paths.from, path));
    placed.set(path, { stamp: stampOf(join(root, path)) });
  }

  function read(path: string): FileVersion | undefined {
    if (!frozen.has(path)) return undefined;
    const stats = lstatSync(join(store, path));
    return stats.isSymbolicLink()
      ? { content: readlinkSync(join(store, path), 'buffer'), mode: LINK_MODE }
      : { content: readFileSync(join(store, path)), mode: stats.mode & 0o100 ? 0o100755 : 0o100644 };
  }

  /** Removes all that is not as the variant wants it, and notes what is. */
  function prune(folder: string, variant: Variant, intact: Set<string>): void {
    for (const entry of readdirSync(join(root, folder), { withFileTypes: true })) {
      const path = join(folder, entry.name);
      const full = join(root, path);
      if (path === '.git') continue;
      if (entry.isDirectory()) {
        if (isDependencyFolder(full) || isCargoTarget(full)) continue;
        const wasEmpty = folders.has(path) && readdirSync(join(store, path)).length === 0;
        prune(path, variant, intact);
        // Python would import a folder that is left behind as a package.
        if (!wasEmpty && readdirSync(full).length === 0) removeTree(full);
        continue;
      }
      const now = placed.get(path);
      if (now && now.version === variant.get(path) && now.stamp === stampOf(full)) intact.add(path);
      else removeTree(full);
    }
  }

  /** Replaces a link on the way with a folder, since writing through it could leave the copy. */
  function makeFolder(path: string): void {
    if (path === '.') return;
    makeFolder(dirname(path));
    if (lstatSync(join(root, path), { throwIfNoEntry: false })?.isDirectory()) return;
    removeTree(join(root, path));
    mkdirSync(join(root, path));
  }

  function place(path: string, version: FileVersion | undefined): void {
    const full = join(root, path);
    makeFolder(dirname(path));
    removeTree(full);
    if (version) switched.add(path);
    const wanted = version ?? (switched.has(path) ? read(path) : undefined);
    if (!wanted) duplicate(join(store, path), full, join(paths.from, path));
    else if (wanted.mode !== LINK_MODE) {
      writeFileSync(full, redirectContent(wanted.content, paths), { mode: wanted.mode & 0o777 });
    } else linkOrCopy(linkTarget(join(paths.from, path), wanted.content.toString(), paths), full);
    placed.set(path, { version, stamp: stampOf(full) });
  }

  function reset(variant: Variant): string[] {
    const intact = new Set<string>();
    prune('', variant, intact);
    const missing = [...new Set([...frozen, ...variant.keys()])].filter(
      (path) => !intact.has(path) && variant.get(path) !== null,
    );
    for (const path of missing) place(path, variant.get(path) ?? undefined);
    for (const folder of folders) if (readdirSync(join(store, folder)).length === 0) makeFolder(folder);
    return missing;
  }

  return { reset, read };
}
