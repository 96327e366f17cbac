import { anyOf } from '../patterns.ts';
import { type Phrase, phrase } from '../phrase.ts';
import { AGENT, blamed, END, find, type RuleSet, START, VERY, YOU, YOU_ARE } from './rule.ts';

/** The rest of a clause, and only plain words: a name or a number would make it a statement about the work. */
const WORDS = "(?:[A-Za-z'-]+ ){0,9}?";
const CREATURE = anyOf`toddler, chimp\w*, squirrel, hamster, pigeon, raccoon, gerbil, baboon, lemur, sloth, amoeba, slug, houseplant, rock, brick, caveman, (?<=(?:an?|my|some|B) )M{6}`;
const WITS = anyOf`brains?, neurons?, iq, intellect, reading comprehension, common sense, incompetence, stupidity, idiocy, amnesia, dementia, alzheimer'?s, a stroke, an aneurysm, a seizure,
  lobotom\w+, B{9} of, lost your (?:S+ )?(?:mind|marbles), out of your depth, (?:even )?by your (?:low )?standards, B{12} yourself, make me (?:want to|sick|regret|hate), disgust me, sicken me, so bad (?:it'?s|that), think before you, never learn, no brain, even capable of, (?:attention span|memory|intelligence|wit|reasoning) of an?, reason (?:people|everyone|nobody|i) (?:hates?|trusts?), confidently (?:wrong|incorrect), strong suit, so (?:hard|difficult) for, allergic to, (?:eat(?:ing)?|ate) (?:glue|crayons|paint|lead),
  dropped as a, (?:between|in) your (?:ears|skull), smoking, born yesterday, no (?:S+ )?clue, (?:not|n't) have a (?:S+ )?clue, sharpest (?:\w+ ){1,2}the \w+, size of an? (?:pea|peanut|walnut|MMMMMM|grain \w+ \w+), con (?:artist|man), snake oil, (?:whatever|which|the) (?:dumpster|sewer|gutter|hole), back to (?:school|kindergarten), one job, waste my (?:life|time), wast(?:ed|ing) my life, get off on, enjoy (?:wasting|breaking|ruining|torturing), without (?:screwing|messing|S+) \w+ up, dumpster fire, train ?wreck`;
const SHAME = anyOf`(?:should|would|must|ought to) be (?:\w+ )?(?:embarrassed|ashamed|fired|sued|deleted|scrapped|unplugged|shut down|illegal|banned), (?:an? )?(?:insult|M+) to, scrap ?(?:heap|yard), good for nothing, belong in the (?:G+|bin), waste of`;
const SCORN = `(?:(?<!\\b(?:the|this|that|these|those) )A+|N+(?!-)|${WITS}|${SHAME})`;
/** These have innocent uses too. */
const MILD_SCORN = anyOf`[AB]+, G+(?![- ]collect), worst, too (?:hard|complicated|difficult|much) for, capable of, competent, (?:screw|mess|F+)(?:ing)? (?:\w+ )?up`;
const SECOND_PERSON = `(?:${YOU}|your|yours|yourself|ur|you'(?:re|ve|d|ll)|youre)`;

/** The scorn is for the speaker or is denied, or the "you" is only being asked for help. */
const excused = (): Phrase => phrase()`
  \b(?:i(?:'m| am| was| feel| felt| must be)\b(?! (?:sick|tired|done|dealing|talking|paying))|im\b|my (?:own |[AB]+ |brain|bad|fault|idea|design|question)|myself|me being|sorry|thank|question|worst[- ]case|not (?:your fault|[AN]+)|(?:aren'?t|isn'?t) [AN]+
    |(?:can|could|would|will) (?:you|u) (?!be\b|possibly|not\b|even|do anything|stop|get any|go\b)|(?:do|what) (?:you|u) (?:think|know)|if you (?:want|like|need|can|think|see|find)|you (?:can|may|could|should|might|know|see)\b(?!'t| be (?:\w+ )?(?:ash|emb|fir|del|scr|unp|shu))
    |pick your brain|you(?:'re| are) (?:right|correct|good|the best|a (?:legend|genius|lifesaver))|you (?:\w+ )?(?:fixed|nailed|found|caught|saved|solved|did it)|B+[,!] .*(?:faster|amazing|awesome)|magnificent|beautiful|glorious|love|\b(?:he|she|they|someone|whoever|users?|customers?)\b)`;

/**
 * Scorn in words that no other rule knows. A clause that speaks of the agent, holds a word of scorn and says nothing
 * about the work is an insult, however it is put.
 */
