/** Built on first use. Most hooks read no prose, and must not pay for its patterns. */
export function lazy<Value>(make: () => Value): () => Value {
  let value: Value | undefined;
  return () => {
    value ??= make();
    return value;
  };
}

/** A group that matches any of these comma-separated alternatives. */
export const anyOf = (source: TemplateStringsArray, ...parts: string[]): string =>
  `(?:${String.raw(source, ...parts)
    .trim()
    .replace(/,\s+/g, '|')})`;

export const wordSet = (words: string): Set<string> => new Set(words.trim().split(/\s+/));

/** A regular expression written over several lines. Line breaks and their indentation are left out; other spaces count. */
export const phrase =
  (flags = '') =>
  (source: TemplateStringsArray, ...parts: string[]): RegExp =>
    new RegExp(String.raw(source, ...parts).replace(/\n */g, ''), flags);
