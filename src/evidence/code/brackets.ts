/** The index just past the bracket that closes the one at `open`. For code whose strings are blanked out. */
export function pastBracket(code: string, open: number): number {
  let depth = 0;
  for (let at = open; at < code.length; at++) {
    const char = code.charAt(at);
    if ('([{'.includes(char)) depth++;
    else if (')]}'.includes(char) && --depth <= 0) return at + 1;
  }
  return code.length;
}
