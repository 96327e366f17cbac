import { readFileSync } from 'node:fs';
import { writeAtomically } from '../../base/system/files.ts';
import { fingerprint } from '../../base/text/hash.ts';
import { asObject, asString, parseJson } from '../../base/text/json.ts';
import type { Store } from './store.ts';

/**
 * Git keeps only the executable bit. The permissions of files and folders that differ from the umask's go in a table
 * by path. A folder's path ends in a slash.
 */
export type Modes = Map<string, number>;

/** Null takes a path out of the table. */
type Entries = [path: string, mode: number | null][];

/** A table is stored as what differs from the table `base`, or whole, as a bare list. */
type Layer = { name: string; entries: Entries };

/** A layer this small takes one block of the disk, so copying it is free. */
const SMALL_LAYER = 32;
const MAX_LAYERS = 64;

export const usualMode = (executable: boolean, umask: number): number => (executable ? 0o777 : 0o666) & ~umask;

const pathOf = (store: Store, name: string): string => store.path('modes', `${name}.json`);

function readStored(store: Store, name: string): unknown {
  try {
    return /^\w+$/.test(name) ? parseJson(readFileSync(pathOf(store, name), 'utf8')) : undefined;
  } catch {
    return undefined;
  }
}

/** The whole table first. Nothing where a layer has expired or is damaged. */
export function layersOf(store: Store, top: string | undefined): Layer[] | undefined {
  const layers: Layer[] = [];
  for (let name = top; name !== undefined; ) {
    const stored = readStored(store, name);
    const entries = Array.isArray(stored) ? stored : asObject(stored).entries;
    if (!Array.isArray(entries) || !entries.every(Array.isArray) || layers.length > MAX_LAYERS) return undefined;
    layers.unshift({ name, entries: entries as Entries });
    name = asString(asObject(stored).base);
  }
  return layers;
}

export function flatten(layers: readonly Layer[]): Modes {
  const modes: Modes = new Map();
  for (const { entries } of layers)
    for (const [path, mode] of entries) {
      if (mode === null) modes.delete(path);
      else modes.set(path, mode);
    }
  return modes;
}

export const readModes = (store: Store, name: string | undefined): Modes => flatten(layersOf(store, name) ?? []);

/**
 * Stores the table that `changes` make of `earlier`, and returns its name, which depends only on what it holds. An
 * empty table has none. A layer absorbs those below it that are not much larger, so there are only ever a few.
 */
export function writeModes(store: Store, earlier: readonly Layer[], changes: Entries): string | undefined {
  const modes = flatten([...earlier, { name: '', entries: changes }]);
  if (modes.size === 0) return undefined;
  const whole = JSON.stringify([...modes].sort(([a], [b]) => (a < b ? -1 : 1)));
  const name = fingerprint(whole);
  if (layersOf(store, name)) return name;

  const below = [...earlier];
  let entries = changes;
  while (below.length && (below.at(-1)?.entries.length ?? 0) <= Math.max(SMALL_LAYER, 2 * entries.length))
    entries = [...new Map([...(below.pop()?.entries ?? []), ...entries])];
  const base = below.at(-1)?.name;
  writeAtomically(pathOf(store, name), base ? JSON.stringify({ base, entries }) : whole);
  return name;
}
