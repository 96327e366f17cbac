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
  unref,
} from '../code.ts';
import type { Claim, Slack } from '../model.ts';
import { namesTolerance, numberIn, wordsInName } from '../numbers.ts';
import {
  EMPTY,
  equality,
  isError,
  membership,
  namedSlack,
  nearness,
  operandOf,
  ordering,
  slackOf,
  slackWithin,
  viewed,
  withDefaults,
} from './claims.ts';

/** An assertion taken apart: `expect(subject).not.name(...args)` or `assertName(subject, ...args)`. */
export type Phrase = { name: string; subject: Code; args: Code[]; negated: boolean };

type Verb = (phrase: Phrase, first: Code) => Claim | Claim[];

const FILLER = new Set(
  'assert asserts debug expect should must to be been is have has an a deep deeply strict strictly than'.split(' '),
);
const NEGATION = new Set(['not', 'no', 'doesnt', 'isnt', 'never']);

const positional = (args: Code[]): Code[] => args.filter(({ kind }) => kind !== 'field');

/** `x == true` says what `x` says, and more strictly. */
function compared(left: Code, right: Code, negated: boolean): Claim[] {
  const [ours, theirs] = [asWritten(left), asWritten(right)];
  // `(a, b) == (1, 2)` is two checks.
  if (
    !negated &&
    ours.kind === 'list' &&
    theirs.kind === 'list' &&
    ours.kids.length === theirs.kids.length &&
    !isLiteral(ours) &&
    isLiteral(theirs)
  )
    return ours.kids.flatMap((part, index) => compared(part, kid(theirs, index), false));
  if (!negated && dottedName(unref(left)) === 'cmp.Diff' && meaning(right) === '""') {
    const [subject = NOTHING, ...args] = argumentsOf(unref(left));
    return [equal({ name: '', subject, args, negated }, args[0] ?? NOTHING)].flat();
  }
  const [value, flag] = isName(left, 'true', 'false') ? [right, left] : [left, right];
  if (!isName(flag, 'true', 'false') || isLiteral(value)) return [equality(left, right, negated)];
  return claimsOf(value, negated !== isName(flag, 'false')).map((claim) =>
    (claim.relation === 'truthy' || claim.relation === 'falsy') && !/empty$/i.test(lastName(value))
      ? { ...claim, relation: 'holds', expected: flag }
      : claim,
  );
}

/** `units` are those of the positional arguments after the expected value. */
const near =
  (units: Slack['unit'][], ...defaults: [Slack['unit'], number][]): Verb =>
  ({ subject, args, negated }, expected) => {
    if (negated) return { relation: 'differs', subject, expected };
    const given = namedSlack(args.slice(1));
    positional(args)
      .slice(1, units.length + 1)
      .forEach((value, index) => {
        // A project's own almostEqual takes a delta where unittest's takes a count of digits.
        const isDelta = units[index] === 'digits' && !Number.isInteger(numberIn(value) ?? 0);
        if (!['string', 'record'].includes(unref(value).kind))
          given.push(slackOf(isDelta ? 'absolute' : (units[index] ?? 'other'), value));
      });
    // Digits and a delta are two ways to say one thing; a relative and an absolute tolerance add up.
    const usual = defaults.filter(([unit]) => unit !== 'digits' || !given.length);
    return nearness(
      subject,
      expected,
      withDefaults(
        given,
        usual.map(([unit, value]) => slackOf(unit, value)),
      ),
    );
  };

const equal: Verb = (phrase, expected) => {
  const offsets = phrase.args.slice(1).filter((arg) => /^(?:offset|within\w*)$/.test(lastName(arg)));
  const slack = [
    ...namedSlack(phrase.args.slice(1)),
    ...offsets.map((offset) => slackOf('absolute', offset)),
    ...phrase.args
      .slice(1)
      .filter(({ kind }) => kind === 'call')
      .flatMap(slackWithin),
  ];
  if (slack.length && !phrase.negated) return nearness(phrase.subject, expected, slack);
  return compared(phrase.subject, expected, phrase.negated);
};

const limit =
  (above: boolean, inclusive: boolean): Verb =>
  ({ subject, negated }, bound) =>
    above !== negated
      ? ordering(bound, subject, inclusive !== negated, true)
      : ordering(subject, bound, inclusive !== negated);

const throws: Verb = ({ name, subject, args, negated }) => {
  const details = args.filter((arg) => !/^(?:Base)?(?:Exception|Error|Throwable)$/.test(meaning(arg)));
  return negated
    ? { relation: 'no-error', subject }
    : {
        relation: 'throws',
        subject,
        expected: make('list', '', details),
        detail: name === 'EqualError' ? 'exact' : undefined,
      };
};

const against =
  (value: string): Verb =>
  ({ subject, negated }) =>
    compared(subject, make('name', value), negated);

