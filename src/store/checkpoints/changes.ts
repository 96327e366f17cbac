import { entriesOf } from '../../base/system/git.ts';
import type { Attribution, Checkpoint, FileChange, FileVersion } from '../../events/event.ts';
import { type Modes, readModes, usualMode } from './modes.ts';
import type { Store } from './store.ts';

export type CheckpointPair = { before: Checkpoint; after: Checkpoint };

/** A result with fewer changes than this lists them all. */
export const MAX_CHANGES_JOURNALLED = 200;

export function isOwned(path: string, attribution: Attribution | undefined): boolean {
  if (attribution?.owner !== 'session') return false;
  return (attribution.only?.includes(path) ?? true) && !attribution.except?.includes(path);
}

/**
 * What differs within each pair, in one git process however many pairs there are. A file that either side was too
 * large to save is left out: its absence from a tree is no deletion. Throws where a tree has expired.
 */
export function changesBetween(store: Store, pairs: readonly CheckpointPair[]): FileChange[][] {
  const umask = store.open();
  const tables = new Map<string | undefined, Modes>();
  const modesOf = ({ modes }: Checkpoint): Modes =>
    tables.get(modes) ?? (tables.set(modes, readModes(store, modes)).get(modes) as Modes);
  const version = (side: Checkpoint, path: string, mode: string, blob: string): FileVersion | null => {
    if (mode === '000000') return null;
    if (mode === '120000') return { blob, mode };
    return { blob, mode: (0o100000 | (modesOf(side).get(path) ?? usualMode(mode === '100755', umask))).toString(8) };
  };

  const rawDiffs = diffTrees(store, pairs);
  return pairs.map(({ before, after }) => {
    const rows = [...(rawDiffs.get(`${before.tree} ${after.tree}`) ?? [])];
    if (before.modes !== after.modes) {
      const [was, is] = [modesOf(before), modesOf(after)];
      const listed = new Set(rows.map(({ path }) => path));
      const paths = [...new Set([...was.keys(), ...is.keys()])].filter(
        (path) => was.get(path) !== is.get(path) && !path.endsWith('/') && !listed.has(path),
      );
      rows.push(...unchangedRows(store, after, new Set(paths)));
    }
    return rows
      .filter(({ path }) => !before.unsaved?.includes(path) && !after.unsaved?.includes(path))
      .map(({ path, modes, blobs }) => ({
        path,
        before: version(before, path, modes[0], blobs[0]),
        after: version(after, path, modes[1], blobs[1]),
      }));
  });
}

type Row = { path: string; modes: [string, string]; blobs: [string, string] };

function diffTrees(store: Store, pairs: readonly CheckpointPair[]): Map<string, Row[]> {
  const wanted = new Set(
    pairs.flatMap(({ before, after }) =>
      before.tree && after.tree && before.tree !== after.tree ? `${before.tree} ${after.tree}` : [],
    ),
  );
  const diffs = new Map<string, Row[]>();
  if (wanted.size === 0) return diffs;
  // Git would read the large index for nothing, so it is pointed at one that does not exist.
  const output = store.git(['diff-tree', '--stdin', '-r', '-z', '--no-renames'], {
    input: `${[...wanted].join('\n')}\n`,
    index: store.path('no-index'),
  });
  let rows: Row[] = [];
  for (const [, pair, from = '', to = '', old = '', blob = '', path = ''] of output.matchAll(
    /(\w{40} \w{40})\n|:(\d+) (\d+) (\w+) (\w+) \w\0([^\0]*)\0/gy,
  )) {
    if (pair) {
      rows = [];
      diffs.set(pair, rows);
    } else rows.push({ path, modes: [from, to], blobs: [old, blob] });
  }
  if (diffs.size < wanted.size) throw new Error('a checkpoint has expired or is damaged');
  return diffs;
}

/** Rows for files whose permissions changed while git saw no difference. */
function unchangedRows(store: Store, { tree }: Checkpoint, paths: Set<string>): Row[] {
  if (!tree || paths.size === 0) return [];
  return entriesOf(store.git(['ls-tree', '-r', '-z', tree, '--', ...(paths.size < 100 ? paths : [])])).flatMap(
    (entry) => {
      const [, mode = '', blob = '', path = ''] = /^(\d+) blob (\w+)\t(.*)$/s.exec(entry) ?? [];
      return paths.has(path) ? { path, modes: [mode, mode], blobs: [blob, blob] } : [];
    },
  );
}
