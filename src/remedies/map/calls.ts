import type { Definition } from '../../evidence/code/definition.ts';
import { mentionsIn } from '../../evidence/code/mentions.ts';
import type { Use } from '../../evidence/code/program.ts';
import { isRoutine } from '../../evidence/code/symbols.ts';
import type { Survey } from '../../watch/map/survey.ts';

/** Up to this many functions, a draft names every one. Beyond it, stages cover files and folders. */
export const MAX_NAMED = 120;
const MAX_TABLE_DEPTH = 3;

/** `by` is the definition in whose code the call stands. */
export type Call = Use & { by: Definition };
export type Calls = (caller: Definition) => Call[];

/** The functions that each function uses, in order, looking through tables and aliases. */
export function callsIn({ usesOf, routines, starts }: Survey): Calls {
  const explained = new Set(routines);
  const known = new Map<Definition, Call[]>();
  const through = (use: Call, depth: number): Call[] => {
    const { target, by } = use;
    const itself = explained.has(target) ? [use] : [];
    if (target.kind !== 'variable' && (itself.length || target.kind !== 'function')) return itself;
    // A script's own variables have their place in it already.
    if (depth >= MAX_TABLE_DEPTH || (starts.includes(target) && target.path === by.path)) return itself;
    const held = usesOf(target);
    const { qualified } = held.length ? mentionsIn(by) : { qualified: undefined };
    const isPickedFrom = held.some(({ target }) => !target.owner && qualified?.get(target.name)?.called);
    return [
      ...itself,
      ...held.flatMap((inner) => {
        // What a table holds runs where `table.name()` stands, not where the table is first named.
        const picked = qualified?.get(inner.target.name);
        if (picked?.called && !inner.target.owner) return through({ ...picked, by, target: inner.target }, depth + 1);
        return itself.length || (isPickedFrom && !picked) ? [] : through({ ...use, target: inner.target }, depth + 1);
      }),
    ];
  };
  return (caller) => {
    const cached = known.get(caller);
    if (cached) return cached;
    const isPart = (part: Definition): boolean =>
      part.parent === caller && part.kind === 'variable' && !isRoutine(part);
    const all = [caller, ...(caller.kind === 'file' ? starts.filter(isPart) : [])]
      .flatMap((by) => usesOf(by).flatMap((use) => through({ ...use, by }, 0)))
      .filter(({ target }) => target !== caller);
    const key = ({ by, start, target }: Call): string => `${by.start + start} ${target.path} ${target.start}`;
    const calls = [...new Map(all.map((call) => [key(call), call])).values()].sort(
      (a, b) => a.by.start + a.at - (b.by.start + b.at),
    );
    known.set(caller, calls);
    return calls;
  };
}

/** The roots and all that they call, in the order in which it first runs. It does not enter what `isBarred`. */
export function walk(
  roots: readonly Definition[],
  calls: Calls,
  isBarred?: (one: Definition) => boolean,
): Definition[] {
  const seen = new Set<Definition>();
  const waiting = roots.toReversed();
  for (let current = waiting.pop(); current; current = waiting.pop()) {
    if (seen.has(current)) continue;
    seen.add(current);
    for (const { target } of calls(current).toReversed()) if (!isBarred?.(target)) waiting.push(target);
  }
  return [...seen].filter(({ kind }) => kind !== 'file');
}

export function heaviest<Item>(items: Iterable<Item>, weightOf: (item: Item) => number): Item[] {
  const weighed = [...items].map((item) => ({ item, weight: weightOf(item) }));
  return weighed.sort((a, b) => b.weight - a.weight).map(({ item }) => item);
}
