import { LIMITS, TooDeep } from '../budget.ts';

/** Words keep their quotes and carets, since variables are filled in before those are read. */
export type Node =
  | { type: 'command'; words: string[]; redirects: { operator: string; target: string }[] }
  | { type: 'sequence'; parts: { after: string; node: Node }[] }
  | { type: 'if'; test: string[]; negated: boolean; body: Node; otherwise?: Node }
  | { type: 'for'; options: string[]; variable: string; items: string; body: Node };

const WORD = /(?:"[^"\n]*"?|\^[\s\S]|[^\s"^&|<>])+/y;
const WORD_IN_GROUP = /(?:"[^"\n]*"?|\^[\s\S]|[^\s"^&|<>)])+/y;
const ITEMS = /in[ \t]*\(((?:"[^"\n]*"|\^[\s\S]|[^)"^])*)\)\s*do\b/iy;

/** Cmd has next to no syntax errors: what makes no sense is a command that is not found. */
export const parseCmd = (text: string): Node => new Parser(text.replace(/\^\r?\n/g, '')).sequence(true);

class Parser {
  private at = 0;
  private depth = 0;
  private groups = 0;
  private readonly text: string;

  constructor(text: string) {
    this.text = text;
  }

  private take(pattern: RegExp): RegExpExecArray | undefined {
    while (/[ \t\r]/.test(this.text[this.at] ?? '')) this.at++;
    pattern.lastIndex = this.at;
    const match = pattern.exec(this.text) ?? undefined;
    if (match) this.at = pattern.lastIndex;
    return match;
  }

  private word(): string | undefined {
    return this.take(this.groups ? WORD_IN_GROUP : WORD)?.[0];
  }

  /** The body of an `if` or a `for` takes the rest of its line. */
  sequence(manyLines: boolean): Node {
    if (++this.depth > LIMITS.depth) throw new TooDeep();
    const parts: { after: string; node: Node }[] = [];
    let after: string | undefined = '&';
    while (after) {
      parts.push({ after, node: this.single() });
      after = this.take(manyLines ? /&&?|\|\|?|\n/y : /&&?|\|\|?/y)?.[0];
    }
    this.depth--;
    return { type: 'sequence', parts };
  }

  private single(): Node {
    this.take(/@/y);
    if (this.take(/(?:rem\b|:).*/iy)) return this.command();
    if (this.take(/if\s/iy)) return this.condition();
    if (this.take(/for\s/iy)) return this.loop();
    if (!this.take(/\(/y)) return this.command();
    this.groups++;
    const group = this.sequence(true);
    this.groups--;
    this.take(/\)/y);
    while (this.take(/\d?>>?(?:&\d|[ \t]*[^\s&|)]+)/y));
    return group;
  }

  private command(): Node {
    const words: string[] = [];
    const redirects: { operator: string; target: string }[] = [];
    for (;;) {
      if (this.take(/\d?>&\d/y)) continue;
      const operator = this.take(/\d?>>?|</y)?.[0];
      const word = this.word();
      if (operator) redirects.push({ operator, target: word ?? '' });
      else if (word === undefined) return { type: 'command', words, redirects };
      else words.push(word);
    }
  }

  private condition(): Node {
    this.take(/\/i\s/iy);
    const negated = Boolean(this.take(/not\s/iy));
    const test = [this.word() ?? ''];
    const more = /^(?:exist|defined|errorlevel)$/i.test(test[0] ?? '') ? 1 : test[0]?.includes('==') ? 0 : 2;
    while (test.length <= more) test.push(this.word() ?? '');
    const body = this.sequence(false);
    return { type: 'if', test, negated, body, otherwise: this.take(/else\b/iy) && this.sequence(false) };
  }

  private loop(): Node {
    const options: string[] = [];
    for (let word = this.word(); word !== undefined; word = this.word()) {
      const variable = /^%%?(\w)$/.exec(word)?.[1];
      const items = variable && this.take(ITEMS)?.[1];
      if (variable && items !== undefined) return { type: 'for', options, variable, items, body: this.sequence(false) };
      if (variable) break;
      options.push(word);
    }
    return { type: 'command', words: ['for', ...options, ...this.rest()], redirects: [] };
  }

  private rest(): string[] {
    return this.take(/.+/y) ?? [];
  }
}
