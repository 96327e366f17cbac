import { anyOf } from '../patterns.ts';
import { END, find, type RuleSet, START, VERY, YOU } from './rule.ts';

/** Not hostile by itself, since people swear at compilers and at themselves. It goes last, and clears what is left. */
export const SWEARING: RuleSet = {
  kind: 'swearing',
  when: /[A-Z]|\b(?:ffs|wtf|wth|jfc|omfg|omg|jesus|christ|god|good lord|grief|hell|ugh+|argh+|seriously|unbelievable|unreal|unacceptable|sake|dammit|goddammit|come on|smh|bro|dude|tf|fed up|piss\w+)\b/,
  rules: () => [
    {
      force: 'heat',
      find: find`\b(?:(?:oh,? )?for (?:F+|god|christ|pete|heaven|G+)(?:'?s)? sakes?|for the love of \w+|for crying out loud|ffs|jfc|omfg|jesus(?: h\.?)?(?: S+)? christ|(?:god ?)?dammit|S+ it${END}|S+ hell|holy [FG]+)\b`,
    },
    {
      force: 'heat',
      find: find`${START}(?:(?:oh |my |good )*(?:F+(?: me| this(?: G+)?| sake)?|G+|S+|jesus|christ|god|omg)|wtf|wth|what the (?:actual |S+ )?(?:F+|hell|f)|${VERY}(?:unbelievable|unreal|unacceptable|B+)|(?:what an?|complete|total|utter|absolute|pure) (?:\w+ )?[MG]+)${END}`,
    },
    {
      force: 'noise',
      find: find`${START}(?:(?:oh )?come on|ugh+|argh+|seriously|honestly|smh|bro|dude|i mean|i swear|hello(?=\?)|say it|good (?:grief|lord)|(?:christ|god) almighty|i'?m not asking again|be honest|champ|buddy|pal|listen(?: to me| carefully| up)?)${END}`,
    },
    {
      force: 'edge',
      find: find`${START}(?:this|that|it)(?:'?s| is| was) ${VERY}(?:an? )?(?:(?:[ABS]+|absolute|complete|total|utter|pure|hot) )*(?:[AG]+|M+|(?:piece|pile|load) of G+)${END}`,
      say: 'this is not right',
    },
    {
      force: 'heat',
      find: find`${START}(?:(?:this|that|it)(?:'?s| is) ${VERY}(?:B+|unacceptable|unbelievable)|i(?:'?m| am) ${VERY}(?:fed up|pissed(?: off)?|furious|sick of this(?: G+)?))${END}`,
    },
    { force: 'heat', find: find`\b(?:wtf|wth)(?= (?:is|are|was|does|did|do|happened)\b)`, say: 'what' },
    {
      force: 'heat',
      find: find`(?<=\b(?:what|why|how|who|where|when) )(?:(?:in )?the (?:actual |S+ )?(?:F+|hell|f)|tf)\b|\b(?:wtf|the F+|as (?:F+|hell|G+))\b`,
    },
    {
      force: 'edge',
      find: find`(?<=\b${YOU}(?:'ve| have)? ${VERY})K+ (?:it |this |that )?up(?=(?: again)?${END})`,
      say: 'got it wrong',
    },
    { force: 'edge', find: find`(?<=\b${YOU}(?:'ve| have)? ${VERY})K+(?: up)?\b`, say: 'broke' },
    { force: 'heat', find: find`\bK+(?: up)?\b`, say: 'broken' },
    { force: 'edge', find: find`\b(stop|keep|quit) S+ (?:up|with|around with)\b`, say: '$1 changing' },
    { force: 'heat', find: find`\bF+ (?:(it|this|that) )?up\b`, say: 'break $1' },
    {
      force: 'edge',
      find: find`(?<=(?:^|[,;] |\bjust )(?:(?:fix|read|do|run|use|stop|answer|follow|revert|leave|put) (?:the|my|your|this|that|it) )|\bjust )S+ (?=[a-z§])(?!\w+ed\b|works?\b)`,
    },
    { force: 'heat', find: find`\bS+\b(?![- ]edge)`, say: '' },
    {
      force: 'noise',
      find: find`\b(this|that) (?:(?:piece|pile|heap) of )?G+\b(?![- ](?:collect|folder|can|bin|icon|data|value))`,
      say: '$1',
    },
    {
      force: 'noise',
      find: find`\b(is|are|was|were|looks?) (?:like )?${VERY}(?:an? )?(?:(?:absolute|complete|total|utter|pure|hot|A+) )*(?:(?:piece|pile|heap|load) of G+|[AG]+|M{4}|dumpster fire)(?=${END}| and\b| because\b)`,
      say: '$1 not right',
    },
    {
      force: 'noise',
      find: find`\blike (?:an?|some) (?:\w+ ){0,2}?[NM]+${END}|(?<=\b(?:the|this|that|these|those|your|an?|my) ¤?)(?:A+,? )+(?=[a-z§¤])|\bF+\b|\b(?:an? )?N+${END}`,
    },
  ],
};

const SMALL_WORDS = anyOf`i, i'?m, i'?ve, i'?ll, i'?d, me, my, you, you'?re, you'?ve, your, yourself, u, it, it'?s, this, that, that'?s, a, an, the, is, are, am, was, be, been,
  do, did, does, doing, have, has, had, can, can'?t, don'?t, not, no, to, of, with, for, at, on, in, up, out, so, and, just, even, ever, never, really, truly, actually, honestly,
  apparently, clearly, what, why, how, all, any, anything, nothing, every, such, too, very, more, much, like, get, getting, keep, want, going, now, here, right, day, time, hours, real, about, ¤`;
const FEELINGS = anyOf`hate, sick, tired, done, trust, believe, life, sanity, mind, patience, nerves, dare, kidding, serious, killing, driving, speechless, words,
  disappoint\w+, embarrass\w+, ashamed, proud, furious, angry, livid, scream\w*, cry, give up, regret, deserve, god, hell, money, pay(?:ing)?, waste\w*, intelligen\w+, smart, capable, listen(?:ing)?,
  brain, think, point, care, worst, wow, thanks, congrat\w+, happy, enough, best, like this, enjoy, suffer, making me, [A-Z]+`;

/** Whole clauses of feeling and small words. One word outside these lists might be a fact, and keeps the clause. */
export const VENTING: RuleSet = {
  kind: 'contempt',
  when: /[a-z]/,
  rules: () => [
    {
      force: 'noise',
      find: find`${START}(?:${SMALL_WORDS} ){0,8}${FEELINGS}(?: (?:${SMALL_WORDS}|${FEELINGS})){0,10}${END}`,
      unless: /\bdone\b(?<!i'?m (?:so )?done)|\bi think\b/,
    },
  ],
};
