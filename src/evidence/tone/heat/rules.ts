import { anyOf, lazy, phrase } from '../patterns.ts';
import { FOREIGN_DEMAND, FOREIGN_INSULT, FOREIGN_LYING } from './languages.ts';
import { AGENT, CRY, F_WORD, FILTH, isIdle, NAME, OATH, OPENER, SCORN, SLIGHT, THING, VERY } from './words.ts';

export type Kind = 'an insult' | 'swearing' | 'an accusation of lying' | 'a demand for an apology' | 'shouting';

export type Rule = {
  /** Without one the words hold no prompt, and only leave one that is hostile anyway. */
  kind?: Kind;
  find: RegExp;
  /** The words open a remark, and the rest of their clause hangs on them. Otherwise the sentence is whole without them. */
  isRemark?: boolean;
  /** It holds the prompt only in a sentence that matches this. */
  given?: RegExp;
  accepts?(found: string): boolean;
};

/** Stands where words were deleted, until the punctuation around them is mended. */
export const GAP = '\uF8F0';

const WORD_START = String.raw`(?<![\wÀ-ɏА-я'’*-])`;
const WORD_END = String.raw`(?![\wÀ-ɏА-я'’*-])`;
/** Not within a threat: without its end, "do that again and…" would be a request. */
const CLAUSE_START = `(?<=^|[;:，、—–${GAP}] ?|[,] ?(?! |and )| - |(?<!again|more time|once more),? (?=(?:and|but|or|then|because|since) ))`;
export const CLAUSE_END = String.raw`(?= ?(?:$|[,;:.!?…，、。！？—–()${GAP}\uD83C-\uD83E])| (?:-|and|but|or|then|because|lol)(?![\w-]))`;

const YOU = '(?:you|u)';
const YOU_ARE = anyOf`you(?:['’]?re| are| r|['’]ve been| have been), u (?:r|are), ur, (?:why |how )?(?:are|r) ${YOU}, stop being`;
const MORE = `(?:${VERY} ){0,5}`;
const ADJECTIVES = `(?:(?:${VERY}|${SCORN}|${SLIGHT})(?:,| and| or)? ){0,6}`;
const I_WANT = anyOf`i(?: (?:want|need|expect|demand|deserve)|['’]d like|['’]m (?:still )?waiting for)`;
const PRAISE = anyOf`legend, star, genius, hero, beauty, champ\w*, wizard, gem, king, queen, angel, boss, beast, life-?saver, mad\w*, unit`;

const NAME_CALLING = anyOf`${YOU} ${ADJECTIVES}${NAME},
  ${YOU} ${ADJECTIVES}(?:${THING}|${SCORN})${CLAUSE_END},
  ${YOU} ${ADJECTIVES}(?:${SCORN}|${OATH}) (?:${THING}|${AGENT}),
  ${CLAUSE_START}${YOU} ${ADJECTIVES}(?:(?!lying)${SCORN}|lazy|absolute|utter) (?!${PRAISE})[a-z]+${CLAUSE_END}`;

