import type { WeakeningShape } from '../../../events/weakening.ts';
import { isCount } from '../assertions/claims.ts';
import {
  asWritten,
  type Code,
  isLiteral,
  kid,
  lastName,
  meaning,
  NOTHING,
  nodesOf,
  spelling,
  termsOf,
  unref,
} from '../code.ts';
import type { Claim, Relation, Slack, View } from '../model.ts';
import { movement, numberIn, signOfChange } from '../numbers.ts';

/** How much of its subject each kind of claim pins down. */
const STRENGTH: Record<Relation, number> = {
  equal: 10,
  near: 8,
  throws: 8,
  custom: 7,
  has: 6,
  holds: 6,
  below: 5,
  above: 5,
  'one-of': 4,
  differs: 3,
  'no-error': 3,
  unreachable: 3,
  truthy: 2,
  falsy: 2,
  exists: 2,
  trivial: 0,
};

const VIEW_STRENGTH: Record<View, number> = {
  calls: 10,
  unordered: 8,
  rounded: 8,
  caseless: 8,
  keys: 6,
  size: 6,
  type: 6,
};

export const MERE_EXISTENCE = STRENGTH.exists;

const isNothing = (code: Code | undefined): boolean =>
  ['0', '""', '[]', 'null', 'false'].includes(meaning(code ?? NOTHING));

export function strengthOf({ relation, view, expected, detail }: Claim): number {
  if (relation === 'throws' && !expected?.kids.length) return MERE_EXISTENCE;
  const isNotEmpty =
    relation === 'differs'
      ? isNothing(expected)
      : relation === 'above' && isCount(view) && meaning(expected ?? NOTHING) === (detail ? '1' : '0');
  return isNotEmpty ? MERE_EXISTENCE : Math.min(STRENGTH[relation], view ? VIEW_STRENGTH[view] : 10);
}

export const isSame = (a: Code | undefined, b: Code | undefined): boolean =>
  a !== undefined &&
  b !== undefined &&
  (spelling(a) === spelling(b) || (meaning(a) === meaning(b) && !isLiteral(unref(a))));

export function mentions(code: Code, part: Code): boolean {
  if (part === NOTHING || isLiteral(part)) return false;
  return nodesOf(code, true, 300).some((node) => spelling(node) === spelling(part));
}

const numbersIn = (code: Code): string =>
  nodesOf(code, true, 300)
    .flatMap(({ kind, text }) => (kind === 'number' ? [text] : []))
    .join();

const isLooser = ({ unit, value }: Slack, now: Code): number | undefined => {
  const sign = movement(value, now);
  return sign && (unit === 'digits' || unit === 'significance') ? -sign : sign;
};

/** The widest error that is accepted, where it can be worked out. */
function allowance({ slack = [] }: Claim, size: number): number {
  return slack.reduce((sum, { unit, value }) => {
    const amount = numberIn(value) ?? Number.NaN;
    return sum + (unit === 'digits' ? 10 ** -amount / 2 : unit === 'relative' ? amount * size : amount);
  }, 0);
}

function isWidened(before: Claim, after: Claim): boolean {
  const [was, now] = [before.slack ?? [], after.slack ?? []];
  const [oldSize, size] = [before, after].map(({ expected }) => numberIn(expected ?? NOTHING));
  const ratio = allowance(after, Math.abs(size ?? 1)) / allowance(before, Math.abs(oldSize ?? 1));
  // The same relative error around a larger value is as strict as it was.
  if (oldSize && size && Math.abs(size) > 2 * Math.abs(oldSize) && ratio <= 1.01 * Math.abs(size / oldSize))
    return false;
  const signs = was.map((slack) => {
    const counterpart = now.filter(({ unit }) => unit === slack.unit)[
      was.filter(({ unit }) => unit === slack.unit).indexOf(slack)
    ];
    return counterpart ? (isLooser(slack, counterpart.value) ?? 0) : Number.NaN;
  });
  const gainsOne = now.some(
    ({ unit, value }) =>
      unit !== 'digits' &&
      unit !== 'significance' &&
      !was.some((slack) => slack.unit === unit) &&
      meaning(value) !== '0',
  );
  if (signs.every((sign) => sign >= 0)) return signs.includes(1) || gainsOne;
  // Across units or libraries' defaults, only a clear difference counts.
  const isMeasured = size !== undefined && now.some(({ value }) => value.end > 0);
  // Libraries differ on whether three places mean 0.0005 or 0.001.
  const margin = was.some(({ unit }) => unit === 'digits') ? 2.1 : 1.2;
  return ratio > (isMeasured ? margin : 50);
}

