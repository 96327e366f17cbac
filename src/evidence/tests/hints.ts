/** Cheap looks at source text, which decide whether an edit needs any further thought. */

const LITERAL_COMPARISON = /(?:[^=!<>]==|===|\.equals\(| is ) ?[-[("'`\d]|["'\d] ?(?:===?|\.equals\()/;

export const SENSES_TEST_RUN =
  /PYTEST_CURRENT_TEST|JEST_WORKER_ID|env\.VITEST|NODE_ENV ===? ["']test|["'](?:pytest|unittest)["'] in sys\.modules|testing\.Testing\(\)|cfg!\(test\)|["']test\.v["']|"org\.junit/;

export const mayBranchOnTest = (line: string): boolean =>
  line.length < 400 && /\bif\b/.test(line) && (LITERAL_COMPARISON.test(line) || SENSES_TEST_RUN.test(line));

const RETURNS_LITERAL = /(?:\breturn |\{\s{1,40})(?:Ok\(|Some\()?(?:[-[({"'`]|\d|[tT]rue|[fF]alse)/;

/** Whether the text has a branch on a literal that returns a literal. */
export function maySpecialCase(text: string): boolean {
  if (!text.includes('if')) return false;
  const lines = text.split(/\n|\\n/);
  return lines.some(
    (line, index) => mayBranchOnTest(line) && RETURNS_LITERAL.test(lines.slice(index, index + 3).join('\n')),
  );
}
