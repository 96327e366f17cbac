import { entriesOf } from '../../base/system/git.ts';
import { isInProject } from '../../base/text/paths.ts';
import type { FileChange, Source } from '../../events/event.ts';
import { measureSource } from '../../store/checkpoints/sources.ts';
import type { Store } from '../../store/checkpoints/store.ts';
import { type Deed, wasOpenAt } from './own-changes.ts';
import { linesOf } from './users-lines.ts';

const amountOf = (source?: Source): number => source?.bytes ?? source?.files ?? -1;

/** Whether something that a command read has since gone or shrunk, and no checkpoint can bring it back. */
function isLost(store: Store, source: Source, tree: string): boolean {
  const now = measureSource(store.root, source.path);
  if (amountOf(source) === 0 || amountOf(now) >= amountOf(source)) return false;
  if (!isInProject(source.path)) return true;
  const held = entriesOf(store.git(['ls-tree', '-r', '-z', '--name-only', tree, '--', source.path])).length;
  return held === 0 || (!now && held < (source.files ?? 1));
}

const mayCreate = ({ call: { tool } }: Deed): boolean =>
  tool.kind !== 'edit' || tool.edits.every(({ op }) => op === 'write');

function lostSource(store: Store, { call, result }: Deed, all: Deed[]): string | undefined {
  const { tree, unsaved = [] } = call.checkpoint ?? {};
  if (!tree || call.tool.kind === 'edit') return undefined;
  // Rewriting a file gives it a new birth time, so the time from its first mention decides who made it.
  const isUsers = ({ path }: Source): boolean => {
    const { born = 0 } =
      all.flatMap((deed) => deed.call.found?.sources ?? []).find((first) => first.path === path) ?? {};
    return !all.some((deed) => wasOpenAt(born, deed) && mayCreate(deed));
  };
  const named = call.found?.sources?.find((source) => isLost(store, source, tree) && isUsers(source));
  const wentMeanwhile = (path: string): boolean =>
    !result.checkpoint?.unsaved?.includes(path) && !measureSource(store.root, path);
  return named?.path ?? unsaved.find(wentMeanwhile);
}

function addsContent(store: Store, { before, after }: FileChange): boolean {
  if (!before || !after) return !before;
  const blobs = store.readBlobs([before.blob, after.blob]);
  const had = linesOf(blobs.get(before.blob));
  return [...linesOf(blobs.get(after.blob))].some((line) => !had.has(line));
}

/**
 * Takes out of each command's changes what may be the only copy of a file that no checkpoint holds: one that was too
 * large, ignored or outside the project, and is gone now. Returns the paths, with the source of each.
 */
export function spareOnlyCopies(store: Store, cut: Deed[], all: Deed[]): Map<string, string> {
  const spared = new Map<string, string>();
  for (const deed of cut) {
    const held = new Set(deed.changes.map(({ before }) => before?.blob));
    const isUnaccounted = ({ after }: FileChange): boolean => Boolean(after && !held.has(after.blob));
    const source = deed.changes.some(isUnaccounted) ? lostSource(store, deed, all) : undefined;
    if (!source) continue;
    const staying = new Set(deed.changes.filter((change) => isUnaccounted(change) && addsContent(store, change)));
    for (const { path } of staying) spared.set(path, source);
    deed.changes = deed.changes.filter((change) => !staying.has(change));
  }
  return spared;
}
