import { lazy, wordSet } from '../patterns.ts';
import { SPAN } from '../prose.ts';

const LOUD_WORD = /(?<![\p{L}\d])\p{Lu}[\p{Lu}'’*]*(?![\p{L}\d])/gu;
const RUN = new RegExp(`${LOUD_WORD.source}(?:[ ,.!?:;${SPAN}\\d-]{1,12}${LOUD_WORD.source})*`, 'gu');

/** What one person says to another, and a log line or a heading does not. */
const SPOKEN = lazy(() =>
  wordSet(`I I'M I'VE ME MY YOU YOUR YOU'RE WHY STOP STILL SAID TOLD ASKED AGAIN WHAT JUST LISTEN WRONG FIX DIDN'T DOESN'T
    BROKE BROKEN HOW QUIT ENOUGH`),
);
/** Capitals that are the way the word is written. */
const ACRONYMS = lazy(() =>
  wordSet(`API URL URI UI UX ID CI CD PR SQL JSON YAML TOML XML HTML CSS HTTP HTTPS REST CLI SDK AWS GCP JWT CORS DNS
    SSH SSL TLS UTC UTF ISO CSV PDF PNG SVG README TODO UUID CPU GPU RAM OS IO IP TCP UDP ORM DOM NULL GET POST PATCH HEAD
    EOF USD EUR OAUTH CRUD MB GB KB ENOENT QA AI DB JS TS PORT PATH DEBUG`),
);
const GLAD =
  /\b(?:THANKS?|YAY|LOVE|AWESOME|AMAZING|PERFECT|FINALLY|WORKS|WORKED|GREAT|BEST|LEGEND|GOOD|GENIUS|SORRY|YES+|NICE)\b/;
/** A standing rule, or a program's message. */
const NOTICE = /^(?:IMPORTANT|NOTE|WARNING|CRITICAL|ERROR|FATAL)\b|\bYOU (?:MUST|SHOULD|MAY)\b/;
const QUOTING =
  /(?<!\b(?:I|you) )\b(?:says?|said|reads?|shows?|prints?|displays?|returns?|error|message|banner|text|label|title|heading|to|with)(?: is| was)?:? $/i;

const loudWords = (run: string): string[] =>
  (run.replaceAll('’', "'").match(LOUD_WORD) ?? []).filter((word) => !ACRONYMS().has(word));

function isShouted(run: string, before: string): boolean {
  const loud = loudWords(run);
  return loud.length >= 3 && loud.some((word) => SPOKEN().has(word)) && !NOTICE.test(run) && !QUOTING.test(before);
}

function lowered(run: string, before: string): string {
  // "FIX. THE. TEST." is one sentence.
  const joined = run.replace(/^(?:[A-Z']+\. ){2,}(?=[A-Z']+(?:\.|$))/, (staccato) => staccato.replaceAll('.', ''));
  return joined.replace(LOUD_WORD, (word, at: number) => {
    if (ACRONYMS().has(word)) return word;
    const keepsCapital = /^I(?:['’]|$)/.test(word) || /(?:^|[.!?] )$/.test((before + joined.slice(0, at)).slice(-2));
    return keepsCapital ? word.charAt(0) + word.slice(1).toLowerCase() : word.toLowerCase();
  });
}

const lead = (line: string, at: number): string => line.slice(Math.max(0, at - 30), at);

export const shouts = (line: string): boolean =>
  !GLAD.test(line) && [...line.matchAll(RUN)].some(({ 0: run, index }) => isShouted(run, lead(line, index)));

/** A line without its shouting. Capitals that may be a name, a keyword or a quotation stay. */
export const quietened = (line: string): string =>
  line
    .replace(RUN, (run, at: number) => (isShouted(run, lead(line, at)) ? lowered(run, lead(line, at)) : run))
    .replace(/(?<=\p{L}|[\d\uE000-\uEBFF])[!?]{2,}(?= |$)/gu, (marks) => (marks.includes('?') ? '?' : '.'));