/** By a name's words without fillers, so that `toBeGreaterThan`, `assert_greater` and `isGreaterThan` are one. */
const VERBS: [RegExp, Verb][] = [
  [/^(?:|ok|truthy|that)$/, ({ subject, negated }) => claimsOf(subject, negated)],
  [/^falsy$/, ({ subject, negated }) => claimsOf(subject, !negated)],
  [/^true$/, against('true')],
  [/^false$/, against('false')],
  [/^(?:null|nil|none|undefined)$/, against('null')],
  [/^nan$/, against('NaN')],
  [/^zero$/, ({ subject, negated }) => equality(subject, make('number', '0'), negated)],
  [
    /^(?:defined|exists?|some|present|anything|notnullvalue)$/,
    ({ subject, negated }) => equality(subject, make('name', 'null'), !negated),
  ],
  [
    /^empty$/,
    ({ subject, negated }) =>
      negated ? { relation: 'truthy', subject } : { relation: 'equal', subject, expected: EMPTY },
  ],
  [/^(?:frame|series|index)equal$/, near([], ['relative', 1e-5], ['absolute', 1e-8])],
  [
    /^(?:(?:array|list|dict|tuple|set|sequence|multiline|iterable|json|yaml)?(?:equals?|eql?)(?:values)?|same(?:as)?|identical|equivalent|exactly|containsexactly|text|message|value|url|title|matchinlinesnapshot)$/,
    equal,
  ],
  [/^ne$/, ({ subject, negated }, other) => compared(subject, other, !negated)],
  [/allclose$/, near(['relative', 'absolute'], ['relative', 1e-7], ['absolute', 0])],
  [/^(?:array)?almostequals?$/, near(['digits'], ['digits', 7])],
  [/^approxequal$/, near(['digits'], ['digits', 7])],
  [/^inepsilon(?:slice)?$|^relativeeq$|^relativelyequals$/, near(['relative'])],
  [/^(?:indelta(?:slice)?|withinduration|approximately|absdiffeq|ulpseq|floateq)$/, near(['absolute'])],
  [/^(?:all)?close$|almost|approx|nearly|^near$|^roughly|fuzzyeq|equalwithin/, near(['absolute', 'other'])],
  [/^(?:greater|above|gt|after)$/, limit(true, false)],
  [/^(?:greater(?:or)?equal|(?:at)?least|gte?|afterorequal)$/, limit(true, true)],
  [/^(?:(?:array)?less|below|lt|before)$/, limit(false, false)],
  [/^(?:less(?:or)?equal|(?:at)?most|lte?|beforeorequal)$/, limit(false, true)],
  [/^positive$/, (phrase) => limit(true, false)(phrase, make('number', '0'))],
  [
    /^(?:between|within|inrange)$/,
    (phrase, low) => [limit(true, true)(phrase, low), limit(false, true)(phrase, phrase.args[1] ?? NOTHING)].flat(),
  ],
  [
    /^(?:len|length(?:of)?|size|count)$/,
    ({ subject, negated }, size) => equality(make('member', 'length', [subject]), size, negated),
  ],
  [
    /^size(?:greater|less|between)/,
    (phrase) =>
      knownClaims({
        ...phrase,
        name: phrase.name.replace(/size/i, ''),
        subject: make('member', 'length', [phrase.subject]),
      }) ?? [],
  ],
  [
    /^(?:countequal|elementsmatch|consistof|members|samemembers|containsexactlyinanyorder|containsinanyorder|containsonly|equalsnoorder)$/,
    ({ subject }, expected) => ({ relation: 'equal', subject, expected, view: 'unordered' }),
  ],
  [
    /^(?:equals?(?:ignor(?:e|ing)case|fold))$/,
    ({ subject }, expected) => ({ relation: 'equal', subject, expected, view: 'caseless' }),
  ],
  [
    /^(?:instance(?:of)?|type(?:of)?|assignable(?:typeof)?)$/,
    ({ subject, negated }, expected) => ({ relation: negated ? 'differs' : 'equal', subject, expected, view: 'type' }),
  ],
  [
    /^(?:array|string|number|boolean|function|object)$/,
    ({ subject, name }) => ({ relation: 'equal', subject, expected: make('string', name), view: 'type' }),
  ],
  [
    /^(?:in|oneof|anyof|elementof)$/,
    ({ subject, args, negated }, container) =>
      membership(
        positional(args).length > 1 && positional(args).every(isLiteral) && container.kind !== 'list'
          ? make('list', '', args)
          : container,
        subject,
        negated,
      ),
  ],
  [
    /^(?:contains?(?:equal|string|substring|element|key|text|all)?|includes?|match(?:es|object|regexp)?|regexp?|like|(?:starts?|ends?)with|prefix|suffix|items?|key|subset|superset|errorcontains|message(?:containing|startingwith|matching)|anycall)$/,
    ({ subject, negated }, item) => membership(subject, item, negated),
  ],
  [
    /^property$/,
    ({ subject, args: [, value], negated }, name) =>
      value
        ? equality(make('member', unref(name).text, [subject]), value, negated)
        : equality(make('member', unref(name).text, [subject]), make('name', 'null'), !negated),
  ],
  [
    /^(?:throws?(?:error|async|exactly|exception)?|raises(?:regexp?)?|warns|rejects|rejected(?:with)?|panics?|err|erroras|matcherror|equalerror|occurred|thrownby)$/,
    throws,
  ],
  // What follows the error in testify's Error is a message; in ErrorIs it is the error expected.
  [/^error$/, (phrase, first) => throws({ ...phrase, args: phrase.name.endsWith('Is') ? [first] : [] }, first)],
  [/^(?:iferror|succeed)$/, ({ subject, negated }) => ({ relation: negated ? 'throws' : 'no-error', subject })],
  [
    /^(?:called|awaited)$/,
    ({ subject, negated }) =>
      negated
        ? { relation: 'equal', subject, expected: make('number', '0'), view: 'calls' }
        : { relation: 'truthy', subject },
  ],
  [
    /^(?:called|awaited)(?:times|once)$/,
    ({ subject, args }) => ({ relation: 'equal', subject, expected: args[0] ?? make('number', '1'), view: 'calls' }),
  ],
  [
    /^(?:last|nth)?(?:called|awaited)(?:once|exactlyonce)?with$/,
    ({ name, subject, args, negated }) => [
      { relation: negated ? 'differs' : 'equal', subject, expected: make('list', 'arguments', args) },
      ...(/once/i.test(name) && !negated
        ? [{ relation: 'equal', subject, expected: make('number', '1'), view: 'calls' } as const]
        : []),
    ],
  ],
];

