import type { Stats } from 'node:fs';
import { KEEPS_PERMISSIONS } from '../../base/system/file-system.ts';
import { lookAt, readIfExists, writeAtomically } from '../../base/system/files.ts';
import { asText, parseJson } from '../../base/text/json.ts';
import { flatten, layersOf, usualMode, writeModes } from './modes.ts';
import type { Store } from './store.ts';

export type FilesSeen = {
  /** The files that were just looked at. Undefined is one that is gone. */
  files: ReadonlyMap<string, Stats | undefined>;
  /** Lists every saved file. Absent where only the folders of `files` are to be looked at. */
  everyFile?: () => string[];
};

function addFolders(folders: Set<string>, files: Iterable<string>): Set<string> {
  for (const path of files)
    for (let end = path.lastIndexOf('/'); end > 0; end = path.lastIndexOf('/', end - 1)) {
      if (folders.has(path.slice(0, end))) break;
      folders.add(path.slice(0, end));
    }
  return folders;
}

/** Git does not notice a folder's permissions, so the store lists the folders, and each is looked at every time. */
function lookAtFolders(
  store: Store,
  { files, everyFile }: FilesSeen,
  unusual: string[],
): Map<string, Stats | undefined> {
  const path = store.path('folders.json');
  const stored = parseJson(readIfExists(path) ?? '');
  const listed = Array.isArray(stored) ? stored.map(asText) : undefined;
  const wanted = addFolders(new Set(), files.keys());
  if (everyFile)
    for (const folder of [...(listed ?? addFolders(new Set(), everyFile())), ...unusual]) wanted.add(folder);
  const seen = new Map([...wanted].map((folder) => [folder, lookAt(`${store.root}/${folder}`)]));

  const isThere = (folder: string): boolean => !seen.has(folder) || Boolean(seen.get(folder)?.isDirectory());
  const next = [...new Set([...(listed ?? []), ...wanted])].filter(isThere);
  const changed = listed ? next.length !== listed.length || !listed.every(isThere) : everyFile;
  if (changed) writeAtomically(path, JSON.stringify(next));
  return seen;
}

/** Brings the table of permissions `last` up to date, and returns the name of the result. */
export function recordModes(
  store: Store,
  umask: number,
  last: string | undefined,
  seen: FilesSeen,
): string | undefined {
  const layers = layersOf(store, last);
  if (!layers) throw new Error('the table of permissions is damaged');
  const modes = flatten(layers);
  const changes: [string, number | null][] = [];
  const note = (key: string, stats: Stats | undefined): void => {
    const mode = stats && stats.mode & 0o7777;
    const usual = stats && usualMode(stats.isDirectory() || Boolean(stats.mode & 0o100), umask);
    const unusual = mode === usual ? undefined : mode;
    if (unusual !== modes.get(key)) changes.push([key, unusual ?? null]);
  };
  for (const [path, stats] of seen.files) note(path, stats?.isFile() ? stats : undefined);
  if (KEEPS_PERMISSIONS) {
    const unusual = [...modes.keys()].filter((key) => key.endsWith('/')).map((key) => key.slice(0, -1));
    for (const [folder, stats] of lookAtFolders(store, seen, unusual))
      note(`${folder}/`, stats?.isDirectory() ? stats : undefined);
  }
  return changes.length ? writeModes(store, layers, changes) : last;
}
