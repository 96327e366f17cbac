import { kindOfName } from './named.ts';
import { MARK, type Span, standsIn } from './spans.ts';

const MAX_VALUES = 500;
const MAX_READ_CHARACTERS = 65_536;
const SETTING = /([A-Za-z_][\w.-]{0,80})\\?["']? ?[=:] ?\\?(?:"([^"\n\\]{8,400})|'([^'\n]{8,400})|([^\s"'\\]{8,400}))/g;

/** A long run of letters and digits in no order, unlike `production`, `us-east-1` or `postgres16`. */
export const looksSecret = (value: string): boolean =>
  !/^[/~.]|:\/\/|\s/.test(value) &&
  (value.match(/[A-Za-z\d]{8,}/g) ?? []).some((run) => /\d[A-Za-z]/.test(run) && /[A-Za-z]\d/.test(run));

/** Values that a secret file is known to hold. They are kept in memory only, to be found wherever they turn up again. */
export class KnownSecrets {
  private readonly values = new Set<string>();
  private readonly shortest: number;

  constructor(shortest = 8) {
    this.shortest = shortest;
  }

  get isEmpty(): boolean {
    return this.values.size === 0;
  }

  add(value: string): void {
    if (value.length >= this.shortest && this.values.size < MAX_VALUES && !standsIn(value) && !value.includes(MARK))
      this.values.add(value);
  }

  /** From the text of a secret file. A setting such as `NODE_ENV=production` is no reason to hide that word everywhere. */
  learn(text: string): void {
    const start = text.slice(0, MAX_READ_CHARACTERS);
    if (looksSecret(start.trim()) && !/[=:]./.test(start.replace(/=+\s*$/, ''))) this.add(start.trim());
    for (const [, name = '', ...forms] of start.replace(/^[^\s=]{0,300}?:\d+:/gm, '').matchAll(SETTING)) {
      const value = forms.find(Boolean) ?? '';
      const isWord = /^(?:[A-Za-z][a-z]{0,10}|[/~.].*)$/.test(value);
      if (kindOfName(name) ? !isWord : looksSecret(value)) this.add(value);
      this.add(/:\/\/[^:/@]*:([^/@]*\d[^/@]*)@/.exec(value)?.[1] ?? '');
    }
  }

  /** Also finds the start of a value where a cut has taken the rest. */
  spansIn(text: string): Span[] {
    const spans: Span[] = [];
    for (const value of text.length < this.shortest ? [] : this.values) {
      const start = value.slice(0, 8);
      for (let at = text.indexOf(start), end = 0; at >= 0; at = text.indexOf(start, end)) {
        end = at + start.length;
        while (end - at < value.length && text[end] === value[end - at]) end++;
        if (end - at === value.length || end === text.length || text[end] === '…') spans.push([at, end]);
      }
    }
    return spans;
  }
}
