import type { Rule } from './rules/rule.ts';
import { GAP, sketchOf } from './sketch.ts';
import { classOf, holdsFacts, isCommon } from './vocabulary.ts';

/** A sentence and its sketch, which always have the same length. */
export type Sentence = { text: string; sketch: string };

type Edit = { from: number; to: number; say: string };

const MAX_MATCHES = 12;
/** The words are mentioned, supposed or denied, not said to the agent. */
const MENTIONED =
  /(?:\b(?:not saying|not that|(?:don'?t|do not) (?:think|mean)|didn'?t mean|sorry (?:i|for) \w+|such as|(?:phrases?|words?|things|insults?|messages?|inputs?) like|(?<!\b(?:i|you) )(?:says|tells (?:the )?\w+|types?|prints?|displays?|contains?|flags?))(?: that)?:? |\bnot |\bnever )$/;
const CLAUSE_BREAK = /[,;:.!?()¤¡]| - | (?:and|but|because|so|since|or)(?= )/g;
/** What can hang on an insult: "…than a brick", "…who never listens". */
const TAIL =
  /^ (?:at|as|than|like|of|with|who|that (?:can|does|never|ever|i)|in|on|ever|i(?:'ve| have)? ever|for|to be|sometimes|today|lol|man|or)\b/;
/** How a tail that holds facts can stand alone. */
const TAIL_LEADS: [RegExp, string][] = [
  [/^ (?:if you think|to think)\b/, 'do not assume'],
  [/^ (?:who|that(?= can|doesn))\b/, 'you'],
  [/^ (?:for|at|with|about)\b/, 'the problem is'],
  [/^ to\b/, 'it was a mistake to'],
];

function clauseAround(sketch: string, from: number, to: number): [number, number] {
  let start = 0;
  for (const { 0: mark, index } of sketch.matchAll(CLAUSE_BREAK)) {
    if (index >= to) return [start, index];
    if (index + mark.length <= from) start = index + mark.length;
  }
  return [start, sketch.length];
}

function cutPhrase({ sketch }: Sentence, from: number, to: number): Edit {
  const tail = sketch.slice(to, clauseAround(sketch, from, to)[1]);
  if (TAIL.test(tail) && !holdsFacts(tail) && tail.split(' ').length <= 9)
    return { from, to: to + tail.length, say: GAP };
  for (const [lead, say] of TAIL_LEADS) {
    const found = lead.exec(tail);
    if (found) return { from, to: to + found[0].length, say: GAP + say };
  }
  return { from, to, say: GAP };
}

/** Takes out a whole remark. Whatever it named is kept as a pointer: "Look again at the parser." */
function cutClause(sentence: Sentence, from: number, to: number): Edit {
  const { text, sketch } = sentence;
  const [start, end] = clauseAround(sketch, from, to);
  const speaksOfWork = (part: string): boolean => holdsFacts(part) || part.split(' ').length > 10;
  const head = speaksOfWork(sketch.slice(start, from)) ? from : start;
  const rest = sketch.slice(to, end);
  const core = sketch.slice(from, to);
  const named = [...core.matchAll(/(?:(?:the|this|that) )?§/g)].map(({ 0: name, index }) =>
    text.substr(from + index, name.length),
  );
  if (!speaksOfWork(rest))
    return { from: head, to: end, say: named.length ? `${GAP}look again at ${named.join(' and ')}` : GAP };
  const link = /^(?:(?: [a-z']+){0,4}? (?:than(?: you)?|of|for|with|in|about|at|on)\b)/.exec(rest)?.[0];
  if (link === undefined || holdsFacts(link)) return { from: head, to, say: GAP + named.join(' ') };
  return {
    from: head,
    to: to + link.length,
    say: `${GAP}look again at${named.map((name) => ` ${name} and`).join('')}`,
  };
}

function editFor(sentence: Sentence, rule: Rule, match: RegExpExecArray): Edit {
  const [from, to] = [match.index, match.index + match[0].length];
  if (rule.say === undefined) return (rule.clause ? cutClause : cutPhrase)(sentence, from, to);
  const say = rule.say.replace(/\$(\d)/g, (_, group: string) =>
    sentence.text.slice(...(match.indices?.[Number(group)] ?? [0, 0])),
  );
  // A sentence's first word may have moved into its middle.
  return { from, to, say: say.replace(/(?<=^do not )[A-Z](?=[a-z]+ )/, (first) => first.toLowerCase()) || GAP };
}

/** Whatever a rule does, no name, quotation or number goes with the words around it. */
function withFacts(say: string, replaced: string): string {
  const lost = replaced
    .match(/[\uE000-\uF7FF]|[\w$#]*\d[\w.,%]*(?<![.,])/g)
    ?.filter((fact) => !say.includes(fact) && !classOf(fact.toLowerCase()));
  return lost?.length ? `${say} (${lost.join(' ')}) ` : say;
}

/** Rewrites the sentence in place, and returns how often the rule applied. */
export function applyRule(sentence: Sentence, rule: Rule): number {
  let found = 0;
  const { regex } = rule.find;
  regex.lastIndex = 0;
  for (let tries = 0; tries < MAX_MATCHES; tries++) {
    const match = regex.exec(sentence.sketch);
    if (!match) break;
    if (
      rule.force !== 'noise' &&
      rule.force !== 'heat' &&
      MENTIONED.test(sentence.sketch.slice(Math.max(0, match.index - 40), match.index))
    )
      continue;
    if (
      rule.idle &&
      holdsFacts(sentence.sketch.slice(...clauseAround(sentence.sketch, match.index, match.index + match[0].length)))
    )
      continue;
    const { from, to, say: proposed } = editFor(sentence, rule, match);
    const say = withFacts(proposed, sentence.text.slice(from, to));
    found++;
    sentence.text = sentence.text.slice(0, from) + say + sentence.text.slice(to);
    sentence.sketch = sketchOf(sentence.text);
    regex.lastIndex = from + say.length;
  }
  return found;
}

const LEFTOVER =
  /^(?:(?:and|but|so|or|now|then|just|oh|well|wow|ok|okay|please|because|seriously|honestly|really|again|god|man|you|yeah|hey|listen|look|like|what|why|is|it|this|i|mean|think|at this point|as (?:usual|always|ever)|are|do|did|can|aren't|isn't|huh|eh|right|lol|lmao|dude|bro|mate|pal|buddy|here|that|a|so far|then|since|apparently|clearly|obviously)\b|[^\p{L}\p{N}\uE000-\uF7FF])*$/iu;
const QUESTION =
  /^(?:(?:so|and|but) )?(?:why|what|how|who|where|when|which|is|are|was|were|do(?! not)|does|did|can|could|would|will|should|have|has)(?:n'?t)?\b/i;

/** Closes the gaps in a rewritten sentence, so that it reads as one again. Empty if nothing is left of it. */
export function mend(text: string): string {
  if (
    !text.trim() ||
    (text.includes(GAP) && LEFTOVER.test(text)) ||
    /^(?:now|wow|oh|well|seriously|honestly|really)[.!?]*$/i.test(text)
  )
    return '';
  const indent = /^\s*(?:(?:[-*•]|\d+[.)]) )?/.exec(text)?.[0] ?? '';
  const ending = /[.!?:]*$/.exec(text)?.[0] ?? '';
  const parts = text.slice(indent.length, text.length - ending.length).split(GAP);
  let body = '';
  for (const [index, part] of parts.entries()) {
    const isEdge = !body || index === parts.length - 1;
    if (
      isEdge &&
      parts.length > 1 &&
      /^[\s,;:—–-]*(?:(?:and|but|so|or|oh|well|wow|because|since|apparently|honestly|seriously|like|god|man|lol|lmao|omg|i think|i swear)[\s,]*)*$/i.test(
        part,
      )
    )
      continue;
    if (!body)
      body = index
        ? part.replace(/^[\s,;:.!?—–，、。！？]*(?:- )?(?:(?:and|but|because|so|or|since|then|omg|lol),? )?/i, '')
        : part;
    else if (/^\s*[,;:—–]/.test(part))
      body = body.replace(/(?:[\s,;:—–]| -| and| but)+$/i, '') + part.replace(/^\s+(?=[,;:])/, '');
    else body = `${body.trimEnd().replace(/\b(a)n?$/i, /^\s*[aeiou]/i.test(part) ? '$1n' : '$1')} ${part.trimStart()}`;
  }
  body = body.replace(/(?:[\s,;—–]| -)+$/, '');
  if (parts.length > 1) body = body.replace(/,? (?:and|but|or|because)$/i, '');
  if (!body) return '';
  const asks =
    /^(?:why|what|who|how) (?:is|are|did|do|does|would|were|was|have|told|asked)(?:n'?t)? /i.test(body) ||
    (ending.includes('?') &&
      (QUESTION.test(body) ||
        /, (?:why|what|how|can|did)\b/i.test(body) ||
        (parts.length === 1 && !/^(?:please|i said|it is a mistake|what you said)/i.test(body))));
  // A full stop straight after a command or a path could be read as part of it.
  const closed = /[:。！？\uEC00-\uF7FF]$/.test(body) || (!ending && /[\uE000-\uEBFF]$/.test(body));
  const stop = closed ? '' : ending === ':' ? ':' : asks && !/^what you said/.test(body) ? '?' : '.';
  return indent + capitalised(body.replace(/\b([a-z]+)(?:,? \1\b){2,}/gi, '$1').replace(/\bi(?=[ '’])/g, 'I')) + stop;
}

/** A sentence may begin with a name such as `pnpm`, whose case matters, so only a common word gets a capital. */
function capitalised(sentence: string): string {
  const first = /^[a-z]+(?=[\s,.'’?]|$)/.exec(sentence)?.[0];
  if (/^(?:go|make) (?:test|build|run|vet|mod|check|lint|install)\b/.test(sentence)) return sentence;
  if (first === 'u') return `You${sentence.slice(1)}`;
  return first && isCommon(first) ? sentence.charAt(0).toUpperCase() + sentence.slice(1) : sentence;
}
