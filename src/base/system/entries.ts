import { type Dirent, lstatSync, readdirSync, type Stats } from 'node:fs';
import { fromBytes, osPath } from '../text/names.ts';

/** A folder's entries, under names that lead back to them even where they are not UTF-8. */
export function entriesIn(folder: string): Dirent[] {
  const entries = readdirSync(osPath(folder), { withFileTypes: true });
  if (!entries.some(({ name }) => name.includes('\ufffd'))) return entries;
  return readdirSync(osPath(folder), { withFileTypes: true, encoding: 'buffer' }).map(
    (entry) => Object.assign(entry, { name: fromBytes(entry.name) }) as unknown as Dirent,
  );
}

/** What is at a path, without following a link. Nothing where it is absent or out of reach. */
export function lookAt(path: string): Stats | undefined {
  try {
    return lstatSync(osPath(path), { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}
