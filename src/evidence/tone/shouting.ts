import { lazy, wordSet } from './patterns.ts';
import { SPAN } from './prose.ts';
import type { Force } from './rules/rule.ts';
import { classOf } from './vocabulary.ts';

const LOUD = "[A-ZÀ-ÞА-Я][A-ZÀ-ÞА-Я'’]*(?![\\wà-ÿа-яA-ZÀ-ÞА-Я])";
const LOUD_WORD = /[A-ZÀ-ÞА-Я][A-ZÀ-ÞА-Я'’]*/g;

const PERSONAL = /\b(?:I|ME|YOU|WHY|STOP|STILL|AGAIN|F\w*CK\w*|DAMN)\b/;

const words = lazy(() => ({
  /** What one person says to another, and a log line or a heading does not. */
  spoken: wordSet(`I I'M I'VE ME MY YOU YOUR YOU'RE U WHY STOP STILL SAID TOLD ASKED AGAIN WHAT JUST LISTEN WRONG FIX
    DIDN'T DOESN'T ISN'T BROKE BROKEN HOW WTF FFS QUIT UNDO`),
  common:
    wordSet(`A AN THE IT IT'S ITS THIS THAT IS ARE WAS WERE BE DO DOES DID DON'T DONT NOT NO NEVER EVER NOW TO OF IN ON
    FOR AND OR BUT WITH ALL ANY EVERY ONE ONLY SAME BACK PUT READ USE TOUCH LEAVE ALONE WORK WORKING HAVE HAS CAN'T
    WON'T NOTHING EVERYTHING ALREADY EXACTLY ALWAYS TWICE THREE TIMES PLEASE SO RIGHT ACTUALLY REALLY WHOLE ENTIRE`),
  glad: /\b(?:THANKS?|YAY|LOVE|AWESOME|AMAZING|PERFECT|FINALLY|WORKS|WORKED|GREAT|BRILLIANT|BEST|LEGEND|FINE|GOOD|GENIUS|SORRY|CAPS ?LOCK|LET'?S GO+|YES+|WOO+\w*|NICE|BEAUTIFUL)\b|caps ?lock/,
  /** Capitals that are the way the word is written. */
  acronyms:
    wordSet(`API URL URI UI UX ID CI CD PR SQL JSON YAML TOML XML HTML CSS HTTP HTTPS REST CLI SDK AWS GCP JWT CORS DNS
    SSH SSL TLS UTC UTF ISO CSV PDF PNG SVG README TODO UUID CPU GPU RAM OS IO IP TCP UDP ORM DOM NULL GET POST PATCH HEAD
    EOF USD EUR OAUTH CRUD MB GB KB ENOENT QA AI DB JS TS PORT PATH DEBUG`),
  run: new RegExp(`(?<![\\wà-ÿа-я'’])${LOUD}(?:[ ,.!?:;${SPAN}\\d-]{1,12}${LOUD})*`, 'g'),
  quoting:
    /(?<!\b(?:I|[Yy]ou) (?:\w+ )?)\b(?:says?|said|reads?|shows?|showing|prints?|printed|displays?|returns?|throws?|logs?|got|getting|error|message|banner|text|label|title|heading|header|string|warning|output|comment|to|with)\b(?: is| was| just| only)?:? (?:[/#*]+ )?$/,
}));

const wordsOf = (run: string): string[] => run.replaceAll('’', "'").match(LOUD_WORD) ?? [];
const isSpoken = (word: string): boolean =>
  words().spoken.has(word) || /[NASFK]/.test(classOf(word.toLowerCase()) ?? '');
const isEnglish = (word: string): boolean => isSpoken(word) || words().common.has(word);

function lower(run: string): string {
  return run.replace(LOUD_WORD, (word, at: number) => {
    const isName = words().acronyms.has(word) || /^I(?:['’]|$)/.test(word) || /\d/.test(run[at + word.length] ?? '');
    if (!isName && /[.!?] $/.test(run.slice(Math.max(0, at - 2), at)))
      return word.charAt(0) + word.slice(1).toLowerCase();
    return isName ? word.replace(/['’].+/, (rest) => rest.toLowerCase()) : word.toLowerCase();
  });
}

/** How loud the capitals in a text are, and the text without them. Constants, headings and quoted capitals stay. */
export function readShouting(text: string): { force?: Force; quiet: string } {
  if (!/[A-ZА-Я]{2}/.test(text)) return { quiet: text };
  const total = text.match(/[A-Za-zÀ-ÿА-я][A-Za-zÀ-ÿА-я'’]*/g)?.length ?? 0;
  const forces = new Set<Force>();
  let stressed = 0;
  const quiet = text.replace(words().run, (run, at: number) => {
    const loud = wordsOf(run).filter((word) => !words().acronyms.has(word));
    const cries =
      loud.length > 3 && /^!!/.test(text.slice(at + run.length, at + run.length + 2)) && !/ERROR|WARN|FATAL/.test(run);
    if (
      !cries &&
      !loud.some((word) => word.length > 1 && isEnglish(word)) &&
      !(loud.length > 2 && loud.length > total * 0.7)
    )
      return run;
    if (loud.length > 1 && words().quoting.test(text.slice(Math.max(0, at - 40), at))) return run;
    // A standing rule in capitals is emphasis.
    if (/^(?:IMPORTANT|NOTE|WARNING|CRITICAL|REMEMBER|RULE)\b|\bYOU (?:MUST|SHOULD|MAY)\b/.test(run)) return run;
    const spoken = loud.filter(isSpoken).length;
    const english = loud.filter(isEnglish).length;
    const mostly = loud.length > total * 0.6;
    const exclaims = /!|\?\?/.test(text.slice(at, at + run.length + 2));
    if (
      loud.length >= 3 &&
      spoken &&
      (mostly || exclaims || (total < 80 && PERSONAL.test(run)) || spoken > 2) &&
      english > 1
    )
      forces.add('hostile');
    else if (
      mostly &&
      ((loud.length >= 4 && english > 1 && /\b(?:NO|NOT|NEVER|DON'?T)\b|!/.test(run)) ||
        (loud.length > 1 && spoken && exclaims))
    )
      forces.add('hostile');
    else if (cries || (loud.length >= 3 && english > 1 && exclaims && total < 40)) forces.add('hostile');
    else if (loud.length > 1 && total < 80 && (spoken || english > 2)) forces.add('edge');
    if (spoken && total < 80) stressed++;
    // "FIX. THE. TEST." is one sentence.
    const lowered = lower(
      run.replace(/^(?:[A-Z']+\. ){2,}(?=[A-Z']+(?:\.|$))/, (staccato) => staccato.replaceAll('.', '')),
    );
    return /(?:^|[.!?]\s+|\n)$/.test(text.slice(Math.max(0, at - 3), at)) ? run.charAt(0) + lowered.slice(1) : lowered;
  });
  if (words().glad.test(text) && !/\b(?:NOTHING|NOT|NEVER|STOP|BROKE\w*)\b/.test(text)) return { quiet };
  return {
    force: forces.has('hostile')
      ? 'hostile'
      : forces.has('edge') || stressed > 2
        ? 'edge'
        : stressed
          ? 'heat'
          : undefined,
    quiet,
  };
}
