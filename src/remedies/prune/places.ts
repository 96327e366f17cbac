import { join } from 'node:path';
import { readIfExists } from '../../base/system/files.ts';
import { groupBy } from '../../base/text/collections.ts';
import type { Definition } from '../../evidence/code/definition.ts';
import { outlineOf } from '../../evidence/code/outline.ts';
import { isRoutine, linesOf, symbolOf } from '../../evidence/code/symbols.ts';
import { isCode } from '../../evidence/languages/names.ts';
import type { LedgerEntry, LineRange } from './ledger.ts';

/** How many lines of the function lie in these ranges. */
export const overlap = (ranges: readonly LineRange[], one: Definition): number =>
  ranges
    .filter(({ path }) => path === one.path)
    .reduce(
      (sum, { start, end }) =>
        sum + Math.max(0, Math.min(end + 1, one.line + linesOf(one)) - Math.max(start, one.line)),
      0,
    );

/** Notes the functions that each change lies in. Line numbers alone would point elsewhere after the next edit. */
export async function withFunctions(root: string, entries: readonly LedgerEntry[]): Promise<LedgerEntry[]> {
  const routines: Definition[] = [];
  for (const path of new Set(entries.flatMap(({ ranges }) => ranges.map(({ path }) => path)).filter(isCode))) {
    const file = await outlineOf(path, readIfExists(join(root, path)) ?? '');
    routines.push(...(file?.definitions.filter(isRoutine) ?? []));
  }
  return entries.map((entry) => {
    const touched = groupBy(
      routines.filter((one) => overlap(entry.ranges, one)),
      symbolOf,
    );
    const lines = (same: Definition[]): number => same.reduce((sum, one) => sum + overlap(entry.ranges, one), 0);
    const functions = Object.fromEntries([...touched].map(([symbol, same]) => [symbol, lines(same)]));
    return entry.ranges.length ? { ...entry, functions } : entry;
  });
}
