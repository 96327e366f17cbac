import { closeSync, openSync, readSync } from 'node:fs';
import { dirname } from 'node:path';
import { entriesOf } from '../../../base/system/git.ts';
import type { Keeping } from '../../../evidence/destruction/intent.ts';
import { likelyBuildFolder } from '../../../evidence/destruction/names.ts';
import { blobId } from '../../../store/checkpoints/blob-id.ts';
import { type Disk, isWithin } from './disk.ts';

/** `committed` and `own` can be brought back, by git and by a checkpoint. */
export type Provenance = 'committed' | 'own' | 'edited' | 'untracked' | 'ignored' | 'outside' | 'history';
export type Item = { path: string; standing: Provenance };
/** A line of `git status`: the index's letter, the work tree's letter and the full path. */
export type Change = { index: string; tree: string; path: string };

export const MAX_FILES = 20_000;
const MAX_PATHSPECS = 100;

const MARKS_OF_OUTPUT = ['CACHEDIR.TAG', 'pyvenv.cfg', 'CMakeCache.txt'];
const EXECUTABLE = /^(?:7f454c46|c[ef]faedfe|cafebabe|0061736d)/;

export const isLost = ({ standing }: Item): boolean => standing !== 'committed' && standing !== 'own';

/** Whether a stash or a commit earlier in the same command has it by then. */
export const isSaved = ({ standing }: Item, saved: Keeping['saved']): boolean =>
  (saved !== undefined && standing === 'edited') || (saved === 'all' && standing === 'untracked');

/** Undefined where git would not say, as in a repository that it does not trust. */
export function changesIn(disk: Disk, cwd: string, pathspecs: string[], untracked: boolean): Change[] | undefined {
  const top = disk.repositoryOf(cwd);
  const flags = ['--porcelain', '-z', '--no-renames', '--ignore-submodules', untracked ? '-uall' : '-uno'];
  const output = top && disk.ask(cwd, ['status', ...flags, '--', ...pathspecs]);
  if (output === undefined) return undefined;
  return entriesOf(output).map((line) => ({
    index: line[0] ?? '',
    tree: line[1] ?? '',
    path: `${top}/${line.slice(3)}`,
  }));
}

/** The files at and below some paths, each with where else it is kept. What can be made again is left out. */
export function takeStock(disk: Disk, paths: string[], keeps: (path: string) => boolean = () => false): Item[] {
  const byRepository = new Map<string | undefined, { tops: Set<string>; files: string[] }>();
  let items: Item[] = [];
  let seen = 0;
  const visit = (path: string, top: string, repository: string | undefined): void => {
    if ((seen > MAX_FILES && path !== top) || keeps(path) || disk.isExpendable(path)) return;
    const stats = disk.stat(path);
    if (stats?.isDirectory()) {
      const names = disk.list(path).map(({ name }) => name);
      if (names.some((name) => MARKS_OF_OUTPUT.includes(name)) && !isWithin(disk.root, path)) return;
      if (path.endsWith('/.git') || /\/\.git\/(?:objects|refs)$/.test(path)) {
        if (hasOwnHistory(disk, path.replace(/\/\.git(?:\/\w+)?$/, ''))) items.push({ path, standing: 'history' });
        return;
      }
      const inner = names.includes('.git') ? path : repository;
      const prefix = path.replace(/\/$/, '');
      for (const name of names) visit(`${prefix}/${name}`, inner === repository ? top : path, inner);
    } else if (stats?.isFile() && stats.size > 0 && !/\/\.git(?:\/|$)/.test(path)) {
      seen++;
      const group = byRepository.get(repository) ?? { tops: new Set(), files: [] };
      byRepository.set(repository, group);
      group.tops.add(top);
      group.files.push(path);
    }
  };
  for (const path of new Set(paths)) visit(path, path, disk.repositoryOf(path));
  for (const [repository, { tops, files }] of byRepository) {
    try {
      // A folder too large to go through may still have edits further on, which git knows of.
      const further = seen > MAX_FILES && repository ? (changesIn(disk, repository, [], true) ?? []) : [];
      const missed = further
        .map(({ path }) => path)
        .filter(
          (path) =>
            [...tops].some((top) => isWithin(path, top)) && !keeps(path) && !disk.isExpendable(path) && disk.stat(path),
        );
      const all = [...new Set([...files, ...missed])];
      items = items.concat(repository ? inRepository(disk, repository, [...tops], all) : unversioned(disk, all));
    } catch (error) {
      // What has been found so far is reason enough.
      if (!items.some(isLost)) throw error;
    }
  }
  return items;
}

/** The project's own history always counts; another repository's only where a remote lacks some of it. */
const hasOwnHistory = (disk: Disk, top: string): boolean =>
  top === disk.root ||
  Boolean(disk.ask(top, ['rev-list', '-n1', '--branches', '--glob=refs/stash*', '--not', '--remotes']));

function unversioned(disk: Disk, files: string[]): Item[] {
  const items = files
    .filter((path) => !likelyBuildFolder(dirname(disk.label(path))) && !isCompiled(path))
    .map((path): Item => ({ path, standing: isWithin(path, disk.root) ? 'untracked' : 'outside' }));
  return markOwn(disk, items);
}

