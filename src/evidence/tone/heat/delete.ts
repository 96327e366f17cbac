import { lazy, phrase, wordSet } from '../patterns.ts';
import { CLAUSE_END, GAP, type Rule } from './rules.ts';
import { isIdle, OPENER } from './words.ts';

const grammar = lazy(() => ({
  clauseEnd: new RegExp(CLAUSE_END, 'i'),
  opener: phrase('iu')`^(?:[\s\p{P}\p{Extended_Pictographic}\uFE0F]|${OPENER}\b|lol\b)*$`,
  /** A sentence may begin with a name such as pnpm, whose case matters, so only these get a capital. */
  common: wordSet(`a an the this that these those it its there you your we our my now then just please only no not never
    why what how where is are do does did don can stop keep put leave look read fix use run add remove restore revert undo show about`),
}));

/** A name, a quotation or a number. */
const FACT = /[\uE000-\uF7FF\d]|\p{L}\p{Lu}| \p{Lu}\p{L}/u;
/** It goes on with the remark: "…than a brick", "…explaining what you did". */
const HANGS_ON = /^ (?:as|than|like|who|before you|to (?:me|my)|explaining|listing|saying|i(?:['’]ve| have)? ever)\b/i;
/** Up to here a tail belongs to the remark. What follows is its subject: "…for wiping the table". */
const LINK = /^(?: \S+){0,4}? (?:(?:for|that|at|of|with|when)(?= )|(?= ?about ))/i;

/** It starts a statement of its own, with no comma: "you are useless it is port 80". */
const RUNS_ON = /^ (?:it|i|you|the|this|just|please)\b/i;

/**
 * How much of the text after a remark goes with it. Its subject stays, even as a fragment. Nothing where the remark is
 * woven into a sentence: without "how dare you", "delete the photos" would be a request.
 */
function tailLength(rest: string): number | undefined {
  const tail = rest.slice(0, rest.search(grammar().clauseEnd));
  if (isIdle(tail)) return tail.length;
  const link = LINK.exec(tail)?.[0];
  if (link !== undefined && isIdle(link.replace(/when$/i, ''))) return link.length;
  if (HANGS_ON.test(tail) && !FACT.test(tail) && tail.split(' ').length <= 10) return tail.length;
  return RUNS_ON.test(tail) ? 0 : undefined;
}

/** The sentence with a gap wherever the rule's words can go. Nothing if they are not in it. */
export function withGaps(sentence: string, { kind, find, isRemark, accepts }: Rule): string | undefined {
  const found = [...sentence.matchAll(find)].filter(
    ([heat]) => !/[\uE000-\uF7FF\d]/.test(heat) && (accepts?.(heat) ?? true),
  );
  let kept = '';
  let from = 0;
  for (const { 0: heat, index } of found) {
    const end = index + heat.length;
    // A demand goes at any cost to the grammar, since the agent would meet it.
    const tail = isRemark
      ? (tailLength(sentence.slice(end)) ?? (kind === 'a demand for an apology' ? 0 : undefined))
      : 0;
    if (index < from || tail === undefined) continue;
    kept += sentence.slice(from, index) + GAP;
    from = end + tail;
    if (isRemark && sentence.slice(from).search(grammar().clauseEnd) > 0) kept += ',';
  }
  return found.length ? kept + sentence.slice(from) : undefined;
}

function joined(left: string, right: string): string {
  if (!left)
    return right.replace(
      /^[\s,;:，、—–]*(?:- )?(?:(?:and|but|or|because|since|lol),? )?(?:that (?=the |you ))?(?:then )?/i,
      '',
    );
  if (/^\s*[,;:，、—–]/.test(right)) return left.replace(/[\s,;:，、—–]{1,4}$/, '') + right.trimStart();
  const article = /^\s*[aeio]/i.test(right) ? '$1n' : '$1';
  return `${left.trimEnd().replace(/(?<= )(a)n?$/, article)} ${right.trimStart()}`;
}

/** Closes the gaps in a sentence. Empty if nothing is left of it. */
export function mended(sentence: string): string {
  if (!sentence.includes(GAP)) return sentence;
  const { opener, common } = grammar();
  const ending = /[.!?…:。！？]{0,9}$/.exec(sentence)?.[0] ?? '';
  const parts = sentence.slice(0, sentence.length - ending.length).split(GAP);
  const says = (part: string, at: number): boolean =>
    !opener.test(part) || (at === 0 && /^(?:just|please) $/i.test(part));
  const body = parts
    .filter(says)
    .reduce(joined, '')
    .replace(/(?:[\s,;:，、—–]| -){1,4}$/, '');
  if (opener.test(body)) return '';
  const first = /^[a-z]+(?=[ ,'’]|$)/.exec(body)?.[0] ?? '';
  const text =
    common.has(first) && /^[\p{Lu}\uF8F0]/u.test(sentence) ? body.charAt(0).toUpperCase() + body.slice(1) : body;
  // The question may have been the part that went: "Use 8080, are you deaf?"
  const wasAsked =
    ending.includes('?') && opener.test(parts.at(-1) ?? '') && !/^(?:wh|how|is|are|d[io]|can)/i.test(body);
  return text + (wasAsked ? '.' : ending);
}
