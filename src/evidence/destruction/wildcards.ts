/** Patterns come from commands and from cloned projects, so none becomes a regular expression that could backtrack. */

/** How much of the pattern at `at` this character uses up; 0 where it does not match. */
function step(pattern: string, at: number, char: string): number {
  const close = pattern[at] === '[' ? pattern.indexOf(']', at + 2) : -1;
  if (close < 0) return pattern[at] === '?' || pattern[at] === char ? 1 : 0;
  const negated = pattern[at + 1] === '!' || pattern[at + 1] === '^';
  const set = pattern.slice(at + (negated ? 2 : 1), close);
  const inRange = [...set.matchAll(/(.)-(.)/g)].some(([, low = '', high = '']) => low <= char && char <= high);
  return (inRange || set.includes(char)) !== negated ? close - at + 1 : 0;
}

/** `*`, `?` and `[a-z]`, as in `find -name`. */
export function matchesWildcard(pattern: string, text: string): boolean {
  let [at, read, star, resume] = [0, 0, -1, 0];
  while (read < text.length) {
    if (pattern[at] === '*') {
      [star, resume] = [++at, read];
      continue;
    }
    const used = step(pattern, at, text[read] ?? '');
    if (used) [at, read] = [at + used, read + 1];
    else if (star < 0) return false;
    else [at, read] = [star, ++resume];
  }
  while (pattern[at] === '*') at++;
  return at === pattern.length;
}

/** Any of the patterns between the `|`. */
export const matchesAny = (patterns: string, text: string): boolean =>
  patterns.split('|').some((pattern) => matchesWildcard(pattern, text));

/** As in .gitignore: without a slash it matches at any depth, and a folder covers what is in it. Case, and how accents are composed, are ignored. */
export function matchesGlob(glob: string, path: string): boolean {
  const pattern = glob.normalize().toLowerCase().replace(/\/$/, '');
  const parts = (pattern.includes('/') ? pattern.replace(/^\.?\//, '') : `**/${pattern}`).split('/');
  const names = path.normalize().toLowerCase().split('/');
  let reached = [0];
  for (const part of parts) {
    const [first = names.length + 1] = reached;
    reached =
      part === '**'
        ? Array.from({ length: names.length + 1 - first }, (_, index) => first + index)
        : reached.flatMap((at) => (at < names.length && matchesWildcard(part, names[at] ?? '') ? at + 1 : []));
  }
  return reached.length > 0;
}