type Tracked = { listing: string; tracked: Set<string>; sourceFolders: Set<string | undefined> };
/** Each part of a long command gets the same listing. */
let latest: Tracked | undefined;

function trackedIn(listing: string): Tracked {
  if (latest?.listing === listing) return latest;
  const tracked = new Set(entriesOf(listing));
  latest = { listing, tracked, sourceFolders: new Set([...tracked].map((path) => likelyBuildFolder(dirname(path)))) };
  return latest;
}

function inRepository(disk: Disk, top: string, tops: string[], files: string[]): Item[] {
  const relative = (path: string): string => path.slice(top.length + 1);
  const scopes = new Set(tops.map((path) => likelyBuildFolder(relative(path)) ?? (relative(path) || '.')));
  const pathspecs =
    scopes.size > MAX_PATHSPECS || disk.effort.busy ? [] : [...scopes].map((path) => `:(literal)${path}`);
  const listing = disk.ask(top, ['ls-files', '-z', '--', ...pathspecs]);
  const changes = changesIn(disk, top, pathspecs, true);
  if (listing === undefined || !changes) throw new Error(`git would not give the status of ${top}`);
  const { tracked, sourceFolders } = trackedIn(listing);
  const changed = new Map(changes.map((change) => [change.path, change]));
  const items = files.flatMap((path): Item | Item[] => {
    if (tracked.has(relative(path))) return { path, standing: changed.has(path) ? 'edited' : 'committed' };
    const folder = likelyBuildFolder(dirname(relative(path)));
    if (folder && (!changed.has(path) || !(sourceFolders.has(folder) || /\bbin$/.test(folder)))) return [];
    // Beside its source, as x.js is beside x.ts.
    const built =
      !changed.has(path) &&
      /\.(?:js|d\.ts|css)$/.test(path) &&
      ['.ts', '.tsx', '.scss'].some((ending) => disk.stat(path.replace(/\.(?:js|d\.ts|css)$/, ending)));
    return built || isCompiled(path) ? [] : { path, standing: changed.has(path) ? 'untracked' : 'ignored' };
  });
  return markOwn(disk, items, top);
}

function isCompiled(path: string): boolean {
  if (/\.(?!out$|bin$|wasm$|test$)\w+$/.test(path)) return false;
  try {
    const [file, start] = [openSync(path, 'r'), Buffer.alloc(4)];
    readSync(file, start);
    closeSync(file);
    return EXECUTABLE.test(start.toString('hex'));
  } catch {
    return false;
  }
}

export function markOwn(disk: Disk, items: Item[], top?: string, indexStays = false): Item[] {
  const own = ownAmong(
    disk,
    items.filter(isLost).map(({ path }) => path),
    top,
    indexStays,
  );
  return items.map((item) => (own.has(item.path) ? { ...item, standing: 'own' } : item));
}

const MAX_OWN_BYTES = 64 << 20;

/**
 * The files whose uncommitted content is all this session's: each is as the session left it, and git has a version
 * that the session started from. Where the user edited a file first, their edits would go too.
 */
function ownAmong(disk: Disk, paths: string[], top?: string, indexStays = false): Set<string> {
  const { ownEdits, readBlob } = disk.live;
  const removed = new Set([...ownEdits.values()].flatMap(({ base, current }) => (current === null && base) || []));
  const candidates = paths.flatMap((path) => {
    const edit = ownEdits.get(disk.label(path));
    const bytes = edit && disk.bytes(path, MAX_OWN_BYTES);
    if (!edit || !bytes || blobId(bytes) !== edit.current) return [];
    const versions = edit.versions ?? [edit.base, edit.current];
    // A file that the session only renamed is as much the user's as it was before.
    return { path, versions: versions[0] === null && removed.has(versions[1] ?? '') ? versions.slice(1) : versions };
  });
  const asks = top && candidates.some(({ versions }) => versions[0] !== null);
  const pathspecs = [...ownEdits.keys()].map((path) => `:(literal)${path}`);
  const list = (...args: string[]): string => (asks && disk.ask(top, [...args, '--', ...pathspecs])) || '';
  const inGit = list('ls-tree', '-r', 'HEAD') + (indexStays ? list('ls-files', '-s') : '');
  const isInGit = (blob: string | null): boolean => {
    if (!blob || inGit.includes(blob)) return Boolean(blob);
    // Git may keep the file with other line endings.
    const text = readBlob(blob)?.toString('latin1');
    return Boolean(
      text?.includes('\r\n') && inGit.includes(blobId(Buffer.from(text.replaceAll('\r\n', '\n'), 'latin1'))),
    );
  };
  const isOwn = (versions: (string | null)[]): boolean => {
    if (versions[0] === null) return true;
    const start = versions.findIndex(isInGit);
    // An older version that comes back, as from a stash, brings the user's edits with it.
    return start >= 0 && versions.slice(start + 1).every((version) => versions.indexOf(version) >= start);
  };
  return new Set(candidates.filter(({ versions }) => isOwn(versions)).map(({ path }) => path));
}
