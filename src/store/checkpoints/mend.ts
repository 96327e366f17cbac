import { readFileSync, rmSync } from 'node:fs';
import { inflateSync } from 'node:zlib';
import { codeOf, messageOf } from '../../base/system/errors.ts';
import { listIfExists, lookAt } from '../../base/system/files.ts';
import type { Store } from './store.ts';

const SIGNS_OF_DAMAGE =
  /index file|index uses|invalid object|not a git repository|bad (?:\w+ )?config|bad signature|corrupt|is damaged|is empty|Not a directory/;
const FOLDERS = ['', 'objects', 'refs', 'info', 'modes'];
const FILES = ['store.json', 'HEAD', 'config', 'trees.jsonl', 'info/attributes'];
const CACHES = ['index', 'scope.json', 'folders.json', 'info/exclude', 'packed-refs'];

export const isDamage = (error: unknown): boolean =>
  ['EISDIR', 'ENOTDIR', 'EEXIST'].includes(codeOf(error) ?? '') || SIGNS_OF_DAMAGE.test(messageOf(error));

const remove = (path: string): void => rmSync(path, { recursive: true, force: true });

/** Git does not rewrite an object whose file exists, even if a power cut left that file empty or cut short. */
function removeTornObjects(store: Store): void {
  for (const folder of listIfExists(store.path('objects')).filter((name) => name.length === 2))
    for (const name of listIfExists(store.path('objects', folder)).filter((name) => !name.startsWith('tmp'))) {
      try {
        inflateSync(readFileSync(store.path('objects', folder, name)));
      } catch (error) {
        if (codeOf(error)?.startsWith('Z_')) remove(store.path('objects', folder, name));
      }
    }
}

/** Clears away what is broken or only a cache, so that the next checkpoint starts clean. Sound checkpoints stay. */
export function mend(store: Store): void {
  const isFolder = (part: string): boolean | undefined => {
    const stats = lookAt(store.path(part));
    return stats?.isSymbolicLink() ? undefined : stats?.isDirectory();
  };
  for (const part of FOLDERS) if (isFolder(part) === false) remove(store.path(part));
  for (const part of [...FILES.filter(isFolder), ...CACHES]) remove(store.path(part));
  store.layOut();
  removeTornObjects(store);
}
