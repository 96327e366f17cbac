/** One thing that a unit may mean. `binary` is its size where a kilo is 1,024. */
type Meaning = { kind: string; size: number; binary: number };

const SECONDS: [RegExp, number][] = [
  [/^(?:ps|picosec(?:ond)?s?)$/, 1e-12],
  [/^(?:ns|n(?:ano)?sec(?:ond)?s?|nanos)$/, 1e-9],
  // The replacement character is what is left of a µ in Latin-1.
  [/^(?:[uµμ\ufffd]s|(?:[uµμ]|micro)sec(?:ond)?s?|micros)$/, 1e-6],
  [/^(?:ms|m(?:illi)?sec(?:ond)?s?|millis)$/, 1e-3],
  [/^(?:s|sec(?:ond)?s?)$/, 1],
  [/^(?:m|min(?:ute)?s?)$/, 60],
  [/^(?:h|hrs?|hours?)$/, 3600],
  [/^(?:d|days?)$/, 86_400],
];
const POWERS: Record<string, number> = { n: -3, u: -2, µ: -2, μ: -2, m: -1, k: 1, K: 1, M: 2, G: 3, T: 4, P: 5 };
const MULTIPLES = ['thousand', 'million', 'billion', 'trillion'];
const BYTES = /^(?:([kmgtp])(i?)|(k)ilo|(m)ega|(g)iga|(t)era)?b(?:ytes?)?$/i;
/** A word that comments on a number, as in "12 ok", and is not its unit. */
const REMARK = /^(?:ok|pass|fail|good|bad|better|worse|best|new|fast(?:er)?|slow(?:er)?|improved|regressed)$/i;

/** A word that multiplies the unit after it, as in "1.2k ops/s". */
export const MULTIPLE = `(?:[kKMGT]i?|${MULTIPLES.join('|')})`;
const MULTIPLIED = new RegExp(`^(${MULTIPLE})(?: (.+))?$`);

/** The unit of a time written as 1:05. */
export const CLOCK = 'm:ss';

const meaning = (kind: string, size = 1, binary = size): Meaning => ({ kind, size, binary });
const stemOf = (word: string): string => `word ${word.toLowerCase().replace(/(?<=..)s$/, '')}`;

/** Undefined unless it is a unit of time. */
export const secondsIn = (unit: string): number | undefined =>
  SECONDS.find(([names]) => names.test(unit.length > 1 || unit === 'S' ? unit.toLowerCase() : unit))?.[1];

function meaningsOfWord(word: string): Meaning[] {
  if (!word || REMARK.test(word)) return [meaning('')];
  if (word === CLOCK) return [meaning('time'), meaning('')];
  if (/^(?:%|‰|percent)$/.test(word)) return [meaning('share', word === '‰' ? 0.1 : 1)];
  const seconds = secondsIn(word);
  if (seconds) return [meaning('time', seconds), meaning(stemOf(word))];
  const bytes = BYTES.exec(word);
  if (bytes) {
    const power = POWERS[bytes.slice(1).find(Boolean)?.toUpperCase() ?? ''] ?? 0;
    return [meaning('size', (bytes[2] ? 1024 : 1000) ** power, 1024 ** power)];
  }
  // Any other unit takes a metric prefix. The m of "mops" may be meant as mega, so a small one needs a symbol.
  const [power = 0, rest] = [POWERS[word.charAt(0)], word.slice(1)];
  const isPrefixed = power > 0 || (power < 0 && /^(?:.|Wh)$/.test(rest));
  return [meaning(stemOf(word)), ...(isPrefixed && rest ? [meaning(stemOf(rest), 1000 ** power)] : [])];
}

function meaningsOf(unit: string): Meaning[] {
  const [above = '', below] = unit.split('/');
  const [, multiple, word = multiple ? '' : above] = MULTIPLIED.exec(above) ?? [];
  const power = multiple ? MULTIPLES.indexOf(multiple) + 1 || (POWERS[multiple.charAt(0)] ?? 0) : 0;
  const [size, binary] = [multiple?.endsWith('i') ? 1024 : 1000, /^[KMGT]/.test(multiple ?? '') ? 1024 : 1000];
  return meaningsOfWord(word).flatMap((top) =>
    (below === undefined ? [meaning('')] : meaningsOfWord(below)).map((bottom) =>
      meaning(
        top.kind + (below === undefined ? '' : `/${bottom.kind}`),
        (top.size * size ** power) / bottom.size,
        (top.binary * Math.max(size, binary) ** power) / bottom.binary,
      ),
    ),
  );
}

/**
 * What a value in `from` is multiplied by to be one in `to`. `unknown` where both are words that may or may not be
 * units, and `other-kind` where they cannot be compared.
 */
export function conversion(from: string, to: string, isBinary = false): number | 'unknown' | 'other-kind' {
  if (from === to) return 1;
  const [sources, targets] = [meaningsOf(from), meaningsOf(to)];
  for (const source of sources) {
    const target = targets.find(({ kind }) => kind === source.kind);
    if (target) return isBinary ? source.binary / target.binary : source.size / target.size;
  }
  const pair = [sources[0], targets[0]].flatMap((one) => one ?? []);
  if (pair.some(({ kind, size }) => size !== 1 || !/^(?:word [^/]*)?$/.test(kind))) return 'other-kind';
  // "3 errors" and a bare "2".
  return pair.some(({ kind }) => !kind) ? 1 : 'unknown';
}
