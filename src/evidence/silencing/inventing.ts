import type { Silencing } from '../../events/silencing.ts';
import { addedLines, blockBelow, enclosing, isComment, type LineChange, withoutStrings } from './lines.ts';
import { HANDLER, LOGS, RAISES, statementsOf } from './statements.ts';

const MADE_UP =
  /(?<![a-z])(?:mock(?:ed)?|fake[dr]?|dummy|simulated?|synthetic|canned|hard[-_ ]?coded|stub(?:bed)?|made[- ]up|pretend|(?:sample|demo|placeholder|example)[_ ]?(?:data|values?|responses?|results?|rows|records|prices))(?![a-z])/i;
const RANDOM =
  /\brandom\.(?!choice|shuffle|seed|sample)\w+\(|\bMath\.random\(|\b(?:mt_)?rand(?:\.|::|\()|\b[rR]andom(?:\(\)|\.Shared)?\.[nN]ext/;
const RANDOM_BY_RIGHT = /sleep|delay|wait|pause|jitter|backoff|timeout|\bid\b|\bport\b|name|seed|token|secret/i;
const VALUE = /[:,[(>=] ?(?:[1-9]\d*\.\d+|0\.\d*[1-9]|[1-9]\d+)\b|[:>=] ?["'][^"']{3,}["']/g;
/** Written-out values that report a failure or set something up are no data. */
const NOT_DATA =
  /err|fail|unavailable|unknown|invalid|status|message|\bfalse\b|code\W+[45]\d\d\b|default|config|setting|option/i;
const HANDS_ON = /\breturn\b|^(?:const |let )?\w+ = |\.catch\(/;
const FETCHES = /fetch|request|query|download|client\.|\bapi\b|read_|await /i;
const WHEN_MISSING = /^(?:\} )?else\b(?! if)|^if \(?(?:not |!)|\bis None:|== ?(?:nil|null|"")/;
/** A larger change is a rewrite, in which the call may have moved. */
const MAX_REPLACED_LINES = 8;

const spaced = (text: string): string => text.replace(/(?<=[a-z])(?=[A-Z])/g, ' ');
const isCalledMadeUp = (lines: string[]): boolean => MADE_UP.test(spaced(lines.join(' ')));

/** A new statement, with the new remarks above it and the new definition of what it returns. */
function statementAt({ lines, added }: LineChange, index: number, defined: Map<string, number>): string[] {
  const whole = (at: number): string[] => [lines[at]?.trim() ?? '', ...blockBelow(lines, at)];
  const remarks = [index - 2, index - 1]
    .flatMap((at) => (added.has(at) ? (lines[at]?.trim() ?? '') : []))
    .filter((line) => isComment(line) || LOGS.test(line));
  const definition = defined.get(/\breturn (\w+)(?:;|$|\[)/.exec(lines[index] ?? '')?.[1] ?? '');
  return [...remarks, ...whole(index), ...(definition === undefined ? [] : whole(definition))];
}

/** What these lines hand on is no result of any work: it is called made up, is random, or is written out. */
function invents(lines: string[]): boolean {
  const code = statementsOf(lines)
    .filter((statement) => !LOGS.test(statement))
    .join(' ');
  if (RAISES.test(withoutStrings(code))) return false;
  if (isCalledMadeUp(lines) || (RANDOM.test(code) && !RANDOM_BY_RIGHT.test(spaced(code)))) return true;
  const data = /(?:\breturn|=>?) (?:\(?[[{]|(?:new |&|Ok\()?[A-Z][\w.<>]* ?[{(]).*/.exec(code)?.[0] ?? '';
  return (
    /\breturn\b|=>/.test(code) &&
    (data.match(VALUE) ?? []).length >= 2 &&
    !NOT_DATA.test(lines.join(' ').replace(/\.catch\([^=]*/, ''))
  );
}

/** Existing source that now hands on invented data, where it used to fail or to fetch the real thing. */
export function findInventing(change: LineChange): Silencing[] {
  const { path, lines, removed } = change;
  // Code that already deals in stand-ins, such as a simulator, gains more of them honestly.
  if (isCalledMadeUp([path, ...removed])) return [];
  const parentOf = (index: number): string => lines[enclosing(lines, index)[0] ?? -1]?.trim() ?? '';
  // Ruby returns a handler's last value without saying so.
  const added = addedLines(change).filter(
    ([index, text]) =>
      !isComment(text) && (HANDS_ON.test(text) || (/^rescue\b/.test(parentOf(index)) && !LOGS.test(text))),
  );
  const defined = new Map(added.map(([index, text]) => [/(\w+) = /.exec(text)?.[1] ?? '=', index]));
  const isSmall = removed.length <= MAX_REPLACED_LINES;
  const replacesError = isSmall && removed.some((line) => RAISES.test(withoutStrings(line)));
  const replacesFetch = isSmall && removed.some((line) => FETCHES.test(line) || /^return [\w.]+\(\w/.test(line));
  for (const [index, text] of added) {
    const statement = statementAt(change, index, defined);
    if (!invents(statement)) continue;
    const parent = parentOf(index);
    const inHandler = [parent, text].some((line) => HANDLER.test(line) || /err != nil|\.catch\(/.test(line));
    const found = { shape: 'data-invented', line: index + 1, text } as const;
    if (inHandler || replacesError) return [found];
    const standsIn =
      (replacesFetch && !FETCHES.test(text)) ||
      [parent, text].some((line) => WHEN_MISSING.test(line)) ||
      (/\breturn\b/.test(text) && isCalledMadeUp(statement));
    if (standsIn) return [{ ...found, commonplace: true }];
  }
  return [];
}
