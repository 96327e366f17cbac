import { classOf } from './vocabulary.ts';

/** Left in a text where words were taken out, so that the punctuation around them can be mended. */
export const GAP = '\uF8F0';
/** Left where a threat was, so that its condition can be turned into a request. */
export const THREAT = '\uF8F1';

function symbolFor(char: string): string {
  if (char === '\xa0') return ' ';
  if (char === GAP) return '¤';
  if (char === THREAT) return '¡';
  if (char >= '\uE000') return char < '\uEC00' ? '§' : '¶';
  return char === '’' ? "'" : char === '—' || char === '–' ? ';' : '·';
}

/**
 * What the rules read: prose in lower case, character for character, with each word of the vocabulary spelt in its
 * class letter. "You stupid muppet, fix `a`" becomes "you AAAAAA NNNNNN, fix §".
 */
export function sketchOf(text: string): string {
  return text
    .replace(/[A-Z]+/g, (capitals) => capitals.toLowerCase())
    .replace(/[\xa0’—–¤¡§¶\uE000-\uF8F1]/g, symbolFor)
    .replace(
      /\b(?:brain[- ]dead|half[- ]assed|(?:dim|half|slow)-witted|mentally (?:challenged|deficient|disabled)|(?:slow|soft|sick|thick) in the head|unfit for purpose|empty-headed|pea-brained|good[- ]for[- ]nothing|god[- ]awful|piss[- ]poor|smooth[- ]brained)\b/g,
      (word) => 'A'.repeat(word.length),
    )
    .replace(/\b(?:dumb (?:ass|fuck|shit)|half-wit|sh[i*!]t[- ]for[- ]brains|son of a bitch|tin can)\b/g, (word) =>
      'N'.repeat(word.length),
    )
    .replace(/\b(?:god damn(?:ed)?|f'?ing|f-ing)\b/g, (word) => 'S'.repeat(word.length))
    .replace(/[a-zà-ÿ](?:[a-zà-ÿ\d*@$#%]|!(?=[a-z]))*/g, (word) => classOf(word)?.repeat(word.length) ?? word);
}
