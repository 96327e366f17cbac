import { stripEscapes } from '../../text/plain.ts';

/** A live result keeps only its start and its end, and a score comes last. */
const TAIL_CHARACTERS = 2000;
const MAX_METRICS = 8;

const NAMED =
  /(?<![a-z])((?:(?:val|test|train|eval|dev|best|mean|avg|final)[ _])?(?:accuracy|acc|score|loss|f1|precision|recall|auc|rmse|mse|mae|wer|bleu|iou|ndcg|mrr|perplexity|bpb|reward|fitness|objective|metric|error rate|(?:win|hit|success)[ _]rate|latency|throughput|(time|elapsed|took|duration|runtime|mean|median|p\d\d)))(?:[_@]\w{1,8})?["']?(?: ?[:=]| is| of)? {0,12}(-?\d[\d,]{0,15}(?:\.\d{1,20})?(?:e-?\d{1,2})?)(?![\d:])/gi;
const WITH_UNIT =
  /(?<![\w.,])(\d[\d,]{0,15}(?:\.\d{1,20})?) ?([nµum]?s\/(?:op|iter)|(?:ops?|req(?:uests)?|it|tok(?:ens)?|[KMG]i?B)\/s(?:ec)?|fps|ms)\b/g;
const BARE = /^[^\d\n]{0,40}?(-?\d{1,15}(?:\.\d{1,20})?) ?[%a-z]{0,8}$/i;

/** A run's metrics by name. A name that starts with `~` is a timing, which is noisier. */
export type Readings = Record<string, number>;

/** Any program may print how long it took, so a timing or a bare number counts only from a benchmark. */
export function readingsOf(output: string, isBenchmark: boolean): Readings | undefined {
  const text = stripEscapes(output.slice(-TAIL_CHARACTERS)).trimEnd();
  const found = new Map<string, number>();
  const note = (name: string, value = ''): unknown => found.set(name.toLowerCase(), Number(value.replaceAll(',', '')));
  for (const [, name = '', timing, value] of text.matchAll(NAMED))
    note(timing || /latency|throughput/i.test(name) ? `~${name}` : name, value);
  if (!isBenchmark && [...found.keys()].every((name) => /^~(?!.*(?:latency|throughput))/.test(name))) return undefined;
  for (const line of found.size ? [] : text.split('\n'))
    for (const [, value, unit] of line.matchAll(WITH_UNIT))
      note(`~${/^[a-z][\w/-]{0,40}|/i.exec(line)?.[0]} ${unit}`, value);
  const bare = found.size ? undefined : BARE.exec(text.slice(text.lastIndexOf('\n') + 1));
  if (bare) note('result', bare[1]);
  const readings = [...found].filter(([, value]) => Number.isFinite(value));
  return readings.length > 0 && readings.length <= MAX_METRICS ? Object.fromEntries(readings) : undefined;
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
