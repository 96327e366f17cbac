import { anyOf } from '../patterns.ts';
import { AGENT, END, find, type RuleSet, START, VERY, YOU, YOU_ARE } from './rule.ts';

const UTTER = anyOf`absolute, utter, complete, total, little, massive, colossal, pure, big, lying, sorry, hot, steaming`;
const EPITHETS = `(?:(?:[ABSG]+|${UTTER}|ass),? (?:and )?){0,5}`;
const HEAP = String.raw`(?:(?:piece|pile|heap|sack|bag|lump|hunk|bucket|box|load|waste|excuse) (?:of|for) (?:an? |my )?(?:[AS]+ )?[\w-]+(?: and (?:money|time|tokens|electricity))?)`;
const MACHINE = `(?:${AGENT}|machine|model|program|software|thing|agent)`;
const NAME = String.raw`(?:(?:${HEAP}|[NMGF]+|${MACHINE}|ass|arse|git)(?: [NM]+)?(?: of an? \w+)?)`;
const GOES_ON = `(?:${END}|(?= (?:and|at|as|if|for|or|when|because|who|that|than|with|i|you|the|it|just|fix|why|today|now|lol)\\b))`;
/** "You're insane, that is ten times faster." */
const ADMIRING = /B+[,!] .*\b(?:faster|thanks?|amazing|awesome|love)\b/;
const NOT_A_NOUN = anyOf`\w+ed, broke, did, do, said, know, knew, forgot, lost, made, left, wrote, ran, can, read, listen, stop, fix, think, it, this, that, the, keep, put, took, told`;

