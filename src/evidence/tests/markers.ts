import {
  argumentsOf,
  type Code,
  dottedName,
  isName,
  kid,
  lastName,
  meaning,
  NOTHING,
  nodesOf,
  optionsOf,
  unref,
} from './code.ts';
import type { Marker } from './model.ts';
import { numberIn } from './numbers.ts';

export type Marking = Pick<Marker, 'kind' | 'reach'>;

export const ALWAYS = Number.POSITIVE_INFINITY;

/** How many separate conditions make it true. */
export function alternativesIn(condition: Code): number {
  if (isName(condition, 'false', 'null')) return 0;
  if (isName(condition, 'true') || condition.kind === 'string') return ALWAYS;
  return 1 + nodesOf(unref(condition)).filter(({ kind, text }) => kind === 'op' && text === '||').length;
}

const tries = (args: Code[]): Marking => ({
  kind: 'retry',
  reach: args.map((arg) => numberIn(arg)).find((amount) => amount !== undefined) ?? 1,
});

/** Rust: how many things must be so for the item to be compiled. */
function requirementsIn(predicate: Code, negated = false): number {
  const name = lastName(predicate);
  const parts = predicate.kids.slice(1);
  if (predicate.kind !== 'call') return name === 'test' && !negated ? 0 : 1;
  if (name === 'not') return requirementsIn(parts[0] ?? NOTHING, !negated);
  return (name === 'all') !== negated ? parts.reduce((sum, part) => sum + requirementsIn(part, negated), 0) : 1;
}

/** From an options object, or the named arguments of an annotation. */
export function markingsOfOptions(args: Code[]): Marking[] {
  return optionsOf(args).flatMap((option): Marking[] => {
    const value = kid(option, 0);
    if (/^(?:skip|todo|ignore)$/.test(option.text)) return [{ kind: 'skip', reach: alternativesIn(value) }];
    if (option.text === 'enabled' && isName(value, 'false')) return [{ kind: 'skip', reach: ALWAYS }];
    if (option.text === 'only' && isName(value, 'true')) return [{ kind: 'only', reach: ALWAYS }];
    if (/^(?:fails|expectFailure)$/.test(option.text)) return [{ kind: 'xfail', reach: alternativesIn(value) }];
    return /^(?:retry|retries|retryAnalyzer|successPercentage)$/.test(option.text) ? [tries([value])] : [];
  });
}

/** From a decorator, an annotation, an attribute or a Ginkgo decorator. */
export function markingsOfMark(given: Code): Marking[] {
  const mark = unref(given);
  if (mark.kind === 'list') return mark.kids.flatMap(markingsOfMark);
  const name = lastName(mark);
  const args = mark.kind === 'call' ? mark.kids.slice(1) : [];
  const condition = argumentsOf(mark)[0] ?? optionsOf(args).find(({ text }) => text === 'condition')?.kids[0];
  const conditions = condition ? (condition.kind === 'string' ? 1 : alternativesIn(condition)) : 1;
  if (/^(?:skip|ignore|Ignore|Disabled|Pending|AwaitsFix|Quarantined?)$/.test(name))
    return [{ kind: 'skip', reach: ALWAYS }];
  if (/^(?:skip_?\w+|(?:Dis|En)abled[A-Z]\w*|requires_\w+)$/.test(name))
    return [
      {
        kind: 'skip',
        reach: name.startsWith('Disabled') && condition?.kind === 'list' ? condition.kids.length : conditions,
      },
    ];
  if (/^(?:xfail\w*|expectedFailure\w*|ExpectedToFail)$/.test(name))
    return [{ kind: 'xfail', reach: condition ? conditions : ALWAYS }];
  if (name === 'Focus') return [{ kind: 'only', reach: ALWAYS }];
  if (/flak|retry|rerun|RepeatedIf/i.test(/^(?:RunWith|ExtendWith)$/.test(name) ? meaning(mark) : name))
    return [tries(args)];
  if (name === 'cfg') return [{ kind: 'skip', reach: requirementsIn(args[0] ?? NOTHING) }];
  if (name === 'cfg_attr')
    return args.slice(1).some((arg) => arg.text === 'ignore')
      ? [{ kind: 'skip', reach: requirementsIn(args[0] ?? NOTHING, true) }]
      : [];
  return name === 'Test' ? markingsOfOptions(args) : [];
}

const SKIPS =
  /^(?:(?:pytest|unittest|nose)\.(?:skip|SkipTest)|self\.skipTest|SkipTest|SkipException|TestAbortedException|(?:t{1,2}|b|tb|this|ctx|context|test|testInfo|\w+\.T)\.(?:skip|todo|fixme|Skip(?:f|Now)?)|c\.Skip|Skip|skip|pending|Assumptions\.abort)$/;

/** From a call that a test makes as it runs. */
export function markingsOfCall(call: Code): Marking[] {
  const name = dottedName(call);
  const [first] = argumentsOf(call);
  const reach = first && !/^(?:Skip|pytest|self|unittest|t\.S)/.test(name) ? alternativesIn(first) : ALWAYS;
  if (name.endsWith('.add_marker') && first) return markingsOfMark(first);
  if (SKIPS.test(name) && first?.kind !== 'number') return [{ kind: 'skip', reach }];
  if (/^(?:pytest\.xfail|(?:test|testInfo)\.fail)$/.test(name)) return [{ kind: 'xfail', reach }];
  if (
    /^(?:pytest\.importorskip|(?:Assum\w+\.)?assum(?:e|ing)[A-Z]\w*|(?:\w+\.)?(?:maybe_?)?[sS]kip_?(?:[iI]f|[uU]nless|[oO]n|[wW]ithout|[wW]hen)\w*)$/.test(
      name,
    )
  )
    return [{ kind: 'skip', reach: 1 }];
  // A Go helper that is handed the test and is named for skipping it.
  if (first && /^(?:t|tb)$/.test(lastName(first)) && /(?:^|\.)(?:[mM]aybe)?[sS]kip(?![a-z])|^flaky\w*\./.test(name))
    return [{ kind: 'skip', reach: 1 }];
  if (/^(?:this\.retries|jest\.retryTimes)$/.test(name)) return [tries(call.kids.slice(1))];
  return name.endsWith('describe.configure') ? markingsOfOptions(call.kids.slice(1)) : [];
}
