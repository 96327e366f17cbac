import { readFrom } from '../../base/system/files.ts';
import { appendLines, readLines } from '../../base/system/lines.ts';
import type { Store } from './store.ts';

const INDEX_CHECKSUM_BYTES = 20;

/** A line of trees.jsonl: which tree an index holds, and since when. Retention keeps what these lines name. */
export type TreeEntry = {
  at: number;
  index: string;
  tree: string;
  modes?: string;
  unsaved?: string[];
  /** Files saved in the second that they changed, in which git would miss a further change of permissions. */
  fresh?: string[];
};

export const treeLogPath = (store: Store): string => store.path('trees.jsonl');

export const indexChecksum = (index: string): string => readFrom(index, 0, INDEX_CHECKSUM_BYTES).bytes.toString('hex');

export const logTree = (store: Store, entry: TreeEntry): void => appendLines(treeLogPath(store), [entry]);

export function readTrees(store: Store, maxBytes?: number): TreeEntry[] {
  const { records } = readLines(treeLogPath(store), { maxBytes });
  return records.filter(({ tree, at }) => /^[0-9a-f]{40}$/.test(String(tree)) && typeof at === 'number') as TreeEntry[];
}
