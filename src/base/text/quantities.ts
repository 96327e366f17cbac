import { CLOCK, MULTIPLE, secondsIn } from './units.ts';

/** What may stand inside one number, or between two. */
export type Joint = ' ' | ',' | ':';

/** A number as a program printed it, with every way in which it can be read. Plain JSON where it is finite. */
export type Quantity = {
  text: string;
  /** Its value where the decimal mark is a point, or where only a comma can be. */
  value: number;
  /** Its value where the decimal mark is a comma, for such as 1,234 and 1.234. */
  withComma?: number;
  /** The decimal mark, where this number shows which one the program uses. */
  mark?: '.' | ',';
  /** Empty where there is none. A compound duration is in `s`. */
  unit: string;
  /** Where it may be two numbers, as "3 100" may: the text of the first, and the value of the second. */
  parts?: { joint: Joint; head: string; tail: number };
  /** The separator between it and a number just before it. */
  after?: Joint;
  /** Why it cannot be used as a score, as the end of a sentence. */
  flaw?: string;
};

export type Placed = { quantity: Quantity; start: number; end: number };

const GROUPING = "['’_\u00a0\u2009\u202f\u2007\u200a\ufffd]";
const DIGITS = [
  String.raw`\d{1,4}(?::[0-5]\d){1,2}(?:[.,]\d{1,9})?(?!:?\d)`,
  String.raw`(?<!\d[/:-])[1-9]\d{0,2}(?: \d{3}(?!\d)){1,6}(?:[.,]\d{1,400})?`,
  String.raw`(?:\d{1,400}|(?<!\.)\.\d{1,400})(?:[.,]\d{1,400}|${GROUPING}\d{3}(?!\d)){0,40}`,
].join('|');
const RAISED = '⁰¹²³⁴⁵⁶⁷⁸⁹';
const EXPONENT = String.raw`[eE][-+−]?\d{1,3}| ?[×x*·] ?10(?:\^[-+−]?\d{1,3}|⁻?[${RAISED}]{1,3})`;
/** Digits in a name, as in p95 or utf8, are no number; those after the minutes of 0m1.5s are. */
const NUMBER = String.raw`(?:(?<!\w|\d\.)|(?<=\d(?:[dhms]|min|ms)))([-−–][$€£]?)?(${DIGITS})(${EXPONENT})?|\b(?:[nN]a[nN]|NAN|[iI]nf(?:inity)?|INF(?:INITY)?)\b|∞`;
const WORD = String.raw`[\p{L}\ufffd]{1,20}`;
const UNIT = String.raw`[ \t\u00a0\u2009\u202f]{0,2}((?:${MULTIPLE} (?=\p{L}))?(?:[%‰]|${WORD})?)(?:(?: ?/ ?| per )(${WORD}))?`;
const WHOLE_PART = {
  '.': /^(?:\d*|[1-9]\d{0,2}(?:,\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3})$/,
  ',': /^(?:\d+|[1-9]\d{0,2}(?:\.\d{3})+)$/,
};

const PATTERNS = {
  number: new RegExp(NUMBER, 'g'),
  unit: new RegExp(UNIT, 'uy'),
  grouping: new RegExp(`${GROUPING}| `, 'g'),
};

function decimalOf(digits: string, mark: '.' | ','): string | undefined {
  const [whole = '', fraction = '', ...more] = digits.replace(PATTERNS.grouping, '').split(mark);
  const isValid = more.length === 0 && /^\d*$/.test(fraction) && WHOLE_PART[mark].test(whole);
  return isValid ? `${whole.replace(/\D/g, '')}.${fraction}` : undefined;
}

function powerOf(exponent: string): string {
  const digits = exponent.replace(/^[eE]|^.*?10\^?/, '').replace(/[−⁻]/, '-');
  return digits && `e${[...digits].map((digit) => (RAISED.includes(digit) ? RAISED.indexOf(digit) : digit)).join('')}`;
}

type Numeral = Omit<Quantity, 'text' | 'unit'>;

function clockOf(sign: string, digits: string): Numeral {
  const fields = digits.replace(',', '.').split(':').map(Number);
  const value = fields.reduce((total, field) => total * 60 + field);
  const parts = { joint: ':' as const, head: String(fields[0]), tail: fields.at(-1) ?? 0 };
  return { value: sign ? -value : value, parts };
}

function numeralOf(sign: string, digits: string, power: string, isInList: boolean): Numeral {
  const [point, comma] = [decimalOf(digits, '.'), isInList ? undefined : decimalOf(digits, ',')];
  const joint = digits.includes(' ') ? ' ' : ',';
  const cut = digits.lastIndexOf(joint);
  const tail = Number(digits.slice(cut + 1).replace(',', '.') + power);
  if (point === undefined && comma === undefined)
    return cut >= 0 && !Number.isNaN(tail)
      ? { value: tail, after: joint }
      : { value: 0, flaw: 'looks like a version, a date or an address' };
  const numeral: Numeral = { value: Number(sign + (point ?? comma) + power) };
  if (point === undefined || comma === undefined) numeral.mark = point === undefined ? ',' : '.';
  else if (point !== comma && digits.replace(PATTERNS.grouping, '') === digits)
    numeral.withComma = Number(sign + comma + power);
  // Where another character separates the thousands, a comma or a point is the decimal mark.
  else if (point !== comma && digits.includes(',')) numeral.value = Number(sign + comma + power);
  // A second number would not start with a zero, as the end of 1 050 does.
  if (cut >= 0 && !/^0\d/.test(digits.slice(cut + 1))) numeral.parts = { joint, head: digits.slice(0, cut), tail };
  return numeral;
}

