/** Keeps the values of the most recently used texts, up to a total length of those texts. */
export class RecentTexts<Value> {
  private readonly values = new Map<string, Value>();
  private readonly maxCharacters: number;
  private characters = 0;

  constructor(maxCharacters: number) {
    this.maxCharacters = maxCharacters;
  }

  /** `compute` is called only for a text that is not kept. */
  get(text: string, compute: () => Value): Value {
    const isKept = this.values.has(text);
    const value = isKept ? (this.values.get(text) as Value) : compute();
    if (text.length > this.maxCharacters) return value;
    if (isKept) this.values.delete(text);
    else this.characters += text.length;
    this.values.set(text, value);
    for (const oldest of this.values.keys()) {
      if (this.characters <= this.maxCharacters) break;
      this.values.delete(oldest);
      this.characters -= oldest.length;
    }
    return value;
  }
}
