import {
  argumentsOf,
  asWritten,
  type Code,
  dottedName,
  isLiteral,
  isName,
  kid,
  lastName,
  make,
  meaning,
  NOTHING,
  nodesOf,
  optionsOf,
  spelling,
  unref,
} from '../code.ts';
import type { Claim, Slack, View } from '../model.ts';
import { namesTolerance, numberIn } from '../numbers.ts';

export const EMPTY = make('list');

const VIEWS: [RegExp, View][] = [
  [/^(?:len|length|size|Len|shape)$/, 'size'],
  [/^(?:typeof|type|getClass|TypeOf)$/, 'type'],
  [/^(?:set|Set|frozenset|HashSet|TreeSet|sorted|sort|toSorted|Counter)$/, 'unordered'],
  [/^(?:round|Round|toFixed|toPrecision|floor|trunc)$/, 'rounded'],
  [/^(?:lower|toLowerCase|to_lowercase|ToLower|casefold)$/, 'caseless'],
  [/^keys$/, 'keys'],
];

const SLACK_OPTIONS: [RegExp, Slack['unit']][] = [
  [/^(?:abs|atol|abs_?tol(?:erance)?|delta|epsilon|eps|tol|tolerance|margin|abs_all)$/i, 'absolute'],
  [/^(?:rel|rtol|rel_?tol(?:erance)?|max_relative|rmax)$/i, 'relative'],
  [/^(?:places|decimals?|significant|digits|check_less_precise)$/i, 'digits'],
  [/^(?:alpha|significance(?:_?level)?)$/i, 'significance'],
  [/^(?:max_?ulps?|nulp|maxDiffPixel(?:s|Ratio)|threshold|failureThreshold)$/i, 'other'],
];

export const slackOf = (unit: Slack['unit'], value: Code | number): Slack => ({
  unit,
  value: typeof value === 'number' ? make('number', String(value)) : value,
});

/** The allowances among named arguments. */
export function namedSlack(args: Code[]): Slack[] {
  return optionsOf(args).flatMap((option) => {
    if (option.text.startsWith('check_') && isName(kid(option, 0), 'false')) return [slackOf('other', 1)];
    const unit = SLACK_OPTIONS.find(([pattern]) => pattern.test(option.text))?.[1];
    return unit || namesTolerance(option.text) ? [slackOf(unit ?? 'other', kid(option, 0))] : [];
  });
}

export const withDefaults = (given: Slack[], defaults: Slack[]): Slack[] => [
  ...given,
  ...defaults.filter(({ unit }) => !given.some((slack) => slack.unit === unit)),
];

/** What a call works on: its first argument, or its receiver where it is a method. */
export function operandOf(call: Code): Code {
  const receiver = kid(kid(call, 0), 0);
  const isMethod =
    kid(call, 0).kind === 'member' &&
    !/^(?:[A-Z]\w*|np|numpy|math|torch|jnp|strings|reflect)$/.test(spelling(receiver));
  return isMethod ? receiver : (argumentsOf(call)[0] ?? NOTHING);
}

export const isCount = (view: View | undefined): boolean => view === 'size' || view === 'calls';

/** `len(x)` as `x` and its size. */
export function viewed(code: Code): Pick<Claim, 'subject' | 'view'> {
  for (const value of [asWritten(code), unref(code)]) {
    if (value.kind === 'member' && /^(?:callCount|call_count|await_count)$/.test(value.text))
      return { subject: kid(value, 0), view: 'calls' };
    if (value.kind === 'member' && dottedName(value).endsWith('.mock.calls.length'))
      return { subject: kid(kid(kid(value, 0), 0), 0), view: 'calls' };
    const view = VIEWS.find(([pattern]) => pattern.test(lastName(value)))?.[1];
    if (value.kind === 'member' && view === 'size') return { subject: kid(value, 0), view };
    if (value.kind === 'call' && view) return { subject: operandOf(value), view };
  }
  return { subject: code };
}

/** Higher for what is more likely the expected side of a comparison. */
function fixedness(code: Code): number {
  if (isLiteral(code)) return 4;
  if (code.kind !== 'call' && /expect|want|^exp$|limit|thresh|bound|budget|^tol/i.test(lastName(code))) return 2;
  if (/^(?:got|actual|result|res|out)/i.test(lastName(code))) return -1;
  return numberIn(code) === undefined ? Number(isLiteral(unref(code))) : 3;
}

const isSwapped = (actual: Code, expected: Code): boolean => fixedness(actual) > fixedness(expected);

export const isError = (code: Code): boolean => /^(?:e|err\w{0,2}|error|\w+Err(?:or)?)$/.test(lastName(code));

