import { lstatSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { listIfExists, writeAtomically } from '../../base/system/files.ts';
import { runGit } from '../../base/system/git.ts';
import { layersOf } from './modes.ts';
import type { Store } from './store.ts';
import { readTrees, type TreeEntry, treeLogPath } from './trees.ts';

/** Repacking is the costly part, so it waits until there is this much loose or something has expired. */
const LOOSE_BYTES_WORTH_PACKING = 50 * 1024 * 1024;

export type Budget = {
  /** Checkpoints that were last current before this time go. */
  since: number;
  bytes: number;
  /** Nothing younger than this is removed: a hook may be writing it, or a session about to need it. */
  graceMs: number;
};

function sizeOf(dir: string, wanted: (path: string) => boolean = () => true): number {
  return readdirSync(dir, { recursive: true, encoding: 'utf8' })
    .filter(wanted)
    .reduce((total, path) => total + (lstatSync(join(dir, path), { throwIfNoEntry: false })?.size ?? 0), 0);
}

/** Removes checkpoints that are too old, then the oldest while the store is too large. The latest always stays. */
export function expireCheckpoints(store: Store, { since, bytes, graceMs }: Budget): void {
  if (!store.exists) return;
  store.open();
  const all = readTrees(store);
  // A tree is in use until the next one replaces it.
  const inUseAfter = (time: number): TreeEntry[] =>
    all.filter((_, index) => (all[index + 1]?.at ?? Number.POSITIVE_INFINITY) >= time);
  const objects = store.path('objects');
  const [young, started] = [inUseAfter(Date.now() - graceMs).length, Date.now()];
  let kept = inUseAfter(since);
  const tidy =
    kept.length === all.length && sizeOf(objects, (path) => !path.startsWith('pack')) < LOOSE_BYTES_WORTH_PACKING;
  if (tidy && sizeOf(objects) <= bytes) return;

  keepOnly(store, kept, graceMs);
  while (sizeOf(objects) > bytes && kept.length > young) {
    kept = kept.slice(-Math.max(young, kept.length >> 1));
    keepOnly(store, kept, graceMs);
  }
  const log = [...kept, ...readTrees(store).slice(all.length)];
  writeAtomically(treeLogPath(store), log.map((entry) => `${JSON.stringify(entry)}\n`).join(''));

  const layers = [...new Set(log.map(({ modes }) => modes))].flatMap(
    (name) => layersOf(store, name)?.map((layer) => `${layer.name}.json`) ?? [],
  );
  const tables = new Set(layers);
  const leftovers = [
    ...listIfExists(store.path('modes'))
      .filter((name) => !tables.has(name))
      .map((name) => store.path('modes', name)),
    ...listIfExists(store.dir)
      .filter((name) => name.startsWith('index.'))
      .map((name) => store.path(name)),
  ];
  for (const path of leftovers)
    if ((lstatSync(path, { throwIfNoEntry: false })?.ctimeMs ?? started) < started - graceMs)
      rmSync(path, { force: true });
}

function keepOnly(store: Store, entries: TreeEntry[], graceMs: number): void {
  // A ref to a tree that damage has taken would stop git from cleaning up at all.
  const input = [...new Set(entries.map(({ tree }) => `${tree}\n`))].sort().join('');
  const present =
    runGit(['cat-file', '--batch-check'], store.options({ input }))
      .stdout.toString()
      .match(/^\w{40}(?= tree )/gm) ?? [];
  writeAtomically(store.path('packed-refs'), present.map((tree) => `${tree} refs/kept/${tree}\n`).join(''));
  const expiry = graceMs ? `${Math.ceil(graceMs / 1000)}.seconds.ago` : 'now';
  store.git(['-c', 'pack.threads=1', 'repack', '-A', '-d', '-q', '-n', `--unpack-unreachable=${expiry}`]);
  store.git(['prune', `--expire=${expiry}`]);
}