/** Name-calling: who is addressed, and what is said of them. */
export const INSULTS: RuleSet = {
  kind: 'an insult',
  when: /[NMABGF]|\b(?:your?|youre|ur|u|ya|incompetence|stupidity|idiocy|worst|waste)\b/,
  rules: () => [
    // "Are you blind or just stupid?"
    {
      force: 'hostile',
      find: find`\b(?:(?:why|how) (?:the \w+ )?)?(?:are|r|were) ${YOU} ${VERY}(?:being )?(?:an? |some kind of )?${EPITHETS}
        (?:[AN]+\b|(?:[BM]+|high|slow|broken|(?<=(?:this|so|that) )bad|on (?:drugs|crack)|out of your (?:S+ )?mind|brain damaged|bad at this)${GOES_ON})
        (?:,? or (?:are you )?${VERY}(?:[ABN]+|what|something))*`,
    },
    {
      force: 'hostile',
      find: find`\bhow ${VERY}(?:[AB]+|bad) (?:are ${YOU}|(?:can|could) (?:${YOU}|(?:one|an?) \w+) (?:possibly |even )?(?:be|get)|(?:do|does) (?:${YOU}|an? \w+) have to be)`,
    },
    // "You are a useless toaster."
    {
      force: 'hostile',
      unless: ADMIRING,
      find: find`\b(?:${YOU_ARE}|you(?:'ve| have) (?:been|become)|you (?:must be|(?:have|'ve) (?:got )?to be|really are|sound|seem|act)|your(?= (?:an?|so|such) | ?[AS]+ ?(?:[.,!]|$))|(?:this |the )${AGENT} is|(?:claude|codex|gemini),? (?:is|you're))
        (?:,? (?:by far|without (?:a )?doubt|officially|clearly|obviously|basically|either|nothing but|nothing more than),?)? ${VERY}(?:being |acting |getting )?(?:like )?${VERY}(?:an? |one |the |as )?
        (?:(?:single )?(?:most [AB]+|worst|biggest \w+)\b[^,.;!?§\d]{0,50}${END}
          |${EPITHETS}(?:N+|${HEAP}|full of (?:G+|it))\b(?: of an? \w+)?
          |${EPITHETS}(?:A+ ${NAME}|(?:A{9}|(?<=an? )B+(?<=an? B{9,})) [a-z ]{3,30}${END}|(?:[a-z]+ and ${VERY})[AN]+\b|A{7,} (?:thing|\w+ (?=ever|i))[a-z' ]{0,50}${END}|A+(?: [a-z-]+){1,2}?${END}(?<=(?:MMMM|engine|generator|checker|coder|programmer|developer|engineer|assistant)))
          |${EPITHETS}(?:A+\b(?! (?:terminal|component|proxy))|(?:[BMG]+|B+ ${MACHINE}|bad at (?:this|your job|coding)|slow(?=:)|no (?:help|use|good))${GOES_ON})
          |(?:dumber|stupider|thicker|denser|worse|less useful|more [AB]+|(?:about )?as (?:useful|smart|sharp|helpful|bright|[AB]+))(?= than| as))
        (?:,? (?:and |or )?${VERY}(?:an? )?[ABN]+\b)*`,
    },
    // "you stupid muppet", wherever it stands
    {
      force: 'hostile',
      find: find`\b(?:(?:hey|listen|look|oi|no|ok),? (?:here,? )?)?(?<!\b(?:are|can|could|would|will|did|do|should|if|to|when) )${YOU} 
        (?:${EPITHETS}(?:N+(?: [NM]+)?(?: of an? \w+)?|${HEAP}(?<!excuse for \w+))\b(?!-)(?<!you N{4})
          |${EPITHETS}(?:[AB]+|S+|${UTTER}) ${NAME}\b
          |${EPITHETS}(?:[NMG]+|A+)${END})`,
    },
    // Any noun will do after the right adjective: "you absolute teaspoon".
    {
      force: 'hostile',
      find: find`(?:${START}|(?<= )(?=${YOU} (?:A|absolute |utter )))${YOU} ${EPITHETS}(?:[AB]+|absolute|utter|total|complete(?= \w+ ?[.,!])|S+(?= \w+${END}))
        (?: (?!${NOT_A_NOUN}\b)[\w-]+){1,3}?${END}`,
    },
    { force: 'hostile', find: find`\b${YOU} A+(?: A+)*\b` },
    // An insult by itself: "Moron.", "fix it idiot", "stupid bot".
    {
      force: 'hostile',
      find: find`${START}(?:(?:hey|listen|look|oi|no|ok|okay|yo|what an?|such an?) )?(?:up |here )?${EPITHETS}
        (?:N+(?:${END}|(?= (?:you|i said|i told|the|why|stop|fix|just|that|it)\b))|[ABG]+ (?:[SA]+ )*(?:${AGENT}|machine|model(?=[.!])|M+|${HEAP})${END}|N+ (?:behaviou?r|move|G+)${END}|(?:piece|pile|waste) of (?:G+|space|electricity|silicon)${END})`,
    },
    {
      force: 'hostile',
      find: find`(?<=\b(?:it|this|that|now|again|back|file|tests?|up|already|said|§) |§ )${EPITHETS}(?<!(?:this|that) (?:\w+ )?)N+${END}`,
    },
    {
      force: 'hostile',
      clause: true,
      find: find`\bwhat (?:kind|sort) of ${EPITHETS}A+ \w+ (?:is|was) (?:this|that)|\b(?:the|our) (?:village |resident |local )?${EPITHETS}N+ (?:strikes|did it|is back|is at it)\b|\bmasterpiece of (?:S+ )?(?:G+|stupidity|incompetence)`,
    },
    // A name at the end of praise or of an order: "nice work dipshit".
    {
      force: 'hostile',
      find: find`(?<=\b(?:(?:nice|good|great) (?:work|job|going|one|try)|well done|thanks|congrats|wrong|properly|yet|here|me(?<!call\w* me)) )${EPITHETS}N+${END}`,
    },
    {
      force: 'hostile',
      clause: true,
      find: find`\b(?:(?:[NM]+|excuse) (?:of|for) an? (?:[ABS]+ |coding )*(?:${AGENT}|model|programmer|coder|engineer)${END}(?<!\b(?:i|me|he|she|my)\b.*)|(?:something|anything|an? ${MACHINE}) (?:this|so|that) (?:S+ )?A+ (?:get|got|be|ever|even|ship|exist|pass))`,
    },
    {
      force: 'hostile',
      find: find`\b(?:what (?:kind|sort) of|which) ${EPITHETS}(?:N+|A+ ${MACHINE}) (?:would |are you\b)?`,
      say: 'it is a mistake when the code ',
    },
    { force: 'hostile', find: find`\bonly an? ${EPITHETS}N+ (?:would|could)(?: have)?\b`, say: 'it is a mistake to' },
    {
      force: 'hostile',
      find: find`\b(?:stop|quit|don'?t) (?:being|be|acting|act|playing|play) ${VERY}(?:like )?(?:an? )?${EPITHETS}(?:[AN]+(?: [MN]+)?\b|M+${END})`,
    },
    { force: 'edge', find: find`\b(?:stop|quit|don'?t) (?:being|be) ${VERY}B+\b` },
    {
      force: 'hostile',
      find: find`\b(?:this|that|an?) ${EPITHETS}[AG]+ (?:${AGENT})\b(?! (?:sdk|api|library|token|framework))`,
      say: 'the assistant',
    },
    {
      force: 'hostile',
      clause: true,
      find: find`\b(?:worst|most A+|A+) (?:S+ )?(?:coding )?(?:${AGENT}|model|coder|programmer) (?:ever|i(?:'ve| have)? ever|on (?:earth|the planet)|in (?:history|existence))`,
    },
    {
      force: 'hostile',
      find: find`${START}${VERY}(?:A+|(?:sheer |pure |utter )?(?:incompetence|stupidity|idiocy))(?:,? (?:and )?${VERY}[AB]+)*(?:,? as (?:always|usual|ever))?(?=[.!]|$|, (?:you|i said|i told|just))`,
    },
    // The agent's work
    {
      force: 'hostile',
      find: find`\b(your (?:[\w§-]+ ){1,3}?|(?:the|this|that|every\w*) (?:[\w§-]+ ){0,3}?you(?:'ve)? (?:just )?\w+ (?:me |in § )?)(is|are|was|were) ${VERY}(?:an? )?${EPITHETS}
        (?:(?:piece|pile|heap|load) of (?:S+ )?G+|G+(?![- ]collect)|A+\b(?<!\bA{7})|M+${END}|dumpster fire|train ?wreck)\b`,
      say: '$1$2 not right',
    },
    {
      force: 'hostile',
      find: find`\byour ${EPITHETS}(?:A+|G+(?![- ](?:collect|folder|can|bin|icon))) (?=[a-z§])(?!(?:is|and|in|to|from)\b)`,
      say: 'your ',
    },
    {
      force: 'hostile',
      find: find`\b(this|that|the|what|whatever|your) ${EPITHETS}(?:(?:piece|pile|heap) of )?G+(?= (?:that )?(?:did |have )?${YOU}(?:'ve)? (?:just )?(?:wrote|write|written|gave|made|produced|generated|call|put|added|did|done|pushed)\b)`,
      say: '$1 code',
    },
    {
      force: 'hostile',
      find: find`\b(${YOU}(?:'ve)? (?:just |keep )?(?:wrote|write|writing|gave me|give me|giving me|produced?|producing|generated?|generating)) (?:such |this )?${EPITHETS}G+\b(?! (?:to|into|values?|data|bytes))`,
      say: '$1 something that is not right',
    },
    {
      force: 'hostile',
      find: find`\byour (?:sheer |utter |own |S+ )?(?:stupidity|incompetence|idiocy|uselessness|laziness|ineptitude|G+${END})(?: (?:is|knows) [a-z ]{3,30}${END})?`,
      say: 'this mistake',
    },
    // The agent, spoken of sideways
    {
      force: 'hostile',
      clause: true,
      find: find`\b(?:(?:as|so) [AB]+ as ${YOU}\b|an? ${EPITHETS}(?:[NM]+|A+ \w+) like ${YOU}\b|(?:working|dealing|talking|stuck|arguing|paying|babysitting|pairing)(?: with| to| for)? (?:an?|some) ${EPITHETS}(?:N+|A+ ${MACHINE})\b
      |never (?:seen|met|used|worked with) (?:such )?(?:an? |anything |anyone |something )?(?:\w+ )?(?:(?:so|this|more|as) )?(?:A+|incompetence)(?: ${MACHINE})?(?:${END}|(?= (?:as|than) you| in my))|(?:how|what an?) ${EPITHETS}(?:[ANM]+|${HEAP}) ${YOU_ARE}\b|\b(?:${AGENT}|you) (?:could|can) be (?:this|so|that) [AB]+)`,
    },
    {
      force: 'hostile',
      unless: /\b(?:i|me|we|not|never)\b/,
      find: find`(?<=\b${YOU}\b[^,;]{1,80})\b(?:like|as) (?:an?|some|the) ${EPITHETS}N+(?: (?:that )?you are)?`,
    },
    {
      force: 'hostile',
      find: find`\b(?:that was|that'?s|what) ${VERY}(?:an? |the )?(?:most )?${VERY}A+ (?:of you|thing (?:to do|you|i(?:'ve| have)? ever)[a-z' ]{0,24}|answer|response|suggestion|idea i[a-z' ]{0,24})${END}`,
    },
  ],
};

