import { accessSync, constants, copyFileSync, existsSync, linkSync, type Stats, statSync, utimesSync } from 'node:fs';
import { codeOf } from '../../base/system/errors.ts';
import { isInUse, replaceFile } from '../../base/system/file-system.ts';
import { lookAt } from '../../base/system/files.ts';
import { entriesOf, gitVersion, runGit } from '../../base/system/git.ts';
import { answersToOtherCase, folded, spellingIn } from '../../base/system/letter-case.ts';
import { removeQuietly } from '../../base/system/lock.ts';
import { dirname, join } from '../../base/system/path.ts';
import { fingerprint } from '../../base/text/hash.ts';
import { osPath } from '../../base/text/names.ts';
import { isOlder } from '../../base/text/version.ts';
import type { Checkpoint } from '../../events/event.ts';
import { isDamage, mend } from './mend.ts';
import { recordModes } from './permissions.ts';
import { envFilesIn, excludeArguments, filesOfNested, importScope, untrackedSecrets } from './scope.ts';
import type { Store } from './store.ts';
import { indexChecksum, logTree, readTrees, type TreeEntry } from './trees.ts';

/** More than this goes into one pack, which is a tenth of the size of loose objects. */
const MANY_FILES = 200;
/** An older git writes a pack for each file instead, and slows to a crawl. */
const PACKING_GIT = '2.37';
const MAX_LISTED = 100;
const FRESH_MS = 2000;
const MAX_NAMED_PATHS = 100;
/** Git slows down with the square of the files in one pack. */
const FILES_PER_PACK = 10_000;
const MAX_RETRIES = 20;

export type SnapshotOptions = {
  maxFileBytes: number;
  /** Look at these paths only; the rest stays as last seen. */
  paths?: string[];
  /** Past any of these it gives up with `TooMuchWork`. A file that is gone costs nothing. */
  budget: { ms?: number; files: number; bytes: number };
};

export class TooMuchWork extends Error {}

type TimeLeft = () => number | undefined;
type Run = (args: string[], input?: string) => string;

/** Records the work tree. Any number of processes may do so at once: each works on an index of its own. */
export function snapshot(store: Store, options: SnapshotOptions): Checkpoint {
  const deadline = options.budget.ms && Date.now() + options.budget.ms;
  const timeLeft = (): number | undefined => deadline && Math.max(1, deadline - Date.now());
  try {
    return attempt(store, options, timeLeft);
  } catch (error) {
    if (!isDamage(error)) throw error;
    mend(store);
    return attempt(store, options, timeLeft);
  }
}

