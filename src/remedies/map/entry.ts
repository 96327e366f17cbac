// What the user typed after `--entry`, as the map records it.

import { statSync } from 'node:fs';
import { relative, resolve, sep } from 'node:path';
import { UserError } from '../../base/system/errors.ts';
import { realPath } from '../../base/system/project.ts';
import { listed, oneLine } from '../../base/text/plain.ts';
import type { CodeGraph } from '../../evidence/code/graph.ts';
import { isRoutine, linesOf, nameOf } from '../../evidence/code/symbols.ts';
import { LANGUAGES } from '../../evidence/languages/registry.ts';
import { MAX_SOURCE_CHARACTERS } from '../../evidence/syntax/parse.ts';
import { entryExists, filesOfEntry, partsOfEntry } from '../../watch/map/entries.ts';
import { heaviest } from './calls.ts';

export const TITLES = LANGUAGES.map(({ title }) => title)
  .join(', ')
  .replace(/, (?=\w+$)/, ' or ');
export const NAME_AN_ENTRY = 'Name the file or function where it starts: stopdigging map draft --entry FILE[#SYMBOL]';

/** `Commit` will do for `Tx.Commit` where the file has only one, and so will `(*Tx).Commit` and `Tx::commit()`. */
async function symbolNamed(graph: CodeGraph, path: string, given: string): Promise<string> {
  const wanted = given.replaceAll('::', '.').replace(/[()*]/g, '');
  if (await entryExists(graph, `${path}#${wanted}`)) return wanted;
  const routines = heaviest((await graph.outline(path))?.definitions.filter(isRoutine) ?? [], linesOf);
  const meant = [...new Set(routines.filter(({ name }) => name === wanted).map(nameOf))];
  if (meant.length === 1 && meant[0]) return meant[0];
  const last = wanted.split('.').at(-1)?.toLowerCase() ?? '';
  const alike = routines.filter(({ name }) => name.toLowerCase().includes(last));
  const others = [...new Set((alike.length ? alike : routines).map(nameOf))];
  throw new UserError(
    meant.length
      ? `${path} has more than one ${wanted}: ${listed(meant)}.`
      : `${path} has no function "${oneLine(wanted, 80)}".${others.length ? ` It has ${listed(others)}.` : ''}`,
    NAME_AN_ENTRY,
  );
}

export async function entryNamed(given: string, graph: CodeGraph, cwd: string, root: string): Promise<string> {
  const { path: place, symbol } = partsOfEntry(given);
  const path = relative(root, realPath(resolve(cwd, place))).replaceAll(sep, '/') || '.';
  const entry = [path, `${path}/`].find((form) => filesOfEntry(graph, form).length);
  if (!entry)
    throw new UserError(`${place} is not a ${TITLES} file of this project. Ignored files do not count.`, NAME_AN_ENTRY);
  if ((statSync(resolve(root, entry), { throwIfNoEntry: false })?.size ?? 0) > MAX_SOURCE_CHARACTERS)
    throw new UserError(`${place} is too large: the limit is ${MAX_SOURCE_CHARACTERS / 1e6} MB.`, NAME_AN_ENTRY);
  return symbol === undefined ? entry : `${entry}#${await symbolNamed(graph, entry, symbol)}`;
}
