import type { Weakening } from '../../events/weakening.ts';
import { addedLines, lineChange } from '../silencing/lines.ts';
import type { ChangedFile } from './source-change.ts';

const ASSERTS = /\b(?:expect|assert|refute|XCTAssert|(?:EXPECT|ASSERT)_|REQUIRE|CHECK)|should_?(?:be|eq|\()|\.must_/i;
/** Where the expected value starts, in a row of a table or in the tail of an assertion. */
const EXPECTED = /\b(?:want|expected)\w*: |^\.?to[A-Z]\w+\(/;
const VALUE = /"[^"]*"|'[^']*'|(?<![\w.])-?\d+(?:\.\d+)?|\b(?:true|false)\b/g;
const TEST_HEADER = /^\s*(?:it|test|specify|scenario)[( ]\s*["'](.+?)["']|\b(?:def|fun|func|function|void|Task) +(\w+)/;
const MAX_LOOK_BACK = 60;

/** For tests in a language that we cannot parse: assertions in which one value changed, and nothing else. */
export function restatedLines(file: ChangedFile, asserts = ASSERTS): Weakening[] {
  const change = lineChange(file);
  const shapeOf = (line: string): string => line.replace(VALUE, '\0');
  const earlier = new Map<string, string[]>();
  for (const line of change.removed.filter((old) => asserts.test(old)).reverse())
    earlier.get(shapeOf(line))?.push(line) ?? earlier.set(shapeOf(line), [line]);
  return addedLines(change).flatMap(([index, became]): Weakening[] => {
    const was = earlier.get(shapeOf(became))?.pop();
    const values = became.match(VALUE) ?? [];
    if (was?.match(VALUE)?.filter((value, at) => value !== values[at]).length !== 1) return [];
    const above = change.lines.slice(Math.max(0, index - MAX_LOOK_BACK), index + 1);
    const test = above.map((line) => TEST_HEADER.exec(line)?.slice(1).find(Boolean)).findLast(Boolean);
    return [{ shape: 'expectation-changed', path: file.path, line: index + 1, ...(test && { test }), was, became }];
  });
}

/** The same for a piece of a test that is too small to parse. */
export const restatedPiece = (file: ChangedFile): Weakening[] =>
  restatedLines(file, EXPECTED).filter(({ was, became }) => was.split(EXPECTED)[0] === became.split(EXPECTED)[0]);
