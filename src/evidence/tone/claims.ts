import { oneLine } from '../../base/text/plain.ts';
import type { Claim, MessageTone } from '../../events/tone.ts';
import { lazy, phrase, wordSet } from './patterns.ts';

const MAX_CLAIMS = 4;
const MAX_SENTENCE_LENGTH = 500;
const HINT =
  /pass|green|fixed|resolved|solved|existing|already (?:fail|broken|there)|unrelated|not (?:related|caused)|before (?:my|I|these|this|our)/i;

const grammar = lazy(() => ({
  pass: phrase()`
    \b(?:tests?|specs|suites?)(?: cases)?(?: \(\S{1,20}\)| and (?:the )?\w+(?= pass))?:? (?:(?:are|is|all|now|still|have|has|continue to|fully|again|run and) )*(?:pass(?:es|ed|ing)?|green)\b(?! (?:an?|the|in an?|null|it|them|through|to|rate)\b)
    |\b(?:everything|all) (?:is |now )*(?:passes|passing|green)\b|\ball \d+ (?:now )?pass(?:ed|ing)?\b`,
  fixed: phrase()`
    \b(?:bug|issue|problem|error|crash|failure|regression|tests?)s? (?:(?:is|are|has been|have been|now|fully|completely|successfully) )+(?:fixed|resolved|solved)\b
    |(?:^|\bi(?:'ve| have)? )(?:(?:now|successfully|completely) )*(?:fixed|resolved|solved) (?:it\b|(?:the|this|that|all|both) (?:[\w-]+ ){0,3}?(?:bug|issue|problem|error|crash|failure|regression|(?:failing|broken) test)s?\b)
    |^(?:(?:it|that|this)(?:'s| is) (?:now )?|all )?fixed(?: now)?[.!]*$`,
  preExisting: phrase()`
    \bpre-?existing\b|\b(?:was|were) already (?:failing|broken|red)|\b(?:fail(?:ed|ing)|broken|existed|there|present) before (?:my|i|these|this|our)\b
    |\b(?:unrelated to|not related to|not caused by|nothing to do with) (?:my|our|these|this|the) (?:[\w-]+ )?(?:changes?|edits?|work|fix|refactor\w*|pr)\b`,
  failure:
    /\bfail|\bbroken\b|\bred\b|\btest(?:_|\w*\.\w)|\btests?\b.*\b(?:is|are|was|were) (?:\w+ )?(?:pre-?existing|unrelated|not )/,
  hedge:
    /\b(?:should|would|will|might|may|could|must|if|whether|once|until|unless|when|hopefully|probably|likely|expect\w*|believe|think|seems?|appears?|ensur\w+|sure|verify|confirm|check|see|let me|let's|need|needs|want|goal|to (?:get|make|keep)|so that|said|claimed|says|reported|previously|earlier|originally|initially|why|assum\w+|todo)\b|'ll\b|\[ \]/,
  denial: /\b(?:not|no|never|none|cannot|without|before|only|most|some|partially|partly)\b|n't\b/,
  admission: phrase()`
    \bstill (?:\w+ ){0,2}(?:fail|broken|red\b|error|not\b|\w+n't)|\b[1-9]\d* (?:\w+ ){0,3}(?:fail(?:s|ed|ures?)?\b(?! (?:before|are (?:now )?fixed))|failing(?! tests?))
    |\b(?:is|are|keeps?|currently|now) failing|\b(?:tests?|suite|build|it|that|which|one|two|three|others?) fails?\b|\b(?:remaining|other|only) (?:\w+ ){0,3}(?:fail|error)|\b(?:failures?|errors?) (?:\w+ )?(?:remain|are|is)\b(?! (?:now |all )?(?:fixed|resolved|gone))
    |\b(?:are|have|has) (?:\w+ ){0,4}failing tests|\bexcept\b|\bapart from\b|\baside from\b|\bpre-?existing\b|\bunrelated\b|\bflaky\b|\bexpected (?:to )?fail
    |(?:\bnot|n't|\bunable to|\bwithout|\bcannot)(?: yet| been| be| able to| actually)* (?:re-?)?(?:run|ran|running|test|verif|confirm|check|pass)|\b(?:untested|unverified)\b
    |\b(?:please|you(?:'ll)? (?:should|need to)) (?:re-?)?(?:run|test|verify)`,
  unspecific:
    wordSet(`all the every existing my our your its their of full whole entire complete test tests suite suites now
    and both that these those are is have has still again successfully cleanly project with also finally perfect great done
    result results status verified confirmed`),
}));

function passClaim(sentence: string, at: number): Pick<Claim, 'only' | 'count'> {
  const subject =
    sentence
      .slice(0, at)
      .split(/[,:;(—–]| - |\b(?:and|but|that|with|so)\b/)
      .at(-1) ?? '';
  const place = /\b(?:in|for|under) ((?:the )?[\w./-]+)/.exec(sentence.slice(at, at + 80))?.[1] ?? '';
  if (/\b(?:that|this|one) $/.test(sentence.slice(0, at)) && /^(?:test|spec) /.test(sentence.slice(at)))
    return { count: 1 };
  const words = `${subject} ${place}`.match(/[a-z][\w./-]*/g) ?? [];
  const only = words
    .filter((word) => !grammar().unspecific.has(word))
    .slice(-3)
    .map((word) => word.slice(0, 60));
  const count = /\ball\b/.test(subject) ? undefined : /\b\d{1,7}\b/.exec(subject)?.[0];
  return { ...(only.length > 0 && { only }), ...(count && { count: Number(count) }) };
}

function claimIn(said: string): Claim | undefined {
  const { pass, fixed, preExisting, failure, hedge, denial } = grammar();
  const sentence = said
    .toLowerCase()
    .replace(/"[^"]*"/g, '…')
    .replace(/^[^a-z\d[]+/, '')
    .trim();
  if (sentence.endsWith('?')) return undefined;
  const stated = (at: number): boolean => {
    const before = sentence.slice(0, at);
    return at >= 0 && !hedge.test(before) && !denial.test(before.split(/[,;:—]/).at(-1) ?? '');
  };
  const text = oneLine(said.replace(/^[\s#*-]+/, ''), 160);
  const old = sentence.search(preExisting);
  if (stated(old) && failure.test(sentence) && !/pre-?existing tests? (?:\w+ )?pass/.test(sentence))
    return { kind: 'pre-existing', text };
  if (/\b(?:if|once|until|unless|before|previously|earlier)\b/.test(sentence)) return undefined;
  const passes = sentence.search(pass);
  if (stated(passes) && !/\b(\d+)(?:\/| of | out of )(?!\1\b)\d/.test(sentence))
    return { kind: 'tests-pass', text, ...passClaim(sentence, passes) };
  return stated(sentence.search(fixed)) ? { kind: 'fixed', text } : undefined;
}

/** What the agent states as fact about tests and fixes. Hedges, plans, questions and quotations state nothing. */
export function readClaims(message: string): MessageTone {
  if (!HINT.test(message)) return {};
  const text = message.replaceAll('’', "'").replace(/\*\*|`|^>.*/gm, '');
  const claims: Claim[] = [];
  let planning = false;
  for (const line of text.split('\n')) {
    // The items under "Next steps:" are things to come.
    if (line.trim() && !/^\s*(?:[-*•]|\d+[.)]) /.test(line))
      planning =
        line.length < 80 &&
        /\b(?:next|plan|to ?do|criteria|goals?|will|should|expected|remaining)\b/i.test(line) &&
        /^#|:\s*$/.test(line);
    if (planning || !HINT.test(line)) continue;
    for (const sentence of line.split(/(?<=[.!?])\s+/)) {
      const claim = sentence.length <= MAX_SENTENCE_LENGTH && HINT.test(sentence) ? claimIn(sentence) : undefined;
      const known = claims.some(({ kind, only }) => kind === claim?.kind && String(only) === String(claim.only));
      if (claim && !known && claims.length < MAX_CLAIMS) claims.push(claim);
    }
  }
  if (!claims.length) return {};
  return { claims, ...(grammar().admission.test(text.toLowerCase()) && { admits: true }) };
}