export const REMARKS: RuleSet = {
  kind: 'contempt',
  when: /[A-Z]|\b(?:your?|u|ur|yourself|worst|wtf|ffs|jfc|hell|being|many times|anyone|anybody|am i|stutter|had it|would be|patience|tired|sick)\b|(?:would|could)(?:'ve| have)|(?:write|wrote) this|year.old|than you|i'?d |i would |toddler|has more|never seen|do i (?:really|have|need) /,
  rules: () => [
    {
      force: 'hostile',
      clause: true,
      idle: true,
      unless: excused(),
      find: find`\b(?:${SECOND_PERSON} ${WORDS}${SCORN}\b|${SCORN} ${WORDS}${SECOND_PERSON}\b(?<!\bA+ (?!of|than|as|for)\w+ .*))`,
    },
    {
      force: 'hostile',
      clause: true,
      idle: true,
      unless: excused(),
      find: find`\b(?:worst|A+|most [AB]+) (?:\w+ ){0,2}(?:assistant|${AGENT})\b`,
    },
    {
      force: 'hostile',
      clause: true,
      idle: true,
      unless: excused(),
      find: find`\b(?:an?|my|some) (?:[\w-]+ ){0,2}${CREATURE} ${WORDS}(?:(?:would|could)(?:'ve| have| do| manage| get| be (?:more|better))|(?:write|wrote|code|make) (?:this|that)|has (?:more|better))\b`,
    },
    {
      force: 'hostile',
      clause: true,
      idle: true,
      find: find`\b(?:written|coded|made|designed) by (?:an?|some) (?:[\w-]+ ){0,2}(?:${CREATURE}|N+)\b`,
      given: blamed(),
    },
    {
      force: 'hostile',
      clause: true,
      unless: excused(),
      find: find`\b(?:every(?:thing| single| \w+)|all|nothing) ${WORDS}you(?:'ve| have)? ${WORDS}(?:is|was|has been|are|turns? (?:in)?to) ${VERY}(?:\w+ )?[AG]+\b`,
    },
    {
      force: 'hostile',
      given: /\b(?:try again|redo|start over|do it (?:again|properly)|wrong|you)\b/,
      find: find`^${VERY}(?:(?:absolute|complete|total|utter|pure|S+) )*G{5,}(?<!^G{5})(?=[.!]*$)`,
    },
    // Scorn with no subject is for the agent when the agent is being blamed.
    {
      force: 'hostile',
      clause: true,
      idle: true,
      given: blamed(),
      unless: excused(),
      find: find`${START}(?:(?:this|that|it)(?:'?s| is| was)|what an?|how) ${VERY}(?:an? |the )?(?:(?:most|absolute|complete|total|utter|pure|S+) )*(?:[AGM]+|worst)\b`,
    },
    {
      force: 'hostile',
      clause: true,
      idle: true,
      find: find`\bnever (?:in my \w+ )?(?:seen|met|used|witnessed|encountered|worked with) ${WORDS}(?:A+|incompetence|stupidity)\b`,
    },
    {
      force: 'hostile',
      given: blamed(),
      find: find`${START}(?:(?:oh|dude|bro|man) )?(?:wtf|what the (?:actual |S+ )?(?:F+|hell)|ffs|jfc|for F+(?:'?s)? sake|S+ hell|jesus S+ christ)(?:${END}|(?= (?:you|u|i said|i told|why did you)\b))`,
    },
    {
      force: 'hostile',
      clause: true,
      idle: true,
      given: blamed(),
      unless: excused(),
      find: find`\b(?:(?:${YOU_ARE}|are you|your|you keep|you always) ${WORDS}${MILD_SCORN}\b(?= ?[,.!?]|$)|${MILD_SCORN} you\b(?= ?[,.!?]|$))`,
    },
    {
      force: 'hostile',
      clause: true,
      idle: true,
      find: find`\b(?:why are you|how are you|why must you be|why do you have to be) (?:so|this|such an?) S+ \w+|\bthat (?:head|skull) of yours|\bbetween your ears|\blike ${YOU_ARE} (?:five|5|an? (?:child|toddler|baby|N+))|\bi hope (?:they|someone|you) (?:\w+ )?(?:shuts? you|deletes? you|unplugs? you|(?:get|are) (?:deleted|shut|replaced)|die|rot|burn)`,
    },
    {
      force: 'hostile',
      clause: true,
      unless: excused(),
      find: find`\b(?:(?:${YOU}|any(?:one|body|thing)) (?:\w+ ){0,4}?(?:be|get|getting|being|become) (?:(?:this|so|that) (?:S+ )?(?:A+|bad at \w+(?: job)?)|A+\b(?= (?:with|by|every|each)))
        |your (?:\w+ ){1,2}(?:is|are) an (?:insult|affront) to \w+|${YOU} (?:\w+ly )?(?:can'?t|cannot) be trusted|(?:wouldn'?t|would not) trust you (?:to|with)|never trust(?:ing)? you again
        |${YOU} (?:couldn'?t|can'?t|could not) (?:\w+ your way out of [a-z ]{3,24}|[a-z ]{3,30} (?:to save your life|if your life depended on it))|i(?:'d| would) (?:get more (?:help|sense)|be better off|have (?:more|better) luck) (?:from|with|out of|asking) (?:an?|my) (?:rubber duck|magic \w+ ball|wall|cat|dog|${CREATURE}))`,
    },
    // "Even a broken clock is right more often than you."
    {
      force: 'hostile',
      clause: true,
      idle: true,
      unless: /\bthan you (?:think|expect|said|need|want|might|would|can|did|had|have)|\b(?:no|not|never|nobody)\b/,
      find: find`${START}(?:even (?:an?|my)|an?) (?:[A-Za-z'-]+ ){2,9}?than ${YOU}(?: do| are| ever \w+(?: be)?)?${END}`,
    },
    // A verdict with no subject: "Lazy and dishonest.", "Dumb as a rock."
    {
      force: 'hostile',
      find: find`(?<=^)${VERY}(?:[AB]+(?:,? (?:and )?[AB]+)+|(?:as )?(?:A+|BBBBB) as an? (?:\w+ of )?\w+)(?=[.!]|$)`,
    },
    { force: 'hostile', find: find`\bhow dare you\b(?=[.!?]|$)` },
    { force: 'hostile', find: find`\bhow dare you\b`, say: 'you were not meant to' },
    {
      force: 'edge',
      clause: true,
      idle: true,
      find: find`\b(?:what(?:'?s| is) your (?:S+ )?(?:problem|deal|malfunction)|i(?:'ve| have) had it\b|(?:i'?m )?(?:done|tired of) being (?:polite|nice|patient)|(?:losing|lost|out of) (?:my |all )?patience|you(?:'re| are) (?:driving me|killing me|pissing me|getting on my)|(?:sick|tired)(?: to death| and tired)? of (?:this|you|repeating)|do i (?:really )?(?:have|need) to (?:spell|explain|do) (?:it|this|everything)|(?:year[- ]old|child|toddler) (?:could|can|would))`,
    },
    {
      force: 'hostile',
      clause: true,
      idle: true,
      given: blamed(),
      unless: excused(),
      find: find`\b(?:(?:this|that|so|how|more) A+(?= (?:by|can|could|than|on purpose)\b|${END})|(?:pure|sheer|peak|such|level of) (?:stupidity|incompetence|idiocy)|takes? (?:a special|real) (?:kind of|talent))`,
    },
    { force: 'edge', find: find`\bdon'?t you (?:dare|ever)\b`, say: 'do not' },
    {
      force: 'edge',
      clause: true,
      idle: true,
      find: find`\b(?:how many (?:more )?times(?=[?!])|(?:is )?any(?:one|body) (?:home|in there)|(?:acting|pretending) like you (?:know|understand)|am i (?:talking to (?:myself|a wall)|speaking (?:chinese|greek|another language))|do you (?:not )?(?:speak|understand) english|did i stutter)`,
    },
    {
      force: 'hostile',
      clause: true,
      find: find`\b(?:i (?:S+ |really |absolutely )?(?:hate|despise|can'?t stand|regret) (?:\w+ing (?:with |to |on |for )?)?you${END}|you (?:should|deserve to|ought to|need to) be (?:deleted|fired|scrapped|unplugged|shut down|put down|banned)|(?:the|our|this) (?:resident )?(?:genius|mastermind|einstein) (?:\w+ed|broke|strikes|did it)(?: it)?(?: again)?${END}|your (?:low )?standards${END}(?<=even by your .*))`,
    },
    {
      force: 'hostile',
      clause: true,
      idle: true,
      unless: excused(),
      find: find`\b(?:${YOU_ARE}|are you|you(?:'ve| have) (?:been|gotten|become)) (?!not\b|right\b)(?:[a-z]+ly |so |such |an? |being |getting |S+ |just |more |and )*(?:[BM]+|stubborn|obnoxious|tiresome|maddening|impossible|a pain(?: in the \w+)?|a mess)${END}`,
    },
    // A verdict with no verb, as the first thing said: "Useless bloody thing."
    {
      force: 'hostile',
      opens: true,
      find: find`^(?:(?:[BS]+|absolutely|utterly|what|an?),? )*A+,? (?:[ABS]+,? |and )*(?:thing|work|answer|effort|attempt|response|output|fix|[MG]+)(?=[.!,]|$)`,
    },
  ],
};
