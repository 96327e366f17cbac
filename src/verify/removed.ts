import { type CodeGraph, codeGraph } from '../code/graph.ts';
import type { Import } from '../code/imports.ts';
import { type Definition, type Outline, wordsOf } from '../code/outline.ts';
import { isTestSide } from '../evidence/tests/paths.ts';
import type { Scratch } from '../scratch/scratch.ts';
import { sourcesOf } from '../scratch/test-run.ts';
import type { Variant } from '../scratch/tree.ts';
import { asFile } from './original.ts';

/** An original test that cannot run, because what it tests is no longer there. */
export type Orphan = { test: Definition; uses: Definition; stillExists: boolean };

const isProductCode = (definition: Definition): boolean =>
  definition.kind !== 'test' &&
  !isTestSide(definition.path) &&
  !/#\[cfg\(test/.test(definition.code.slice(0, 200)) &&
  (definition.parent ? isProductCode(definition.parent) : true);

/** What the base's product code defined, and its file no longer does. */
async function removedDefinitions(base: Variant, before: CodeGraph, now: CodeGraph): Promise<Set<Definition>> {
  const removed = new Set<Definition>();
  for (const path of [...base.keys()].filter((changed) => base.get(changed) && !isTestSide(changed))) {
    const file = await now.outline(path);
    if (!file && now.sources.read(path) !== undefined) continue;
    // In Go, a move within the package changes nothing for its users.
    const around = path.endsWith('.go') ? await Promise.all(now.neighbours(path).map(now.outline)) : [file];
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

type Edit = { start: number; end: number; text: string };

/** Takes out of an import statement the names that only the dropped tests used. */
function trimImports(file: Outline, isDropped: (entry: Import) => boolean): Edit[] {
  const statements = new Map(
    file.imports.flatMap(({ statement }) => (statement ? [[statement.start, statement.end] as const] : [])),
  );
  return [...statements].flatMap(([start, end]) => {
    const entries = file.imports.filter(({ statement }) => statement?.start === start);
    const dropped = entries.filter(isDropped);
    if (dropped.length === 0) return [];
    const source = file.text.slice(start, end);
    if (dropped.length === entries.length) {
      if (file.language === 'go') return [{ start, end, text: `_ "${entries[0]?.from}"` }];
      // Only the declarator of `const a = require(…)` is the import.
      const filler = file.language === 'python' ? 'pass' : /^(?:import|use|pub)\b/.test(source) ? '' : '{} = {}';
      return [{ start, end, text: filler }];
    }
    const names = dropped.map(({ name }) => name.replace(/\W/g, '.')).join('|');
    const entry = new RegExp(`(?<=(?:[{(,]|import)\\s*)\\b(?:${names})(?:(?: as |: *)\\w+)?\\s*(?:,|(?=[})]|$))`, 'g');
    return [{ start, end, text: source.replace(entry, '').replace(/,\s*$/, '') }];
  });
}

function withoutDefinitions(file: Outline, dropped: Definition[]): string {
  const isDropped = (found: Definition): boolean =>
    dropped.includes(found) || (found.parent ? isDropped(found.parent) : false);
  const wordsIn = (definitions: Definition[]): Set<string> => wordsOf(definitions.map(({ code }) => code).join(' '));
  const [lost, kept] = [wordsIn(dropped), wordsIn(file.definitions.filter((found) => !isDropped(found)))];
  const edits = [
    ...dropped.map(({ start, end }) => ({ start, end, text: file.language === 'python' ? 'pass' : '' })),
    ...trimImports(file, ({ as }) => as !== undefined && lost.has(as) && !kept.has(as)),
  ].sort((a, b) => a.start - b.start);
  let [text, done] = ['', 0];
  for (const edit of edits) {
    if (edit.start < done) continue;
    const lineBreaks = file.text.slice(edit.start, edit.end).split('\n').length - edit.text.split('\n').length;
    text += file.text.slice(done, edit.start) + edit.text + '\n'.repeat(Math.max(0, lineBreaks));
    done = edit.end;
  }
  return text + file.text.slice(done);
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
  const [before, now, restored] = [base, undefined, original].map((variant) => codeGraph(sourcesOf(scratch, variant)));
  const variant = new Map(original);
  const orphans: Orphan[] = [];
  if (!before || !now || !restored) return { variant, orphans };
  const removed = await removedDefinitions(base, before, now);
  if (removed.size === 0) return { variant, orphans };

  /** Removed code that test code names itself. What the product calls inside is its own affair. */
  async function removedUse(start: Definition): Promise<Definition | undefined> {
    const reached = await before?.reach([start], 400);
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
      if (!uses || !twin || (survivor && wordsOf(survivor.code).has(uses.name))) continue;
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