function unitAt(text: string, from: number): { unit: string; end: number } {
  const { unit: pattern } = PATTERNS;
  pattern.lastIndex = from;
  const [whole = '', above = '', below] = pattern.exec(text) ?? [];
  const end = from + whole.length;
  // The next label, as in "12 p95" or "12 min=3", is no unit.
  const isLabel = /^[\d_=]/.test(text.charAt(end)) && !(whole === above && secondsIn(above));
  if (isLabel || !(above || below)) return { unit: '', end: from };
  return { unit: below ? `${above}/${below}` : above, end };
}

/** Both as one duration, where they are such as "1m" and "5.0s", or "1 day," and "0:00:05". */
function asOneDuration(first: Quantity, gap: string, second: Quantity, firstStep: number): Quantity | undefined {
  const step = second.unit === CLOCK ? 1 : secondsIn(second.unit);
  const isJoined = gap === '' || gap === ' ' || (/^(?:,| and) $/.test(gap) && /\p{L}{3}$/u.test(first.text));
  if (!step || step >= firstStep || !isJoined || /[.,]\d/.test(first.text) || !/^\d/.test(second.text))
    return undefined;
  // No part of a duration runs into the thousands.
  const tail = step * Math.min(second.value, second.withComma ?? second.value);
  if (gap && tail >= firstStep) return undefined;
  const whole = Math.abs(first.value) * (secondsIn(first.unit) ?? 1) + tail;
  const parts = gap === ' ' && firstStep <= 1 ? { joint: ' ' as const, head: first.text, tail } : undefined;
  return { text: first.text + gap + second.text, value: /^[-−–]/.test(first.text) ? -whole : whole, unit: 's', parts };
}

function flawOf(previous: Quantity | undefined, gap: string, { unit }: Quantity): string | undefined {
  const before = gap.slice(-12);
  if (/(?:±|\+\/-|\+-) {0,8}$/.test(before)) return 'ends in a spread, not in the score';
  if (unit === CLOCK && (/\bat $/.test(before) || /^T$/.test(gap))) return 'looks like the time of day';
  if (!previous) return undefined;
  if (/^ ?\/ ?$/.test(gap) || (/^ (?:of )?$/.test(gap) && /^(?:of|out)$/.test(previous.unit)))
    return 'is a fraction or a list, of which the last number may not be the score';
  if (gap === '^') return 'is a power';
  return gap === '' && secondsIn(previous.unit) ? 'is a duration whose last part has no clear unit' : undefined;
}

/** Every number of a text without escape sequences, in order. "nan" and "inf" count, with the value NaN. */
export function quantitiesIn(text: string): Placed[] {
  const found: Placed[] = [];
  /** The unit of the last part of the duration that `found` ends in, in seconds. */
  let step: number | undefined;
  for (const { 0: whole, 1: minus, 2: digits, 3: exponent = '', index: start } of text.matchAll(PATTERNS.number)) {
    const last = found.at(-1);
    const gap = text.slice(last?.end ?? 0, start);
    // In "10ms-20ms" and "5%-8%" it is a dash.
    const sign = minus && !(last && !gap) ? '-' : '';
    if (digits === undefined) {
      found.push({ quantity: { text: whole, value: Number.NaN, unit: '' }, start, end: start + whole.length });
      step = undefined;
      continue;
    }
    const isClock = digits.includes(':');
    const { unit, end } = isClock ? { unit: CLOCK, end: start + whole.length } : unitAt(text, start + whole.length);
    const numeral = isClock ? clockOf(sign, digits) : numeralOf(sign, digits, powerOf(exponent), /[[,]$/.test(gap));
    const quantity: Quantity = { text: text.slice(start, end), unit, ...numeral };
    const duration = last && step ? asOneDuration(last.quantity, gap, quantity, step) : undefined;
    step = secondsIn(unit);
    if (last && duration) {
      Object.assign(last, { quantity: { ...duration, flaw: last.quantity.flaw }, end });
      continue;
    }
    if (last && (gap === ' ' || gap === ':' || gap === ',') && /^\d+(?: ?[mµu]?s)?$/.test(last.quantity.text))
      quantity.after ??= gap;
    const flaw = flawOf(last?.quantity, minus && !sign ? '-' : gap, quantity);
    if (flaw) Object.assign(quantity, { flaw, text: text.slice(last && gap.length < 12 ? last.start : start, end) });
    found.push({ quantity, start, end });
  }
  return found;
}
