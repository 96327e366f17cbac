import { type Definition, identifiersIn } from '../../evidence/code/definition.ts';
import { type CodeGraph, codeGraph } from '../../evidence/code/graph.ts';
import { outlineOf } from '../../evidence/code/outline.ts';
import { languageOf } from '../../evidence/languages/registry.ts';
import { isTestSide } from '../../evidence/tests/paths.ts';
import type { Scratch } from '../../store/scratch/scratch.ts';
import { sourcesOf } from '../../store/scratch/test-run.ts';
import type { Variant } from '../../store/scratch/tree.ts';
import { withImportsOf, withoutDefinitions } from './edit.ts';
import { asFile } from './original.ts';

/** An original test that cannot run, because what it tests is no longer there. */
export type Orphan = { test: Definition; uses: Definition; stillExists: boolean };

const isProductCode = (definition: Definition): boolean =>
  definition.kind !== 'test' &&
  !isTestSide(definition.path) &&
  !/#\[cfg\(test/.test(definition.code.slice(0, 200)) &&
  (definition.parent ? isProductCode(definition.parent) : true);

/** What the changed product files define in `before` and no longer in `now`. */
async function removedDefinitions(base: Variant, before: CodeGraph, now: CodeGraph): Promise<Set<Definition>> {
  const removed = new Set<Definition>();
  for (const path of [...base.keys()].filter((changed) => !isTestSide(changed))) {
    const file = await now.outline(path);
    if (!file && now.sources.read(path) !== undefined) continue;
    // A move within one scope changes nothing for its users.
    const around = languageOf(path)?.isFolderOneScope
      ? await Promise.all(now.neighbours(path).map(now.outline))
      : [file];
    const kept = new Set(
      around.flatMap((other) => other?.definitions.map(({ name, owner }) => `${owner}.${name}`) ?? []),
    );
    for (const { as } of file?.imports ?? []) kept.add(`undefined.${as}`);
    for (const old of (await before.outline(path))?.definitions ?? []) {
      const gone = old.kind !== 'file' && old.kind !== 'group' && !kept.has(`${old.owner}.${old.name}`);
      if (gone && isProductCode(old)) removed.add(old);
    }
  }
  return removed;
}

/**
 * Takes out the original tests that use removed code. Left in, one of them would stop its whole file or package from
 * loading, and hide the others. A test that the change left alone stays: its failure is a real one.
 */
export async function dropOrphans(
  scratch: Scratch,
  base: Variant,
  original: Variant,
): Promise<{ variant: Variant; orphans: Orphan[] }> {
  const [before, now] = [codeGraph(sourcesOf(scratch, base)), codeGraph(sourcesOf(scratch))];
  const variant = new Map(original);
  const orphans: Orphan[] = [];
  const removed = await removedDefinitions(base, before, now);
  if (removed.size === 0) return { variant, orphans };

  // What only moved is still there to be tested, once the old tests import it from its new place.
  const gone = new Set([...removed].map(({ name }) => name));
  for (const [path, version] of original) {
    const [file, present] = [await outlineOf(path, version?.content.toString() ?? ''), await now.outline(path)];
    if (!version || !file || !present) continue;
    const isLost = (from: string): boolean => before.resolve(path, from).length > now.resolve(path, from).length;
    const text = withImportsOf(file, present, ({ name, from }) => gone.has(name) || isLost(from));
    if (text !== file.text) variant.set(path, asFile(text, version.mode));
  }
  const arrived = await removedDefinitions(base, now, before);
  const arrivedNames = new Set([...arrived].map(({ owner, name }) => `${owner}.${name}`));
  for (const old of removed) if (arrivedNames.has(`${old.owner}.${old.name}`)) removed.delete(old);
  const restored = codeGraph(sourcesOf(scratch, new Map(variant)));

  /** Removed code that test code names itself. What the product calls inside is its own affair. */
  async function removedUse(start: Definition): Promise<Definition | undefined> {
    const reached = await before.reach([start], 400);
    const direct = reached?.find(({ definition, from }) => {
      return removed.has(definition) && from && from.definition.kind !== 'file' && !isProductCode(from.definition);
    });
    return direct?.definition;
  }

  for (const path of original.keys()) {
    const [old, file, present] = [await before.outline(path), await restored.outline(path), await now.outline(path)];
    if (!old || !file) continue;
    const dropped: Definition[] = [];
    for (const definition of old.definitions) {
      if (isProductCode(definition) || !/^(?:test|function|variable)$/.test(definition.kind)) continue;
      const uses = await removedUse(definition);
      const isTwin = ({ name, parent }: Definition): boolean =>
        name === definition.name && parent?.name === definition.parent?.name;
      const [twin, survivor] = [file.definitions.find(isTwin), present?.definitions.find(isTwin)];
      if (!uses || !twin || (survivor && identifiersIn(survivor.code).has(uses.name))) continue;
      dropped.push(twin);
      if (definition.kind === 'test') orphans.push({ test: definition, uses, stillExists: survivor !== undefined });
    }
    if (dropped.length === 0) continue;
    const testsLeft = file.definitions.some((found) => found.kind === 'test' && !dropped.includes(found));
    // A suite with no test left in it is an error to some runners.
    const emptied = file.definitions.filter((group) => {
      const tests = file.definitions.filter(
        ({ kind, start, end }) => kind === 'test' && start >= group.start && end <= group.end,
      );
      return group.kind === 'group' && tests.length > 0 && tests.every((test) => dropped.includes(test));
    });
    if (testsLeft) variant.set(path, asFile(withoutDefinitions(file, [...dropped, ...emptied])));
    else variant.delete(path);
  }
  return { variant, orphans };
}