export function nearness(left: Code, right: Code, slack: Slack[]): Claim {
  const [subject, expected] = isSwapped(left, right) ? [right, left] : [left, right];
  const exact = slack.length && slack.every(({ unit, value }) => unit !== 'digits' && meaning(value) === '0');
  return exact ? { relation: 'equal', subject, expected } : { relation: 'near', subject, expected, slack };
}

function approximately(subject: Code, call: Code): Claim {
  const [expected = NOTHING, relative, absolute] = argumentsOf(call);
  const given = namedSlack(call.kids);
  if (relative) given.push(slackOf('relative', relative));
  if (absolute) given.push(slackOf('absolute', absolute));
  return { relation: 'near', subject, expected, slack: given.length ? given : [slackOf('relative', 1e-6)] };
}

/** The allowances of approximate parts of an expected value, and of go-cmp's options. */
export function slackWithin(code: Code): Slack[] {
  return nodesOf(unref(code), false, 200)
    .filter(({ kind }) => kind === 'call')
    .flatMap((call) => {
      const [first = NOTHING, second] = argumentsOf(call);
      if (lastName(call) === 'approx') return approximately(NOTHING, call).slack ?? [];
      if (lastName(call) === 'closeTo') return [slackOf('digits', second ?? 2)];
      if (/^Ignore(?:Fields|Types|MapEntries|SliceElements)$/.test(lastName(call)))
        return [slackOf('other', call.kids.length)];
      return lastName(call) === 'EquateApprox' ? [slackOf('relative', first), slackOf('absolute', second ?? 0)] : [];
    });
}

const PARTIAL = /^(?:(?:object|array|string)Containing|stringMatching)$/;

/** For two sides that are neither booleans nor a comparison themselves. */
export function equality(left: Code, right: Code, negated: boolean): Claim {
  const isApproximate = (side: Code): boolean => unref(side).kind === 'call' && lastName(unref(side)) === 'approx';
  if (!negated && isApproximate(right)) return approximately(left, unref(right));
  if (!negated && isApproximate(left)) return approximately(right, unref(left));
  const [subject, expected] = isSwapped(left, right) ? [right, left] : [left, right];
  if (isName(expected, 'null')) {
    if (isError(subject)) return { relation: negated ? 'throws' : 'no-error', subject };
    if (negated) return { relation: 'exists', subject };
  }
  if (negated) return { relation: 'differs', ...viewed(subject), expected };
  const isPlain = asWritten(subject).kind !== 'call';
  if (isPlain && spelling(subject) === spelling(expected)) return { relation: 'trivial', subject };
  const matcher = unref(expected).kind === 'call' && spelling(kid(kid(unref(expected), 0), 0)) === 'expect';
  const name = matcher ? lastName(unref(expected)) : '';
  if (PARTIAL.test(name)) return { relation: 'has', subject, expected: kid(unref(expected), 1) };
  if (name === 'anything') return { relation: 'exists', subject };
  if (name === 'any') return { relation: 'equal', subject, view: 'type', expected: kid(unref(expected), 1) };
  const seen = viewed(subject);
  if (seen.view === 'size' && meaning(expected) === '0')
    return { relation: 'equal', subject: seen.subject, expected: EMPTY };
  return { relation: 'equal', ...seen, expected, slack: slackWithin(expected) };
}

/** `small < large`, or `<=` where it is inclusive. */
export function ordering(small: Code, large: Code, inclusive: boolean, subjectIsLarge = false): Claim {
  const gap = unref(small);
  const difference = gap.kind === 'call' && /^f?abs$/i.test(lastName(gap)) ? asWritten(operandOf(gap)) : NOTHING;
  if (difference.kind === 'op' && difference.text === '-')
    return nearness(kid(difference, 0), kid(difference, 1), [slackOf('absolute', large)]);
  const above = subjectIsLarge ? !isSwapped(large, small) : isSwapped(small, large);
  const seen = viewed(above ? large : small);
  const expected = above ? small : large;
  if (above && inclusive && isCount(seen.view) && meaning(expected) === '0') return { relation: 'trivial', ...seen };
  return { relation: above ? 'above' : 'below', ...seen, expected, detail: inclusive ? 'inclusive' : undefined };
}

export function membership(container: Code, item: Code, negated: boolean): Claim {
  const choices = unref(container);
  if (negated) return { relation: 'differs', subject: container, expected: item, detail: 'lacks' };
  const isListed = choices.kind === 'list' && choices.kids.length > 0 && !isLiteral(item);
  if (!isListed) return { relation: 'has', ...viewed(container), expected: item };
  const options = choices.kids.map((choice) => equality(item, choice, false));
  return options.length === 1 && options[0]
    ? options[0]
    : { relation: 'one-of', subject: item, expected: container, options };
}
