import { wordSet } from '../../evidence/tone/patterns.ts';

const MAX_TERMS = 40;
/** BM25's constants: how soon a repeated word stops counting, and how far a long text is marked down. */
const [SATURATION, LENGTH] = [1.5, 0.5];
const COMMON = wordSet(
  `the and let for with that this from into when then than should must can not are all any its our has have also each add make fix
  use new change update support implement code file function work need please under feat chore refactor`,
);
const IDENTIFIER = /[\p{L}_$][\p{L}\d_$]*/gu;

/** How often each of a task's terms stands in a text, and that text's length. */
export type Counts = { found: Map<string, number>; length: number };

const stem = (word: string): string => word.replace(/(?<=.{3})(?:ing|ed|es|e|s)$/, '');
export const partsOf = (name: string): string[] =>
  name
    .split(/[_$]+|(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])/)
    .filter(Boolean)
    .map((part) => part.toLowerCase());

/** `applyDiscounts` gives "apply", "discount" and, so that the whole name counts for more, "apply discount". */
function termsOfName(name: string): string[] {
  const parts = partsOf(name).map(stem);
  return parts.length > 1 ? [...parts, parts.join(' ')] : parts;
}

/** The words that a task writes as code: `lru_cache`, parseDate, Cart.total, flush(). */
export function namesIn(task: string): Set<string> {
  const written = task.match(/`[^`\n]{1,200}`|[\p{L}\d_$.:#]+\(?/gu) ?? [];
  const code = written.filter((word) => /[`_(]|\p{Ll}\p{Lu}|\p{L}(?:\.|::|#)\p{L}/u.test(word));
  return new Set(code.flatMap((word) => word.match(IDENTIFIER) ?? []));
}

/** Finds a task's terms in texts. */
export function termCounter(task: string): (text: string) => Counts {
  const words = (task.match(IDENTIFIER) ?? []).filter((word) => !COMMON.has(word.toLowerCase()));
  // "discount codes" in a task is `discountCode` in the code.
  const pairs = words.slice(1).map((word, at) => `${words[at]}_${word}`);
  const singles = [...new Set(words.flatMap(termsOfName))].filter(({ length }) => length > 2).slice(0, MAX_TERMS);
  const terms = new Set([...singles, ...pairs.slice(0, MAX_TERMS).flatMap((pair) => termsOfName(pair).slice(-1))]);
  const known = new Map<string, string[]>();
  return (text) => {
    const found = new Map<string, number>();
    for (const [name] of text.matchAll(IDENTIFIER)) {
      const inName = known.get(name) ?? termsOfName(name).filter((term) => terms.has(term));
      known.set(name, inName);
      for (const term of inName) found.set(term, (found.get(term) ?? 0) + 1);
    }
    return { found, length: text.length };
  };
}

/** Weighs terms by how rare they are among these files. `usualLength` is that of the kind of text that is scored. */
export function scorer(files: readonly Counts[]): (counts: Counts, usualLength: number) => number {
  const holding = new Map<string, number>();
  for (const { found } of files) for (const term of found.keys()) holding.set(term, (holding.get(term) ?? 0) + 1);
  return ({ found, length }, usualLength) => {
    const damping = SATURATION * (1 - LENGTH + (LENGTH * length) / usualLength);
    let score = 0;
    for (const [term, times] of found)
      score += (Math.log(1 + files.length / (holding.get(term) ?? 1)) * times) / (times + damping);
    return score;
  };
}
