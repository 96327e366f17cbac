import { closeSync, openSync, readSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Loss } from '../../events/loss.ts';
import { likelyBuildFolder } from '../../evidence/destruction/names.ts';
import { entriesOf } from '../../system/git.ts';
import { count, listed } from '../../text/plain.ts';
import { type Disk, isWithin } from './disk.ts';

/** `committed` and `own` can be brought back, by git and by a checkpoint. */
export type Standing = 'committed' | 'own' | 'edited' | 'untracked' | 'ignored' | 'outside' | 'history';
export type Item = { path: string; standing: Standing };
/** A line of `git status`: the index's letter, the work tree's letter and the full path. */
export type Change = { index: string; tree: string; path: string };

const MAX_FILES = 3000;
const MAX_PATHSPECS = 100;
const MAX_HASHED = 200;
const MARKS_OF_OUTPUT = ['CACHEDIR.TAG', 'pyvenv.cfg', 'CMakeCache.txt'];
const EXECUTABLE = /^(?:7f454c46|c[ef]faedfe|cafebabe|0061736d)/;

export const isLost = ({ standing }: Item): boolean => standing !== 'committed' && standing !== 'own';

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
  const items: Item[] = [];
  let seen = 0;
  const visit = (path: string, top: string, repository: string | undefined): void => {
    if (seen > MAX_FILES || keeps(path) || disk.isExpendable(path)) return;
    const stats = disk.stat(path);
    if (stats?.isDirectory()) {
      const names = disk.list(path).map(({ name }) => name);
      if (names.some((name) => MARKS_OF_OUTPUT.includes(name)) && !isWithin(disk.root, path)) return;
      if (path.endsWith('/.git') || /\/\.git\/(?:objects|refs)$/.test(path)) {
        if (hasOwnHistory(disk, path.replace(/\/\.git(?:\/\w+)?$/, ''))) items.push({ path, standing: 'history' });
        return;
      }
      const inner = names.includes('.git') ? path : repository;
      const prefix = path === '/' ? '' : path;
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
    if (disk.late && items.some(isLost)) break;
    items.push(...(repository ? inRepository(disk, repository, [...tops], files) : unversioned(disk, files)));
  }
  return items;
}

/** The project's own history always counts; another repository's only where a remote lacks some of it. */
const hasOwnHistory = (disk: Disk, top: string): boolean =>
  top === disk.root ||
  Boolean(disk.ask(top, ['rev-list', '-n1', '--branches', '--glob=refs/stash*', '--not', '--remotes']));

function unversioned(disk: Disk, files: string[]): Item[] {
  const items = files
    .filter(
      (path) =>
        !likelyBuildFolder(dirname(disk.label(path)).replace(/^\/(?:\w+\/)?(?:tmp|bin)\b/, '')) && !isCompiled(path),
    )
    .map((path): Item => ({ path, standing: isWithin(path, disk.root) ? 'untracked' : 'outside' }));
  return markOwn(disk, items);
}

