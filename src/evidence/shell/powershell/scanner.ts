import { LIMITS, TooDeep } from '../budget.ts';

const SPACE = /(?:[^\S\n]|`\r?\n|<#[\s\S]*?(?:#>|$)|#.*)+/y;

export class BadSyntax extends Error {}

/** A place in PowerShell text. Every pattern given to it must be sticky. */
export class Scanner {
  at = 0;
  readonly text: string;
  private depth = 0;

  constructor(text: string) {
    this.text = text;
  }

  /** What stands right here. */
  touch(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.at;
    const [match] = pattern.exec(this.text) ?? [];
    if (match !== undefined) this.at += match.length;
    return match;
  }

  /** What comes next on this line. */
  take(pattern: RegExp): string | undefined {
    this.touch(SPACE);
    return this.touch(pattern);
  }

  /** What comes next on this line or a later one. Where it does not, the line's end is still to be read. */
  takeBelow(pattern: RegExp): string | undefined {
    const start = this.at;
    this.skipLines();
    const match = this.touch(pattern);
    if (match === undefined) this.at = start;
    return match;
  }

  sees(pattern: RegExp): boolean {
    this.touch(SPACE);
    pattern.lastIndex = this.at;
    return pattern.test(this.text);
  }

  expect(pattern: RegExp): string {
    return this.takeBelow(pattern) ?? this.fail();
  }

  skipLines(): void {
    while (this.take(/\n+/y));
  }

  /** The text read since then, to show. */
  since(start: number): string {
    return this.text.slice(start, Math.min(this.at, start + 400)).trim();
  }

  fail(): never {
    throw new BadSyntax();
  }

  nested<Result>(read: () => Result): Result {
    if (++this.depth > LIMITS.depth * 2) throw new TooDeep();
    const result = read();
    this.depth--;
    return result;
  }
}
