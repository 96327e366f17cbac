import { clip, oneLine } from '../../base/text/plain.ts';
import type { PromptTone } from '../../events/tone.ts';
import { readProse } from '../tone/prose.ts';
import { errorLines } from './error-lines.ts';
import { reportWords } from './report-words.ts';
import { holdsPicture, typedPart } from './typed-part.ts';

/** What a person says of a fault comes in their first or last words. The middle of a long prompt is pasted. */
const END_WORDS = 30;
/** With more words than this and no pasted error, a prompt is a brief or a review, whatever faults it mentions. */
const MAX_REPORT_WORDS = 70;
const MAX_SYMPTOM_LENGTH = 200;

const ATTACHED =
  /(?:^|[\s@'"(])((?:[~.]?\/|[A-Z]:\\|[\w.-]{1,60}\/)?[^\s'"()]{1,300}\.(?:log|txt|out|har|png|jpe?g|gif|webp|mov|mp4))\b(?![./\w-]*\w)/gi;
const MEDIA = /\.(?:png|jpe?g|gif|webp|mov|mp4)$/i;
/** An attached file that is part of the project, and so no log or screenshot of a fault. */
const PROJECT_FILE = /(?:requirements|cmakelists|robots|llms|license)[\w-]*\.txt$|(?:^|\/)(?:public|assets|static)\//i;
const HEADING = /^#{1,3} \S/gm;

export type FaultReport = Pick<
  PromptTone,
  'persists' | 'pastesFailure' | 'complains' | 'shows' | 'mayReport' | 'pastes' | 'attached' | 'movesOn' | 'symptom'
>;

/** Scripts without spaces have about a word to two characters. */
const wordCount = (text: string): number => (text.match(/[\u3040-\u9fff]{1,2}|[^\s\u3040-\u9fff]+/g) ?? []).length;

/** The sentences at the two ends of a text. */
function endSentences(text: string): string[] {
  const all = text.split(/(?<=[.!?;])\s+|(?<=[。！？])|\n/).filter((sentence) => /\p{L}/u.test(sentence));
  let words = 0;
  const first = all.filter((sentence) => {
    const isEarly = words < END_WORDS;
    words += wordCount(sentence);
    return isEarly;
  });
  return [...new Set([...first, ...all.slice(-1)])].map((sentence) => sentence.trim().slice(0, 400));
}

/** Whether a sentence states this as a fact, and not as a question, a wish or a supposition. */
function states(sentence: string, wanted: RegExp): boolean {
  const at = sentence.search(wanted);
  if (at < 0) return false;
  const { asks, supposes } = reportWords();
  const clause = (
    sentence
      .slice(0, at)
      .split(/[,:(]|\bbut\b|\.\.+/)
      .at(-1) ?? ''
  ).trimStart();
  return !supposes.test(clause) && !(asks.test(clause) && !/\bwhy\b/.test(clause));
}

/** Whether a prompt reports a fault, and by what: words, a pasted error, a picture or an attached file. */
export function readReport(whole: string): FaultReport {
  const text = clip(whole, 30_000);
  const typed = typedPart(text);
  const words = reportWords();
  const prose = readProse(typed);
  const own = prose.text.toLowerCase().replaceAll('’', "'");
  const errors = errorLines(typed);
  const isDocument = (typed.match(HEADING)?.length ?? 0) >= 3;
  if (isDocument || words.review.test(typed.slice(0, 600).toLowerCase())) return {};

  const isShort = wordCount(own) <= MAX_REPORT_WORDS;
  const sentences = endSentences(own);
  const said = (wanted: RegExp, among: string[]): boolean => among.some((sentence) => states(sentence, wanted));
  const opening = sentences.slice(0, 1).map((sentence) => sentence.split(' ').slice(0, 8).join(' '));
  const movesOn = words.movesOn.test(sentences.slice(0, 3).join(' '));
  const persists = !movesOn && said(words.persists, isShort || errors.length ? sentences : opening);
  const complains = !persists && isShort && !words.wishes.test(opening.join()) && said(words.symptom, sentences);
  const wishes = !persists && !complains && words.wishes.test(sentences.join('\n'));

  const files = [...text.matchAll(ATTACHED)].map(([, path = '']) => path).filter((path) => !PROJECT_FILE.test(path));
  const attached = errors.length || wishes ? [] : files.filter((path) => !MEDIA.test(path)).slice(0, 4);
  const hasPicture = holdsPicture(text) || files.some((path) => MEDIA.test(path));
  const shows =
    isShort &&
    !wishes &&
    !movesOn &&
    (hasPicture || attached.some((path) => path.endsWith('.log') || !/\p{L}/u.test(own)));
  const pastesFailure = errors.length > 0 && !(wishes && wordCount(typed) <= MAX_REPORT_WORDS / 3);
  const asks =
    !persists && !complains && sentences.some((sentence) => /[?？]$/.test(sentence) || words.asks.test(sentence));
  const mayReport = isShort && !wishes && !movesOn && !asks;
  const symptom = errors[0] ?? (typed || (hasPicture ? '[a picture]' : '[an attached file]'));
  return {
    ...(persists && { persists }),
    ...(pastesFailure && { pastesFailure }),
    ...(complains && { complains }),
    ...(shows && { shows }),
    ...(attached.length > 0 && { attached }),
    ...(mayReport && { mayReport }),
    ...(mayReport && prose.kept.some((part) => part.includes('\n')) && { pastes: true }),
    ...((mayReport || shows || attached.length > 0 || persists || pastesFailure || complains) && {
      symptom: oneLine(symptom, MAX_SYMPTOM_LENGTH),
    }),
    ...(movesOn && { movesOn }),
  };
}
