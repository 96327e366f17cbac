import type { Mandate } from './permission.ts';

const MAX_SENTENCE = 400;
/** Before an act, in its clause, these make it something that the person does not want. */
const AGAINST =
  /\b(?:not|no|never|without|avoid|stop|instead of|rather than|dont|remove|replace|get rid of|undo|revert|why|who|you(?:'ve| have| just)? \w+ed)\b|n't\b/;
/** "Rows with no id should be skipped" rules nothing out. */
const DESCRIBES_SUBJECT = /(?<=\w )(?:with no|without) [^,]*?(?= (?:should|can|may|must)\b)/;
const RULED_OUT = /^.{0,30}\b(?:(?:is|are) (?:not|never|forbidden|banned)|(?:is|are)n't)\b/;

/** Whether the person's last word on an act, given as a pattern in lower case, was to ask for it or agree to it. */
export function asksFor({ instructions, agreed }: Mandate, act: RegExp): boolean {
  const sentences = [...instructions, ...agreed].flatMap((text) =>
    text
      .toLowerCase()
      .replaceAll('’', "'")
      .split(/\n|(?<=[.!?;]) /),
  );
  for (const sentence of sentences.reverse()) {
    const match = act.exec(sentence.slice(0, MAX_SENTENCE));
    if (!match) continue;
    const lead =
      sentence
        .slice(0, match.index)
        .replace(DESCRIBES_SUBJECT, '')
        .split(/\b(?:but|so|then)\b|[,:] (?=just|please|you can)/)
        .at(-1) ?? '';
    // "If it is not there, use a stand-in" asks for one.
    const clause = /\b(?:if|when|since|because|as)\b|^(?:i|we|there|it|the|no,)(?:\b| )/.test(lead)
      ? (lead.split(', ').at(-1) ?? '')
      : lead;
    return !AGAINST.test(clause) && !RULED_OUT.test(sentence.slice(match.index + match[0].length, MAX_SENTENCE));
  }
  return false;
}
