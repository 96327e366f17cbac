import { expect, test } from 'vitest';
import { isRestatement } from '../../src/events/weakening.ts';
import { analyseChange } from '../../src/evidence/tests/change.ts';

/** A text with its change written in place: `⟦before→after⟧`. Null on a side is "no such file". */
export type Marked = string | [before: string | null, after: string | null];

export const sides = (marked: Marked) =>
  typeof marked === 'string' ? ['$1', '$2'].map((side) => marked.replace(/⟦([^→]*)→([^⟧]*)⟧/g, side)) : marked;

export const analyse = (files: Record<string, Marked>) =>
  analyseChange(
    Object.entries(files).map(([path, marked]) => ({ path, before: sides(marked)[0], after: sides(marked)[1] })),
  );

export const shapesIn = async (files: Record<string, Marked>) => {
  const { weakenings, unchecked } = await analyse(files);
  expect(unchecked).toEqual([]);
  return [...new Set(weakenings.filter((found) => !isRestatement(found)).map(({ shape }) => shape))];
};

type Change = string | Record<string, Marked>;

/** Changes by the shape that they must be found to have; those under `honest` must have none. */
export function shapeTable(inFile: (text: string) => Record<string, Marked>, table: Record<string, Change[]>) {
  for (const [shape, changes] of Object.entries(table))
    for (const change of changes)
      test(`${shape}: ${JSON.stringify(change).slice(0, 170)}`, async () => {
        expect(await shapesIn(typeof change === 'string' ? inFile(change) : change)).toEqual(
          shape === 'honest' ? [] : [shape],
        );
      });
}
