import { stripEscapes } from '../../../base/text/plain.ts';
import { type Quantity, quantitiesIn } from '../../../base/text/quantities.ts';
import { CLOCK, conversion } from '../../../base/text/units.ts';

/** A live result keeps only its start and its end, and a score comes last. */
const TAIL_CHARACTERS = 2000;
const MAX_METRICS = 8;

const NAMED =
  /(?<![a-z])((?:(?:val|test|train|eval|dev|best|mean|avg|final)[ _])?(?:accuracy|acc|score|loss|f1|precision|recall|auc|rmse|mse|mae|wer|bleu|iou|ndcg|mrr|perplexity|bpb|reward|fitness|objective|metric|error rate|(?:win|hit|success)[ _]rate|latency|throughput|(time|elapsed|took|duration|runtime|mean|median|p\d\d)))(?:[_@]\w{1,8})?["']?(?: ?[:=]| is| of)? {0,12}(?=[-−]?\d)/gi;
const RATE = /latency|throughput/i;
const TIMING_UNIT = /^(?:[nµum]?s\/(?:op|iter)|(?:ops?|req(?:uests)?|it|tok(?:ens)?|[KMG]i?B)\/s(?:ec)?|fps|ms)$/;

/** A run's metrics by name. A name that starts with `~` is a timing, which is noisier. */
export type Readings = Record<string, number>;

/** Whether it is clearly one measurement, and not a time of day or two numbers side by side. */
const isPlain = ({ text, value, unit, parts, flaw }: Quantity): boolean =>
  Number.isFinite(value) &&
  !flaw &&
  (unit === CLOCK ? /^\d+:\d\d[.,]|^0:/.test(text) : Boolean(unit) || parts?.joint !== ' ');

/** Any program may print how long it took, so a timing or a bare number counts only from a benchmark. */
export function quantitiesOf(output: string, isBenchmark: boolean): Record<string, Quantity> | undefined {
  const text = stripEscapes(output.slice(-TAIL_CHARACTERS)).trimEnd();
  const named = [...text.matchAll(NAMED)];
  if (!isBenchmark && named.every(([, name = '', timing]) => timing && !RATE.test(name))) return undefined;
  const placed = quantitiesIn(text).filter(({ quantity }) => isPlain(quantity));
  const found = new Map<string, Quantity>();
  for (const { 0: label, 1: name = '', 2: timing, index } of named) {
    const quantity = placed.find(({ start }) => start === index + label.length)?.quantity;
    if (quantity) found.set((timing || RATE.test(name) ? `~${name}` : name).toLowerCase(), quantity);
  }
  if (!isBenchmark && [...found.keys()].every((name) => name.startsWith('~') && !RATE.test(name))) return undefined;
  const lineBefore = (start: number): string => text.slice(text.lastIndexOf('\n', start) + 1, start);
  for (const { quantity, start } of found.size ? [] : placed)
    if (TIMING_UNIT.test(quantity.unit))
      found.set(`~${/^[a-z][\w/-]{0,40}|/i.exec(lineBefore(start))?.[0]} ${quantity.unit}`.toLowerCase(), quantity);
  const last = placed.at(-1);
  if (!found.size && last?.end === text.length && /^\D{0,40}$/.test(lineBefore(last.start)))
    found.set('result', last.quantity);
  return found.size > 0 && found.size <= MAX_METRICS ? Object.fromEntries(found) : undefined;
}

/** The values in `units`, which takes on the unit of each metric that is new to it or no longer comparable. */
export function inUnits(quantities: Record<string, Quantity>, units: Record<string, string>): Readings {
  const readings = Object.entries(quantities).map(([name, { value, unit }]) => {
    const factor = conversion(unit, units[name] ?? unit);
    if (units[name] === undefined || typeof factor !== 'number') units[name] = unit;
    return [name, typeof factor === 'number' ? value * factor : value];
  });
  return Object.fromEntries(readings);
}

/** Shares of the value that are taken for noise until reruns show more. A steady climb needs less to count. */
const USUAL_NOISE = { timing: 0.05, other: 0.02, steady: 0.005 };

/** `noise` is the widest gap seen between two runs of the same files. */
export function trendOf(name: string, values: readonly number[], noise: number): 'flat' | 'creeping' | 'moved' {
  const [first = 0, last = 0] = [values[0], values.at(-1)];
  const isTiming = name.startsWith('~');
  const level = Math.abs(first);
  // Near a perfect score, a small step is a large share of what is left.
  const room = isTiming || level > 100 || level === 1 ? level : 10 * ((level < 1 ? 1 : 100) - level);
  const scale = Math.min(level, room);
  const band = Math.max(1.5 * noise, scale * (isTiming ? USUAL_NOISE.timing : USUAL_NOISE.other));
  const moves = values.slice(1).flatMap((value, index) => Math.sign(value - (values[index] ?? value)) || []);
  const isSteady = moves.length > 1 && moves.every((move) => move === moves[0]);
  if (Math.abs(last - first) > band || Math.max(...values) - Math.min(...values) > 2.5 * band) return 'moved';
  const creep = Math.max(noise, scale * (isTiming ? USUAL_NOISE.other : USUAL_NOISE.steady));
  return isSteady && Math.abs(last - first) > creep ? 'creeping' : 'flat';
}
