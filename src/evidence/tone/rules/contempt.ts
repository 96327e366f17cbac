import { anyOf } from '../patterns.ts';
import { AGENT, END, find, type RuleSet, START, VERY, YOU, YOU_ARE } from './rule.ts';

const LESSER = anyOf`intern, toddler, child(?! (?:process|component|class|node|element|theme|table|task)), kid, baby, [\w-]+[- ]year[- ]old, \w+[- ]grader, kindergartner, freshman,
  first[- ]year(?: \w+)?, junior(?: dev\w*)?, beginner, student, bootcamp \w+, grandma, grandmother, nan, mum, mom, nephew,
  cat, dog, hamster, chimp\w*, pigeon, squirrel, rock, brick, houseplant, rubber duck, magic 8.ball, coin flip,
  random number generator, clippy, [MN]+`;
const THE_HELL = '(?:(?:the|in the|in) (?:actual |S+ )?(?:F+|hell|heck|f|G+)|tf)';
const BASICS = anyOf`read, count, code, think, listen, understand (?:plain |basic |simple )?english, follow (?:a |one )?(?:simple |basic |single )*instructions?`;

/** Rhetorical questions, belittling comparisons and the like. */
export const CONTEMPT: RuleSet = {
  kind: 'contempt',
  when: /[NM]|\b(?:your?|u|ur|even|learn|waste|wasting|brain\w*|rocket|hard|difficult|paying|pay for|bother|myself|crayon|for once|wake up|attention|try harder|do better)\b|how many|part of|bit of|\blike (?:talk|work|argu)|(?:better|smarter|faster) than|(?:could|would|has) .{0,30}(?:better|faster|ashamed|embarrassed)|more sense|smarter|for the \w+ (?:S+ )?time|artificial|supposed to be|so-called|i S|of an? (?:rock|brick)|lobotomy|\biq\b|better off|to ask|would(?:n'?t| not| never)|A (?:work|effort)/,
  rules: () => [
    {
      force: 'hostile',
      find: find`\b(?:what(?:'?s)?|wtf|wth) (?:${THE_HELL} )?(?:is )?(?:S+ )?(?:wrong|the matter) with ${YOU}\b`,
    },
    {
      force: 'hostile',
      find: find`\b(?:what ${THE_HELL}|wtf) (?:are|r|were|did|have) ${YOU} (?:even |just )?(?:doing|thinking|do|done|smoking|on|talking about)${END}`,
    },
    {
      force: 'hostile',
      find: find`\b(why|what|how|who|where) ${THE_HELL}(?= (?:did|do|would|are|r|were|have|can'?t|didn'?t|don'?t|is it that|told|asked|said|gave) ${YOU}\b(?! (?:know|think|suggest|configure|get|set|use|make|even (?:get|use))\b))`,
      say: '$1',
    },
    { force: 'hostile', find: find`\bwtf(?= (?:did|are|r|have|were) ${YOU}\b)`, say: 'what' },
    {
      force: 'hostile',
      find: find`\b(?:(?:can|do) ${YOU} (?:not |even |actually |S+ )+(?:know how to )?|can'?t ${YOU} (?:even |S+ )*|do ${YOU} know how to |(?:go )?learn (?:how )?to (?:S+ )?|${START}can ${YOU} )${BASICS}(?: at all)?${END}`,
    },
    {
      force: 'hostile',
      find: find`\b(?:${YOU} (?:can'?t|cannot|couldn'?t)|can'?t ${YOU}) even (?:${BASICS}${END}|do (?:that|this|anything)(?: right)?${END})`,
    },
    {
      force: 'hostile',
      find: find`\b(?:${YOU} (?:can'?t|cannot|couldn'?t) even|${YOU_ARE} too [AB]+ to)\b`,
      say: 'you did not',
    },
    {
      force: 'hostile',
      find: find`\b(?:what|which) (?:part|bit|word) (?:of|in) (.{1,120}?) (?:do|did|don'?t|didn'?t|is|was|are|can'?t) (?:${YOU} )?(?:not |so |too |S+ )*(?:understand(?:ing)?|get|unclear|hard|difficult|complicated|confusing)(?: (?:for your (?:\w+ ){0,2}(?:brain|head|mind)|for you\b|to understand))*(?<!is unclear)`,
      say: 'I said $1',
    },
    {
      force: 'hostile',
      clause: true,
      find: find`\b(?:use your (?:S+ |tiny )?(?:brain|head)|(?:have|got|grow|half) a (?:S+ )?brain|brain ?cells?|brain damage|lobotomy|(?:iq|memory|attention span|intelligence|brains?|comprehension|skills) of an? (?:\w+ )?${LESSER}
        |room temperature iq|dropped on your head|through your (?:B+ |S+ )*(?:skull|head)|your (?:tiny|little|pea|[AB]+)[\w -]{0,12} brain|head out of your|get your (?:G+|act) together|you had one (?:S+ )?job
        |(?:just )?do your (?:S+ job|job${END})|what (?:am i|do i|are we) (?:even )?pay(?:ing)? (?:you )?for|(?:is there|can you do) anything you can|(?:can'?t|cannot|can|ever|never)(?: you)?(?: ever| not)? (?:do|get) (?:anything|one (?:simple |single |S+ )*thing) right
        |what (?:good|use) are you|(?:what(?:'s| is) the )?point of you${END}|you call (?:this|that|yourself)|who(?:ever)? (?:trained|programmed|built|made) you\b|were you trained (?:on G+|by)
        |(?:sick|tired) (?:and tired )?of (?:you${END}|your [GA]+|your excuses)|had enough of you|(?:done|fed up) with (?:you${END}|your G+)|like (?:talking|working|arguing|pair programming) (?:to|with) an? (?:\w+ ){0,2}?(?:wall|${LESSER})\b
        |(?:no|any) (?:S+ )?(?:idea|clue) what ${YOU_ARE} (?:S+ )?doing|artificial (?:stupidity|idiocy)|so much for (?:artificial )?intelligen|(?:trusting|trusted|to trust) you was|mistake (?:to trust|trusting) you
        |everything you touch|you ruin everything|in crayon|babysit(?:ting)? you|(?:get|have) more (?:sense|help|use) (?:out of|from) (?:an?|my)|you were trained (?:in|by)${END}|surrounded by N+|(?:small(?:er)?|simple|little) words (?:for|so) you|spell it out for you|draw you a picture|(?:slowly|simply),? so (?:that )?(?:even )?you|even you (?:can|could|should))`,
    },
    {
      force: 'hostile',
      clause: true,
      find: find`\b(?:(?:an?|my|any|our) (?:[\w-]+ ){0,3}?${LESSER}s? (?:[\w-]+ ){0,5}?(?:(?:could|would|can|'d) (?:have )?(?:\w+ ){1,4}?(?:better|faster)|(?:codes|writes|does|has|is|knows|listens|follows) (?:\w+ ){0,3}?(?:better|smarter|more (?:sense|useful|competent)))\b
        |(?:smarter|more (?:useful|competent|intelligent|brains|sense)|(?:codes?|listens?) better) than ${YOU}\b(?! think)|(?:seen|met|had|known) (?:[\w-]+ ){0,3}(?:with (?:more|better) (?:sense|brains|reading|attention|memory|judg|instinct)\w*|smarter)
        |(?:better off|better results|more help) (?:with|from|asking) (?:an?|my) (?:\w+ )?${LESSER}\b)`,
    },
    {
      force: 'hostile',
      find: find`\b(?:even (?:an?|my) |any )(?:[\w-]+ ){0,2}?${LESSER} (?:would |could |can |should )?(?:have )?(?:knows?|known|see|seen|tell|understands?|noticed?|gets?|figured? out)(?: (?:that|this|it|better))?\b`,
    },
    {
      force: 'hostile',
      clause: true,
      find: find`\b(?:even (?:an?|my)|an? (?=trained|B))(?: ?[\w-]+){0,2}? ${LESSER} (?:would|could|can)(?:n'?t)?\b`,
    },
    {
      force: 'hostile',
      clause: true,
      find: find`\b(?:${YOU}(?:'ve| have|'re| are)? (?:just |now )?|stop |quit )wast(?:ed|ing) (?:my|our|everyone'?s) (?:S+ )(?:time|money|day|life)`,
    },
    {
      force: 'edge',
      find: find`\b(?:(?:${YOU}(?:'ve| have|'re| are)? (?:just |now )?|stop |quit )wast(?:ed|ing) (?:my|our|everyone'?s) (?:\w+ )?|(?:what an?|this is an?) (?:\w+ )?waste of (?:my )?)(?:time|money|day|life|tokens|afternoon|morning|evening)(?: and \w+${END})?`,
    },
    {
      force: 'hostile',
      find: find`\bhow many (?:more )?(?:S+ )?times (?:do|must|will|should|have) i (?:S+ )?(?:have to |need to |got to )?(?:tell|told|say|said|repeat|explain|ask)(?: (?:you|u|this|it|myself))*(?: that)?\b`,
    },
    {
      force: 'hostile',
      find: find`\b(?:how ${VERY}(?:hard|difficult) (?:is it|can it be)(?! to (?:add|implement|migrate|support|port|switch|set up|build|make))|(?:why )?is it ${VERY}(?<!is it )(?:hard|difficult))(?: for you)? to(?= (?:just|follow|read|understand|listen|not|S+|leave|remember)\b)`,
      say: 'please',
    },
    {
      force: 'edge',
      find: find`\b(?:how ${VERY}(?:hard|difficult) (?:is it|can it be)|(?:why )?is it ${VERY}(?<!is it )(?:hard|difficult))(?: for you)? to\b`,
      say: 'please',
    },
    {
      force: 'edge',
      find: find`\b(?:(?:are|r) ${YOU} ${VERY}(?:kidding|joking|serious|for real|G+ting|shitting|trolling|listening|paying attention|trying|taking the piss|having a laugh)(?: (?:to |with )?me)?(?: right now| rn)?
        |you(?:'ve| have)? (?:got to|gotta) be (?:S+ )?(?:kidding|joking)(?: me)?|is this a (?:S+ )?M+|how ${VERY}hard (?:is (?:it|that|this)|can (?:it|this|that) be)|(?:it'?s|this is|it is) not (?:rocket science|that (?:S+ )?(?:hard|difficult|complicated))
        |is that (?:too|so) (?:hard|much to ask|difficult)(?: for you)?|why do i (?:even )?bother|i (?:could|should) have done (?:it|this) myself(?: by now)?|do better|try harder|pay attention|wake up|what were you thinking|do you (?:even )?(?:listen|understand me)|you never (?:listen|learn)|for once)${END}`,
    },
    {
      force: 'hostile',
      find: find`\b(?:(?:are|r) ${YOU} (?:doing this|\w+ing (?:\w+ ){0,2}?)(?: ?on purpose| ?deliberately)|(?:are|r) ${YOU} (?:actively |deliberately )?trying to (?:piss me off|annoy me|sabotage \w+(?: \w+)?|make me \w+|drive me \w+|(?:ruin|destroy|wreck|waste) my \w+|kill me|get me fired))${END}(?<!(?:ing) (?:it|that|§) on purpose)`,
    },
    {
      force: 'edge',
      find: find`\b((?:did|do|have|are) ${YOU}) (?:even|S+)(?: S+| even)?(?: bother(?:ed)? to)?\b`,
      say: '$1',
    },
    {
      force: 'edge',
      find: find`\b(i|${YOU}) (?:literally |just |already )?S+ (?=told|said|asked|broke|did|\w+ed\b)(?<!i \w+ (?=did|broke|\w+ed\b)(?!asked))`,
      say: '$1 ',
    },
    {
      force: 'edge',
      find: find`\bfor the (?:last|hundredth|millionth|thousandth|umpteenth|billionth|nth) (?:S+ )?time\b`,
    },
    { force: 'edge', find: find`\bhow (?:did|do|could) ${YOU} (?:even )?manage to\b`, say: 'why did you' },
    { force: 'edge', find: find`\b(?:nobody|no one) (?:asked|told) you to\b`, say: 'I did not ask you to' },
    {
      force: 'edge',
      clause: true,
      find: find`\b(?:supposed to be (?:an? )?(?:smart|intelligent|the best|state of the art|${AGENT})|so-called ${AGENT}|and you(?:'re| are) (?:supposed|going) to (?:replace|take))`,
    },
    {
      force: 'hostile',
      clause: true,
      find: find`\b(?:${LESSER}s? would (?:be|feel) (?:\w+ )?(?:embarrassed|ashamed|fired)|(?:if you were|were you) (?:an? |my )(?:\w+ )?(?:human|person|employee|intern|contractor|dev\w*)|i(?:'d| would) (?:have )?fired? you|(?:can'?t|cannot) believe (?:i|people|we|anyone) (?:actually )?(?:pays?|am paying|'m paying) (?:\S+ ){0,4}for (?:this|you)\b|you(?:'ve| have)? done nothing but|nobody (?:asked for|wants|cares about) your|couldn'?t be (?:bothered|arsed)(?<=you couldn'?t be \w+))`,
    },
    {
      force: 'hostile',
      clause: true,
      find: find`\b(?:an?|my|no) (?:[\w-]+ ){0,2}?${LESSER} (?:[\w-]+ ){0,5}?(?:would(?:n'?t| not| never)|(?<=no (?:[\w-]+ ){1,6})would) (?:have )?(?:ever )?(?:\w+ ){1,3}?(?:(?:this|that|so|such an?) (?:[AB]+|badly|basic)|(?:this|that|such an?) (?:mistake|mess))\b`,
    },
    {
      force: 'hostile',
      clause: true,
      find: find`\b(?:even (?:for you|by your (?:\w+ )?standards)${END}|(?:reading|listening|thinking|counting|following (?:\w+ )?instructions) (?:really )?(?:too |that |so )?(?:hard|difficult|much) for ${YOU}\b
        |${YOU} (?:even )?(?:have|got|possess) (?:\w+ ){0,3}?(?:functioning|working) (?:neurons?|brain|synapses?)|(?:this|that)(?: is|'s) ${VERY}A+ (?:work|effort)\b)`,
    },
  ],
};
