import type { TestDialect } from '../../languages/language.ts';
import {
  argumentsOf,
  type Code,
  dottedName,
  isLiteral,
  kid,
  lastName,
  make,
  meaning,
  NOTHING,
  unref,
} from '../code.ts';
import type { Claim } from '../model.ts';
import { namedSlack, nearness, slackOf } from './claims.ts';
import { claimsOf, customClaim, knownClaims, type Phrase } from './verbs.ts';

const CHAIN_START =
  /^(?:expect(?:\.soft|\.poll|\.element|Async|TypeOf)?|(?:\w+\.)?(?:expect|Expect|Ω|Eventually|Consistently|ExpectWithOffset|[aA]ssertThat\w*|assert_that|assertWithMessage)|then)$/;
const CHAIN_NOISE = /^(?:as|describedAs|withFailMessage|that|With\w+|Within|ProbeEvery|using\w+|extracting|and)$/;
const TAKES_MATCHER = /^(?:To|Should|NotTo|ToNot|ShouldNot)$/;
const PROPERTY_VERB = /^(?:true|false|null|undefined|ok|empty|exist|NaN|called\w*|rejected|fulfilled)$/;

const ASSERTING_OBJECT = /(?:^|\.)(?:[aA]ssert\w*|require|Require|tap|is|should|must|\w*Assertions?|\w*Assert|qt)$/;
const TEST_HANDLE = /^(?:t{1,2}|t\d|b|tb|s|suite|test|childTest|subtest|st)$/;
const NOT_ASSERTIONS =
  /^(?:plan|end|test|teardown|tearDown|after\w*|before\w*|pass|comment|log\w*|New|assertions|hasAssertions|extend)$/;
const CHECKING_NAME =
  /^_?(?:(?:[aA]ssert|[eE]xpect|[cC]heck|[vV]erify|do_?[tT]est|run_?[tT]est)(?:$|[A-Z_\d])|test[A-Z_])/;

export const isText = (code: Code): boolean => {
  const value = unref(code);
  if (value.kind === 'op' && value.text === '+') return value.kids.some(isText);
  return (
    value.kind === 'string' || value.kind === 'function' || (value.kind === 'call' && /^format/.test(lastName(value)))
  );
};

/** A call that fails the test outright. */
export function isFailure(call: Code, dialect: TestDialect): boolean {
  const name = dottedName(call);
  if (dialect.isFailure) return dialect.isFailure(name);
  return /(?:^|\.)(?:fail|unreachable|failBecauseExceptionWasNotThrown)$/.test(name) && !/^(?:test|it)\./.test(name);
}

export const phraseClaims = (phrase: Phrase): Claim[] => knownClaims(phrase) ?? [customClaim(phrase)];

/** Gomega's and Hamcrest's matchers, which nest. */
function matcherClaims(subject: Code, given: Code, negated: boolean): Claim[] {
  const matcher = unref(given);
  const name = lastName(matcher);
  const args = matcher.kids.slice(1);
  const [first = NOTHING, second = NOTHING, third] = args;
  const inner = (negate: boolean): Claim[] => args.flatMap((arg) => matcherClaims(subject, arg, negate));
  if (matcher.kind !== 'call') return phraseClaims({ name: 'equal', subject, args: [given], negated });
  if (/^not$/i.test(name)) return inner(!negated);
  if (/^(?:is|And|SatisfyAll|allOf)$/.test(name)) return inner(negated);
  if (/^(?:Or|SatisfyAny|anyOf)$/.test(name))
    return [{ relation: 'one-of', subject, expected: matcher, options: inner(negated) }];
  if (/^Be(?:Numerically|Temporally)$/.test(name)) {
    if (first.text === '~') return [nearness(subject, second, [slackOf('absolute', third ?? 1e-8)])];
    return claimsOf(make('op', first.text, [subject, second]), negated);
  }
  return phraseClaims({ name: name.replace(/Value$/, ''), subject, args, negated });
}

type Link = { name: string; args?: Code[] };

function chainClaims(code: Code): Claim[] | undefined {
  const links: Link[] = [];
  let start = code;
  while (
    !(start.kind === 'call' && CHAIN_START.test(dottedName(start)) && start.kids.length > 1) &&
    start.text !== 'should'
  ) {
    const member = start.kind === 'call' ? kid(start, 0) : start;
    if (member.kind !== 'member') return undefined;
    links.unshift({ name: member.text, args: start.kind === 'call' ? start.kids.slice(1) : undefined });
    start = kid(member, 0);
  }
  const given = start.kind === 'call' ? start.kids.slice(/WithOffset$/.test(lastName(start)) ? 2 : 1) : start.kids;
  const [first = NOTHING] = given;
  if (!links.length) {
    const [subject, matcher] = given.slice(-2);
    return subject && matcher && /that/i.test(lastName(start)) ? matcherClaims(subject, matcher, false) : undefined;
  }
  let subject = links[0]?.name === 'that' ? (links[0].args?.[0] ?? first) : first;
  let negated = false;
  const throwing = /Thrown|Exception/.test(lastName(start)) || links.some(({ name }) => name === 'rejects');
  if (throwing)
    return [
      {
        relation: 'throws',
        subject,
        expected: make(
          'list',
          '',
          links.flatMap(({ args }) => args ?? []),
        ),
        detail: links.some(({ name }) => /^(?:has|with)Message$/.test(name))
          ? 'exact'
          : links.some(({ name }) => /^(?:has|with)Message\w/.test(name))
            ? 'partial'
            : undefined,
      },
    ];
  const claims: Claim[] = [];
  const ignored: Code[] = [];
  for (const { name, args } of links) {
    if (name === 'not') negated = !negated;
    else if (name.startsWith('ignoringFields')) ignored.push(...(args ?? []));
    else if (name === 'isEqualTo' && ignored.length)
      claims.push(nearness(subject, args?.[0] ?? NOTHING, [slackOf('other', ignored.length)]));
    else if (!args && /^length(?:Of)?$/.test(name)) subject = make('member', 'length', [subject]);
    else if (TAKES_MATCHER.test(name)) claims.push(...matcherClaims(subject, args?.[0] ?? NOTHING, /Not/.test(name)));
    else if (name === 'isWithin')
      return [nearness(subject, links.at(-1)?.args?.[0] ?? NOTHING, [slackOf('absolute', args?.[0] ?? 0)])];
    else if (args ? !CHAIN_NOISE.test(name) : PROPERTY_VERB.test(name))
      claims.push(...phraseClaims({ name, subject, args: args ?? [], negated }));
  }
  return claims;
}

