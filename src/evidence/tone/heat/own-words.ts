import { lazy, phrase } from '../patterns.ts';
import { NAME, SCORN, THING } from './words.ts';

/** In a longer prompt, only the first and the last line are surely typed. */
const MAX_TYPED_LINES = 6;
const MAX_LINE_LENGTH = 2000;
/** Code or output that `readProse` has taken out. */
const BLOCK = /^[\uEC00-\uF7FF]$/;

const grammar = lazy(() => {
  const rude = `(?:${NAME}|${SCORN}|${THING})`;
  return {
    /** What follows these is mentioned, and not said. */
    mentions: phrase('i')`
      \b(?<!\b(?:i|you)(?:['’]ve| have| just| already)? )(?:says|said|repl(?:ies|ied)|respond(?:s|ed)|wr(?:ites|ote)(?!\.)|typ(?:es|ed)|(?:tells|calls|told|called) (?:me|them|(?:the |a )?(?:user|customer|player)s?)|should say)\b(?! it\b)
      |\b(?:such as|e\.g\.|for example|(?:words?|phrases?|things?|something|insults?|messages?|inputs?) like|not saying|translate)
      |\b${NAME}, ${rude},|\b${rude}, ${NAME},|,${rude},`,
    personal: phrase('i')`\b(?:i|me|you|your|look|listen|again|confess|admit|apologi[sz]e|${rude})\b`,
    presents: /\b(?:this|these|following|here|list|words?|messages?|text|say|got|add)\b/i,
  };
});

/**
 * A sentence or a part of one. It is `said` to the agent, or `quoted`: pasted, listed or mentioned. What is `unsure`
 * may be either.
 */
export type Piece = { text: string; standing: 'said' | 'unsure' | 'quoted' };

export const BETWEEN_SENTENCES = /(?:(?<=[.!?…]\s)(?=\S)|(?<=[。！？])(?![。！？]))/;
/** Capitals run on, so that "FIX. THE. TEST." is heard as one shout. */
const SENTENCES_OR_SHOUTS = new RegExp(String.raw`(?!(?<=[A-Z][.!?]{1,9} )[A-Z]+\b)${BETWEEN_SENTENCES.source}`);

/** Where a colon presents someone else's words, as in "Add these to the filter: …". */
function presentedFrom(sentence: string): number | undefined {
  const { personal, presents } = grammar();
  const colon = sentence.search(/[:：](?:\s|$)/);
  const lead = sentence.slice(0, colon);
  return colon >= 0 && (!personal.test(lead) || presents.test(lead)) ? colon + 1 : undefined;
}

function piecesOf(line: string, isSure: boolean): Piece[] {
  let standing: Piece['standing'] = isSure ? 'said' : 'unsure';
  return line.split(SENTENCES_OR_SHOUTS).flatMap((sentence): Piece[] => {
    const presented = presentedFrom(sentence);
    const mention = sentence.search(grammar().mentions);
    const end = Math.min(presented ?? sentence.length, mention < 0 ? sentence.length : mention);
    const own = { text: sentence.slice(0, end), standing };
    if (end === sentence.length) return [own];
    if (presented) standing = 'unsure';
    return [own, { text: sentence.slice(end), standing: 'quoted' }];
  });
}

const isItem = (line = ''): boolean => /^\s*(?:[-*•]|\d+[.)]) |^\S+(?: \S+){0,2}(?<![.!?])\s*$|\S,\S|\t/.test(line);

/** Each line of prose in pieces, which tell the person's own words from those that they only show. */
export function readOwnWords(prose: string): Piece[][] {
  const lines = prose.split('\n');
  const filled = lines.flatMap((line, at) => (line.trim() ? [at] : []));
  const isListed = (at: number): boolean =>
    [at - 2, at - 1, at].some((first) => [first, first + 1, first + 2].every((item) => isItem(lines[item])));
  const pieces = lines.map((text): Piece[] => [{ text, standing: 'quoted' }]);
  let presenting = false;
  for (const [place, at] of filled.entries()) {
    const line = lines[at] ?? '';
    const isPresented: boolean = presenting && !BLOCK.test(line);
    const isInside = filled.length > MAX_TYPED_LINES && place > 0 && place < filled.length - 1;
    if (!isPresented && line.length <= MAX_LINE_LENGTH && !isListed(at)) pieces[at] = piecesOf(line, !isInside);
    // What a colon presents runs to the end of the next paragraph.
    presenting = /[:：]$/.test(line.trimEnd()) || (isPresented && Boolean(lines[at + 1]?.trim()));
  }
  return pieces;
}
