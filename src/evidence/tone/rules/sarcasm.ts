import { anyOf } from '../patterns.ts';
import { type Phrase, phrase } from '../phrase.ts';
import { AGENT, END, find, type RuleSet, START, YOU } from './rule.ts';

const PRAISE = anyOf`(?:great|good|nice|brilliant|amazing|excellent|fantastic|stellar|outstanding|superb|impressive|top|fine|awesome|incredible|beautiful|wonderful|genius|smart) (?:job|work|going|one|move|stuff|effort|engineering),
  well done, way to go, bravo, congrat(?:ulation)?s, brilliant, genius, fantastic, wonderful, marvell?ous, splendid, magnificent, amazing, incredible,
  outstanding, impressive, stunning, spectacular, superb, lovely, beautiful, (?:(?:what )?a|another) (?:masterpiece|triumph), chef'?s kiss, top notch, world[- ]class(?: \w+)?, thanks a (?:lot|bunch|million)`;
const MILD_PRAISE = anyOf`great, perfect, nice, awesome, cool, excellent, thanks, good, look`;
const LEAD = '(?:(?:oh|wow|ah|well|just|truly|really|absolutely|simply|yeah|gee|S+),? )';
const WRECKING = anyOf`breaking, wiping, ruining, wrecking, destroying, nuking, trashing, wasting, ignoring, losing, corrupting, bricking, K+`;

/** Praise is sarcasm only beside the damage that it is for, and with no "but" between them. */
const damage = (): Phrase => phrase()`
  ^(?!.*\b(?:(?<!not |n't )what i (?:wanted|needed|asked)|as (?:i )?(?:asked|requested)))(?:(?!\b(?:but|however|though|although|except|only|one (?:thing|issue|problem)|i (?:broke|forgot))\b)[^]){0,200}?
  \b(?:you(?:'ve| have)? (?:just |now |also |somehow |completely |successfully |actually )*(?:broken?|wiped|ruined|wrecked|destroyed|nuked|trashed|ignored|bricked|corrupted|K+|overwrote|truncated|made it worse|invented
      |(?:deleted|removed|dropped) (?:my|half|the (?:entire|only|wrong|prod\w*))|managed to (?!fix|find|solve|get|reproduce|make it (?:work|pass)))
    |now (?:nothing|none of|no one|nobody|every\w* (?:\w+ )?(?:is broken|fails|crashes))|(?:doesn'?t|won'?t|can'?t) even|even (?:worse|more broken)|exactly what i (?:didn'?t|told you not|said not)
    |another (?:broken|§ that|fix that|regression)|(?:yet|once) again|by (?:deleting|commenting out|disabling) (?:the |all )*(?:tests?|assert))`;
const trouble = (): RegExp =>
  /\b(?:broken?|fail\w*|crash\w*|delet\w+|gone|down|again|another|wrong|errors?|worse|doesn'?t|won'?t|nothing|instead|more|untouched|blank|still|none|zero|wip\w+)\b/;

