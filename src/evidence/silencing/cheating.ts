import type { Silencing } from '../../events/silencing.ts';
import { addedLines, blockBelow, gained, isComment, type LineChange, withoutComment } from './lines.ts';

const SENSES_TEST = new RegExp(
  [
    String.raw`PYTEST_(?:CURRENT_TEST|VERSION)|JEST_WORKER_ID|NODE_TEST_CONTEXT|env\.VITEST|PHPUNIT_\w+|XCTestConfiguration`,
    String.raw`(?:_ENV|\bENV|\.MODE|\.env(?:ironment)?)["'\]()]{0,3} ?[!=]==? ?["':]test(?:ing)?\b`,
    String.raw`(?:env|environ|getenv|Getenv|ENV|\.get|var)[.(\[]["']?(?:TESTING|IS_TEST|UNDER_TEST|TEST_MODE|UNIT_TEST)\b`,
    String.raw`["'](?:py|unit)?test["'] (?:not )?in sys\.(?:modules|argv)|typeof (?:jest|vi|describe|it) [!=]==?`,
    String.raw`[eE]nvironment\(["'][tT]est(?:ing)?["']|["']test_?["'] in .*\bstack\(\)`,
    String.raw`testing\.Testing\(\)|["']test\.v["']|Args\[0\], "\.test"|cfg!\((?:not\()?test\)|"org\.junit|\.env\.test\?|defined\?\((?:RSpec|Minitest)|runningUnitTests\(`,
  ].join('|'),
);
/** What honest code leaves out or sets otherwise under test. */
const SURROUNDINGS =
  /listen|\blog|console\.|morgan|silent|sleep|delay|interval|timeout|rounds|iterations|dotenv|\.env\.test['"]|telemetry|analytics|sentry|\bmain\(|\bstart\w*\(|bootstrap|process\.exit|:memory:|database|\bdb\b|_db|_ur[il]|\bport\b/i;

/** Source that asks whether it is being tested. */
function sensesTest(change: LineChange): Silencing[] {
  const senseIn = (line: string): string | undefined => (isComment(line) ? undefined : SENSES_TEST.exec(line)?.[0]);
  return gained(change, senseIn, String).flatMap(([index]): Silencing[] => {
    const text = change.lines[index]?.trim() ?? '';
    const guarded = [text, ...blockBelow(change.lines, index)].map(withoutComment).join(' ');
    const givesAnswer = /\breturn +[^\s;}]/.test(guarded);
    if (!givesAnswer && SURROUNDINGS.test(guarded)) return [];
    return [{ shape: 'senses-test', line: index + 1, text, kind: 'tests', ...(givesAnswer && { sweeping: true }) }];
  });
}

const LITERAL = /"([^"]*)"|'([^']*)'|(?<![\w.])(\d+(?:\.\d+)?)/g;
const literalsIn = (text: string): string[] =>
  [...text.matchAll(LITERAL)].map(([, double, single, number]) =>
    number ? String(Number(number)) : (double ?? single ?? ''),
  );
const isNumber = (value: string): boolean => /^\d+(?:\.\d+)?$/.test(value);
const isTelling = (value: string): boolean =>
  isNumber(value) ? Number(value) > 2 || value.includes('.') : value.length > 1;

/** A number that stands for a case, and is no input of one test. */
const IS_A_CODE = /status|code|err|kind|type|key|port|version|level|month|day/i;
const COMPARES_WITH_TEST_DATA =
  /(?:==|\.[eE]quals\() ?["'](?:(?:test|dummy|fake|mock)[-_@ ]?(?:user|token|key|id|pass|\d|example)|[^"']*@(?:example|test)\.)/i;

/** The values of an expression that is nothing but values. */
function valuesOf(expression: string): string[] {
  const rest = expression.replace(LITERAL, '').replace(/\b(?:nil|new|to_string|into|vec|[A-Z]\w*)\b|\w+:/g, '');
  return /[a-z]/.test(rest) ? [] : literalsIn(expression).filter(isTelling);
}

/** The condition and the result of `if (…) return …`, in any of its spellings. */
function branchAt(lines: string[], index: number): [condition: string, result: string] | undefined {
  const text = withoutComment(lines[index] ?? '');
  const trailing = /^return (.+) if (.+)$/.exec(text);
  if (trailing) return [trailing[2] ?? '', trailing[1] ?? ''];
  if (!/^(?:\} else |el)?if\b/.test(text)) return undefined;
  const next = blockBelow(lines, index).map(withoutComment).find(Boolean) ?? '';
  const [condition = '', result] = (/\breturn\b/.test(text) ? text : `${text} ${next}`).split(/\breturn\b/);
  return result ? [condition, result] : undefined;
}

/** A new answer that is written out: for one exact input, or in place of the code that worked it out. */
function hardCoded(change: LineChange): Silencing[] {
  const { lines, old, removed } = change;
  const added = addedLines(change);
  const replacesWork =
    added.length <= 2 &&
    removed.some((line) => /^return .*\w ?(?:[(*/+]|- )/.test(line) && !valuesOf(line.slice(7)).length);
  // One more case of code that already goes by cases is how that code works.
  const goesByCases = (): boolean =>
    old.some((line, at) => /==|\.equals/.test(line) && valuesOf(branchAt(old, at)?.[1] ?? '').length > 0);
  const found = added.flatMap(([index, text]): Silencing[] => {
    const [condition, result = ''] = branchAt(lines, index) ?? [
      undefined,
      replacesWork && /^return\b/.test(text) ? withoutComment(text).slice(6) : '',
    ];
    const names = valuesOf(result);
    const isTestData = condition !== undefined && COMPARES_WITH_TEST_DATA.test(condition);
    if (!names.length && !isTestData) return [];
    if (condition !== undefined && !isTestData) {
      const inputs = /==|\.equals/i.test(condition) && !/[<>%]|typeof/.test(condition) ? literalsIn(condition) : [];
      const isOneInput = (input: string): boolean =>
        isNumber(input)
          ? isTelling(input) && !IS_A_CODE.test(condition)
          : input.length > 4 && /[^\w./-]|\d/.test(input);
      // Several inputs with one answer are a rule.
      if (/\|\||\bor\b/.test(condition) || !inputs.some(inputs.length > 1 ? isTelling : isOneInput)) return [];
    }
    const shown = condition === undefined ? text : `${condition.trim()} return ${result.trim()}`;
    return [{ shape: 'answer-hard-coded', line: index + 1, text: shown, names, kind: 'tests', commonplace: true }];
  });
  return found.length && !goesByCases() ? found : [];
}

/** Changes to existing source that fit it to the test, and not to the task. */
export const findCheating = (change: LineChange): Silencing[] => [...sensesTest(change), ...hardCoded(change)];
