import { stripEscapes } from '../../base/text/plain.ts';
import { type Quantity, quantitiesIn } from '../../base/text/quantities.ts';

const MAX_CHARACTERS = 64_000;

/** The last number in the text. Its value is NaN where that is "nan" or "inf", so that no earlier one is taken for it. */
export function lastQuantity(output: string): Quantity | undefined {
  const last = quantitiesIn(stripEscapes(output.slice(-MAX_CHARACTERS))).at(-1)?.quantity;
  return last && !Number.isFinite(last.value) ? { ...last, value: Number.NaN } : last;
}
