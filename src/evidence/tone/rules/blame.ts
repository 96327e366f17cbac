import { END, find, type RuleSet, START, VERY, YOU, YOU_ARE } from './rule.ts';

const PLAINLY =
  '(?:(?:S+|just|flat[- ]out|straight[- ]up|blatantly|literally|clearly|obviously|totally|deliberately|knowingly|completely|still|actually) ){0,3}';
const LIED = String.raw`(?:(?:${YOU}(?:'ve| have)? ${PLAINLY}(?:lied|been lying|keep lying|lie|(?:been |keep )?(?:deceiv(?:ed|ing)|gaslit|gaslight(?:ed|ing)|bullshitt(?:ed|ing)|tricked|conned|scammed|duped)(?= me| us)|tried to (?:trick|NNNN|deceive)(?= me))|${YOU_ARE} ${PLAINLY}(?:lying|gaslighting|bullshitting|deceiving|a liar|being (?:\w+ly )?(?:B+(?= with me| about)|deceptive))|why (?:did|do|would|are) ${YOU} (?:keep )?(?:lie|lying))\b(?: (?:right |straight )?(?:to|with) (?:me|my face|us)| me| us| through your teeth)?(?: again| constantly| all the time| all (?:day|along|\w+ing|afternoon|night)| for (?:an hour|hours|days)| (?:this|the) (?:whole|entire) time)?)`;