/** The claims of a phrase whose verb is known. */
export function knownClaims(phrase: Phrase): Claim[] | undefined {
  const words = wordsInName(phrase.name).filter((word) => word !== 'does');
  const negated = words.filter((word) => NEGATION.has(word)).length % 2 === 1 ? !phrase.negated : phrase.negated;
  const core = words.filter((word) => !FILLER.has(word) && !NEGATION.has(word)).join('');
  const [first = NOTHING] = positional(phrase.args);
  const plain = { ...phrase, negated };
  // Fillers alone can be the verb: toBe, assertIs, hasKey.
  const last = words.findLast((word) => word !== 'not' && word !== 'strict') ?? '';
  if (!core && first !== NOTHING && /^(?:be|is)$/.test(last)) return [equal(plain, first)].flat();
  if (!core && first !== NOTHING && last === 'has') return [membership(phrase.subject, first, negated)];
  if (!core && /^an?$/.test(last))
    return [{ relation: 'equal', subject: phrase.subject, expected: first, view: 'type' }];
  if (phrase.name === 'toBeCloseTo') return [near(['digits'], ['digits', 2])(plain, first)].flat();
  const verb = VERBS.find(([pattern]) => pattern.test(core))?.[1];
  return verb && [verb(plain, first)].flat();
}

const STATISTICAL = /chi_?square|kolmogorov|ks_?test|[gt]_?test|anova|goodness/i;

/** Of an unknown matcher only the allowances can be read: named ones, and small fractions that follow the values. */
export function customClaim({ name, subject, args, negated }: Phrase): Claim {
  const expected = make('list', '', args);
  const isAllowance = (arg: Code, index: number): boolean => {
    const amount = numberIn(arg) ?? 0;
    if (arg.kind === 'field') return false;
    if (arg.kind === 'ref' && namesTolerance(arg.text)) return true;
    // An expected value tends to have more digits than an allowance.
    const isRound = Number(amount.toPrecision(amount < 1e-3 ? 3 : 2)) === amount;
    return amount > 0 && amount < 1 && isRound && (index > 0 || amount < 0.01 || STATISTICAL.test(name));
  };
  const unit = STATISTICAL.test(name) && !/reject/i.test(name) ? 'significance' : 'other';
  const slack = [...namedSlack(args), ...args.filter(isAllowance).map((value) => slackOf(unit, value))];
  return { relation: 'custom', subject, expected, slack, detail: negated ? `not ${name}` : name };
}