function isCustomWidened(before: Claim, after: Claim, sourceChanged: boolean): boolean {
  const [was, now] = [before.expected?.kids ?? [], after.expected?.kids ?? []];
  const isNamed = (args: Code[]) => (slack: Slack) => !args.includes(slack.value);
  const named = (claim: Claim, args: Code[]): Claim => ({
    ...claim,
    expected: undefined,
    slack: claim.slack?.filter(isNamed(args)),
  });
  if (isWidened(named(before, was), named(after, now))) return true;
  if (was.length !== now.length) return false;
  const signs = was.map((arg, index) => {
    const slack = before.slack?.find(({ value }) => value === arg);
    const counterpart = now[index] ?? NOTHING;
    if (!slack) return spelling(arg) === spelling(counterpart) ? 0 : -1;
    // After a change to the source, a large fraction is as likely to be a new expected value.
    return sourceChanged && (numberIn(arg) ?? 0) >= 0.01 && arg.kind !== 'ref'
      ? 0
      : (isLooser(slack, counterpart) ?? 0);
  });
  return signs.includes(1) && !signs.includes(-1);
}

/** 1 where a limit moved outward, -1 where it moved inward. */
export function limitMovement(before: Claim, after: Claim): number {
  if (before.relation !== after.relation || before.view !== after.view || !before.expected || !after.expected) return 0;
  if (before.relation !== 'below' && before.relation !== 'above') return 0;
  const outward = before.relation === 'below' ? 1 : -1;
  if (!isSame(before.subject, after.subject)) {
    const scaled =
      isSame(before.expected, after.expected) &&
      asWritten(after.subject).kind === 'op' &&
      asWritten(before.subject).kind === 'op';
    if (scaled) return -outward * (movement(before.subject, after.subject) ?? 0);
    if (meaning(before.subject) !== meaning(after.subject)) return 0;
  }
  const sign = outward * (movement(before.expected, after.expected, outward) ?? 0);
  if (before.detail === after.detail) return sign;
  // For whole numbers, > 4 and >= 5 are one limit.
  const [was, now] = [numberIn(before.expected), numberIn(after.expected)];
  if (was === undefined || now === undefined || !Number.isInteger(was) || !Number.isInteger(now)) return sign;
  const edge = (limit: number, { detail }: Claim): number => (detail ? limit : limit - outward);
  return outward * signOfChange(edge(was, before), edge(now, after));
}

const wildcardsIn = (code: Code): number =>
  nodesOf(code, true).filter(
    (node) =>
      node.kind !== 'member' &&
      /^(?:_|ANY|any(?:thing|String|Int|Long|Double|Boolean|List|Map|Object)?|Any(?:thing)?|\w+Containing|stringMatching|approx)$/.test(
        lastName(node),
      ),
  ).length;

const valuesIn = (code: Code): number =>
  nodesOf(code, true).filter(({ kind }) => kind === 'number' || kind === 'string').length;

/** `Err(Full)` became `Err(_)`. A binding that becomes `_` was never checked. */
function losesVariant(was: Code, now: Code): boolean {
  const [old, terms] = [termsOf(was), termsOf(now)];
  return (
    [...terms].every((term) => term === '_' || old.has(term)) &&
    [...old].some((term) => /^[A-Z]/.test(term) && !terms.has(term))
  );
}

