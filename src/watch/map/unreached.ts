import { groupBy } from '../../base/text/collections.ts';
import type { Definition } from '../../evidence/code/definition.ts';
import { isRoutine, nameOf } from '../../evidence/code/symbols.ts';
import { doubter, familyOf } from './doubts.ts';
import { isAside } from './sources.ts';
import type { Survey } from './survey.ts';

const CHORES = /^(?:scripts|build|hack|xtask)\/|(?:^|\/)migrations\//;

/** `doubt` says how it might still run. */
export type Unreached = { definition: Definition; doubt?: string };

/**
 * The functions that no entry point leads to, in the languages that the entry points use. For one algorithm, those in
 * its files that the rest of the project does not use either.
 */
export async function unreachedCode(survey: Survey): Promise<Unreached[]> {
  const { graph, reached, starts, beyond } = survey;
  const families = new Set(starts.map(({ path }) => familyOf(path)));
  const running = new Set([...reached.keys()].map(({ path }) => path));
  const paths = graph.sources.paths.filter(
    (path) => families.has(familyOf(path)) && (running.has(path) || !(isAside(path) || CHORES.test(path))),
  );
  const files = (await Promise.all(paths.map(graph.outline))).flatMap((file) => file ?? []);
  // Overloads, and a getter with its setter, share a name.
  const twins = files
    .flatMap(({ definitions }) => [...groupBy(definitions.filter(isRoutine), nameOf).values()])
    .filter((same) => !same.some((one) => reached.has(one)));
  const own = new Set(survey.routines.map(({ path }) => path));
  const listed = twins.filter((same) => !survey.isAlgorithm || same.some(({ path }) => own.has(path)));
  if (!listed.length) return [];

  const doubtOf = doubter(survey, files);
  const doubts = new Map<Definition, string>();
  const tops = files.flatMap(({ path, definitions }) => (running.has(path) ? [] : definitions.slice(0, 1)));
  for (const definition of [...twins.flat(), ...tops]) {
    const doubt = doubtOf(definition);
    if (doubt) doubts.set(definition, doubt);
  }
  // If a function might run, so might everything that it uses.
  for (const [root, doubt] of [...doubts])
    for (const used of await beyond(root)) if (!doubts.has(used)) doubts.set(used, doubt);
  return listed.flatMap((same) =>
    same.slice(-1).map((definition) => ({ definition, doubt: same.map((one) => doubts.get(one)).find(Boolean) })),
  );
}
