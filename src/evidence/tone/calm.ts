import { mended, withGaps } from './heat/delete.ts';
import { BETWEEN_SENTENCES, type Piece, readOwnWords } from './heat/own-words.ts';
import { type Kind, mayBeHeated, rules } from './heat/rules.ts';
import { quietened, shouts } from './heat/shouting.ts';
import { type Prose, readProse, restore } from './prose.ts';

export type Calmed = { hostile: boolean; text: string };

/** `calm` is empty for a prompt that was nothing but heat. */
type Hostility = { kinds: Kind[]; calm: string };

/** The words without their heat. Adds to `kinds` whatever in them is enough to hold a prompt. */
function cooled({ text, standing }: Piece, kinds: Set<Kind>): string {
  if (standing === 'quoted') return text;
  const isSaid = standing === 'said';
  const sentence = text.trim().replaceAll('\xa0', ' ');
  // Words that may be pasted hold no prompt, and lose nothing but a demand for an apology.
  const applying = rules().filter(({ kind }) => isSaid || kind === 'a demand for an apology');
  let left = sentence;
  // One deletion can lay another bare: "Admit you lied".
  for (let before = ''; left !== before; ) {
    before = left;
    for (const rule of applying) {
      const shorter = withGaps(left, rule);
      if (shorter !== undefined && isSaid && rule.kind && (rule.given?.test(sentence) ?? true)) kinds.add(rule.kind);
      left = shorter ?? left;
    }
  }
  if (left === sentence) return text;
  left = mended(left);
  return left && left + text.slice(text.trimEnd().length);
}

/** What makes a prompt hostile, and the prompt without it. Nothing for a prompt that is not hostile. */
export function readHostility(prose: Prose): Hostility | undefined {
  if (!mayBeHeated(prose.text) && !shouts(prose.text)) return undefined;
  const kinds = new Set<Kind>();
  const lines = readOwnWords(prose.text).flatMap((loud) => {
    if (loud.some(({ text, standing }) => standing === 'said' && shouts(text))) kinds.add('shouting');
    const pieces = loud.flatMap(({ text, standing }) =>
      (standing === 'said' ? quietened(text) : text).split(BETWEEN_SENTENCES).map((part) => ({ text: part, standing })),
    );
    const left = pieces.map((piece) => cooled(piece, kinds));
    const line = left.join('');
    if (left.at(-1) || !pieces.at(-1)?.text) return [line];
    return line ? [line.trimEnd() + (pieces.at(-1)?.text.endsWith('\r') ? '\r' : '')] : [];
  });
  return kinds.size ? { kinds: [...kinds], calm: restore(lines.join('\n').trim(), prose) } : undefined;
}

/** A hostile prompt with its heat deleted and its shouting lowered. Any other prompt comes back unchanged. */
export function calm(text: string): Calmed {
  const found = readHostility(readProse(text));
  return { hostile: Boolean(found), text: found?.calm ?? text };
}
