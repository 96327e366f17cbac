import { readIfExists, writeAtomically } from '../system/files.ts';
import { fingerprint } from '../text/hash.ts';
import { asArray, parseJson } from '../text/json.ts';
import type { Store } from './store.ts';

/** Git keeps only the executable bit. The permissions of files that differ from the umask's go in a table by path. */
export type Modes = Map<string, number>;

export const usualMode = (executable: boolean, umask: number): number => (executable ? 0o777 : 0o666) & ~umask;

export function readModes(store: Store, name: string | undefined): Modes {
  if (!name || !/^\w+$/.test(name)) return new Map();
  return new Map(asArray(parseJson(readIfExists(store.path('modes', `${name}.json`)) ?? '')) as [string, number][]);
}

/** Returns the table's name, which depends only on what it holds. An empty table has none. */
export function writeModes(store: Store, modes: Modes): string | undefined {
  if (modes.size === 0) return undefined;
  const text = JSON.stringify([...modes].sort(([a], [b]) => (a < b ? -1 : 1)));
  const name = fingerprint(text);
  writeAtomically(store.path('modes', `${name}.json`), text);
  return name;
}
