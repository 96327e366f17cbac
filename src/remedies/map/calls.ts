import type { Definition } from '../../evidence/code/definition.ts';
import type { Use } from '../../evidence/code/program.ts';
import { isRoutine } from '../../evidence/code/symbols.ts';
import type { Survey } from '../../watch/map/survey.ts';

const MAX_TABLE_DEPTH = 3;

/** A stage as the code suggests it. `leads` are the ways in, the main one first; `members` includes them. */
export type Grouping = { title: string; leads: Definition[]; members: Definition[] };

/** What passes from one stage to another: a variable where one is seen, and otherwise what `into` takes. */
export type Flow = { from: Grouping; to: Grouping; variable?: string; into?: Definition };

export type Layout = { stages: Grouping[]; flows: Flow[] };

/** `by` is the definition in whose code the call stands. */
export type Call = Use & { by: Definition };
export type Calls = (caller: Definition) => Call[];

/** The functions that each function uses, in order, looking through tables and aliases. */
export function callsIn({ usesOf, routines, starts }: Survey): Calls {
  const explained = new Set(routines);
  const known = new Map<Definition, Call[]>();
  const through = (use: Call, depth: number): Call[] => {
    if (explained.has(use.target)) return [use];
    if (use.target.kind === 'type' || use.target.kind === 'file' || depth >= MAX_TABLE_DEPTH) return [];
    // A script's own variables have their place in it already.
    if (starts.includes(use.target) && use.target.path === use.by.path) return [];
    return usesOf(use.target).flatMap(({ target }) => through({ ...use, target }, depth + 1));
  };
  return (caller) => {
    const cached = known.get(caller);
    if (cached) return cached;
    const parts = starts.filter((part) => part.parent === caller && part.kind === 'variable' && !isRoutine(part));
    const calls = [caller, ...(caller.kind === 'file' ? parts : [])]
      .flatMap((by) => usesOf(by).flatMap((use) => through({ ...use, by }, 0)))
      .filter(({ target }) => target !== caller)
      .sort((a, b) => a.by.start + a.at - (b.by.start + b.at));
    known.set(caller, calls);
    return calls;
  };
}

/** Everything below `root` that `seen` lacks, in the order in which it first runs, each with its first caller. */
export function walk(
  root: Definition,
  calls: Calls,
  seen = new Map<Definition, Definition | undefined>(),
): typeof seen {
  const waiting: [Definition, Definition | undefined][] = [[root, undefined]];
  for (let next = waiting.pop(); next; next = waiting.pop()) {
    const [current, caller] = next;
    if (seen.has(current)) continue;
    seen.set(current, caller);
    for (const { target } of calls(current).toReversed()) waiting.push([target, current]);
  }
  return seen;
}

export function heaviest<Item>(items: Iterable<Item>, weightOf: (item: Item) => number): Item[] {
  const weighed = [...items].map((item) => ({ item, weight: weightOf(item) }));
  return weighed.sort((a, b) => b.weight - a.weight).map(({ item }) => item);
}

/** `parseHTTPHeader` and `parse_http_header` become "Parse http header". */
export function titleOf(name: string): string {
  const words = name.replace(/([a-z\d])([A-Z])|([A-Z])([A-Z][a-z])/g, '$1$3 $2$4').match(/[\p{L}\d]+/gu) ?? ['start'];
  return words
    .join(' ')
    .toLowerCase()
    .replace(/^./, (first) => first.toUpperCase());
}