function attempt(store: Store, options: SnapshotOptions, timeLeft: TimeLeft): Checkpoint {
  const umask = store.open();
  const index = store.path(`index.${process.pid}`);
  try {
    borrowIndex(store.path('index'), index);
    return record(store, index, umask, options, timeLeft);
  } catch (error) {
    throw codeOf(error) === 'ETIMEDOUT' ? new TooMuchWork('the deadline passed') : error;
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

/** The shared index only saves work, so one that another hook has open on Windows can stay as it is. */
function shareIndex(own: string, shared: string): void {
  try {
    if (existsSync(own)) replaceFile(own, shared);
  } catch (error) {
    if (!isInUse(error)) throw error;
  }
}

function record(store: Store, index: string, umask: number, options: SnapshotOptions, timeLeft: TimeLeft): Checkpoint {
  const run: Run = (args, input) => store.git(args, { index, input, timeoutMs: timeLeft() });

  const checksum = indexChecksum(index);
  const recent = readTrees(store, 32 * 1024);
  const known = recent.findLast((entry) => entry.index === checksum);
  // Without an index every file is looked at, and nothing need be taken over.
  const last = known ?? (checksum ? recent.at(-1) : undefined);
  const named = known && options.paths && options.paths.length <= MAX_NAMED_PATHS ? options.paths : undefined;
  const paths = candidates(store, run, named).flatMap((path) =>
    path.endsWith('/') ? filesOfNested(store, path, timeLeft()) : path,
  );
  const { save: small, drop, unsaved, stats } = sortOut(store.root, paths, options);
  const secrets = untrackedSecrets(store, small, timeLeft());
  const save = small.filter((path) => !secrets.has(path));
  // Secret files count as unsaved, so that a file which now holds a key does not look deleted.
  for (const list of [drop, unsaved]) list.push(...secrets);
  if (named) unsaved.push(...(last?.unsaved ?? []).filter((path) => !named.includes(path)));

  // From the end, so that git does not move the rest of its index up for each one.
  if (drop.length) run(['update-index', '--force-remove', '-z', '--stdin'], `${drop.toReversed().join('\0')}\0`);
  for (let from = 0; from < save.length; from += FILES_PER_PACK)
    unsaved.push(...addFiles(store, index, save.slice(from, from + FILES_PER_PACK), timeLeft));

  const files = new Map<string, Stats | undefined>(paths.map((path) => [path, stats.get(path)]));
  for (const path of [...(named ?? []), ...(last?.fresh ?? [])]) files.set(path, lookAt(join(store.root, path)));
  const fresh = [...files].flatMap(([path, found]) => (found && Date.now() - found.ctimeMs < FRESH_MS ? path : []));
  const modes = recordModes(store, umask, last?.modes, { files, everyFile: named ? undefined : () => savedFiles(run) });

  const listed = [...new Set(unsaved)].sort().slice(0, MAX_LISTED);
  const sameIndex = known && indexChecksum(index) === checksum;
  if (sameIndex && modes === known.modes && listed.join('\0') === (known.unsaved ?? []).join('\0'))
    return describe(store, known);
  const tree = sameIndex ? known.tree : run(['write-tree']).trim();
  const entry: TreeEntry = {
    at: Date.now(),
    index: indexChecksum(index),
    tree,
    modes,
    unsaved: listed.length ? listed : undefined,
    fresh: fresh.length ? fresh.slice(0, MAX_LISTED) : undefined,
  };
  logTree(store, entry);
  shareIndex(index, store.path('index'));
  return describe(store, entry);
}

const savedFiles = (run: Run): string[] => entriesOf(run(['ls-files', '-z']));

/** The paths that may differ from the index. A nested repository that is new to it ends in a slash. */
function candidates(store: Store, run: Run, named?: string[]): string[] {
  const tracked = importScope(store);
  const others = ['ls-files', '-z', '-t', '--others', ...excludeArguments(store)];
  if (named?.length === 0) return [];
  // diff-files also names files that were only touched, so that they are not read again every time.
  const touched = named ? [] : entriesOf(run(['diff-files', '-z', '--name-only', '--ignore-submodules']));
  const tagged = entriesOf(run(named ? [...others, '--modified', '--', ...named] : others));
  const added = tagged.flatMap((entry) => (entry.startsWith('? ') ? entry.slice(2) : []));
  // Git follows a tracked file under an ignore rule like any other, once the index holds it.
  const held = new Set(named || tracked.length === 0 ? [] : savedFiles(run));
  const isRealFolder = realFolders(store.root);
  const unheld = tracked
    .filter((path) => (named ? named.includes(path) : !held.has(path)))
    .filter((path) => isRealFolder(dirname(path)) && lookAt(join(store.root, path))?.isDirectory() === false);
  const renamed = earlierSpellings(store.root, run, [...added, ...unheld]);
  return [...new Set([...touched, ...tagged.map((entry) => entry.slice(2)), ...unheld, ...renamed])];
}

/** Where case does not count, git still finds a file under the name that it had before only its case changed. */
function earlierSpellings(root: string, run: Run, added: string[]): string[] {
  const isSuspect = (path: string): boolean => answersToOtherCase(root, path);
  // For a few files, asking the disk is quicker than asking git.
  const saved = added.length > MANY_FILES || added.some(isSuspect) ? savedFiles(run) : [];
  if (saved.length === 0) return [];
  const names = new Set(added.map(folded));
  return saved.filter((path) => names.has(folded(path)) && isSuspect(path));
}

/** Behind a folder that has become a link, a file is gone as far as git is concerned. */
function realFolders(root: string): (folder: string) => boolean {
  const known = new Map([['.', true]]);
  const isReal = (folder: string): boolean => {
    if (!known.has(folder))
      known.set(folder, isReal(dirname(folder)) && Boolean(lookAt(join(root, folder))?.isDirectory()));
    return Boolean(known.get(folder));
  };
  return isReal;
}

type Sorted = { save: string[]; drop: string[]; unsaved: string[]; bytes: number; stats: Map<string, Stats> };

function sortOut(root: string, paths: string[], { maxFileBytes, budget }: SnapshotOptions): Sorted {
  const sorted: Sorted = { save: [], drop: [], unsaved: [], bytes: 0, stats: new Map() };
  const [isRealFolder, spelt] = [realFolders(root), spellingIn(root)];
  for (const path of paths) {
    const stats = isRealFolder(dirname(path)) && spelt(path) === path ? lookAt(join(root, path)) : undefined;
    if (stats) sorted.stats.set(path, stats);
    if (!stats || !(stats.isFile() || stats.isSymbolicLink())) sorted.drop.push(path);
    else if (stats.size > maxFileBytes) {
      sorted.drop.push(path);
      sorted.unsaved.push(path);
    } else {
      sorted.save.push(path);
      sorted.bytes += stats.size;
      if (sorted.save.length > budget.files) throw new TooMuchWork(`over ${budget.files} files have changed`);
      if (sorted.bytes > budget.bytes) throw new TooMuchWork(`over ${budget.bytes} bytes have changed`);
    }
  }
  return sorted;
}

function isUnreadable(path: string): boolean {
  try {
    if (lookAt(path)?.isFile()) accessSync(osPath(path), constants.R_OK);
    return false;
  } catch {
    return true;
  }
}

/** Returns the files that could not be read, which must not cost the others their checkpoint. */
function addFiles(store: Store, index: string, paths: string[], timeLeft: TimeLeft): string[] {
  const isBulk = paths.length > MANY_FILES && !isOlder(gitVersion(store.options()), PACKING_GIT);
  const packed = isBulk ? ['-c', 'core.bigFileThreshold=1'] : [];
  const unreadable: string[] = [];
  for (let rest = paths, retries = 0; rest.length > 0; retries++) {
    const options = store.options({ index, input: `${rest.join('\0')}\0`, timeoutMs: timeLeft() });
    const { status, stderr } = runGit(
      [...packed, 'update-index', '--add', '--remove', '--replace', '-z', '--stdin'],
      options,
    );
    if (status === 0) break;
    const culprit = /Unable to process path (.*)$/m.exec(stderr)?.[1];
    const readFault = /open\(".*"\): (Permission denied|No such file)|short read/.test(stderr);
    if (!culprit || !readFault || retries >= MAX_RETRIES) throw new Error(`git update-index: ${stderr.trim()}`);
    // Git reports only the first unreadable file, and another owner's folder can hold thousands.
    const refused = new Set(rest.filter((path) => path === culprit || isUnreadable(join(store.root, path))));
    unreadable.push(...refused);
    rest = rest.filter((path) => !refused.has(path));
  }
  if (unreadable.length)
    store.git(['update-index', '--force-remove', '-z', '--stdin'], { index, input: `${unreadable.join('\0')}\0` });
  return unreadable;
}

function describe({ root }: Store, { tree, modes, unsaved }: TreeEntry): Checkpoint {
  const stamps = [...(unsaved ?? []), ...envFilesIn(root)].map((path) => {
    const stats = lookAt(join(root, path));
    return `${path} ${stats?.size} ${stats?.mtimeMs}`;
  });
  return {
    tree,
    ...(modes && { modes }),
    ...(unsaved && { unsaved }),
    ...(stamps.length > 0 && { unsavedStamp: fingerprint(stamps.join()) }),
  };
}
