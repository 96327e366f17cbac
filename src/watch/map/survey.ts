import { join } from 'node:path';
import { UserError } from '../../base/system/errors.ts';
import { readIfExists } from '../../base/system/files.ts';
import type { Definition } from '../../evidence/code/definition.ts';
import { entriesOf } from '../../evidence/code/exports.ts';
import type { CodeGraph } from '../../evidence/code/graph.ts';
import { type Program, programFrom } from '../../evidence/code/program.ts';
import { isRoutine } from '../../evidence/code/symbols.ts';
import { type Header, type MapDocument, parseMap } from './document.ts';
import { filesOfEntry } from './entries.ts';
import { MAP_PATH } from './path.ts';

/** The code that the entry points reach. */
export type Survey = Program & {
  graph: CodeGraph;
  starts: Definition[];
  /** Those of `starts` that belong to the first entry point. */
  front: Set<Definition>;
  /** The functions that a map has to explain, nearest first. */
  routines: Definition[];
};

export async function survey(graph: CodeGraph, entries: readonly string[], onStep?: () => void): Promise<Survey> {
  const starts: Definition[] = [];
  let front: Set<Definition> | undefined;
  for (const entry of entries) {
    for (const path of filesOfEntry(graph, entry))
      starts.push(...(await entriesOf(graph, path, entry !== path && path.endsWith('.java'))));
    front ??= new Set(starts);
  }
  const program = await programFrom(graph, starts, onStep);
  const routines = [...program.reached.keys()].filter(isRoutine);
  return { ...program, graph, starts: [...new Set(starts)], front: front ?? new Set(), routines };
}

export function readMap(root: string): MapDocument & { header: Header } {
  const text = readIfExists(join(root, MAP_PATH));
  if (text === undefined) throw new UserError(`There is no ${MAP_PATH} here.`, 'Run: stopdigging map draft');
  if (text.includes('\0'))
    throw new UserError(`${MAP_PATH} is not UTF-8 text.`, 'Save it as UTF-8, then run this again.');
  const { header, ...map } = parseMap(text);
  if (header) return { ...map, header };
  throw new UserError(
    `${MAP_PATH} does not record its entry points.`,
    'To add them and keep its text, run: stopdigging map draft',
  );
}
