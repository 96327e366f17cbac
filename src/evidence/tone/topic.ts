import { shortId } from '../../base/text/hash.ts';
import { clip } from '../../base/text/plain.ts';
import { lazy, wordSet } from './patterns.ts';

const MAX_WORDS = 30;

const GENERAL = lazy(() =>
  wordSet(`the and but for not you your are was were has have had this that these those with from into what why how when
    where there here its still same again now just please can could would should does did doesn didn isn don won get gets
    getting got see seeing seems look looks like work works working worked broken wrong fix fixed fail fails failing failed
    error errors issue problem bug nope told said asked already try tried nothing change changed help exact exactly thing
    any all also even after before than then them they out too very yet need want make use using happening happens
    time second third fourth correct check say anything something everything which about other some only will
    latest unfortunately debug basically question`),
);

/** What a prompt is about: its telling words, stemmed and hashed, so that two prompts can be compared. */
export function topicOf(text: string): string[] {
  const words =
    clip(text, 1500)
      .toLowerCase()
      .match(/\p{L}[\p{L}\d_]{2,40}/gu) ?? [];
  const telling = words
    .filter((word) => !GENERAL().has(word))
    .map((word) => word.replace(/(?<=...)(?:ing|ed|es|e|s)$/, ''));
  return [...new Set(telling)].slice(0, MAX_WORDS).map(shortId);
}
