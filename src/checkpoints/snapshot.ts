import { copyFileSync, existsSync, linkSync, lstatSync, renameSync, type Stats, statSync, utimesSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Checkpoint } from '../events/event.ts';
import { codeOf } from '../system/errors.ts';
import { entriesOf, runGit } from '../system/git.ts';
import { removeQuietly } from '../system/lock.ts';
import { fingerprint } from '../text/hash.ts';
import { readModes, usualMode, writeModes } from './modes.ts';
import { envFilesIn, excludeArguments, filesOfNested, importScope } from './scope.ts';
import type { Store } from './store.ts';
import { indexChecksum, logTree, readTrees, type TreeEntry } from './trees.ts';

/** More than this goes into one pack, which is a tenth of the size of loose objects. */
const MANY_FILES = 200;
const MAX_LISTED = 100;
const FRESH_MS = 2000;
const MAX_NAMED_PATHS = 100;

export type SnapshotOptions = {
  maxFileBytes: number;
  /** Look at these paths only; the rest stays as last seen. */
  paths?: string[];
  /** Past any of these it gives up with `TooMuchWork`. */
  budget: { ms?: number; files: number; bytes: number };
};

export class TooMuchWork extends Error {}

type Run = (args: string[], input?: string) => string;

/** Records the work tree. Any number of processes may do so at once: each works on an index of its own. */
export function snapshot(store: Store, options: SnapshotOptions): Checkpoint {
  const umask = store.open();
  const index = store.path(`index.${process.pid}`);
  try {
    borrowIndex(store.path('index'), index);
    return record(store, index, umask, options);
  } catch (error) {
    if (codeOf(error) === 'ETIMEDOUT') throw new TooMuchWork('the deadline passed');
    if (
      error instanceof Error &&
      /index file|invalid object|not a git repository|bad config|bad signature/.test(error.message)
    ) {
      // The index is only a cache, and so is the rest of the layout: the next checkpoint starts clean.
      removeQuietly(store.path('index'));
      store.layOut();
    }
    throw error;
  } finally {
    removeQuietly(index);
    removeQuietly(`${index}.lock`);
  }
}

/** Git replaces an index and never writes into it, so a link is as good as a copy. Its time must be kept either way. */
function borrowIndex(shared: string, own: string): void {
  removeQuietly(own);
  try {
    linkSync(shared, own);
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return;
    const { atime, mtime } = statSync(shared);
    copyFileSync(shared, own);
    utimesSync(own, atime, mtime);
  }
}

function record(store: Store, index: string, umask: number, options: SnapshotOptions): Checkpoint {
  const deadline = options.budget.ms && Date.now() + options.budget.ms;
  const timeLeft = (): number | undefined => deadline && Math.max(1, deadline - Date.now());
  const run: Run = (args, input) => store.git(args, { index, input, timeoutMs: timeLeft() });

  const checksum = indexChecksum(index);
  const recent = readTrees(store, 32 * 1024);
  const known = recent.findLast((entry) => entry.index === checksum);
  const last = known ?? recent.at(-1);
  const named = known && options.paths && options.paths.length <= MAX_NAMED_PATHS ? options.paths : undefined;
  const paths = candidates(store, run, named).flatMap((path) =>
    path.endsWith('/') ? filesOfNested(store, path, timeLeft()) : path,
  );
  if (paths.length > options.budget.files) throw new TooMuchWork(`${paths.length} files have changed`);

  const { save, drop, unsaved, bytes, stats } = sortOut(store.root, paths, options.maxFileBytes);
  if (bytes > options.budget.bytes) throw new TooMuchWork(`${bytes} bytes have changed`);
  if (named) unsaved.push(...(last?.unsaved ?? []).filter((path) => !named.includes(path)));

  if (drop.length) run(['update-index', '--force-remove', '-z', '--stdin'], `${drop.join('\0')}\0`);
  if (save.length) unsaved.push(...addFiles(store, index, save, timeLeft));

  const modes = readModes(store, last?.modes);
  let modesChanged = false;
  const fresh: string[] = [];
  for (const path of new Set([...paths, ...(named ?? []), ...(last?.fresh ?? [])])) {
    const found = stats.get(path) ?? look(join(store.root, path));
    if (found && Date.now() - found.ctimeMs < FRESH_MS && fresh.length < MAX_LISTED) fresh.push(path);
    const mode = found?.isFile() ? found.mode & 0o7777 : undefined;
    const unusual = mode !== undefined && mode !== usualMode(Boolean(mode & 0o100), umask) ? mode : undefined;
    modesChanged ||= unusual !== modes.get(path);
    if (unusual === undefined) modes.delete(path);
    else modes.set(path, unusual);
  }

  const listed = [...new Set(unsaved)].sort().slice(0, MAX_LISTED);
  const sameIndex = known && indexChecksum(index) === checksum;
  if (sameIndex && !modesChanged && listed.join('\0') === (known.unsaved ?? []).join('\0'))
    return describe(store, known);
  const tree = sameIndex ? known.tree : run(['write-tree']).trim();
  const entry: TreeEntry = {
    at: Date.now(),
    index: indexChecksum(index),
    tree,
    modes: modesChanged ? writeModes(store, modes) : last?.modes,
    unsaved: listed.length ? listed : undefined,
    fresh: fresh.length ? fresh : undefined,
  };
  logTree(store, entry);
  if (existsSync(index)) renameSync(index, store.path('index'));
  return describe(store, entry);
}