function inRepository(disk: Disk, top: string, tops: string[], files: string[]): Item[] {
  const relative = (path: string): string => path.slice(top.length + 1);
  const scopes = new Set(tops.map((path) => likelyBuildFolder(relative(path)) ?? (relative(path) || '.')));
  const pathspecs = scopes.size > MAX_PATHSPECS ? [] : [...scopes].map((path) => `:(literal)${path}`);
  const listing = disk.ask(top, ['ls-files', '-z', '--', ...pathspecs]);
  const changes = changesIn(disk, top, pathspecs, true);
  if (listing === undefined || !changes) throw new Error(`git would not give the status of ${top}`);
  const tracked = new Set(entriesOf(listing));
  const sourceFolders = new Set([...tracked].map((path) => likelyBuildFolder(dirname(path))));
  const changed = new Map(changes.map((change) => [change.path, change]));
  const items = files.flatMap((path): Item | Item[] => {
    if (tracked.has(relative(path))) return { path, standing: changed.has(path) ? 'edited' : 'committed' };
    const folder = likelyBuildFolder(dirname(relative(path)));
    if (folder && (!changed.has(path) || !sourceFolders.has(folder))) return [];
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

function blobId(bytes: Buffer): string {
  const { createHash } = process.getBuiltinModule('node:crypto');
  return createHash('sha1').update(`blob ${bytes.length}\0`).update(bytes).digest('hex');
}

/**
 * A file's edits are the session's own if it is as the session left it, and the session found it as git has it.
 * Where the user had edited it first, their edits would go too.
 */
export function markOwn(disk: Disk, items: Item[], top?: string, indexStays = false): Item[] {
  const { ownEdits, readBlob } = disk.live;
  const untouchedSince = items
    .filter(isLost)
    .filter(({ path }) => ownEdits.has(disk.label(path)))
    .slice(0, MAX_HASHED * 10)
    .filter(({ path }) => {
      const bytes = disk.bytes(path, Number.POSITIVE_INFINITY);
      return bytes && blobId(bytes) === ownEdits.get(disk.label(path))?.current;
    });
  const edited = untouchedSince.filter(({ path }) => ownEdits.get(disk.label(path))?.base);
  const pathspecs = edited.slice(0, MAX_HASHED).map(({ path }) => `:(literal)${path.slice((top ?? '').length + 1)}`);
  const ask = (...args: string[]): string =>
    (top && edited.length && disk.ask(top, [...args, '--', ...(edited.length > MAX_HASHED ? [] : pathspecs)])) || '';
  let inGit = ask('ls-tree', '-r', 'HEAD') + (indexStays ? ask('ls-files', '-s') : '');
  let askedHistory = false;
  const isInGit = (base: string): boolean => {
    if (inGit.includes(base)) return true;
    // The session may have committed since, and git may keep the file with other line endings.
    if (!askedHistory)
      inGit += ask('log', '-n20', '--since=7.days', '--format=', '--raw', '--no-abbrev', '--no-show-signature');
    askedHistory = true;
    const text = readBlob(base)?.toString('latin1').replaceAll('\r\n', '\n');
    return inGit.includes(base) || (text !== undefined && inGit.includes(blobId(Buffer.from(text, 'latin1'))));
  };
  for (const item of untouchedSince) {
    const base = ownEdits.get(disk.label(item.path))?.base;
    if (!base || isInGit(base)) item.standing = 'own';
  }
  return items;
}

const WORDS: Record<Standing, [one: string, many: string, line: string]> = {
  committed: ['committed file', 'committed files', 'committed'],
  own: ['file that only this session changed', 'files that only this session changed', "this session's own"],
  edited: ['file with uncommitted edits', 'files with uncommitted edits', 'uncommitted edits'],
  untracked: ['untracked file', 'untracked files', 'untracked'],
  ignored: ['ignored file', 'ignored files', 'ignored, so in no commit or checkpoint'],
  outside: ['file outside the project', 'files outside the project', 'outside the project'],
  history: ["repository's history", "repositories' history", 'commits and stashes'],
};

/** The parts of a loss that tell what would go. Undefined where git has it all. */
export function accountOf(
  disk: Disk,
  items: Item[],
  heading: string,
): (Pick<Loss, 'details' | 'harmless' | 'permanent' | 'times'> & { what: string; labels: string[] }) | undefined {
  const lost = items.filter(isLost);
  const shown = lost.length ? lost : items.filter(({ standing }) => standing === 'own');
  if (shown.length === 0) return undefined;
  const amounts = Object.entries(WORDS).flatMap(([standing, [one, many]]) => {
    const amount = shown.filter((item) => item.standing === standing).length;
    return amount ? count(amount, one, many) : [];
  });
  const labels = shown.map(({ path }) => disk.label(path));
  const unsaved = lost.filter(({ path, standing }) => standing === 'ignored' || !isWithin(path, disk.root));
  const times =
    unsaved.length === lost.length && lost.length <= MAX_HASHED ? lost.flatMap(({ path }) => timesOf(disk, path)) : [];
  const distinct = [...new Set(times)];
  return {
    what: `${items.length > MAX_FILES ? 'at least ' : ''}${listed(amounts, 5)}`,
    labels,
    details: [heading, ...shown.slice(0, 15).map(({ standing }, at) => `${labels[at]}: ${WORDS[standing][2]}`)],
    harmless: lost.length ? undefined : 'own',
    permanent: unsaved.length > 0 || lost.some(({ standing }) => standing === 'history') || undefined,
    times: distinct.length && distinct.length <= 20 ? distinct : undefined,
  };
}

/** Rounded, so that the files of one command share a few values. */
function timesOf(disk: Disk, path: string): number[] {
  const { birthtimeMs = 0, mtimeMs = 0 } = disk.stat(path) ?? {};
  return [birthtimeMs, mtimeMs].map((time) => Math.round(time / 10) * 10);
}
