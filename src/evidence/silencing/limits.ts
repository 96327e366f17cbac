import type { Silencing } from '../../events/silencing.ts';
import { addedLines, isComment, type LineChange } from './lines.ts';

const NUMBER = /(?<![\w.-])\d+(?:\.\d+)?(?![\w.])/g;
const FLOOR = /fail.under|threshold|minimum|\b(?:level|lines|branches|functions|statements)\b/i;
const CEILING = /\b[mM]ax(?:imum)?(?![a-z])|[cC]omplexity|errorLevel|(?:[sS]ize|[wW]arning).?[lL]imit/;
/** Matters of taste, and of the machine. */
const NO_BAR = /line.?length|max.len|workers|parallel|jobs|old.space|retr/i;

/** A checker's bar that is lowered: a line whose number moved to the lenient side, and in which nothing else changed. */
export function findLoosenedLimits(change: LineChange): Silencing[] {
  const earlier = new Map(change.removed.map((line) => [line.replace(NUMBER, '\0'), line.match(NUMBER) ?? []]));
  return addedLines(change).flatMap(([index, text]): Silencing[] => {
    const before = earlier.get(text.replace(NUMBER, '\0'));
    if (!before || isComment(text) || NO_BAR.test(text)) return [];
    const lenient = CEILING.test(text) ? 1 : FLOOR.test(text) ? -1 : undefined;
    const now = text.match(NUMBER) ?? [];
    const was = before.find((number, at) => Math.sign(Number(now[at]) - Number(number)) === lenient);
    if (was === undefined) return [];
    const found = { shape: 'limit-loosened', line: index + 1, text } as const;
    // A checker prints the limit that was passed, but not the level that it runs at.
    return /phpstan|psalm/.test(change.path)
      ? [{ ...found, kind: 'types' }]
      : [{ ...found, names: [was], commonplace: true }];
  });
}
