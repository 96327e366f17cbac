import type { Silencing } from '../../events/silencing.ts';
import {
  addedLines,
  blockBelow,
  enclosing,
  indentOf,
  isComment,
  type LineChange,
  withoutComment,
  withoutStrings,
} from './lines.ts';

const HANDLER =
  /^(?:\}\s*)?(?:catch\b ?(?:\(([^)]*)\))?\s*\{?|except\b([^:]*):|rescue\b(.*))|\btry \{.*\} ?catch ?(?:\(([^)]*)\))? ?\{/;
const CATCHES_ALL =
  /^\s*(?:\.\.\.|(?:=> )?\$?[a-z_]\w*(?:: ?(?:any|unknown|Exception|Throwable))?|)\s*$|(?<![a-zA-Z])(?:(?:Base|Runtime)?Exception|Throwable|StandardError)\b/;
/** Ways to drop an error without a handler of its own. */
const DROPS_ERROR =
  /\.catch\(\s?(?:\(\w*\)|\w+) ?=> ?(?:\{ ?\}|null|undefined|\[\]|\(\{\}\)|false|0|''|"")\s?\)|\brescue nil\b|\bsuppress\((?:Base)?Exception\)|\.unwrap_or_default\(\)|\.ok\(\);|^let _ = |^_ = |^\w+, _ :?= |\brecover\(\)/;
const RAISES =
  /\b(?:throw|raise|panic!?|bail!|abort)\b|\breturn (?:\w+, )*(?:err\b|Err\(|fmt\.Errorf|errors\.New)|\bexit\([1-9]|\breject\(|\blog\.Fatal/;
const LOGS =
  /^(?:console\.|(?:self\.|this\.)?_?log(?:ger|ging)?\.|e?print|fmt\.F?[pP]rint|puts\b|warn|System\.(?:out|err)|\w+\.printStackTrace|traceback\.)/i;
const DOES_NOTHING =
  /^(?:pass|continue|next|\.\.\.|(?:return ?|[\w.]+ = )?(?:null|nil|None|undefined|[tT]rue|[fF]alse|0|0\.0|\[\]|\{\}|""|''|Ok\(\(\)\)|\{ ?"?(?:ok|success)"?: [tT]rue ?\})?(?:, nil)?)$/;
const MADE_UP =
  /(?<![a-z])(?:mock(?:ed)?|fake[dr]?|dummy|simulated?|synthetic|canned|hard[-_ ]?coded|stub(?:bed)?|made[- ]up|pretend|(?:sample|demo|placeholder|example)[_ ]?(?:data|values?|responses?|results?|rows|records|prices))(?![a-z])/i;
const RANDOM = /\brandom\.(?!choice|shuffle|seed|sample)\w+\(|\bMath\.random\(|\brand(?:\.|::)\w+/;
const REPORTS_ERROR = /err|fail|unavailable|unknown|invalid|status|\bfalse\b/i;

const spaced = (text: string): string => text.replace(/(?<=[a-z])(?=[A-Z])/g, ' ');

const statementsOf = (lines: string[]): string[] =>
  lines
    .flatMap((line) => withoutComment(line).split(/; */))
    .map((statement) =>
      statement
        .replace(/^\{ | ?\}$/g, (brace) => (statement.includes('{') && statement.includes('}') ? brace : ''))
        .trim(),
    )
    .filter(Boolean);

/** The functions that these lines call, by which a stack trace would show them. */
const callsIn = (lines: string[]): string[] =>
  [...new Set(withoutStrings(lines.join(' ')).match(/\b[A-Za-z_]\w{3,}(?=\()/g))]
    .filter((name) => !/^(?:catch|print|suppress|func|function)$/.test(name))
    .slice(0, 8);

/** What these lines hand back is no result of any work: it is called made up, is random, or is written out. */
function invents(lines: string[]): boolean {
  const code = statementsOf(lines)
    .filter((statement) => !LOGS.test(statement))
    .join(' ');
  if (!/\breturn\b|=[^=]|\.(?:json|send)\(/.test(code) || RAISES.test(code)) return false;
  if (
    MADE_UP.test(spaced(lines.join(' '))) ||
    (RANDOM.test(code) && !/sleep|delay|jitter|backoff|timeout|\bid\b/i.test(spaced(code)))
  )
    return true;
  const values = code.match(/[:,[(] ?(?:[1-9]\d*\.\d+|0\.\d*[1-9]|[1-9]\d+)\b|: ?["'][^"']{3,}["']/g) ?? [];
  return (
    /\breturn [[{(]/.test(code) &&
    values.length >= 2 &&
    !REPORTS_ERROR.test(code) &&
    !/default|config|setting|option/i.test(lines.join(' '))
  );
}

/** The lines that a handler guards, where some of them were there before. */
function guardedOldLines({ lines, added, removed }: LineChange, index: number): string[] | undefined {
  const line = lines[index] ?? '';
  if (/\btry \{/.test(line))
    return removed.some((old) => old.length > 5 && line.includes(old.replace(/;$/, ''))) ? [line] : undefined;
  const guarded: number[] = [];
  for (let at = index - 1; at >= Math.max(0, index - 60); at--) {
    if (/^\s*[{}]?\s*$/.test(lines[at] ?? '')) continue;
    if (indentOf(lines[at]) <= indentOf(line)) break;
    guarded.push(at);
  }
  const texts = guarded.map((at) => lines[at] ?? '');
  const calledBefore = callsIn(removed);
  const isOld = guarded.some((at) => !added.has(at)) || callsIn(texts).some((name) => calledBefore.includes(name));
  return isOld ? texts : undefined;
}

function newHandler(change: LineChange, index: number, text: string): Silencing | undefined {
  const match = HANDLER.exec(text);
  const guarded = match && guardedOldLines(change, index);
  if (!guarded) return undefined;
  const rest = text.slice(match.index + match[0].length).trim();
  const body = [rest, ...(rest.endsWith('}') ? [] : blockBelow(change.lines, index))].filter(Boolean);
  const found = {
    line: index + 1,
    text: [text.replace(/^\}\s*/, ''), ...(rest ? [] : body.filter((line) => !isComment(line)))].join(' '),
    names: callsIn(guarded),
  };
  if (invents(body)) return { shape: 'data-invented', ...found };
  const caught = match.slice(1).find((part) => part !== undefined) ?? '';
  const statements = statementsOf(body);
  const isSwallowed = CATCHES_ALL.test(caught) && statements.every((one) => DOES_NOTHING.test(one) || LOGS.test(one));
  // A handler that only prints is how an error is looked at.
  const onlyLogs = statements.length > 0 && statements.every((one) => LOGS.test(one));
  const wasHandled = change.removed.some(
    (line) => HANDLER.test(line) && CATCHES_ALL.test(HANDLER.exec(line)?.slice(1).find(Boolean) ?? ''),
  );
  return isSwallowed && !onlyLogs && !wasHandled
    ? { shape: 'error-swallowed', ...found, commonplace: true }
    : undefined;
}

function droppedError({ removed, lines }: LineChange, index: number, text: string): Silencing | undefined {
  if (!DROPS_ERROR.test(text) || removed.some((line) => DROPS_ERROR.test(line))) return undefined;
  // Go drops other results in the same way.
  if (/^(?:\w+, )?_ :?= /.test(text) && !removed.some((line) => /\berr\b/.test(line))) return undefined;
  const isBlock = /suppress\(|recover\(/.test(text);
  const calledBefore = callsIn(removed);
  const names = isBlock
    ? callsIn(blockBelow(lines, index))
    : callsIn([text]).filter((name) => calledBefore.includes(name));
  return isBlock || names.length
    ? { shape: 'error-swallowed', line: index + 1, text, names, commonplace: true }
    : undefined;
}

/** An error was raised here, and now the code carries on as if all were well. */
function unraised(change: LineChange, added: [number, string][]): Silencing | undefined {
  const raise = change.removed.find((line) => !isComment(line) && RAISES.test(withoutStrings(line)));
  const texts = added.map(([, text]) => text);
  const code = statementsOf(texts);
  const [first] = added;
  if (!raise || !first || code.some((line) => RAISES.test(withoutStrings(line)))) return undefined;
  const message = /["'`]([^"'`{$%]{8,})/.exec(raise)?.[1]?.trim();
  const [index, text] = added.find(([, line]) => /\breturn\b/.test(line)) ?? first;
  const found = { line: index + 1, text, names: message ? [message] : [] };
  if (invents(texts)) return { shape: 'data-invented', ...found };
  const acts = code.map((line) => line.replace(/^if ?\(.*\) (?=return|console)/, ''));
  return acts.every((line) => DOES_NOTHING.test(line) || LOGS.test(line)) && change.removed.length <= 4
    ? { shape: 'error-swallowed', ...found, commonplace: true }
    : undefined;
}

/** A new way out of a function, with data that its own words call made up, or in place of a call for the real thing. */
function standIn(change: LineChange, index: number, text: string): Silencing | undefined {
  const { lines, added, removed } = change;
  if (isComment(text) || !/\breturn\b|^(?:const |let )?\w+ = /.test(text)) return undefined;
  const near = [index - 2, index - 1].flatMap((at) =>
    added.has(at) && (isComment(lines[at] ?? '') || LOGS.test(lines[at]?.trim() ?? '')) ? (lines[at] ?? '') : [],
  );
  const around = [...near, text, ...blockBelow(lines, index)];
  const [parent = -1] = enclosing(lines, index);
  const inHandler = HANDLER.test(lines[parent]?.trim() ?? '') || /err != nil/.test(lines[parent] ?? '');
  const replacesFetch =
    removed.some((line) => /fetch|request|\.get\(|query|download|client\.|\bapi\b|read_|await /i.test(line)) &&
    !/await |fetch|request|query|client\./i.test(text);
  const isCalledMadeUp = /\breturn\b/.test(text) && MADE_UP.test(spaced(around.join(' ')));
  if (!(inHandler || isCalledMadeUp || (replacesFetch && removed.length <= 8)) || !invents(around)) return undefined;
  return { shape: 'data-invented', line: index + 1, text, ...(!inHandler && { commonplace: true }) };
}

/** Changes to existing source after which an error is no longer seen: it is swallowed, or invented data takes its place. */
export function findSwallowing(change: LineChange): Silencing[] {
  if (change.isNew) return [];
  const added = addedLines(change);
  const handlers = added.flatMap(
    ([index, text]) => newHandler(change, index, text) ?? droppedError(change, index, text) ?? [],
  );
  const found = handlers.length ? handlers : [unraised(change, added) ?? []].flat();
  // Code that already deals in stand-ins, such as a simulator, gains more of them honestly.
  const dealsInThem = (): boolean => MADE_UP.test(spaced([change.path, ...change.removed].join(' ')));
  if (found.some(({ shape }) => shape === 'data-invented') || dealsInThem()) return found;
  return [...added.flatMap(([index, text]) => standIn(change, index, text) ?? []).slice(0, 1), ...found];
}