function predicateClaims(call: Code, negated: boolean): Claim[] | undefined {
  const name = lastName(call);
  const subject = operandOf(call);
  const args = call.kids.slice(argumentsOf(call)[0] === subject ? 2 : 1);
  const [first = NOTHING] = args;
  if (/^(?:all|every|allMatch)$/.test(name) && !negated) {
    if (first.kind === 'function') return kid(first, 1).kind === 'op' ? claimsOf(kid(first, 1), false) : undefined;
    const inner = subject.text === 'generator_expression' ? kid(subject, 0) : subject;
    if (inner !== subject && inner.text === 'in')
      return [{ relation: 'has', subject: kid(inner, 1), expected: subject }];
    return inner.kind === 'op' || inner.kind === 'call' ? claimsOf(inner, false) : undefined;
  }
  if (/^(?:any|some|anyMatch)$/.test(name) && !negated) return [{ relation: 'one-of', subject: call }];
  if (/(?:^|_)(?:allclose|isclose)$/.test(name))
    return [
      near(['relative', 'absolute'], ['relative', 1e-5], ['absolute', 1e-8])({ name, subject, args, negated }, first),
    ].flat();
  if (name === 'contains' && subject.kind === 'op' && subject.text.startsWith('..') && !negated)
    return [ordering(kid(subject, 0), first, true, true), ordering(first, kid(subject, 1), subject.text === '..=')];
  if ((name === 'test' && subject.kind === 'string') || /^(?:issubset|MatchString|is_match)$/.test(name))
    return [membership(first, subject, negated)];
  if (/^re\.(?:search|match)$/.test(dottedName(call))) return [membership(args[1] ?? NOTHING, first, negated)];
  if (name === 'issuperset' || (name === 'match' && first.kind === 'string'))
    return [membership(subject, first, negated)];
  if (name === 'matches' && kid(call, 0).kind === 'name' && !negated)
    return [args.length > 1 ? membership(make('list', '', args), subject, false) : equality(subject, first, false)];
  if (name === 'is_ok') return [{ relation: negated ? 'throws' : 'no-error', subject }];
  if (STATISTICAL.test(name) && negated) return [customClaim({ name, subject, args, negated })];
  // The package is the receiver in bytes.Equal(a, b).
  const isPackage =
    /^(?:bytes|cmp|slices|maps|errors|os|re|util|_)$/.test(lastName(subject)) ||
    (subject.kind === 'name' && subject === kid(kid(call, 0), 0) && args.length > 2);
  const [left, ...others] = isPackage ? args : [subject, ...args];
  const isKnown =
    /equal|(?:^|_)eq$|almost|approx|close|near|contain|include|with$|prefix|suffix|empty$|isinstance|nan$|^is_(?:some|none|err)$|^(?:has|is)$|^(?:is)?(?:before|after)$/i;
  if (!left || !isKnown.test(name) || (!others.length && !/empty|nan|^is_/i.test(name))) return undefined;
  return knownClaims({
    name: name.replace(/^is(instance|nan)$/i, (_, rest) => rest.toLowerCase()),
    subject: left,
    args: others,
    negated,
  });
}

function operatorClaims(condition: Code, negated: boolean): Claim[] | undefined {
  const { text: operator, kids } = condition;
  const [left = NOTHING, right = NOTHING] = kids;
  if (operator === '!') return claimsOf(left, !negated);
  if (operator === '==' || operator === '!=') return compared(left, right, negated !== (operator === '!='));
  if (operator === 'in') return [membership(right, left, negated)];
  if (operator === 'instanceof')
    return [{ relation: negated ? 'differs' : 'equal', subject: left, expected: right, view: 'type' }];
  if (/^[<>]=?$/.test(operator))
    return [
      limit(operator[0] === '>', operator.length === 2)({ name: '', subject: left, args: [], negated }, right),
    ].flat();
  if (operator !== '&&' && operator !== '||') return undefined;
  const parts = kids.flatMap((part) => claimsOf(part, negated));
  if ((operator === '&&') !== negated) return parts;
  const options = parts.flatMap((part) => part.options ?? [part]);
  const subject = options[0]?.subject ?? condition;
  if (options.some(({ relation }) => relation === 'trivial')) return [{ relation: 'trivial', subject }];
  return [{ relation: 'one-of', subject, expected: condition, options }];
}

/** What it says to require that a condition is true, or with `negated` that it is false. */
export function claimsOf(given: Code, negated: boolean): Claim[] {
  const written = asWritten(given);
  const held = unref(given);
  // A variable that holds a comparison stands for it.
  const condition =
    (held.kind === 'op' && /^(?:[<>=!]=|[<>]|in)$/.test(held.text)) || held.kind === 'call' ? held : written;
  if (isLiteral(written) && written.kind !== 'op') {
    const passes = !isName(written, 'false', 'null') && meaning(written) !== '0';
    return [{ relation: passes === negated ? 'unreachable' : 'trivial', subject: NOTHING }];
  }
  const claims =
    condition.kind === 'op'
      ? operatorClaims(condition, negated)
      : condition.kind === 'call'
        ? predicateClaims(condition, negated)
        : undefined;
  if (claims) return claims;
  if (isError(given) && negated) return [{ relation: 'no-error', subject: given }];
  return [{ relation: negated ? 'falsy' : 'truthy', ...viewed(given) }];
}
