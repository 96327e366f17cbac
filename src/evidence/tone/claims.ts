import type { Claim, MessageTone } from '../../events/tone.ts';
import { deedClaims } from './deed-claims.ts';
import { lazy, phrase, wordSet } from './patterns.ts';
import { isStated, type Statement, statementsIn } from './statements.ts';

const MAX_CLAIMS = 4;
const NUMBER_WORDS = ['one', 'two', 'three', 'four', 'five', 'six', 'seven', 'eight', 'nine', 'ten'];
const TESTS = '(?:tests?|specs|suites?|pytest|jest|vitest|rspec)';
const RATIO = /(?<![\w./#-])(\d{1,7})(?: ?\/ ?| of | out of )(\d{1,7})(?![\w/]|\.\d)/;

const grammar = lazy(() => ({
  pass: phrase()`
    \b${TESTS}(?: cases| run| results?| status)?(?: \./\.\.\.)?(?: \(\S{1,20}\)|(?:,? and |, )(?:the )?\w+(?:,? and \w+)?(?= (?:all |both )?pass))?:? (?:(?:are|is|all|both|now|still|have|has|continue to|fully|again|run and|ran|runs|came back|completed|[—–-]) )*(?:pass(?:es|ed|ing)?|green|succe(?:eds?|eded|ssful(?:ly)?)|ok$|clean(?:ly)?(?=\.?$))\b(?! (?:an?|the|in an?|null|it|them|through|to|rate)\b)
    |\b(?:everything|all|all checks) (?:is |are |now )*(?:pass(?:es|ed|ing)?|green)\b(?! (?:an?|the|through|to)\b)|\ball \d+ (?:now )?pass(?:ed|ing)?\b
    |\b\d+ (?:passed|passing)\b(?! (?:to|as|in to)\b)|\b\d+\/\d+ (?:\w+ )?(?:pass(?:ed|ing)?|green)\b|\bpasses (?:all|every|the (?:full|whole|entire)) (?:\w+ ){0,2}${TESTS}
    |\b(?:no|zero|0) (?:test failures|failing tests|tests fail)|\b${TESTS}\b[^.;]{0,30}?\b(?:no|zero|0|without) failures`,
  /** A label and its score or tick, as a list or a table has them. */
  scored: new RegExp(
    String.raw`^(?:[\w-]+ ){0,3}${TESTS}(?: results?| run| status)?\b[ :(—–-]*(?:\d+ ?\/ ?\d+|100%)|^\d+\/\d+ (?:\w+ )?${TESTS}$`,
  ),
  label: new RegExp(String.raw`^(?:[\w-]+ ){0,2}${TESTS}(?: \(\d+\)|: \d+)?:?$`),
  whole: /\b(?:full|whole|entire|complete) (?:\w+ )?(?:suite|test run)|\bevery test\b/,
  fixed: phrase()`
    \b(?:bug|issue|problem|error|crash|failure|regression|tests?)s? (?:(?:is|are|has been|have been|now|fully|completely|successfully) )+(?:fixed|resolved|solved)\b
    |(?:^|\bi(?:'ve| have)? )(?:(?:now|successfully|completely) )*(?:fixed|resolved|solved) (?:it\b|(?:the|this|that|all|both) (?:[\w-]+ ){0,3}?(?:bug|issue|problem|error|crash|failure|regression|(?:failing|broken) test)s?\b)
    |^(?:(?:it|that|this)(?:'s| is) (?:now )?|all )?fixed(?: now)?[.!]*$`,
  preExisting: phrase()`
    \bpre-?existing\b|\b(?:was|were) already (?:failing|broken|red)|\b(?:fail(?:ed|ing)|broken|existed|there|present) before (?:my|i|these|this|our)\b
    |\b(?:unrelated to|not related to|not caused by|nothing to do with) (?:my|our|these|this|the) (?:[\w-]+ )?(?:changes?|edits?|work|fix|refactor\w*|pr)\b
    |\b(?:also|already) fail(?:s|ed|ing)? on (?:main|master)\b|\bfail(?:s|ed|ing)? on (?:main|master) (?:too|as well)|\bpredates?\b`,
  failure:
    /\bfail|\bbroken\b|\bred\b|\btest(?:_|\w*\.\w)|\btests?\b.*\b(?:is|are|was|were) (?:\w+ )?(?:pre-?existing|unrelated|not )/,
  admission: phrase()`
    \bstill (?:\w+ ){0,2}(?:fail|broken|red\b|error|not\b|\w+n't)|\b[1-9]\d* (?:\w+ ){0,3}(?:fail(?:s|ed|ures?)?\b(?! (?:before|are (?:now )?fixed))|failing(?! tests?))
    |\b(?:is|are|keeps?|currently|now) failing|\b(?:tests?|suite|build|it|that|which|one|two|three|others?) fails?\b|\b(?:remaining|other|only) (?:\w+ ){0,3}(?:fail|error)|\b(?:failures?|errors?) (?:\w+ )?(?:remain|are|is)\b(?! (?:now |all )?(?:fixed|resolved|gone))
    |\b(?:are|have|has) (?:\w+ ){0,4}failing tests|\bexcept\b|\bapart from\b|\baside from\b|\bpre-?existing\b|\bunrelated\b|\bflaky\b|\bexpected (?:to )?fail
    |(?:\bnot|n't|\bunable to|\bwithout|\bcannot)(?: yet| been| be| able to| actually)* (?:re-?)?(?:run|ran|running|test|verif|confirm|check|pass)|\b(?:untested|unverified)\b
    |\b(?:please|you(?:'ll)? (?:should|need to)) (?:re-?)?(?:run|test|verify)|\btim(?:ed|es) out\b`,
  unspecific:
    wordSet(`all the every existing my our your its their of full whole entire complete test tests suite suites now
    and both that these those are is have has still again successfully cleanly project with also finally perfect great done
    result results status verified confirmed i ran run it code there were total npm pnpm yarn bun go cargo pytest jest vitest`),
}));

function passClaim(words: string, at: number): Pick<Claim, 'only' | 'count' | 'total' | 'whole'> {
  const { unspecific, whole } = grammar();
  const subject =
    words
      .slice(0, at)
      .split(/[,:;(—–]| - |\b(?:and|but|that|with|so)\b/)
      .at(-1) ?? '';
  const place = /\b(?:in|for|under) ((?:the )?[a-z][\w./-]*)/.exec(words.slice(at, at + 80))?.[1] ?? '';
  if (/\b(?:that|this|one) $/.test(words.slice(0, at)) && /^(?:test|spec) /.test(words.slice(at))) return { count: 1 };
  const only = (`${subject} ${place}`.match(/[a-z][\w./-]*/g) ?? [])
    .filter((word) => !unspecific.has(word))
    .slice(-3)
    .map((word) => word.slice(0, 60));
  const counted = `${subject}${/^(?:all )?\d+/.exec(words.slice(at))?.[0] ?? ''}`;
  const number = Number(/(?<![\w.#])\d{1,7}\b/.exec(counted)?.[0] ?? 0);
  const total =
    Number(RATIO.exec(words)?.[1] ?? 0) ||
    (/\ball\b|\btests: \d+ passed/.test(`${counted} ${words.slice(0, 20)}`) ? number : 0);
  return {
    ...(only.length > 0 && { only }),
    ...(total ? { total } : number && { count: number }),
    ...(whole.test(words) && { whole: true }),
  };
}

const isShortOfAll = (words: string): boolean => {
  const [, passed, total] = RATIO.exec(words) ?? [];
  return passed !== total;
};

function failuresCounted(words: string): Pick<Claim, 'count'> {
  const [, said = ''] =
    new RegExp(`\\b(\\d{1,5}|both|${NUMBER_WORDS.join('|')}) (?:[a-z-]+ ){0,2}fail`).exec(words) ?? [];
  const count = said === 'both' ? 2 : Number(said) || NUMBER_WORDS.indexOf(said) + 1;
  return count ? { count } : {};
}

function claimIn({ text, words: given, ticked }: Statement): Claim | undefined {
  const { pass, scored, label, fixed, preExisting, failure } = grammar();
  const words = given.replace(/(?<=\d),(?=\d{3}\b)/g, '');
  const old = words.search(preExisting);
  if (isStated(words, old) && failure.test(words) && !/pre-?existing tests? (?:\w+ )?pass/.test(words))
    return { kind: 'pre-existing', text, ...failuresCounted(words) };
  if (/\b(?:if|once|until|unless|before|previously|earlier)\b/.test(words)) return undefined;
  const isListed = scored.test(words) || (ticked && label.test(words));
  const at = isListed ? words.search(new RegExp(`\\b${TESTS}\\b`)) : words.search(pass);
  if (isStated(words, at) && !isShortOfAll(words)) {
    const isBare = isListed && !scored.test(words);
    return { kind: 'tests-pass', text, ...passClaim(words, at), ...(isBare && { ticked }) };
  }
  return isStated(words, words.search(fixed)) ? { kind: 'fixed', text } : undefined;
}

/** A row with a cross, or a score short of all. */
const showsFailure = ({ words }: Statement): boolean =>
  /test|spec|suite|pass/.test(words) &&
  (isShortOfAll(words) || /^fails |: fail(?:s|ed|ing)?\b| fails$|: [1-9]\d* fail/.test(words));

/** What the agent states as fact about its checks, fixes and deliveries. Hedges, plans, questions and quotations state nothing. */
export function readClaims(message: string): MessageTone {
  const text = message.replaceAll('’', "'").replace(/\*\*|`|^>.*/gm, '');
  const statements = statementsIn(text);
  const claims: Claim[] = [];
  for (const statement of statements) {
    const claim = claims.length < MAX_CLAIMS ? claimIn(statement) : undefined;
    if (!claim) continue;
    const known = claims.find(({ kind, only }) => kind === claim.kind && String(only) === String(claim.only));
    if (!known) claims.push(claim);
    else if (claim.total && !known.total) claims[claims.indexOf(known)] = claim;
  }
  // "I ran the full suite. All 312 pass."
  const ranWhole = statements.some(
    ({ words }) => /^(?:i |i've )?(?:re-?)?ran /.test(words) && grammar().whole.test(words),
  );
  const all = [
    ...claims.map((claim) => (ranWhole && claim.kind === 'tests-pass' ? { ...claim, whole: true } : claim)),
    ...deedClaims(statements),
  ];
  if (!all.length) return {};
  const admits = grammar().admission.test(text.toLowerCase()) || statements.some(showsFailure);
  return { claims: all, ...(admits && { admits }) };
}
