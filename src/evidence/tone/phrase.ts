const TOKEN =
  /\\p\{\w+\}|\\u[\dA-Fa-f]{4}|\\.|\[(?:\\.|[^\]\\])*\]|\((?:\?<?[=!:])?|(?:[?*+]|\{[\d,]+\})\??|[^\\[()|?*+{.^$]+|./g;
const SPECIAL = '\\[?*+{.^$';

type Group = { negative: boolean; earlier: boolean; outer: boolean };

/** False only where the expression cannot match, because the text lacks words that every match must hold. */
function hasWordsFor(tokens: string[], text: string): boolean {
  const groups: Group[] = [];
  /** An earlier alternative of this group is possible. */
  let earlier = false;
  /** This alternative is possible so far. */
  let possible = true;
  for (let at = 0; at < tokens.length; at++) {
    const token = tokens[at] as string;
    const first = token[0] as string;
    if (first === '(') {
      groups.push({ negative: token.endsWith('!'), earlier, outer: possible });
      earlier = false;
    } else if (first === '|') {
      earlier ||= possible;
      possible = !earlier && (groups[groups.length - 1]?.outer ?? true);
    } else if (first === ')') {
      const group = groups.pop() as Group;
      possible = group.outer && (earlier || possible || group.negative || isOptional(tokens[at + 1]));
      earlier = group.earlier;
    } else if (possible && !SPECIAL.includes(first)) {
      possible = text.includes(isOptional(tokens[at + 1]) ? token.slice(0, -1) : token);
    } else if (possible && first === '[' && /^\[[A-Z]+\]$/.test(token) && !isOptional(tokens[at + 1])) {
      possible = [...token.slice(1, -1)].some((letter) => text.includes(letter));
    }
  }
  return earlier || possible;
}

/** The hook's bundles are ASCII, so there a rule's other letters are escapes, which would be taken to match anything. */
function tokensOf(source: string, anyCase: boolean): string[] {
  const letters = source.replace(/\\u(?!00[0-7])([\da-f]{4})/g, (_, code: string) =>
    String.fromCharCode(Number.parseInt(code, 16)),
  );
  return (anyCase ? letters.toLowerCase() : letters).match(TOKEN) ?? [];
}

const isOptional = (next = ''): boolean => next[0] === '?' || next[0] === '*' || next.startsWith('{0');

/**
 * A large regular expression that is compiled only for a text that holds its words. V8 takes a millisecond or more to
 * compile each, a hook starts cold, and nearly every prompt needs none of them.
 */
export class Phrase {
  private readonly source: string;
  private readonly flags: string;
  private tokens?: string[];
  private compiled?: RegExp;

  constructor(source: string, flags: string) {
    this.source = source;
    this.flags = flags;
  }

  get regex(): RegExp {
    this.compiled ??= new RegExp(this.source, this.flags);
    return this.compiled;
  }

  mayMatch(text: string): boolean {
    if (this.compiled) return true;
    const anyCase = this.flags.includes('i');
    this.tokens ??= tokensOf(this.source, anyCase);
    return hasWordsFor(this.tokens, anyCase ? text.toLowerCase() : text);
  }

  search(text: string): number {
    return this.mayMatch(text) ? text.search(this.regex) : -1;
  }

  test(text: string): boolean {
    return this.search(text) >= 0;
  }
}

/** A `Phrase` written over several lines. Line breaks and their indentation are left out; other spaces count. */
export const phrase =
  (flags = '') =>
  (source: TemplateStringsArray, ...parts: string[]): Phrase =>
    new Phrase(String.raw(source, ...parts).replace(/\n */g, ''), flags);