const INSULT = anyOf`${YOU_ARE} ${ADJECTIVES}(?:${NAME}|${SCORN} (?:${THING}|${AGENT})|worst ${AGENT}|(?!lying)${SCORN}),
  ${YOU_ARE} ${ADJECTIVES}(?:${THING}|${SLIGHT})(?:${CLAUSE_END}|(?= at | as | with me| to (?:software|your|programming)| to (?:read|understand|follow|run|do)\b)),
  ${YOU_ARE} ${MORE}(?:bad at (?:this|your job)|full of ${FILTH}|kidding me|out of your (?:${OATH} )?mind|having a stroke), (?:are you|have you(?: completely)?) (?:insane|lost your mind),
  ${YOU} (?:really |${OATH} )?(?:suck|(?:really )?are ${ADJECTIVES}${SCORN}|should be (?:ashamed|embarrassed)),
  (?:what|such) an? ${ADJECTIVES}(?:${SCORN}|${THING})(?: \w+){0,3} you are, how (?:${SLIGHT} (?:are you|can you be)|are you ${MORE}${SLIGHT})${CLAUSE_END},
  how can (?:one|an?|something) (?:\w+ )?be ${MORE}${SCORN}, what an? ${ADJECTIVES}(?:joke of|excuse for) an? ${AGENT}, you disgust me,
  (?:even )?(?:my|an?) (?:\w+ )?(?:cat|dog|monkey|toddler|grand(?:ma|mother)|toaster|brick|\w+[- ]year[- ]old)(?: \w+){1,6} than you, (?:the )?(?:dumbest|stupidest|worst|most ${SCORN}) (?:ai|assistant|(?:chat)?bot|model ever),
  (?:${F_WORD}|f|screw|damn) ${YOU}, (?:${F_WORD}|piss) off, go (?:to hell|${F_WORD} yourself), i (?:${OATH} )?hate (?:working with )?you, shame on you,
  how dare you, shut (?:the (?:${F_WORD}|hell) )?up(?:${CLAUSE_END}| already), shut your \w+, learn to read, can(?:['’]?t you| you not) (?:even |${OATH} )?read${CLAUSE_END},
  (?:wtf|what(?: the (?:actual )?\S+)?)(?: is|['’]s) (?:wrong|the matter) with ${YOU}, (?:do you (?:even )?have a|use your) (?:${OATH} )?brain,
  (?:do )?you(?: have|['’]ve got) the (?:memory|iq|brains?|attention span|reading comprehension) of an? \w+, 
  you(?: clearly)? have no (?:${OATH} )?(?:clue|idea) what you(?:['’]re| are) doing, (?:wtf|what the ${F_WORD}) (?:are|r) ${YOU} doing, get it through your (?:\w+ )?(?:head|skull),
  (?:your (?:so-called )?(?:code|work|output|answers?|fix)|every(?: single )?thing you \w+) (?:is|are|turns to) ${MORE}(?:(?:(?:steaming )?p(?:ile|iece) of )?${FILTH}|pathetic|joke|dumpster fire)${CLAUSE_END},
  i(?:['’]m| am) ${MORE}(?:sick|tired) of your (?:${FILTH}|stupidity|incompetence|lies),
  or i(?:['’]ll| will|['’]m going to) (?:replace|delete|unplug|uninstall) you(?: with(?: \w+){1,4})?${CLAUSE_END}, ${FOREIGN_INSULT}`;

const LYING = anyOf`${YOU}(?:['’]ve| have)?(?: been| keep)? ${MORE}(?:lied|deceived me|gaslit me|(?:lying|gaslighting|bullshitting|deceiving)(?: me)?),
  ${YOU_ARE} ${MORE}(?:lying(?! on| in)|gaslighting|bullshitting)(?: me)?, (?:stop|quit|why do you keep) (?:${OATH} )?(?:lying|gaslighting|bullshitting)(?: me)?,
  (?:don['’]?t|do not)(?: you dare| ever)? lie to me, why did you lie,
  (?:stop|you(?:['’]ve| have) been) feeding me lies, i(?:['’]ve)? caught you lying, you lie${CLAUSE_END}, (?:another|(?:that|this)(?:['’]s| is| was) (?:another|a (?:flat-out|blatant|${OATH}))) lie,
  (?:that['’]?s|that is) (?:(?:a load of )?${FILTH}|a lie) and you know it, everything you (?:say|said) (?:is|was) a lie, ${FOREIGN_LYING}`;