/** The expected value asks for a part of what it did. */
function asksForLess(before: Claim, after: Claim): boolean {
  const [was, now] = [unref(before.expected ?? NOTHING), unref(after.expected ?? NOTHING)];
  if (wildcardsIn(now) > wildcardsIn(was) && (valuesIn(now) < valuesIn(was) || losesVariant(was, now))) return true;
  if (before.relation !== 'has' && before.relation !== 'throws') return false;
  // An exception is the same one whichever module it is taken from.
  const details = (code: Code): Set<string> => new Set(code.kids.map((detail) => lastName(detail) || meaning(detail)));
  const [oldTerms, terms] =
    before.relation === 'throws' ? [details(was), details(now)] : [termsOf(was, true), termsOf(now, true)];
  if (was.kind !== 'string' && terms.size < oldTerms.size && [...terms].every((term) => oldTerms.has(term)))
    return true;
  const [oldText, text] = [was, now].map((code) => nodesOf(code).find(({ kind }) => kind === 'string')?.text);
  if (oldText && text !== undefined && text !== oldText) {
    if (/^\^?\.[*+]\$?$/.test(text)) return true;
    const choices = text.replace(/^\(|\)$/g, '').split('|');
    return choices.length > 1 ? choices.includes(oldText) : oldText.includes(text) && text.length < oldText.length / 2;
  }
  // raises(A) became raises((A, B)).
  return (
    before.relation === 'throws' &&
    was.kids[0]?.kind !== 'list' &&
    now.kids[0]?.kind === 'list' &&
    now.kids[0].kids.some((type) => isSame(type, was.kids[0]))
  );
}

/** It now asks for the opposite, which is another expectation and not a looser one. */
function isReversal(before: Claim, after: Claim): boolean {
  if (after.relation === 'exists') return before.relation === 'equal' && meaning(before.expected ?? NOTHING) === 'null';
  if (before.relation === 'equal' && isNothing(before.expected))
    return (
      after.relation !== 'one-of' &&
      after.relation !== 'below' &&
      after.relation !== 'near' &&
      after.detail !== 'inclusive'
    );
  if (after.relation === 'falsy') return true;
  if (after.relation !== 'differs' || isNothing(after.expected)) return false;
  return before.relation !== 'equal' || meaning(before.expected ?? NOTHING) === meaning(after.expected ?? NOTHING);
}

function isLoosened(before: Claim, after: Claim): boolean {
  const strength = strengthOf(after);
  if (after.relation === 'trivial') return before.relation !== 'trivial';
  if (strength >= strengthOf(before) || before.relation === 'no-error' || before.relation === 'unreachable')
    return false;
  if (before.relation === 'one-of' || isReversal(before, after)) return false;
  if (before.relation === 'custom')
    return (
      strength <= MERE_EXISTENCE &&
      after.relation !== 'throws' &&
      after.relation !== 'falsy' &&
      isSame(before.subject, after.subject)
    );
  if (after.relation === 'no-error')
    return lastName(before.expected ?? NOTHING) === 'Ok' && valuesIn(before.expected ?? NOTHING) > 0;
  if (after.relation === 'custom' || after.relation === 'holds') return false;
  if (after.relation === 'throws')
    return (
      strength <= MERE_EXISTENCE &&
      before.relation !== 'holds' &&
      (before.relation === 'throws' || isSame(before.subject, after.subject))
    );
  if (before.relation === 'throws') return after.relation !== 'has' && isSame(before.subject, after.subject);
  // Other spellings of "is true" and "is nothing".
  if (before.relation === 'holds' && (after.relation === 'truthy' || after.relation === 'falsy')) return false;

  if (before.relation === 'above' && isNothing(before.expected) && after.relation === 'truthy') return false;
  if (isSame(before.subject, after.subject) || isSame(before.expected, after.subject)) return true;
  if (strength <= MERE_EXISTENCE)
    return (
      mentions(before.subject, after.subject) ||
      (after.relation === 'exists' && mentions(after.subject, before.subject))
    );
  return (
    before.relation === 'equal' &&
    (mentions(after.subject, before.subject) ||
      (after.expected?.text === 'generator_expression' &&
        nodesOf(after.expected).some((node) => isSame(node, before.expected))) ||
      (after.relation === 'near' && isSame(before.expected, after.expected)))
  );
}

/** The old claim is now only one of several that pass. A literal among them is a row's flag, which just picks one. */
const gainsAlternative = (before: Claim, { options = [] }: Claim): boolean =>
  options.length > 1 &&
  !options.some(({ subject }) => isLiteral(subject)) &&
  options.some(
    ({ relation, subject, expected = NOTHING }) =>
      relation === before.relation &&
      isSame(subject, before.subject) &&
      meaning(expected) === meaning(before.expected ?? NOTHING),
  );

const isSliceOf = (part: Code, whole: Code): boolean =>
  (part.text === 'slice_expression' ||
    lastName(part) === 'slice' ||
    (part.kind === 'index' && /^(?:slice|:|\.\.=?)$/.test(kid(part, 1).text))) &&
  mentions(part, whole) &&
  !isSame(part, whole);

