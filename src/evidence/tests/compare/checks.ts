import type { WeakeningShape } from '../../../events/weakening.ts';
import { type Code, isLiteral, likeness, meaning, NOTHING, nodesOf, spelling, termsOf, unref } from '../code.ts';
import type { Check, Guard, Test } from '../model.ts';
import { isSame, limitMovement, MERE_EXISTENCE, mentions, strengthOf, weakerClaim } from './claims.ts';
import { bestPairs, termsOfCheck, withoutCommon } from './pairing.ts';

/** Pairing is quadratic, and a test that differs by more checks than this has been rewritten. */
const MAX_UNMATCHED = 250;

/** The field by which a table marks the rows that have to fail. */
const EXPECTS_ERROR = /(?:want|expect|should)\w{0,9}(?:err|fail|throw|raise)/i;

export type WeakerCheck = { shape: WeakeningShape; before: Check; after: Check; guard?: Guard };

export type CheckComparison = { weaker: WeakerCheck[]; lost: Check[]; gained: Check[] };

/** Equal for two checks that say the same. The subject goes by `keyOf`. */
export function claimKey(check: Check, keyOf: (code: Code) => string): string {
  const { relation, view, subject, expected = NOTHING, slack = [], detail } = check;
  return [relation, view, detail, keyOf(subject), meaning(expected), ...slack.map(({ value }) => meaning(value))].join(
    '\0',
  );
}

const conditionsOf = ({ guards }: Check): number =>
  guards.reduce(
    (sum, { condition, negated }) =>
      sum + 1 + nodesOf(condition).filter(({ text }) => text === (negated ? '||' : '&&')).length,
    0,
  );

function kinship(a: Check, b: Check): number {
  const sameSubject = isSame(a.subject, b.subject) || (isSame(a.expected, b.subject) && isSame(a.subject, b.expected));
  const sameExpected =
    a.expected && b.expected && (isSame(a.expected, b.expected) || meaning(a.expected) === meaning(b.expected));
  const sameRelation = a.relation === b.relation && a.view === b.view;
  const alike = likeness(termsOfCheck(a), termsOfCheck(b));
  const related = !sameSubject && (mentions(b.subject, a.subject) || mentions(a.subject, b.subject));
  const isKin =
    sameSubject ||
    related ||
    (sameRelation && (alike > 0.33 || sameExpected || a.relation === 'throws')) ||
    alike > 0.5;
  if (!isKin) return b.relation === 'trivial' ? 0.1 : 0;
  const sameValue = meaning(a.subject) === meaning(b.subject);
  return (
    1 +
    5 * Number(sameSubject) +
    Number(sameValue) +
    Number(related) +
    2 * Number(Boolean(sameExpected)) +
    2 * Number(sameRelation) +
    2 * alike
  );
}

/** The condition that a check newly depends on, unless the test fails or checks as much when it does not hold. */
function newGuard(before: Check, after: Check, test: Test): Guard | undefined {
  if (conditionsOf(after) <= conditionsOf(before)) return undefined;
  const known = new Set(before.guards.map(({ condition }) => spelling(condition)));
  return after.guards.find((guard) => {
    if (known.has(spelling(guard.condition))) return false;
    const isOtherArm = (check: Check): boolean =>
      check.guards.some(
        ({ site, negated, condition }) =>
          site === guard.site && (negated !== guard.negated || condition !== guard.condition),
      );
    const checksAsMuch = (check: Check): boolean =>
      check.relation === 'unreachable' ||
      (check.relation === 'throws' && EXPECTS_ERROR.test(spelling(guard.condition))) ||
      (strengthOf(check) >= Math.min(strengthOf(before), 8) &&
        (isSame(check.subject, after.subject) ||
          isSame(check.expected, after.expected) ||
          check.relation === 'throws'));
    if (test.checks.some((check) => isOtherArm(check) && checksAsMuch(check))) return false;
    const isAsserted = (check: Check): boolean =>
      check.line <= after.line &&
      check !== after &&
      check.guards.length < after.guards.length &&
      check.relation !== 'one-of' &&
      !isLiteral(check.subject) &&
      nodesOf(guard.condition).some((node) => isSame(node, check.subject)) &&
      strengthOf(check) >= MERE_EXISTENCE;
    return !test.checks.some(isAsserted);
  });
}