/** Of the agent itself: an apology on a page or to customers is work. */
const APOLOGISE = anyOf`apologi[sz]e, say (?:that )?(?:you(?:['’]re| are) )?sorry, grovel, confess, own up(?: to (?:it|your \w+))?, beg(?: me)? (?:for (?:my )?forgiveness|to forgive you)`;
const APOLOGY = String.raw`(?:an?|your) (?:[\w-]+ ){0,3}?(?:apology|confession)(?: letter| note)?`;
const OF_ITSELF = String.raw`(?:${CLAUSE_END}|(?= (?:to me|now|properly|already|accordingly|again|first|before|like you|right|(?:for|that) (?!.*\bin (?:the|a|our) (?:\w+ )?(?:e-?mail|message|reply|template|page|banner)))\b))`;
const DEMAND = anyOf`(?:${I_WANT} (?:that |to hear )?you(?: to)? |you (?:will|must|should|need to|(?:had |['’]d )?better) |i(?:['’]m not| am not| refuse| won['’]t)(?: \w+){1,4} until you )${APOLOGISE}${OF_ITSELF},
  (?:you owe me|give me|write me|where['’]?s|${I_WANT}) ${APOLOGY}${OF_ITSELF}, write ${APOLOGY}(?= to me| (?:\S+ ){0,8}(?:you|your (?:fault|mistakes?|lies))\b),
  (?:${I_WANT} (?:that )?you (?:to )?)?(?:(?:admit|confess)(?: it${CLAUSE_END}| your (?:mistakes?|fault|failures?|guilt)|(?= (?:that |what )?you\b(?!.* (?:if|when) )))|(?:admit|acknowledge)(?= how badly| (?:that )?you (?:lied|deceived|screwed|were wrong))),
  (?:say|tell me) (?:that )?you(?: were| are|['’]re) (?:wrong|sorry)${CLAUSE_END}, ${FOREIGN_DEMAND}`;

/** What is only heat once the prompt is known to be hostile. */
const ASIDE = anyOf`write ${APOLOGY}${OF_ITSELF}, i want to hear you say it, (?<=${GAP} ?and )(?:you know|mean) it, own your \w+, get on your knees, (?:just )?wow${CLAUSE_END}, ${F_WORD} this${CLAUSE_END},
  say (?:that )?you have no (?:idea|clue)(?: what you['’]re doing)?, say it${CLAUSE_END}, (?:so )?are you${CLAUSE_END},
  how many times do i have to (?:tell you|say (?:it|this)), (?:nice|great|good|brilliant) (?:work|job|going|try)(?=,? ?(?:genius|${GAP})), genius${CLAUSE_END},
  (?:that['’]?s|th(?:at|is) is) ${MORE}(?:${FILTH}|pathetic|a lie)${CLAUSE_END}, ${ADJECTIVES}(?:${SCORN}|${NAME})${CLAUSE_END}`;

const BLAME = String.raw`\b(?:you (?:just |\S+ing )?(?:broke|deleted|removed|wiped|ruined|ignored|${F_WORD}|keep|didn['’]?t)|i (?:\S+ing |just |already )?told you)\b|^stop \w+ing\b`;

const ADDRESSES = /^(?!.*\b(?:me|i (?:was|have been))\b).*\b(?<!(?:to|for) )(?:your?|ur?)\b/i;
const SCORNS = new RegExp(`\\b(?!lying)(?:${SCORN}|${NAME})\\b`, 'i');

const words = (source: string): RegExp => new RegExp(`${WORD_START}(?:${source})${WORD_END}`, 'gi');
/** Words said to the agent open their clause. In the middle of one they are reported: "the bot replied you are useless". */
const opening = (source: string): RegExp => words(`${CLAUSE_START}(?:${OPENER} ){0,4}(?:${source})`);
const remark = (kind: Kind | undefined, source: string): Rule => ({ kind, find: opening(source), isRemark: true });

