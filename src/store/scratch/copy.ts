import {
  chmodSync,
  constants,
  copyFileSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  rmSync,
  type Stats,
  statSync,
  unlinkSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { setImmediate as breathe } from 'node:timers/promises';
import { codeOf } from '../../base/system/errors.ts';
import { isInUse, linkOrCopy } from '../../base/system/file-system.ts';
import { basename, dirname, isAbsolute, join, relative, resolve } from '../../base/system/path.ts';
import { WINDOWS } from '../../base/system/platform.ts';
import { realPath } from '../../base/system/project.ts';
import type { CloneFolder } from './clone.ts';
import { removeTree } from './lifetime.ts';
import { isInside, type Redirect } from './redirect.ts';

const MAX_REWRITTEN_BYTES = 1 << 20;
const MAX_IGNORED_BYTES = 1 << 30;
const CACHE = /^(?:\.git|__pycache__|\.(?:pytest|mypy|ruff)_cache|\.[tn]ox|\.turbo|\.gradle|.*\.tsbuildinfo)$/;
const PACKAGE_CACHE = /^\.(?:cache|tmp|vite|vite-temp|vitest)$/;
/** Where installers write down the project's path: launchers, .pth files and finder hooks. */
const INSTALLER_FILE = /\/(?:\.?bin|Scripts)\/[^/]+$|\.(?:pth|egg-link)$|\/site-packages\/_[^/]*\.py$|\/pyvenv\.cfg$/;

const isCache = (folder: string, name: string): boolean =>
  CACHE.test(name) || (basename(folder) === 'node_modules' && PACKAGE_CACHE.test(name));

export const isDependencyFolder = (path: string): boolean =>
  basename(path) === 'node_modules' || existsSync(join(path, 'pyvenv.cfg')) || existsSync(join(path, 'conda-meta'));

export const isCargoTarget = (path: string): boolean => existsSync(join(path, '.rustc_info.json'));

export type Copied = {
  /** Files and links outside the dependency folders, relative to the root. */
  files: string[];
  folders: string[];
  dependencies: string[];
  /** What could not be read, and ignored data too large to copy. */
  leftOut: string[];
};

/** Text with the project's path redirected. A root such as /app is also a route or a name, so there it stays. */
export function redirectContent(bytes: Buffer, paths: Redirect, byInstaller = false): Buffer {
  const ambiguous = paths.from.lastIndexOf('/') === 0 && !byInstaller;
  // On Windows the path has many spellings, so no search of the bytes rules it out.
  if (ambiguous || !(WINDOWS || bytes.includes(paths.from)) || bytes.includes(0)) return bytes;
  const text = bytes.toString();
  const redirected = paths.text(text);
  return redirected !== text && Buffer.from(text).equals(bytes) ? Buffer.from(redirected) : bytes;
}

/** Shares the file's blocks where the file system can. Build tools compare times, so those are kept. */
export function cloneFile(from: string, to: string, stats: Stats): void {
  copyFileSync(from, to, constants.COPYFILE_FICLONE);
  utimesSync(to, stats.atimeMs / 1000, stats.mtimeMs / 1000);
}

/** What a link at `source`, with this text, must say in the copy so that it never leads into the real project. */
export function linkTarget(source: string, text: string, paths: Redirect): string {
  const named = resolve(dirname(source), text);
  if (isInside(named, paths.from)) return isAbsolute(text) ? paths.path(named) : text;
  const real = realPath(named);
  return isInside(real, paths.from) ? paths.path(real) : named;
}

/** For a node_modules outside the project: a link to each package, so that caches are written beside the links. */
export function linkPackages(from: string, to: string, paths: Redirect): void {
  mkdirSync(to, { recursive: true });
  for (const name of readdirSync(from)) {
    const [source, twin] = [join(from, name), join(to, name)];
    if (PACKAGE_CACHE.test(name) || lstatSync(twin, { throwIfNoEntry: false })) continue;
    if (name.startsWith('@') || name === '.bin') linkPackages(source, twin, paths);
    else if (statSync(source, { throwIfNoEntry: false })?.isFile() && name.startsWith('.')) copyFileSync(source, twin);
    else linkOrCopy(paths.path(realPath(source)), twin, source);
  }
}

function sizeOf(path: string, limit: number): number {
  const stats = lstatSync(path);
  if (!stats.isDirectory()) return stats.size;
  if (isDependencyFolder(path)) return 0;
  let total = 0;
  for (const name of readdirSync(path)) {
    total += sizeOf(join(path, name), limit - total);
    if (total > limit) break;
  }
  return total;
}

/** Dependencies are copied like the rest: whatever writes through a link to them would change the real ones. */
export async function copyProject(
  paths: Redirect,
  ignored: ReadonlySet<string>,
  cloneFolder?: CloneFolder,
): Promise<Copied> {
  const copied: Copied = { files: [], folders: [], dependencies: [], leftOut: [] };

  function copyLink(source: string, twin: string, path: string, installed: boolean): void {
    const target = linkTarget(source, readlinkSync(source), paths);
    const leadsOut = isAbsolute(target) && !isInside(target, paths.to);
    if (leadsOut && basename(source) === 'node_modules' && existsSync(target)) {
      linkPackages(target, twin, paths);
      copied.dependencies.push(path);
      return;
    }
    linkOrCopy(target, twin, source);
    if (!installed) copied.files.push(path);
  }

  function copyFile(source: string, twin: string, stats: Stats, installed: boolean): void {
    cloneFile(source, twin, stats);
    redirectFile(source, twin, stats, installed);
  }

  function redirectFile(source: string, twin: string, stats: Stats, installed: boolean): void {
    if (stats.size > MAX_REWRITTEN_BYTES || (installed && !INSTALLER_FILE.test(source))) return;
    const bytes = readFileSync(twin);
    const redirected = redirectContent(bytes, paths, installed);
    if (redirected === bytes) return;
    rmSync(twin);
    writeFileSync(twin, redirected, { mode: stats.mode });
    utimesSync(twin, stats.atimeMs / 1000, stats.mtimeMs / 1000);
  }

  async function copyEntry(source: string, twin: string, installed: boolean): Promise<void> {
    const stats = lstatSync(source);
    const path = installed ? '' : relative(paths.from, source);
    if (stats.isSymbolicLink()) return copyLink(source, twin, path, installed);
    if (!installed && stats.isDirectory() && isCargoTarget(source)) return;
    if (ignored.has(path) && sizeOf(source, MAX_IGNORED_BYTES) > MAX_IGNORED_BYTES) copied.leftOut.push(path);
    else if (stats.isFile()) {
      copyFile(source, twin, stats, installed);
      if (!installed) copied.files.push(path);
    } else if (stats.isDirectory()) {
      const holdsDependencies = !installed && isDependencyFolder(source);
      if (!installed) (holdsDependencies ? copied.dependencies : copied.folders).push(path);
      if (holdsDependencies && (await cloneFolder?.(source, twin))) await adaptClone(source, twin);
      else await copyFolder(source, twin, installed || holdsDependencies);
    }
  }

  /** Makes a dependency folder that was cloned whole into what `copyFolder` would have made. */
  async function adaptClone(from: string, to: string): Promise<void> {
    chmodSync(to, lstatSync(to).mode | 0o700);
    await breathe();
    for (const entry of readdirSync(to, { withFileTypes: true })) {
      const [source, twin] = [join(from, entry.name), join(to, entry.name)];
      if (isCache(from, entry.name)) removeTree(twin);
      else if (entry.isDirectory()) await adaptClone(source, twin);
      else if (entry.isSymbolicLink()) {
        unlinkSync(twin);
        copyLink(source, twin, '', true);
      } else if (entry.isFile() && INSTALLER_FILE.test(source)) redirectFile(source, twin, lstatSync(twin), true);
    }
  }

  async function copyFolder(from: string, to: string, installed: boolean): Promise<void> {
    mkdirSync(to);
    // Lets an interrupt be heard.
    await breathe();
    for (const name of readdirSync(from)) {
      if (isCache(from, name)) continue;
      try {
        await copyEntry(join(from, name), join(to, name), installed);
      } catch (error) {
        if (codeOf(error) === 'EACCES' || isInUse(error)) copied.leftOut.push(relative(paths.from, join(from, name)));
        else if (codeOf(error) !== 'ENOENT') throw error;
      }
    }
  }

  await copyFolder(paths.from, paths.to, false);
  return copied;
}
