import type { Context } from '../detectors/detector.ts';

/** For a request that names no number. */
const OPEN_ENDED = 100;
/** An agent may lose count by this much. */
const SLACK = 3;
/** A prompt this short, such as "yes" or "go on", leaves the one before it in force. */
const SHORT_PROMPT = 25;

const NUMBERS = new Map(
  Object.entries({
    4: 'four cuatro quatre vier quatro 四',
    5: 'five cinco cinq fünf cinque пять 五',
    6: 'six seis sechs sei шесть 六',
    7: 'seven siete sept sieben sete семь 七',
    8: 'eight ocho huit acht oito восемь 八',
    9: 'nine nueve neuf neun nove девять 九',
    10: 'ten diez dix zehn dez dieci десять 十',
    12: 'eleven twelve dozen doce douze zwölf',
    15: 'thirteen fourteen fifteen quince quinze fünfzehn 十五',
    20: 'sixteen seventeen eighteen nineteen twenty veinte vingt zwanzig vinte venti двадцать 二十',
    50: 'thirty forty fifty',
    100: 'hundred',
  }).flatMap(([value, words]) => words.split(' ').map((word) => [word, Number(value)] as const)),
);
const TIMES = `(?:times|runs|tries|attempts|retries|repeats|repetitions|iterations|rounds|samples|trials|requests|x|veces|vezes|fois|mal|volte|keer|razy|krát|gånger|kez|kere|kali|lần|раза?|разів|बार|مرات|مرة)(?![a-z])|[×次遍回번회]`;
const COUNTED = new RegExp(
  String.raw`(?<![a-z\d.])(\d{1,4}|${[...NUMBERS.keys()].join('|')})[ -]?(?:(?:more|separate|consecutive|identical|full|test) )?(?:${TIMES})|(?:^| )[x×](\d{1,2})\b(?<!x(?:64|86))`,
  'g',
);
const UNTIL =
  /\b(?:until|till) (?:\S+ ){0,4}(?:fails?|failure|breaks|crash(?:es)?|flakes|hangs|reproduces?|i (?:say|tell|stop))\b|\b(?:re-?try(?:ing)?|re-?run(?:ning)?|repeat|poll(?:ing)?|keep (?:running|checking|clicking|pressing))\b[^.\n]{0,60}\b(?:until|till)\b|\b(?:run|call|execute)\b[^.\n]{0,40}\b(?:repeatedly|over and over|in a loop|many times)|hasta que falle|jusqu'à ce qu.{1,12} échoue|bis (?:\S+ ){1,2}fehlschlägt|直到失败/;

function askedIn(prompt: string): number {
  const text = prompt.toLowerCase();
  const numbers = [...text.matchAll(COUNTED)].map(([, before, after]) => before ?? after ?? '');
  const most = Math.max(0, ...numbers.map((word) => NUMBERS.get(word) ?? Number(word)));
  return most || (UNTIL.test(text) ? OPEN_ENDED : 0);
}

/** The person asked for about this many repeats, or more. */
export function wasRequested(times: number, { instructions, agreed }: Context): boolean {
  const inForce = instructions.findLastIndex((text) => text.length > SHORT_PROMPT);
  const asked = Math.max(0, ...[...instructions.slice(Math.max(0, inForce)), ...agreed].map(askedIn));
  return asked > SLACK && times <= asked + SLACK;
}
