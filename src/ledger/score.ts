import { stripEscapes } from '../text/plain.ts';

const MAX_CHARACTERS = 64_000;
/** Digits in a name, as in p95 or utf8, are no number; those after the minutes of 0m1.5s are. */
const NUMBER =
  /(?:(?<!\w|\d\.)|(?<=\dm))[-−]?(?:(?:\d{1,3}(?:,\d{3}){1,6}(?![\d,])|\d{1,400})(?:\.\d{1,400})?|(?<!\.)\.\d{1,400})(?:e[-+]?\d{1,3})?|\b(?:nan|inf|infinity)\b/gi;

/** The last number in the text. NaN where that is "nan" or "inf", so that an earlier number is not taken for it. */
export function lastNumber(output: string): number | undefined {
  const last = stripEscapes(output.slice(-MAX_CHARACTERS)).match(NUMBER)?.at(-1);
  if (last === undefined) return undefined;
  const value = Number(last.replaceAll(',', '').replace('−', '-'));
  return Number.isFinite(value) ? value : Number.NaN;
}