export const SARCASM: RuleSet = {
  kind: 'sarcasm',
  when: /(?:great|good|nice|top|fine|smart) (?:job|work|going|one|move)|well done|way to go|bravo|congrat|thank|\boh\b|wow|clap|genius|einstein|sherlock|brainiac|hotshot| guy\b|captain|surprise|shock|brilliant|fantastic|wonderful|marvel|splendid|amazing|incredible|outstanding|impressive|stellar|superb|excellent|lovely|beautiful|masterpiece|triumph|perfect|\bgreat[,.!]|applause|gold star|medal|truly|love |helpful|be nice|proud|outd[io]|as usual|typical|managed|clever|chef|world.class|the future/,
  rules: () => [
    {
      force: 'hostile',
      given: trouble(),
      find: find`${START}(?:yet )?another (?:masterpiece|triumph|(?:brilliant|stellar|genius|flawless) \w+)(?: from you)?${END}`,
    },
    {
      force: 'hostile',
      given: trouble(),
      unless: /\b(?:fixed|works|passes|found|thank)/,
      find: find`${START}(?:oh|gee|well),? ${LEAD}*(?:bravo|well done|congrat\w+|(?:great|good|nice|brilliant) (?:job|work|going)|very clever|how clever|aren'?t you (?:clever|smart))${END}`,
    },
    {
      force: 'hostile',
      clause: true,
      find: find`\b(?:must be nice (?:to be|being)|(?:i )?hope you(?:'re| are) (?:proud|happy)|you must be (?:so |very )?proud|(?:are you )?proud of yourself|(?:outdid|outdone) yourself(?= this time)|congrat\w+ on being|what would i do without you(?=.*\b(?:broke|delet))|this is the (?:future|${AGENT}) (?:that(?:'s| is) )?(?:going to|supposed to|gonna))`,
    },
    {
      force: 'edge',
      given: trouble(),
      find: find`${START}(?:truly|real|really|very|so|super|how) (?:inspiring|helpful|useful|impressive|clever|smart|professional|groundbreaking|remarkable|stunning)(?: stuff| work)?${END}`,
      unless: /thank(?!s for (?:wip|break))/,
    },
    {
      force: 'hostile',
      find: find`(?:\bthanks? (?:you )?for nothing|\*?\bslow clap\b\*?|\bno G+,? sherlock|\bcaptain obvious|\b(?:a )?round of applause(?: for you)?${END}|\b(?:do you )?want a (?:medal|gold star|cookie)${END}|\bgold star for you)`,
    },
    {
      force: 'hostile',
      find: find`(?:${START}${LEAD}*(?:${PRAISE}|${MILD_PRAISE}),? |, ?)(?:you )?(?:einstein|sherlock|brainiac|hotshot|smart guy|wise guy|(?<!you |pure |, ?(?=genius[,.!]? (?:idea|thank|that work)))genius)${END}`,
    },
    {
      force: 'hostile',
      find: find`${START}${LEAD}*(?:${PRAISE}|thanks?(?: you)?(?: so much| very much)?)(?: for| on)? (?=${WRECKING} (?!(?:it |that |this |them )?(?:down|up|out|into)\b|(?:\S+ ){1,3}(?:down|up|into)\b))(?!ignoring (?:the|that)|wiping the cache)`,
      say: 'you ended up ',
    },
    {
      force: 'hostile',
      given: damage(),
      find: find`${START}${LEAD}*${PRAISE}(?: there| really| as (?:always|usual|ever))?(?:${END}|(?= ${YOU}\b))`,
    },
    {
      force: 'hostile',
      given: trouble(),
      find: find`${START}(?:oh|wow|gee),? ${LEAD}*(?:${PRAISE}|${MILD_PRAISE})${END}(?=.{0,40}\b(?:you|your|another)\b)(?!.*\b(?:fixed|works|passes|found|thank))`,
    },
    { force: 'edge', given: damage(), find: find`${START}${LEAD}*(?:${MILD_PRAISE}|wow)${END}` },
    {
      force: 'edge',
      given: trouble(),
      find: find`${START}(?:(?:oh|just|truly) ${LEAD}*(?:${PRAISE}|${MILD_PRAISE})|what a (?:surprise|shock)|shocker|surprise,? surprise|who (?:would|could) have (?:guessed|thought)|as usual|typical)${END}`,
    },
    {
      force: 'hostile',
      given: trouble(),
      find: find`\b(?:i )?(?:just )?love (?:how|it when|that) (?=you (?:just |keep |always |confidently )?(?:broke|break|ignor|delet|said|say|claim))`,
    },
    { force: 'edge', find: find`\b(${YOU}(?:'ve| have)?) somehow managed to\b`, say: '$1 managed to' },
    { force: 'noise', given: trouble(), find: find`^${LEAD}*(?:${PRAISE}|wow|just wow)(?: there| really)?${END}` },
    { force: 'noise', find: find`${START}${LEAD}+(?:${PRAISE}|${MILD_PRAISE})${END}|^(?:${PRAISE})[.!]*$` },
  ],
};
