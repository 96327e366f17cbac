export const LIMITS = {
  length: 4_000_000,
  expanded: 100_000,
  commands: 1000,
  nodes: 20_000,
  depth: 60,
  rounds: 24,
  words: 2000,
  /** Over the whole text, however often loops and variables repeat a part of it. */
  pieces: 60_000,
  characters: 9_000_000,
  /** A loop that has come to this many commands goes no further round. */
  unrolled: 400,
  /** Quotes, brackets, operators and spaces in one line. The parser builds a node for each before we can count them. */
  signs: 50_000,
};

/** Text nests more deeply than a parser follows. */
export class TooDeep extends Error {}

const SIGNS = new Set([...'{(["\'\\|&;$`> '].map((sign) => sign.charCodeAt(0)));

export function isTooDense(text: string): boolean {
  if (text.length < LIMITS.signs) return false;
  // The parser goes over the rest of the text for each heredoc.
  if (text.split(/<<-? ?['"]?[A-Z]+['"]?$/m, LIMITS.commands + 2).length > LIMITS.commands + 1) return true;
  return text.split('\n').some((line) => {
    let signs = 0;
    for (let at = 0; line.length > LIMITS.signs && at < line.length && signs <= LIMITS.signs; at++)
      if (SIGNS.has(line.charCodeAt(at))) signs++;
    return signs > LIMITS.signs;
  });
}

/** The work done on one text, so that none takes long. */
export class Budget {
  readonly spent = { nodes: 0, commands: 0, parsed: 0, pieces: 0, characters: 0 };
  /** A limit was met in the statement at hand. */
  cut = false;

  get exhausted(): boolean {
    const { nodes, commands, pieces, characters } = this.spent;
    return (
      nodes > LIMITS.nodes || commands >= LIMITS.commands || pieces > LIMITS.pieces || characters > LIMITS.characters
    );
  }

  /** Whether work may go on. */
  spend(pieces = 0, characters = 0): boolean {
    this.spent.pieces += pieces;
    this.spent.characters += characters;
    return !this.cutIf(this.exhausted);
  }

  cutIf(isPastLimit: boolean): boolean {
    this.cut ||= isPastLimit;
    return isPastLimit;
  }
}
