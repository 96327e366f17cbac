import { join } from 'node:path';
import { UserError } from '../../base/system/errors.ts';
import { readIfExists } from '../../base/system/files.ts';
import type { Definition } from '../../evidence/code/definition.ts';
import { entriesOf } from '../../evidence/code/exports.ts';
import type { CodeGraph } from '../../evidence/code/graph.ts';
import { type Program, programFrom } from '../../evidence/code/program.ts';
import { isRoutine } from '../../evidence/code/symbols.ts';
import { type Header, type MapDocument, parseMap } from './document.ts';
import { chosenBy, filesOfEntry, likelyEntries, partsOfEntry } from './entries.ts';
import { MAP_PATH } from './path.ts';

/** The code that the entry points reach. */
export type Survey = Program & {
  graph: CodeGraph;
  starts: Definition[];
  /** The functions that entries name. */
  chosen: Definition[];
  /** Every entry names a function. `starts` and `reached` then hold the project around them too, and `routines` does not. */
  isAlgorithm: boolean;
  /** The functions that a map has to explain, nearest first. */
  routines: Definition[];
};

/** All that the roots call, each with its first caller. What runs because a file is loaded is no part of that. */
function calledFrom(roots: readonly Definition[], { usesOf }: Program): Program['reached'] {
  const called: Program['reached'] = new Map(roots.map((root) => [root, undefined]));
  // Iteration also visits the entries that it adds.
  for (const caller of called.keys())
    for (const { target } of usesOf(caller))
      if (!called.has(target) && target.kind !== 'type' && target.kind !== 'file') called.set(target, caller);
  return called;
}

export async function survey(graph: CodeGraph, entries: readonly string[], onStep?: () => void): Promise<Survey> {
  const chosen = (await Promise.all(entries.map((entry) => chosenBy(graph, entry)))).flat();
  const places = entries.filter((entry) => partsOfEntry(entry).symbol === undefined);
  const isAlgorithm = !places.length;
  // The objects that an algorithm works on are made elsewhere, and only the whole project shows their types.
  const around = isAlgorithm && chosen.length ? await likelyEntries(graph) : [];
  const starts = [...chosen];
  for (const entry of [...places, ...around])
    for (const path of filesOfEntry(graph, entry))
      starts.push(...(await entriesOf(graph, path, entry !== path && path.endsWith('.java'))));
  const program = await programFrom(graph, starts, onStep);
  const own = isAlgorithm ? calledFrom(chosen, program) : program.reached;
  return {
    ...program,
    reached: isAlgorithm ? new Map([...program.reached, ...own]) : own,
    graph,
    starts: [...new Set(starts)],
    chosen,
    isAlgorithm,
    routines: [...own.keys()].filter(isRoutine),
  };
}

/** What a chosen function calls itself. A map has to name these, so that a new step is drift even in a covered file. */
export const directCalls = ({ chosen, usesOf, isAlgorithm }: Survey): Set<Definition> =>
  new Set(isAlgorithm ? chosen.flatMap(usesOf).map(({ target }) => target) : []);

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