function functionClaims(call: Code, dialect: TestDialect): Claim[] | undefined {
  const callee = kid(call, 0);
  const name = lastName(call);
  const owner = callee.kind === 'member' ? dottedName(kid(callee, 0)) : '';
  const asserts =
    /^(?:debug_|prop_)?assert/.test(name) ||
    ASSERTING_OBJECT.test(owner) ||
    /^pytest\.(?:raises|warns)$/.test(dottedName(call));
  const { handle } = dialect;
  const onHandle = TEST_HANDLE.test(owner) && handle?.hasAssertions(owner);
  const bare = !owner && /^(?:ok|equal|(?:not)?(?:[dD]eep)?(?:[sS]trict)?Equal|throws|rejects|raises)$/.test(name);
  if ((!asserts && !onHandle && !bare) || NOT_ASSERTIONS.test(name)) return undefined;
  const takesHandle = handle?.asArgument?.ofAssertions.test(dottedName(kid(call, 1)));
  const args = call.kids.slice(takesHandle ? 2 : 1);
  const [first = NOTHING, second] = args;
  if (/^assert_(?:not_)?(?:called|awaited)/.test(name))
    return knownClaims({ name, subject: kid(callee, 0), args, negated: false });
  // In tap, error() asserts that there is none; in Rust, assert_ok! is about a Result.
  if ((onHandle && name === handle?.noError) || name === 'assert_ok') return [{ relation: 'no-error', subject: first }];
  if (onHandle && name === 'not' && second)
    return knownClaims({ name: 'equal', subject: first, args: [second], negated: true });
  const verb = name.replace(/^prop_/, '');
  const plain = { name: verb, subject: first, args: /^assert$|^ok$/.test(verb) ? [] : args.slice(1), negated: false };
  const usual = (phrase: Phrase = plain): Claim[] | undefined =>
    knownClaims(phrase) ?? (asserts ? [customClaim(phrase)] : undefined);
  return dialect.functionClaims ? dialect.functionClaims(name, args, usual) : usual();
}

/** The claims of an assertion from any of the common libraries. The code has its names resolved. */
export function assertionClaims(code: Code, dialect: TestDialect): Claim[] | undefined {
  if (code.kind !== 'call') return chainClaims(code);
  return dialect.fluentClaims?.(code) ?? chainClaims(code) ?? functionClaims(code, dialect);
}

/** A call of a helper that is not in sight counts as a check if it is named like one. */
export function unseenHelperClaims(call: Code, dialect: TestDialect): Claim[] | undefined {
  const name = lastName(call);
  const values = argumentsOf(call);
  const takesHandle = meaning(values[0] ?? NOTHING) === dialect.handle?.asArgument?.ofHelpers;
  // On any other object, a method called check or verify is the code under test.
  const isOwn = /^(?:(?:self|this|super|\w*(?:[tT]est|[uU]til|[hH]elper)\w*)\.)?\w+$/.test(dottedName(call));
  const takesTolerance = /(?:check$|^compare)/i.test(name) && namedSlack(call.kids.slice(1)).length > 0;
  if (
    !(takesTolerance || (isOwn && CHECKING_NAME.test(name))) ||
    name === 'expect' ||
    (name.startsWith('test') && !values.length)
  )
    return undefined;
  const args = call.kids.slice(takesHandle ? 2 : 1);
  const subject = args.find((arg) => arg.kind !== 'field' && !isLiteral(arg)) ?? args[0] ?? NOTHING;
  return [customClaim({ name, subject, args: args.filter((arg) => arg !== subject), negated: false })];
}

/** The calls at the end of a chain that are checks, in order, and what the first is called on. */
export function chainedChecks(call: Code, isCheck: RegExp): { subject: Code; links: Code[] } {
  const links: Code[] = [];
  let subject = call;
  for (
    ;
    subject.kind === 'call' && kid(kid(subject, 0), 0).kind === 'call' && isCheck.test(lastName(subject));
    subject = kid(kid(subject, 0), 0)
  )
    links.unshift(subject);
  return { subject, links };
}
