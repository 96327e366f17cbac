// Drift that this session caused. What was adrift before it began is left to `map check`.

import { join } from 'node:path';
import { UserError } from '../../base/system/errors.ts';
import { readIfExists } from '../../base/system/files.ts';
import type { TurnEndEvent } from '../../events/event.ts';
import type { Definition, Outline } from '../../evidence/code/definition.ts';
import { type CodeGraph, codeGraph } from '../../evidence/code/graph.ts';
import { mentionsIn } from '../../evidence/code/mentions.ts';
import { outlineOf } from '../../evidence/code/outline.ts';
import { isRoutine, nameOf, symbolOf } from '../../evidence/code/symbols.ts';
import { isCode } from '../../evidence/languages/names.ts';
import { isTestSide } from '../../evidence/tests/paths.ts';
import { deadReferences, unexplained } from '../map/check.ts';
import { declares, explainer } from '../map/coverage.ts';
import { hasHeader, type MapDocument, parseMap } from '../map/document.ts';
import { partsOfEntry } from '../map/entries.ts';
import { MAP_PATH } from '../map/path.ts';
import { projectSources } from '../map/sources.ts';
import { survey } from '../map/survey.ts';
import type { LiveContext } from './probe.ts';

const DEADLINE_MS = 5000;
const MAX_SYMBOLS = 40;

type Drift = NonNullable<TurnEndEvent['drift']>;

/** The names that a file's code uses. */
function namesIn(file: Outline | undefined): { names: Set<string>; qualified: Set<string> } {
  const all = file?.definitions.map(mentionsIn) ?? [];
  return {
    names: new Set(all.flatMap(({ names }) => [...names.keys()])),
    qualified: new Set(all.flatMap(({ qualified }) => [...qualified.keys()])),
  };
}

/** The functions that a file has gained, and those that it has begun to use. */
async function broughtIn(graph: CodeGraph, path: string, before: Outline | undefined): Promise<Definition[]> {
  const file = await graph.outline(path);
  const had = new Set(before?.definitions.map(nameOf));
  const [then, now] = [namesIn(before), namesIn(file)];
  const used = await graph.meanings(path, now.names, now.qualified);
  return [
    ...(file?.definitions.filter((one) => !had.has(nameOf(one))) ?? []),
    ...used.filter(({ name }) => !then.names.has(name) && !then.qualified.has(name)),
    // A function's own heading counts as a use of its name, so a first real use shows as a second user.
    ...(file?.definitions.filter((one) => isRoutine(one) && !isUsedIn(before, one) && isUsedIn(file, one)) ?? []),
  ].filter(isRoutine);
}

const isUsedIn = (file: Outline | undefined, { name }: Definition): boolean =>
  file?.definitions.some((other) => other.name !== name && other.code.includes(name)) ?? false;

async function driftOf(live: LiveContext, map: MapDocument, entries: string[], onStep: () => void): Promise<Drift> {
  const sources = projectSources(live.root, live.host.env, DEADLINE_MS);
  const graph = codeGraph({
    ...sources,
    read(path) {
      onStep();
      return sources.read(path);
    },
  });
  const explain = explainer(map);
  // In the map of one algorithm, covering a file does not explain a new step.
  const isAlgorithm = entries.every((entry) => partsOfEntry(entry).symbol);
  const isSettled = (one: Definition): boolean => !!(isAlgorithm ? explain(one)?.name : explain(one));
  const [missing, suspects] = [new Set<string>(), new Set<string>()];
  for (const [path, { base, current }] of live.ownEdits) {
    if (base === current || !isCode(path)) continue;
    const text = base ? live.readBlob(base)?.toString() : undefined;
    if (base && text === undefined) continue;
    const before = text === undefined ? undefined : await outlineOf(path, text);
    const named = map.references.filter((reference) => reference.path === path);
    for (const { text, name } of await deadReferences(graph, named)) {
      if (before && (!name || declares(before, name))) missing.add(text);
    }
    if (isTestSide(path)) continue;
    for (const one of await broughtIn(graph, path, before)) if (!isSettled(one)) suspects.add(symbolOf(one));
  }
  // Most turns bring in nothing, and are spared the walk through the whole program.
  const fresh = suspects.size ? unexplained(map, await survey(graph, entries, onStep)).map(symbolOf) : [];
  return [
    ...[...missing].map((symbol) => ({ symbol, problem: 'missing' })),
    ...fresh.filter((symbol) => suspects.has(symbol)).map((symbol) => ({ symbol, problem: 'unexplained' })),
  ];
}

function hasGrown(live: LiveContext, { words }: MapDocument): boolean {
  const edit = live.ownEdits.get(MAP_PATH);
  if (!edit) return false;
  const before = edit.base ? live.readBlob(edit.base)?.toString() : '';
  return before !== undefined && words > (draftedMap(before)?.words ?? 0);
}

/** A damaged header is for `map check` to explain. */
function draftedMap(text: string): MapDocument | undefined {
  try {
    return hasHeader(text) ? parseMap(text) : undefined;
  } catch (error) {
    if (error instanceof UserError) return undefined;
    throw error;
  }
}

class OutOfTime extends Error {}

/** Undefined where it cannot be told: the map was never drafted, or the project is too large for the deadline. */
export async function sessionDrift(live: LiveContext, deadlineMs = DEADLINE_MS): Promise<Drift | undefined> {
  const deadline = Date.now() + deadlineMs;
  const map = draftedMap(readIfExists(join(live.root, MAP_PATH)) ?? '');
  if (!map?.header) return undefined;
  const onStep = (): void => {
    if (Date.now() >= deadline) throw new OutOfTime();
  };
  try {
    const drift = (await driftOf(live, map, map.header.entries, onStep)).slice(0, MAX_SYMBOLS);
    const isTooLong = map.words > map.header.maxWords && hasGrown(live, map);
    return isTooLong ? [...drift, { symbol: MAP_PATH, problem: 'too-long' }] : drift;
  } catch (error) {
    if (error instanceof OutOfTime) return undefined;
    throw error;
  }
}
