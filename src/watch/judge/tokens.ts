const PIECE = /[A-Z]?[a-z]+|[A-Z]+| {2,}|[^ ]/g;
const UNLIKE_A_WORD = /[^aeiouy]{4}|^[^aeiouy]{2,}$|^.{13}/;

/**
 * A count that errs high, since each provider has its own tokenizer. Words cost about a token for four letters;
 * hashes, digits, signs and other scripts are counted at their worst.
 */
export function estimateTokens(text: string): number {
  let tokens = 0;
  for (const [piece] of text.matchAll(PIECE)) {
    const code = piece.charCodeAt(0);
    if (code > 0x7f) tokens += code > 0x7ff ? 3 : 2;
    else tokens += Math.ceil(piece.length / (UNLIKE_A_WORD.test(piece) ? 1.5 : 4));
  }
  return tokens;
}

/** The first items that fit in `room` tokens, as lines. */
export function fitLines(lines: Iterable<string>, room: number): string[] {
  const kept: string[] = [];
  let left = room;
  for (const line of lines) {
    left -= estimateTokens(line) + 1;
    if (left < 0) break;
    kept.push(line);
  }
  return kept;
}