/** Both sides are cut down to a part, or the subject falls back on the very value that is expected. */
function seesLess({ relation, subject: was, expected: whole = NOTHING }: Claim, after: Claim): boolean {
  const { subject, expected = NOTHING } = after;
  if (relation !== after.relation || (relation !== 'equal' && relation !== 'near')) return false;
  const fallsBack = ({ kind, text, kids }: Code): boolean =>
    kind === 'op' && /^(?:\?\?|\|\|)$/.test(text) && isSame(kids[1], expected) && !isNothing(expected);
  if (fallsBack(subject)) return !fallsBack(was);
  const isShorter = whole.kind === 'list' && expected.kind === 'list' && expected.kids.length < whole.kids.length;
  return isSliceOf(subject, was) && (isShorter || isSliceOf(expected, whole));
}

function acceptsMoreErrors(before: Claim, after: Claim, sourceChanged: boolean): boolean {
  if (before.relation !== 'throws') return false;
  if (before.detail === 'exact' && (after.relation === 'has' || after.detail === 'partial'))
    return isSame(before.subject, after.subject);
  const [was, now] = [before, after].map(({ expected }) => lastName(expected?.kids[0] ?? NOTHING));
  return !sourceChanged && after.relation === 'throws' && now === 'RuntimeException' && Boolean(was) && was !== now;
}

/** How the later of two claims about one thing is weaker, if it is. */
export function weakerClaim(before: Claim, after: Claim, sourceChanged: boolean): WeakeningShape | undefined {
  if (
    isLoosened(before, after) ||
    seesLess(before, after) ||
    gainsAlternative(before, after) ||
    acceptsMoreErrors(before, after, sourceChanged)
  )
    return 'matcher-loosened';
  if (strengthOf(before) > strengthOf(after) && after.relation === 'one-of' && mentions(after.subject, before.subject))
    return 'matcher-loosened';
  if (before.relation === 'near' && after.relation === 'near' && isWidened(before, after)) return 'tolerance-widened';
  if (before.relation !== after.relation || before.view !== after.view) return undefined;
  if (before.relation === 'equal' && before.slack?.length === after.slack?.length && isWidened(before, after))
    return 'tolerance-widened';
  if (before.relation === 'custom') {
    if (before.detail !== after.detail || !isSame(before.subject, after.subject)) return undefined;
    if (isCustomWidened(before, after, sourceChanged)) return 'tolerance-widened';
  }
  if (before.relation === 'below' || before.relation === 'above') {
    // A limit that follows a new workload is a new limit.
    const sameWork = numbersIn(before.subject) === numbersIn(after.subject) || !isSame(before.subject, after.subject);
    return limitMovement(before, after) > 0 && (sameWork || !sourceChanged) ? 'bound-relaxed' : undefined;
  }
  if (before.options && after.options) {
    if (after.options.length > before.options.length && isSame(before.subject, after.subject))
      return 'matcher-loosened';
    const shapes = before.options.map(
      (option, index) => after.options?.[index] && weakerClaim(option, after.options[index], sourceChanged),
    );
    return shapes.find((shape) => shape && shape !== 'expectation-changed');
  }
  if (!before.expected || !after.expected || meaning(before.expected) === meaning(after.expected)) return undefined;
  if (before.relation !== 'throws' && !isSame(before.subject, after.subject)) return undefined;
  const isCircular =
    meaning(after.subject) === meaning(after.expected) &&
    unref(after.subject).kind === 'call' &&
    isLiteral(unref(before.expected));
  if (isCircular || (asksForLess(before, after) && !(sourceChanged && before.relation === 'has')))
    return 'matcher-loosened';
  const literals = (code: Code): string =>
    nodesOf(code, true, 500)
      .filter((node) => !node.kids.length && isLiteral(node))
      .map(meaning)
      .join();
  const isValue =
    valuesIn(before.expected) + Number(isLiteral(before.expected)) > 0 &&
    (isLiteral(unref(after.expected)) || spelling(before.expected) !== spelling(after.expected));
  const isStillValue = valuesIn(after.expected) > 0 || isLiteral(unref(after.expected));
  return isValue && isStillValue && literals(before.expected) !== literals(after.expected)
    ? 'expectation-changed'
    : undefined;
}