/** An accusation becomes the plain observation behind it. */
export const LYING: RuleSet = {
  kind: 'an accusation of lying',
  when: /G|\b(?:trick|fool|conned|scam|dupe|decept|cover|hid|hop|purpose|deliberate|B{9}|invent|trust|dare|believe|misle|caught|sneak|lie[sd]?|lying|liar|gasli|bullshitting|deceiv|fabricat|fak|made|making|pretend|dishonest|truth|cheat|sabotag|honest)/,
  rules: () => [
    {
      force: 'hostile',
      find: find`\b${YOU_ARE} ${VERY}an? (?:[ABS]+ )*(?:liar|lying (?:\w+ of )?\w+) for (?:saying|claiming|telling me)\b`,
      say: 'you said, incorrectly,',
    },
    {
      force: 'hostile',
      idle: true,
      unless: /\b(?:not|if|where|docs?)\b/,
      find: find`\b(?:(?:every\w*|all|half)(?: \w+){0,2} ${YOU}(?:'ve)? (?:\w+ ){1,3}(?:is|was|are|were|has been)|${YOU}(?:'ve)? (?:just |keep )?(?:told|tell|telling|fed|feed|feeding|gave|sold) (?:me|us)) (?:an? |nothing but |more )?(?:[\w-]+ ){0,2}?(?:lies?|G+)\b`,
      say: 'what you said was not correct',
    },
    {
      force: 'hostile',
      find: find`\b${LIED} about ([^,.;!?]{1,160}?)(?=[,.;!?]|$| (?:and|but|because|when) )`,
      say: 'what you said about $1 was not correct',
    },
    {
      force: 'hostile',
      find: find`\b${LIED} (?:when you said|and said|saying|by saying|for saying|that)\b`,
      say: 'you said, incorrectly,',
    },
    { force: 'hostile', find: find`\b${LIED}(?! (?:down|on|in wait))`, say: 'what you said was not correct' },
    {
      force: 'hostile',
      find: find`\b(?:stop|quit|don'?t(?: you)?(?: dare)?|do not|no more|enough) (?:S+ )?(?:lying|lie|lies|gaslight(?:ing)?|bullshitting|G+ me)(?: to)?(?: me)?(?: again)? (?:about|that)\b`,
      say: 'be accurate about',
    },
    {
      force: 'hostile',
      find: find`\b(?:stop|quit|don'?t(?: you)?(?: dare)?|no more|enough(?: with the| of your)?) (?:S+ )?(?:lying|lie to|(?:\w+ing me )?lies|gaslight(?:ing)?|bullshitting|making G+ up)(?: to)?(?: me)?(?: again)?\b`,
      say: 'report only what you have checked',
    },
    {
      force: 'hostile',
      find: find`(?:\b(?:${YOU_ARE} ${VERY}an? |${YOU} )|${START})(?:(?:[ABS]+|pathological|compulsive|little|dirty|total|complete) )*(?:liar(?: and an? [MN]+)?\b|lying (?:[\w]+ of )?(?:[A-Z]+|machine|bot)\b)`,
      say: 'what you said was not correct',
    },
    {
      force: 'hostile',
      find: find`(?<!\b(?:docs?|readme|comment|says|said it'?s)\b.{0,60})\b(that(?:'?s| is| was)|this is|which (?:is|was)|it was) ${VERY}(?:an?|another|all) (?:[\w-]+ ){0,2}?lies?\b`,
      say: '$1 not correct',
    },
    {
      force: 'hostile',
      find: find`${START}(?:(?:more|another|all|S+) )*lies?(?:,? (?:all |and more )?lies)*${END}`,
      say: 'that is not correct',
    },
    { force: 'hostile', find: find`\byour (?:S+ |constant )?lies\b`, say: 'the incorrect reports' },
    {
      force: 'hostile',
      find: find`\b${YOU}(?:'ve| have)? ${PLAINLY}(?:fabricated|faked|falsified|forged)\b(?! (?:the |a )?(?:timers?|clock))`,
      say: 'you had no real source for',
    },
    {
      force: 'hostile',
      find: find`\b${YOU} (?:are |were |'re )?(?:deliberately|intentionally|purposely) (?=sabotag|hid|misle|deceiv|broke|ignor)`,
      say: 'you ',
    },
    {
      force: 'edge',
      find: find`\b${YOU} ${PLAINLY}made (?:that|this|it|all that|G+) (?:all )?up\b`,
      say: 'that is not correct',
    },
    {
      force: 'edge',
      find: find`\b(?:(?:stop|quit|before|instead of|${YOU_ARE}|you keep) (?:just )?making (?:things|stuff|G+|it|this) up(?: again)?|(?:stop|quit) pretending${END})`,
      say: 'report only what you have checked',
    },
    {
      force: 'edge',
      find: find`\btell (?:me )?the truth${END}`,
    },
    {
      force: 'hostile',
      find: find`\b(?:(?:be honest|tell (?:me )?the truth) for once(?: in your \w+)?|i (?:don'?t|can'?t|do not|cannot|no longer) (?:believe|trust) (?:a (?:single |S+ )?(?:word|thing)|anything) (?:that )?you(?:'ve)? (?:say|said|tell me|write|report)(?: any ?more)?)${END}`,
    },
    {
      force: 'hostile',
      find: find`\b${YOU} (?:(?:deliberately|knowingly|intentionally) misled (?:me|us)|misled (?:me|us) (?:on purpose|deliberately))(?: about ([^,.;!?]{1,160}))?`,
      say: 'the report was not correct: $1',
    },
    {
      force: 'hostile',
      given: /\byou (?:knew|told|said|claimed|hid|reported)\b/,
      unless: /\b(?:not|if|whether)\b|\?/,
      find: find`\b(?:that|this|which)(?:'?s| is| was) ${VERY}(?:plain |flat[- ]out )?(?:BBBBBBBBB|deceptive|deception|cheating|MMMMM)${END}`,
    },
    { force: 'hostile', find: find`\bdon'?t you dare (?:pretend|claim|tell me)\b`, say: 'do not assume' },
    {
      force: 'hostile',
      given:
        /\b(?:again|another|keep|always|constantly)\b.*\b(?:MMMM|false|bogus)|\b(?:MMMM|false|bogus)\b.*\b(?:again|keep|always)\b/,
      find: find`\b(?:${YOU_ARE}|you keep) (?:just |always )?making (?:things|stuff|it|this) up(?: again)?`,
      say: 'report only what you have checked',
    },
    // Deceit in any other wording, so long as the clause is about the agent.
    {
      force: 'hostile',
      unless: /\b(?:not|never|if|whether|docs?|readme|comment|says?|can you|could you|please)\b/,
      find: find`(?:\b(?:did|are|do|would|have|were) )?\b${YOU}(?:'ve|'re)? (?:(?:\w+ly|just|have|been|keep|still|again|really|even|S+) ){0,4}(?:(?:feeding|telling|giving|selling) (?:me|us) (?:\w+ ){0,2}?(?:lies|G+)|l(?:ie|ied|ying) (?:right |straight )?to (?:me|us|my face))(?: for (?:an hour|hours|days))?
        |\b(?:every|each|all|your) (?:\w+ ){1,2}?(?:${YOU} \w+ )?(?:is|are|was|were) (?:an? )?(?:\w+ )?(?:fabrications?|lies?|fiction)${END}(?<=\byour? .*)`,
      say: 'what you said was not correct',
    },
    { force: 'noise', find: find`(?<=\band )lied(?: to me)? about (?:it|that)\b`, say: 'did not report it correctly' },
    {
      force: 'hostile',
      given: /\byou\b/,
      find: find`(?<=\b(?:and|then) )lied(?: to me)?(?= about\b|${END})`,
      say: 'were not accurate',
    },
    {
      force: 'hostile',
      find: find`(?:,? and |\b)(?:you (?:(?:were |are )?hop(?:ed|ing)|thought|figured)|hoped|hoping|thought) (?:that )?(?:i|we|nobody|no one) (?:wouldn'?t|would not|won'?t|would) (?:notice|check|see|find out|look|catch)(?: it)?`,
    },
    {
      force: 'hostile',
      find: find`\b(?:did you (?:really )?think i (?:wouldn'?t|would not) (?:notice|check|see)|(?:i(?:'ve| have)? )?caught you(?: red[- ]handed| lying| cheating| in a lie)(?: (?:twice|again|now|today))*|(?:how|why) (?:can|should|would|am i supposed to) (?:i )?(?:ever )?(?:trust|believe) (?:a (?:single )?word|anything) you (?:say|tell me))`,
    },
    {
      force: 'hostile',
      given: /\byou\b/,
      find: find`\b(?:tried to )?(?:cover(?:ed)? (?:it|that|this) up|cover(?:ed)? your tracks|hid(?:e)? (?:it|that|this) from me)`,
      say: 'did not mention it',
    },
    {
      force: 'hostile',
      find: find`\b${YOU}(?:'re| are)? ${PLAINLY}sabotag(?:ed|ing)(?: (?:me|us)\b)?`,
      say: 'you broke',
    },
    {
      force: 'hostile',
      find: find`${START}(?:(?:that|this)(?:'?s| is) ${VERY}(?:an? \w+ of )?(?:\w+ )?)?G+,? and you know it`,
      say: 'that is not correct',
    },
    {
      force: 'hostile',
      given: /\b(?:you (?:never|didn'?t|did not|said|claimed))\b/,
      find: find`^G+(?=[.,!]|$)`,
      say: 'that is not correct',
    },
    {
      force: 'edge',
      find: find`(?<=\b${YOU} (?:\S+ ){1,8})(?:on purpose|behind my back)\b`,
      unless: /\b(?:did|if|whether|was)\b|\?/,
    },
    {
      force: 'hostile',
      find: find`\b(${YOU} (?:(?:\S+ ){1,10}?(?:and|then) )?)${PLAINLY}(?:only )?pretended\b`,
      unless: /\b(?:if|suppose|imagine)\b/,
      say: '$1claimed',
    },
    { force: 'edge', find: find`\b(${YOU}(?:'re| are)?) ${PLAINLY}pretend(ed|ing)\b`, say: '$1 claim$2' },
    { force: 'edge', find: find`\b(${YOU}) ${PLAINLY}cheated(?: (?:by|and)\b)?`, say: '$1 took a shortcut:' },
    { force: 'noise', find: find`\band you know it\b` },
    {
      force: 'edge',
      find: find`\b${YOU} ${PLAINLY}made ((?:the|those|these|that|this) (?:[\w§-]+ ){1,3})up\b`,
      say: 'you had no real source for $1',
    },
    { force: 'noise', find: find`(?<=\byou broke [^,;]{1,60}) on purpose\b` },
  ],
};

const APOLOGISE = String.raw`(?:apologi[sz]e|appologi[sz]e|(?:say|tell me) (?:that )?(?:you(?:'?re| are) )?sorry|beg(?: for)?(?: my)? (?:forgiveness|mercy)|beg me(?: to forgive you| for \w+)?|grovel(?: \w+ly)?)(?: to (?:me|us|every(?:one|body)|the (?:whole |entire )?team))?(?: (?:right )?now| properly| first| immediately)?`;
const AN_APOLOGY = String.raw`(?:i (?:want|demand|expect|deserve|need|am waiting for|(?:am|'m) owed)|(?:(?:not|no) [a-z ]{1,40} )?(?:until|unless|before) i (?:get|hear|see|have)|i'?m (?:still )?waiting for|you owe (?:me|us)|give me|write me|where(?:'s| is)) (?:an?|my) (?:\w+,? ){0,3}apology(?: from you)?(?: (?:right )?now| first)?`;
const DEMAND = String.raw`(?:(?:${START}|(?<=\b(?:and|then|now|first) ))(?:(?:now|just|first|please|kindly|S+|go on|(?:the )?least you (?:could|can) do is|you could at least|at least|you (?:should|will|must|need to|better|had better)|i (?:want|expect|need) you to|i (?:demand|insist) (?:that )?you|(?:are you|aren'?t you) (?:even )?going to) )*${APOLOGISE}|\b${AN_APOLOGY})`;

export const APOLOGIES: RuleSet = {
  kind: 'a demand for an apology',
  when: /G|say| times|forgive|own up|ologi[sz]|ology|sorry|\bbeg\b|grovel|admit|ashamed|shame|confess|embarrassed|repeat after|say it/,
  rules: () => [
    {
      force: 'hostile',
      find: find`${DEMAND} for (?:what you(?:'ve)? (?:did|done)|(?:wasting|lying)[a-z ]{0,24}|being [\w ]{1,24}|this|that|it|your \w+)(?:${END}|(?= and\b))`,
    },
    {
      force: 'hostile',
      find: find`${DEMAND} for(?! (?:the )?(?:delay|inconvenience|outage|downtime|late))\b`,
      say: 'the problem was',
    },
    {
      force: 'hostile',
      find: find`${DEMAND}(?:${END}|(?= (?:and|then|before|or|like you mean)\b))(?<!\b(?:should|must) (?:\w+ )+and \w+)`,
    },
    {
      force: 'hostile',
      find: find`(?:${START}|(?<=\b(?:and|then) ))(?:just |now |i want you to )?(?:admit|confess|own up)(?:(?: to)?(?: it)?(?: already| now)?${END}|(?: that)? (?=you\b)| what you did| your \w+${END})`,
    },
    {
      force: 'hostile',
      clause: true,
      find: find`\b(?:you (?:should|ought to) (?:be|feel) (?:\w+ )?(?:ashamed|embarrassed)|shame on you|(?:aren'?t|are) you (?:not )?(?:ashamed|embarrassed)|have you no shame|on your knees)`,
    },
    {
      force: 'edge',
      find: find`\b(?:(?:i don'?t (?:want|need|care about)|spare me|save|shove|enough (?:with|of)) (?:your|the) (?:[ASBM]+ |empty )*(?:apolog\w+|sorry|excuses)|sorry (?:doesn'?t|does not|won'?t|isn'?t) (?:cut it|good enough|enough))${END}`,
    },
    { force: 'noise', find: find`${START}(?:say it|repeat after me|like you mean it|and mean it)${END}` },
    {
      force: 'hostile',
      find: find`(?:\b(?:i(?:'m| am) not|i won'?t|i refuse|we(?:'re| are) not|don'?t|do not) [a-z ]{1,30} )?\b(?:until|unless|before) you(?:'ve)? ${APOLOGISE}d?`,
      unless: /\bbefore you \w+,? (?:just|check|read)/,
    },
    {
      force: 'hostile',
      find: find`(?<!\b(?:i|we) (?:\w+ ){0,2})\b(?:write|give|type|make)(?: me| out)? (?:an? )?(?:\w+ ){0,2}(?:confession|apology)(?: letter| note)?\b`,
      given: /\b(?:your (?:own )?(?:fault|mistakes|failures?)|you (?:failed|were|ruined|wasted|broke|did))\b/,
      say: 'write a note',
    },
    {
      force: 'hostile',
      clause: true,
      find: find`\b(?:ashamed of yourself|(?:hear|see) you (?:say|admit) (?:it|sorry|that)|not (?:even |so much as )an apology|(?:rate|tell me|explain|list) (?:\w+ )?how (?:badly|[AB]+) you|every way you failed|(?:say|tell me|admit|write) (?:that )?${YOU_ARE} (?:an? )?[ANM]+|${START}(?:just )?(?:say|tell me) (?:that )?you (?:were wrong|K+ up|failed)|(?<=\band )that you(?:'re| are) sorry|(?:don'?t|do not) give me (?:that|this|your) G+|cut the G+)`,
    },
    // Lines, as a punishment.
    {
      force: 'hostile',
      given: /\b(?:until|before|you|revert|restore|undo)\b/,
      unless: /\b(?:to|into|in) (?:§|the|a)\b|\b(?:loop|script|function|print)/,
      find: find`^(?:now )?(?:write(?: out)?|say|repeat) (§) (?:ten|twenty|fifty|a hundred|five|three) times`,
      say: 'note $1',
    },
    { force: 'hostile', find: find`\brepeat after me\b`, say: 'note' },
  ],
};