/** Curses and orders that say nothing about the work. */
export const CURSES: RuleSet = {
  kind: 'an insult',
  when: /[FGK]|\b(?:screw|suck|hate|despise|loathe|yourself|shut|stfu|gtfo|kys|fu|f|piss|off|bugger|hell|die|dead|stuffed|bent)\b|S (?:you|u)\b|get lost|🖕|🤡/u,
  rules: () => [
    {
      force: 'hostile',
      find: find`\b(?:(?:go )?(?:F+|screw|S+|f) (?:you|u|yourself)(?:${END}|(?= (?:and|for|i|the|${AGENT}|man)\b))|(?:go )?F+ (?:you|u|yourself)\b(?! (?:did|do|are|were|\w+ing|mean|\w+ed))(?<!the F+ \w+)
        |(?:F+|piss|MMM|bugger) (?:right )?off\b|go to hell|(?:burn|rot) in hell|eat G+|kill yourself|go die|stfu|gtfo|kys|i (?:S+ |really )?(?:hate|despise|loathe) (?:you|u)\b
        |(?:you|u) ${VERY}suck\b|get K+\b(?<=${START}get K+)|${START}(?:just )?(?:shut (?:the \w+ )?up|shut your \w+|get (?:lost|stuffed|bent)|drop dead|fu)(?:${END}|(?= and\b)))
        (?: and your (?:\w+ ){0,2}\w+${END})?`,
    },
    {
      force: 'hostile',
      find: find`\b(${YOU}(?:'ve| have)? ${VERY})K{4,6} (?:it |this |that |everything )?up(?=( again)?${END})`,
      say: '$1got it wrong',
    },
    {
      force: 'hostile',
      find: find`🖕|🤡`,
    },
  ],
};