/** The paths that may differ from the index. A nested repository that is new to it ends in a slash. */
function candidates(store: Store, run: Run, named?: string[]): string[] {
  const tracked = importScope(store);
  const others = ['ls-files', '-z', '--others', ...excludeArguments(store)];
  if (named?.length === 0) return [];
  const found = named
    ? run([...others, '--modified', '--', ...named])
    : // diff-files also names files that were only touched, so that they are not read again every time.
      run(['diff-files', '-z', '--name-only', '--ignore-submodules']) + run(others);
  return [...new Set([...entriesOf(found), ...(named ? tracked.filter((path) => named.includes(path)) : tracked)])];
}

function look(path: string): Stats | undefined {
  try {
    return lstatSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

type Sorted = { save: string[]; drop: string[]; unsaved: string[]; bytes: number; stats: Map<string, Stats> };

function sortOut(root: string, paths: string[], maxFileBytes: number): Sorted {
  const sorted: Sorted = { save: [], drop: [], unsaved: [], bytes: 0, stats: new Map() };
  const realFolders = new Map([['.', true]]);
  const isRealFolder = (folder: string): boolean => {
    if (!realFolders.has(folder))
      realFolders.set(folder, isRealFolder(dirname(folder)) && Boolean(look(join(root, folder))?.isDirectory()));
    return Boolean(realFolders.get(folder));
  };
  for (const path of paths) {
    // Behind a folder that has become a link, a file is gone as far as git is concerned.
    const stats = isRealFolder(dirname(path)) ? look(join(root, path)) : undefined;
    if (!stats || !(stats.isFile() || stats.isSymbolicLink())) sorted.drop.push(path);
    else if (stats.size > maxFileBytes) {
      sorted.drop.push(path);
      sorted.unsaved.push(path);
    } else {
      sorted.save.push(path);
      sorted.stats.set(path, stats);
      sorted.bytes += stats.size;
    }
  }
  return sorted;
}

/** Returns the files that could not be read, which must not cost the others their checkpoint. */
function addFiles(store: Store, index: string, paths: string[], timeLeft: () => number | undefined): string[] {
  const packed = paths.length > MANY_FILES ? ['-c', 'core.bigFileThreshold=1'] : [];
  const unreadable: string[] = [];
  for (let rest = paths; ; ) {
    const options = store.options({ index, input: `${rest.join('\0')}\0`, timeoutMs: timeLeft() });
    const { status, stderr } = runGit(
      [...packed, 'update-index', '--add', '--remove', '--replace', '-z', '--stdin'],
      options,
    );
    if (status === 0) break;
    const culprit = /Unable to process path (.*)$/m.exec(stderr)?.[1];
    const readFault = /open\(".*"\): (Permission denied|No such file)|short read/.test(stderr);
    if (!culprit || !readFault || unreadable.length >= 20) throw new Error(`git update-index: ${stderr.trim()}`);
    unreadable.push(culprit);
    rest = rest.filter((path) => path !== culprit);
    if (rest.length === 0) break;
  }
  if (unreadable.length)
    store.git(['update-index', '--force-remove', '-z', '--stdin'], { index, input: `${unreadable.join('\0')}\0` });
  return unreadable;
}

function describe({ root }: Store, { tree, modes, unsaved }: TreeEntry): Checkpoint {
  const stamps = [...(unsaved ?? []), ...envFilesIn(root)].map((path) => {
    const stats = look(join(root, path));
    return `${path} ${stats?.size} ${stats?.mtimeMs}`;
  });
  return {
    tree,
    ...(modes && { modes }),
    ...(unsaved && { unsaved }),
    ...(stamps.length > 0 && { unsavedStamp: fingerprint(stamps.join()) }),
  };
}