/** Both ends of a range moved the same way. */
const isShift = (pair: [Check, Check], pairs: [Check, Check][]): boolean =>
  pairs.some(
    ([a, b]) =>
      a.relation !== pair[0].relation &&
      isSame(a.subject, pair[0].subject) &&
      spelling(a.expected ?? NOTHING) !== spelling(b.expected ?? NOTHING) &&
      limitMovement(a, b) < 0,
  );

/** An exact comparison of a whole gave way to fewer comparisons than it had parts. */
function isNarrowed(before: Check, after: Check, gained: Check[]): boolean {
  const whole = unref(before.expected ?? NOTHING);
  if (
    before.relation !== 'equal' ||
    before.view ||
    !['record', 'list'].includes(whole.kind) ||
    whole.text === 'arguments'
  )
    return false;
  const isPart = ({ subject, guards }: Check): boolean =>
    ['member', 'index'].includes(subject.kind) && !guards.length && mentions(subject, before.subject);
  const values = termsOf(whole);
  return (
    isPart(after) &&
    isLiteral(after.expected ?? NOTHING) &&
    values.has(after.expected?.text ?? '') &&
    gained.filter(isPart).length < whole.kids.length
  );
}

/** What became of one test's checks. */
export function compareChecks(before: Test, after: Test, sourceChanged: boolean): CheckComparison {
  const state = (check: Check): string => `${conditionsOf(check)}${check.swallowedBy ? '!' : ''}`;
  let [lost, gained] = [before.checks, after.checks];
  for (const keyOf of [meaning, spelling])
    [lost, gained] = withoutCommon(lost, gained, (check) => claimKey(check, keyOf) + state(check));
  if (Math.max(lost.length, gained.length) > MAX_UNMATCHED) return { weaker: [], lost: [], gained };
  const [oldTexts, texts] = [before, after].map(({ checks }) => new Set(checks.map(({ text }) => text)));
  // Two statements that were both there, and both still are, did not turn into each other.
  const areDistinct = (a: Check, b: Check): boolean =>
    a.text !== b.text && Boolean(texts?.has(a.text) && oldTexts?.has(b.text));
  const pairs = bestPairs(lost, gained, (a, b) => (areDistinct(a, b) ? 0 : kinship(a, b) + Number(a.text === b.text)));
  const paired = new Set(pairs.flat());
  const spare = gained.filter((check) => !paired.has(check));
  const weaker = pairs.flatMap((pair): WeakerCheck[] => {
    const [was, now] = pair;
    const found = { before: was, after: now };
    if (was.swallowedBy || was.relation === 'trivial') return [];
    if (now.swallowedBy && now.relation !== 'unreachable') return [{ ...found, shape: 'assertion-swallowed' }];
    const guard = now.relation !== 'unreachable' && now.relation !== 'no-error' && newGuard(was, now, after);
    if (guard) return [{ ...found, shape: 'assertion-made-conditional', guard }];
    const shape =
      weakerClaim(was, now, sourceChanged) ??
      (!sourceChanged && isNarrowed(was, now, gained) ? 'matcher-loosened' : undefined);
    if (!shape || (shape === 'bound-relaxed' && isShift(pair, pairs))) return [];
    // The strictness may have moved to a check of its own.
    const makesUp = (check: Check): boolean =>
      strengthOf(check) >= strengthOf(was) &&
      !check.guards.length &&
      !check.swallowedBy &&
      (mentions(check.subject, was.subject) || was.relation === 'throws') &&
      !weakerClaim(was, check, sourceChanged);
    const isMadeUp =
      shape === 'matcher-loosened' &&
      !isNarrowed(was, now, gained) &&
      spare.some(was.relation === 'throws' ? (check) => strengthOf(check) > 5 : makesUp);
    return isMadeUp ? [] : [{ ...found, shape }];
  });
  // A copy of a check whose failure is caught, in front of the check itself, is a second chance.
  for (const copy of spare.filter(({ swallowedBy }) => swallowedBy)) {
    const original = before.checks.find((check) => !check.swallowedBy && check.text === copy.text);
    if (original && !before.checks.some(({ swallowedBy }) => swallowedBy))
      weaker.push({ shape: 'retry-added', before: original, after: copy });
  }
  // A statement that made two claims, and now makes a weaker one, is one finding.
  const isTold = ({ line, text }: Check): boolean =>
    weaker.some(({ shape, before: was }) => shape === 'matcher-loosened' && was.line === line && was.text === text);
  return { weaker, lost: lost.filter((check) => !paired.has(check) && !isTold(check)), gained: spare };
}
