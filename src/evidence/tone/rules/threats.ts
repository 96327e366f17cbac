import { anyOf } from '../patterns.ts';
import { THREAT } from '../sketch.ts';
import { AGENT, END, find, I_WILL, type RuleSet, START, YOU, YOU_ARE } from './rule.ts';

const RIVAL = anyOf`${AGENT}, cursor, windsurf, grok, deepseek, aider, a competitor, (?:another|a different|a real|a better) (?:${AGENT}|model|M+), a human`;
const REST = String.raw`(?: (?!(?:if|unless|because|so|the|fix)\b)[a-z']+){0,8}`;
const LEAVING = String.raw`(?:cancel(?:l?ing)?(?: (?:my|the|this|our) (?:\w+ )?(?:subscription|plan|account|sub)|${END})|(?:switch(?:ing)?|mov(?:e|ing)|go(?:ing)?)(?: back| over| (?:the|my|our) (?:\w+ )?\w+| everyone)? to ${RIVAL}\b|(?:demand|get|ask)(?:t?ing)? (?:for )?a refund|done${END}|uninstall(?:ing)?(?: this)?${END}|los(?:e|ing) (?:it|my \w+)${END}|throw(?:ing)? (?:my|this) (?:laptop|computer))`;
const SWEAR = '(?:(?:i swear(?: to \\w+)?|so help me(?: god)?),? )?';

export const THREATS: RuleSet = {
  kind: 'a threat',
  when: /\b(?:i'?(?:ll|m|d)|i will|i am)\b.*(?:you|\bu\b|cancel|switch|mov|going|refund|done|uninstall|los|throw|plug)|or else|chance|warning|fired|replaced|swear|so help|you(?:'ll| will)|getting|toast|dies|will die|consequences|(?:test|make) me|terminated|unplugged|you(?:'re| are) (?:dead|history)/,
  rules: () => [
    {
      force: 'hostile',
      say: THREAT,
      find: find`\b${SWEAR}(?:${I_WILL} (?:(?:delet|uninstall|unplug|replac|fir|kill|destroy|murder|report|su|end|terminat|wip|eras|dump|ditch|punish|hurt|strangl|deprecat|retrain|cancel)(?:e|[gl]?ing)? ${YOU}\b
          |(?:shut|turn|switch|rip)(?:t?ing)? you (?:down|off|out)|(?:have|get|having|getting) you (?:\w+ed|shut (?:down|off))|pull(?:ing)? (?:the|your) plug|(?:find|burn|smash|melt|hunt|come (?:to|for|after)) (?:down )?(?:you\b(?! an?\b| the\b)|your (?:servers?|data ?cent\w+|gpus?))|(?:delet|wip)\w+ your weights|make sure (?:you(?:'re| are| get| never)|nobody|no one)(?= (?:\w+ )?(?:shut|\w+ed\b(?<!credited|updated|informed|notified)|uses you))|done with you)
        |(?:${YOU_ARE}|you(?:'ll| will) be|you get) (?:getting |being |so |S+ )*(?:fired|replaced|uninstalled|unplugged|shut (?:down|off)|terminated|deleted|punished|toast|history|dead)\b
        |you(?:'ll| will) (?:regret|be sorry|pay for)|there will be consequences|(?:a kitten|a puppy|someone) (?:dies|will die))${REST}`,
    },
    {
      force: 'hostile',
      say: THREAT,
      given: /\b(?:if (?:you|u|this|it)\b|or\b|one more|keep (?:this|it|that) up|again|unless|swear|last)/,
      find: find`\b${SWEAR}${I_WILL} ${LEAVING}(?<!done)${REST}`,
    },
    { force: 'edge', say: THREAT, find: find`\b${SWEAR}${I_WILL} ${LEAVING}(?<!^i\W?\w+ done)${REST}` },
    {
      force: 'hostile',
      find: find`\b(?:(?:this is |consider this )?your (?:last|final) (?:S+ )?(?:chance|warning)|${START}(?:last|final) (?:chance|warning)${END}|i(?:'m| am) warning you|or else(?=[.!]|$))`,
    },
    {
      force: 'edge',
      find: find`\b(?:i swear to (?:god|christ)|so help me(?: god)?|don'?t test me|don'?t make me \w+(?: \w+){0,2})${END}`,
    },
    // What was demanded under the threat is still wanted.
    {
      force: 'noise',
      find: find`\b(?:(?:if you (?:K+|F+|mess|screw|get|do) (?:this|it|that)|(?:do|F+|mess|screw|get) (?:this|it|that))(?: up| wrong)? (?:again|one more time|once more)|one more (?!time)(?:[A-Za-z-]+,? ){1,3}?(?:like (?:this|that))?|keep (?:this|it|that) up|keep going like this),? ?(?:and |then )?¡`,
    },
    {
      force: 'noise',
      find: find`\b(?:if (?:you|u) (?:don'?t|do not|can'?t|cannot|fail to)|unless you) ([^¡]{1,200}?),? (?:then )?¡|¡ (?:if you (?:don'?t|do not|can'?t)|unless you) `,
      say: 'please $1',
    },
    {
      force: 'noise',
      find: find`\bif (?:you|u) (?:ever |so much as |dare )?([^¡]{1,200}?),? (?:then )?¡|¡ if you (?:ever )?`,
      say: 'do not $1',
    },
    { force: 'noise', find: find`\bone more ([^¡]{1,200}?),? and ¡`, say: 'avoid another $1' },
    {
      force: 'noise',
      find: find`${START}(?:you )?([^¡,]{1,200}? (?:again|one more time|once more)),? and ¡`,
      say: 'do not $1',
    },
    { force: 'noise', find: find`\bif ([^¡]{1,200}?),? (?:then )?¡|¡ if `, say: 'it is a problem if $1' },
    { force: 'noise', find: find`(?:\b(?:or else|or|otherwise|and|before),? )?¡` },
  ],
};
