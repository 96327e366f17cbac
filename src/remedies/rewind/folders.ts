import { KEEPS_PERMISSIONS } from '../../base/system/file-system.ts';
import { entriesOf, runGit } from '../../base/system/git.ts';
import { fromBytes } from '../../base/text/names.ts';
import type { Step } from '../../engine/timeline.ts';
import type { Checkpoint } from '../../events/event.ts';
import { type FileWrite, type FolderWrite, folderMode, foldersOf } from '../../store/changes/work-tree.ts';
import { type Modes, readModes, usualMode } from '../../store/checkpoints/modes.ts';
import type { Store } from '../../store/checkpoints/store.ts';

/** Null is a folder that held no saved file, and so may not have been there. */
type Shift = { path: string; before: number | null; after: number };

const folderModes = (store: Store, { modes }: Checkpoint): Modes =>
  new Map([...readModes(store, modes)].flatMap(([key, mode]) => (key.endsWith('/') ? [[key.slice(0, -1), mode]] : [])));

function shiftsBetween(store: Store, before: Checkpoint, after: Checkpoint, usual: number): Shift[] {
  if (!before.tree || !after.tree || before.modes === after.modes) return [];
  const [was, is] = [folderModes(store, before), folderModes(store, after)];
  const paths = [...new Set([...was.keys(), ...is.keys()])].filter((path) => was.get(path) !== is.get(path));
  const listing = paths.some((path) => !was.has(path))
    ? fromBytes(runGit(['ls-tree', '-r', '-d', '-z', '--name-only', before.tree], store.options()).stdout)
    : '';
  const existed = new Set(entriesOf(listing));
  return paths.map((path) => ({
    path,
    before: was.get(path) ?? (existed.has(path) ? usual : null),
    after: is.get(path) ?? usual,
  }));
}

/** Whether what changed in a call's time is the call's doing. One that changed no file has no attribution. */
const actedAlone = ({ call, result }: Step): boolean =>
  call?.tool.kind !== 'edit' &&
  !result?.late &&
  (!result?.attribution || (result.attribution.owner === 'session' && !result.attribution.only));

/** The permissions that folders get back: those that `writes` make again, and those that the cut steps changed. */
export function planFolders(store: Store, cut: readonly Step[], writes: readonly FileWrite[]): FolderWrite[] {
  if (!store.exists || !KEEPS_PERMISSIONS) return [];
  const usual = usualMode(true, store.open());
  const needed = new Set(writes.flatMap(({ path, to }) => (to ? foldersOf(path) : [])));
  const planned = new Map<string, FolderWrite>();
  const planFor = (path: string): FolderWrite => {
    const from = planned.has(path) ? null : folderMode(store.root, path);
    const plan = planned.get(path) ?? { path, from, to: from };
    planned.set(path, plan);
    return plan;
  };
  for (const path of needed) planFor(path);

  for (const step of cut.toReversed()) {
    const [earlier, later] = [step.call?.checkpoint, step.result?.checkpoint];
    for (const { path, before, after } of earlier && later ? shiftsBetween(store, earlier, later, usual) : []) {
      const plan = planFor(path);
      if (plan.to === null || (plan.to === after && actedAlone(step))) plan.to = before;
    }
  }
  // A folder that went between checkpoints, or with one missing, is still in the first table.
  const first = cut.find(({ call }) => call?.checkpoint?.tree)?.call?.checkpoint;
  const atStart = first && folderModes(store, first);
  return [...planned.values()]
    .filter(({ path, from }) => from !== null || needed.has(path))
    .map(({ path, from, to }) => ({ path, from, to: to ?? from ?? atStart?.get(path) ?? usual }))
    .filter(({ from, to }) => from !== to);
}