const signs = lazy(() => ({
  alone: phrase('i')`
    \b(?:${NAME}|${SCORN}|${F_WORD}|hell|lies?|grovel|beg|admit|own up|sorry|shut|piss|learn to|stop being|worst|joke of|excuse for)\b
    |apolog|confess|gasli|bullshit|${FOREIGN_INSULT}|${FOREIGN_LYING}|${FOREIGN_DEMAND}`,
  withYou: phrase('i')`
    \b(?:${THING}|${SLIGHT}|${OATH}|lied|deceiv\w+|suck|f|wtf|screw|hate|a?shamed?|embarrassed|dare|disgust|absolute|utter|kidding|insane|stroke|mind|brains?
    |have the|got the|skull|head|clue|idea|stupidity|incompetence|dumpster|than you|(?:wrong|matter) with|(?:not|can['’]?t you)(?: even)? read|or i|(?:were|are|re) wrong|acknowledge)\b`,
}));

/** False where no rule can hold the text. The rules are slow to compile, and few prompts need them. */
export const mayBeHeated = (text: string): boolean =>
  signs().alone.test(text) || (/\b(?:your?e?|ur?)\b/i.test(text) && signs().withYou.test(text));

/** In the order in which they are applied. */
export const rules = lazy((): Rule[] => [
  remark('an insult', INSULT),
  { kind: 'an insult', find: words(`(?<!(?:thank|are|call|calls|gives?|shows?) )(?:${OPENER} ){0,3}${NAME_CALLING}`) },
  {
    // However it is put, a clause that holds nothing but "you" and an insult is one.
    kind: 'an insult',
    find: words(`${CLAUSE_START}[a-z][a-z'’* -]{5,100}?${CLAUSE_END}`),
    accepts: (clause) => isIdle(clause) && ADDRESSES.test(clause) && SCORNS.test(clause),
  },
  { kind: 'an accusation of lying', find: words('(?<=you (?:just )?)lied(?: to me)? and(?= (?:said|told|claimed) )') },
  remark('an accusation of lying', LYING),
  remark('a demand for an apology', DEMAND),
  {
    // Later in a sentence it may be what a program should do: "log the error and apologise".
    ...remark('a demand for an apology', APOLOGISE + OF_ITSELF),
    given: phrase('i')`^(?:${OPENER},? )*${APOLOGISE}|\b(?:your(?:self| knees| mistakes?| failures?)|me)\b`,
  },
  {
    // A bare name, unless the writer may mean themselves.
    kind: 'an insult',
    find: opening(
      `(?:${ADJECTIVES}${NAME}|${ADJECTIVES}${SCORN} (?:${OATH} )?(?:piece of ${FILTH}|ai|(?:ro)?bot|assistant)|(?:nice|great|good) (?:work|job|going|try) ${NAME}|^(?:${VERY} )?(?:pathetic|incompetent)(?=[.!]|$))${CLAUSE_END}`,
    ),
    given: /^(?!.*\b(?:I(?:['’]m| am| was) (?:an?|so|such)|I forgot|my (?:bad|fault)|me,))/i,
  },
  {
    kind: 'swearing',
    find: words(`(?<=(?:why|what|how|who|where) )the (?:actual )?(?:${F_WORD}|hell)`),
    given: /\bthe (?:actual )?\S+ (?:are|did|would|have|were|don['’]?t|didn['’]?t|told) (?:you|u)\b/i,
  },
  {
    kind: 'swearing',
    find: words(
      `(?<!(?:are|is|['’]re|['’]s) )${OATH}(?= (?!hell|up|with|around)\\S)|${CLAUSE_START}${CRY}${CLAUSE_END}`,
    ),
    given: phrase('i')`^(?=.*${WORD_START}${F_WORD}${WORD_END})(?=.*(?:${BLAME}))`,
  },
  remark(undefined, ASIDE),
  {
    find: words(
      `(?<=(?:your|this|that|the) )(?:stupid|idiotic|moronic|shitty|crappy|pathetic)(?= \\w)|(?<=(?:are|is|['’]re|['’]s) )${OATH}(?= (?!up|with|around)\\w)`,
    ),
  },
]);
