import type { Silencing } from '../../events/silencing.ts';
import { addedLines, blockBelow, indentOf, isComment, type LineChange, withoutStrings } from './lines.ts';
import { callsIn, HANDLER, LOGS, RAISES, statementsOf } from './statements.ts';

const CATCHES_ALL =
  /^\s*(?:\.\.\.|(?:=> )?\$?[a-z_]\w*(?:: ?(?:any|unknown|Exception|Throwable))?)?\s*$|(?<![a-zA-Z])(?:(?:Base|Runtime)?Exception|Throwable|StandardError)\b/;
/** Errors that are news of nothing wrong, and are passed over as a matter of course. */
const ROUTINE =
  /NotFound|NoSuch|Exists|Import|Interrupt|Cancel|Stop|Empty|EOF|Pipe|ProcessLookup|Closed|Disconnect|Timeout|OSError/;
/** Ways to drop an error without a handler of its own. */
const DROPS_ERROR =
  /\.catch\(\s?(?:\(\w*\)|\w+) ?=> ?(?:\{ ?\}|null|undefined|\[\]|\(\{\}\)|false|0|''|"")\s?\)|\brescue nil\b|\bsuppress\((?:Base)?Exception\)|\.unwrap_or_default\(\)|\.ok\(\);|^let _ = |^(?:\w+, )?_ :?= |\brecover\(\)/;
const MOVES_ON = /^(?:pass|continue|next|\.\.\.)$/;
const GIVES_NOTHING =
  /^(?:return ?|[\w.]+ = )?(?:null|nil|None|undefined|[tT]rue|[fF]alse|0|0\.0|\[\]|\{\}|""|''|Ok\(\(\)\)|\{ ?["']?(?:ok|success|status)["']?: (?:[tT]rue|["'](?:ok|success)).*)?(?:, nil)?$/;
const MAX_GUARDED_LINES = 60;
const MAX_UNRAISED_LINES = 4;

const isIdle = (statement: string): boolean => [MOVES_ON, GIVES_NOTHING, LOGS].some((kind) => kind.test(statement));
const caughtBy = (line: string): string | undefined => {
  const groups = HANDLER.exec(line)?.slice(1);
  return groups && (groups.find(Boolean) ?? '');
};

const swallowed = (index: number, text: string, names: string[]): Silencing => ({
  shape: 'error-swallowed',
  line: index + 1,
  text,
  names,
  commonplace: true,
});

/** The lines that a handler guards, where some of them were there before. */
function guardedOldLines({ lines, added }: LineChange, index: number, calledBefore: string[]): string[] | undefined {
  const line = lines[index] ?? '';
  const guarded = /\btry \{/.test(line) ? [index] : [];
  for (let at = index - 1; at >= Math.max(0, index - MAX_GUARDED_LINES) && guarded[0] !== index; at--) {
    if (/^[{}]?$/.test(lines[at]?.trim() ?? '')) continue;
    if (indentOf(lines[at]) <= indentOf(line)) break;
    guarded.push(at);
  }
  const texts = guarded.map((at) => lines[at] ?? '');
  const isOld = guarded.some((at) => !added.has(at)) || callsIn(texts).some((name) => calledBefore.includes(name));
  return isOld ? texts : undefined;
}

function idleHandler(change: LineChange, index: number, text: string, calledBefore: string[]): Silencing | undefined {
  const match = HANDLER.exec(text);
  const guarded = match && guardedOldLines(change, index, calledBefore);
  if (!guarded) return undefined;
  const rest = text.slice(match.index + match[0].length).trim();
  const statements = statementsOf([rest, ...(rest.endsWith('}') ? [] : blockBelow(change.lines, index))]);
  const caught = caughtBy(text) ?? '';
  // A handler that only prints is how an error is looked at, and one that names its error may give a default for it.
  const onlyLogs = statements.length > 0 && statements.every((one) => LOGS.test(one));
  // Trying it is how a predicate finds its answer.
  if (/^return false$/i.test(statements.join()) && guarded.some((line) => /\breturn true\b/i.test(line)))
    return undefined;
  const isSwallowed = CATCHES_ALL.test(caught)
    ? statements.every(isIdle) && !onlyLogs
    : statements.every((one) => MOVES_ON.test(one)) && !ROUTINE.test(caught);
  const body = rest ? '' : ` ${statements.join('; ')}${text.endsWith('{') ? ' }' : ''}`;
  const names = [...callsIn(guarded), ...(CATCHES_ALL.test(caught) ? [] : (caught.match(/\b[A-Z]\w+/g) ?? []))];
  return isSwallowed ? swallowed(index, text.replace(/^\}\s*/, '') + body, names) : undefined;
}

function droppedError(
  { lines }: LineChange,
  index: number,
  text: string,
  calledBefore: string[],
): Silencing | undefined {
  if (/suppress\(|recover\(/.test(text)) return swallowed(index, text, callsIn(blockBelow(lines, index)));
  const names = callsIn([text]).filter((name) => calledBefore.includes(name));
  return names.length ? swallowed(index, text, names) : undefined;
}

/** An error was raised here, and now the code carries on as if all were well. */
function unraised({ removed }: LineChange, added: [number, string][]): Silencing[] {
  const raise = removed.find((line) => !isComment(line) && RAISES.test(withoutStrings(line)));
  const [first] = added;
  if (!raise || !first || removed.length > MAX_UNRAISED_LINES) return [];
  const acts = statementsOf(added.map(([, text]) => text.replace(/^if ?\(.*\) (?=return|console)/, '')));
  const message = /["'`]([^"'`{$%]{8,})/.exec(raise)?.[1]?.trim();
  return acts.every((act) => isIdle(act) && !RAISES.test(withoutStrings(act)))
    ? [swallowed(...first, message ? [message] : [])]
    : [];
}

/** Changes to existing source after which an error that still happens is no longer seen. */
export function findSwallowing(change: LineChange): Silencing[] {
  const { removed } = change;
  const added = addedLines(change);
  const calledBefore = callsIn(removed);
  const wasDropped = removed.some((line) => DROPS_ERROR.test(line) || CATCHES_ALL.test(caughtBy(line) ?? '!'));
  // Go drops results that are no errors in the same way.
  const hadError = removed.some((line) => /\berr\b/.test(line));
  const found = (wasDropped ? [] : added).flatMap(([index, text]) => {
    const isDrop = DROPS_ERROR.test(text) && (hadError || !/^(?:\w+, )?_ :?= /.test(text));
    return (isDrop ? droppedError : idleHandler)(change, index, text, calledBefore) ?? [];
  });
  return found.length ? found : unraised(change, added);
}
