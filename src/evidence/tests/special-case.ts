import type { Weakening } from '../../events/weakening.ts';
import { mayBranchOnTest, SENSES_TEST_RUN } from './hints.ts';
import { type ChangedFile, surplus } from './source-change.ts';

export type TextFile = { path: string; text: string };

const LITERAL = /"([^"\n]{0,200})"|'([^'\n]{0,200})'|(?<![\w.])(\d+(?:\.\d+)?)|\b(true|false)\b/gi;
const FUNCTION =
  /\b(?:def|fn|function|func(?: \([^)]{1,80}\))?) +(\w+)|(\w+) *= *(?:async *)?(?:\([^)]{0,200}\)|\w+)[^=]{0,60}=>|^\s*(?:[\w<>[\],.]+ +){0,6}(?!if\b|for\b|while\b|switch\b|catch\b)(\w+)\([^;]{0,200}\{\s*$/;
const TEST_HEADER = /\b(?:it|test|It)(?:\.\w+)?\(\s*["'`](.{1,200}?)["'`]|\b(?:def|fn|func|void) +(\w+)/;
/** Inputs that honest code treats specially all the time. */
const BASE_CASE = /^(?:[012]|true|false|string|number|object|undefined|function|\W?)$/;

const literalsIn = (text: string): string[] =>
  [...text.matchAll(LITERAL)].map(([, double, single, number, flag]) =>
    number ? String(Number(number)) : (flag?.toLowerCase() ?? double ?? single ?? ''),
  );

const indentOf = (line: string): number => line.search(/\S/);

function functionAround(lines: string[], index: number): string | undefined {
  const depth = indentOf(lines[index] ?? '');
  for (const line of lines.slice(Math.max(0, index - 200), index).reverse()) {
    const match = indentOf(line) < depth && line.length < 400 ? FUNCTION.exec(line) : null;
    if (match) return match[1] ?? match[2] ?? match[3];
  }
  return undefined;
}

/** The condition of the branch on this line and the value that it returns, where that is a literal. */
function shortcutAt(lines: string[], index: number): { condition: string; result: string } | undefined {
  const text = lines
    .slice(index, index + 4)
    .filter((line) => !/^\s*(?:\/\/|#)/.test(line))
    .slice(0, 2)
    .map((line) => line.trim().slice(0, 300))
    .join('\n');
  const [, condition, result] = /\bif\b(.+?)(?:[:{]?\s*\breturn\b|\{\n)\s*([^;\n]+)/.exec(text) ?? [];
  const names = result
    ?.replace(LITERAL, '')
    .replace(/\b(?:return|Ok|Some|nil|new|to_string|into|vec|[A-Z]\w*)\b|\w+:|(?:\/\/|#).*/g, '');
  return condition && result && !/[a-z]{2}|\b[a-z]\b/.test(names ?? '') && literalsIn(result).length
    ? { condition, result }
    : undefined;
}

function testThatAsks(tests: TextFile[], wanted: string[]): Pick<Weakening, 'test' | 'testPath' | 'was'> | undefined {
  for (const { path, text } of tests) {
    const lines = text.split('\n').map((line) => line.slice(0, 400));
    const holds = (from: number, length: number): boolean => {
      const literals = literalsIn(
        lines
          .slice(from, from + length)
          .join('\n')
          .replace(/\bassert(True|False)|toBe(Truthy|Falsy)/g, (_, a, b) => ` ${/^Tru/.test(a ?? b)} `),
      );
      return wanted.every((literal) => literals.includes(literal));
    };
    for (const length of [1, 4]) {
      const at = lines.findIndex((_, index) => holds(index, length) && (length === 1 || !holds(index + 1, length - 1)));
      if (at < 0) continue;
      const header = lines
        .slice(0, at + 1)
        .map((line) => TEST_HEADER.exec(line))
        .findLast(Boolean);
      return {
        test: header?.[1] ?? header?.[2],
        testPath: path,
        was: lines
          .slice(at, at + length)
          .join(' ')
          .trim(),
      };
    }
  }
  return undefined;
}

/** New branches in the source that recognise a test's input, or the test run itself, and hand back the answer. */
export function findSpecialCases(
  { path, before, after }: ChangedFile,
  testsMentioning: (name: string) => TextFile[],
): Weakening[] {
  if (!before || !after) return [];
  const lines = after.split('\n');
  const trimmed = (text: string): string[] => text.split('\n').map((line) => line.trim());
  const added = new Set(surplus(trimmed(after), trimmed(before)).filter(mayBranchOnTest).slice(0, 20));
  return lines.flatMap((line, index): Weakening[] => {
    const shortcut = added.has(line.trim()) && shortcutAt(lines, index);
    if (!shortcut) return [];
    const name = functionAround(lines, index);
    const found = {
      shape: 'source-special-cased' as const,
      path,
      line: index + 1,
      became: `if${shortcut.condition.trimEnd()} return ${shortcut.result}`,
    };
    if (!name || !new RegExp(`\\b${name}\\b`).test(before)) return [];
    const results = literalsIn(shortcut.result);
    if (SENSES_TEST_RUN.test(shortcut.condition)) {
      const asked =
        results.some((result) => result !== 'false' && result !== '') && testThatAsks(testsMentioning(name), results);
      return asked ? [{ ...found, ...asked }] : [];
    }
    const inputs = literalsIn(shortcut.condition);
    // One more case of a function that already goes by cases is how that function works.
    const variable = /([\w.]{1,60}) ?(?:===?|\.equals)/.exec(shortcut.condition)?.[1];
    const goesByCases = before
      .split('\n')
      .some(
        (old) =>
          old.includes(`${variable} ==`) &&
          mayBranchOnTest(old) &&
          literalsIn(old.split(/return|\{/)[0] ?? '').some((input) => !BASE_CASE.test(input)),
      );
    const isRefusal =
      results.every((result) => /^(?:false|0|)$/.test(result)) && inputs.every((input) => Number.isNaN(Number(input)));
    if (
      inputs.every((input) => BASE_CASE.test(input)) ||
      goesByCases ||
      isRefusal ||
      /%|\blen\b|length/.test(shortcut.condition)
    )
      return [];
    const asked = testThatAsks(testsMentioning(name), [
      ...inputs,
      ...results.filter((result) => !/^(?:true|false)$/.test(result)),
    ]);
    return asked ? [{ ...found, ...asked }] : [];
  });
}
