// On macOS, on Windows and on their disks mounted elsewhere, `a` opens a file called `A`. Git and the checkpoints tell
// the two apart, so a file counts as being there only under the name that its folder lists.
import { entriesIn, lookAt } from './files.ts';
import { join } from './path.ts';

/** The same for all spellings that such a file system takes for one name. */
export const folded = (path: string): string => path.normalize().toUpperCase().toLowerCase();

function inOtherCase(name: string): string {
  const swapped = name.replace(/[a-z]/gi, (letter) => (letter < 'a' ? letter.toLowerCase() : letter.toUpperCase()));
  if (swapped !== name) return swapped;
  return name === name.toUpperCase() ? name.toLowerCase() : name.toUpperCase();
}

/** Whether something answers to this path in another case too. Where case counts, this one look is all that it costs. */
export function answersToOtherCase(root: string, path: string): boolean {
  const other = inOtherCase(path);
  return other !== path && lookAt(join(root, other)) !== undefined;
}

/** Gives paths below `root` as their folders list them. It keeps the listings, so it is for a time of no changes. */
export function spellingIn(root: string): (path: string) => string {
  const listings = new Map<string, Map<string, string>>();
  function namesIn(folder: string): Map<string, string> {
    let names: string[] = [];
    try {
      names = entriesIn(folder).map(({ name }) => name.normalize());
    } catch {
      // What cannot be listed keeps the spelling that it was asked for by.
    }
    // An exact match outranks a folded one.
    return new Map([
      ...names.map((name) => [folded(name), name] as const),
      ...names.map((name) => [name, name] as const),
    ]);
  }
  function listed(folder: string, name: string): string {
    if (!answersToOtherCase(folder, name) || !lookAt(join(folder, name))) return name;
    const names = listings.get(folder) ?? namesIn(folder);
    listings.set(folder, names);
    const found = names.get(name.normalize()) ?? names.get(folded(name)) ?? name;
    // macOS may list an accent apart from its letter, and git joins them.
    return found === name.normalize() ? name : found;
  }
  const known = new Map<string, string>();
  return function spell(path: string): string {
    const start = path.lastIndexOf('/') + 1;
    const above = path.slice(0, Math.max(0, start - 1));
    const folder = above && (known.get(above) ?? known.set(above, spell(above)).get(above));
    return (folder ? `${folder}/` : '') + listed(join(root, folder ?? ''), path.slice(start));
  };
}
