import { UserError } from '../../base/system/errors.ts';
import { oneLine, stripEscapes } from '../../base/text/plain.ts';
import { type Quantity, quantitiesIn } from '../../base/text/quantities.ts';
import { conversion } from '../../base/text/units.ts';
import type { MinEffect } from './sampler.ts';
import { isClose } from './statistics.ts';

export const PRINT_ONE = 'Make the command end with its score as one plain number, in the same unit in every run.';

/** A run has shown that earlier ones were misread, so what was concluded from them is void. */
export class ReadAgain extends Error {}

/** `isGrave`: the other reading could change a verdict. */
export type Doubt = { text: string; isGrave: boolean };

type Reader = (reading: Quantity) => number;

const quoted = ({ text }: Quantity): string => `"${oneLine(text, 60)}"`;

/** Puts the readings of one command on one scale: the unit of the first, and the notation that they show together. */
export class Scale {
  private readonly name: string;
  private readonly readings: Quantity[] = [];
  private readonly marks = new Set<Quantity['mark']>();
  /** What has been seen to stand between two numbers. */
  private readonly separators = new Set<Quantity['after']>();
  /** A reading of zero does not decide the unit, since it is the same in all of them. */
  private first?: Quantity;

  constructor(name: 'metric' | 'holdout') {
    this.name = name;
  }

  get unit(): string {
    return this.first?.unit ?? '';
  }

  /** Refuses what cannot be compared. Throws ReadAgain only a few times in a scale's life; start again then. */
  read(reading: Quantity): number {
    if (reading.flaw) throw this.refusal(`${quoted(reading)}, which ${reading.flaw}`);
    if (reading.value !== 0) {
      this.first ??= reading;
      if (conversion(reading.unit, this.unit) === 'other-kind')
        throw this.refusal(
          `${quoted(this.first)} in one run and ${quoted(reading)} in another, and their units cannot be compared`,
        );
    }
    const before = this.readings.map(this.value);
    this.readings.push(reading);
    if (reading.mark) this.marks.add(reading.mark);
    if (reading.after && reading.parts?.joint !== reading.after) this.separators.add(reading.after);
    if (before.some((value, index) => value !== this.value(this.readings[index] as Quantity))) throw new ReadAgain();
    return this.value(reading);
  }

  /** What the runs have left open. */
  doubts(minEffect?: MinEffect): Doubt[] {
    const doubts = [this.ofWords(), this.ofMark(), this.ofKilo(), this.ofSpaces(Boolean(minEffect)), this.ofPairs()];
    const converted = this.readings.find(({ unit }) => this.inUnit(1, unit) !== 1);
    if (minEffect && !minEffect.isShare && converted && this.first)
      doubts.push({
        text: `${quoted(this.first)} and ${quoted(converted)}. The amount given to --min-effect is taken to be in ${this.unit || 'ones'}`,
        isGrave: false,
      });
    return doubts.flatMap((doubt) => (doubt ? { ...doubt, text: `The ${this.name} printed ${doubt.text}.` } : []));
  }

  private refusal(what: string): UserError {
    return new UserError(`The ${this.name} printed ${what}. Nothing was changed.`, PRINT_ONE);
  }

  private inUnit(value: number, unit: string, isBinary = false): number {
    const factor = conversion(unit, this.unit, isBinary);
    return typeof factor === 'number' && factor !== 1 ? Number((value * factor).toPrecision(15)) : value;
  }

  private isTwoNumbers({ parts, after }: Quantity): boolean {
    return parts !== undefined && after !== parts.joint && this.separators.has(parts.joint);
  }

  private printed(reading: Quantity): number {
    if (reading.parts && this.isTwoNumbers(reading)) return reading.parts.tail;
    return this.marks.has(',') && !this.marks.has('.') ? (reading.withComma ?? reading.value) : reading.value;
  }

  private readonly value: Reader = (reading) => this.inUnit(this.printed(reading), reading.unit);

  /** Two readings that `other` puts in another order. */
  private reorderedBy(other: Reader): string | undefined {
    const sorted = this.readings
      .map((reading) => ({ reading, ours: this.value(reading), theirs: other(reading) }))
      .sort((a, b) => a.ours - b.ours);
    const order = (a: number, b: number): number => (isClose(a, b) ? 0 : Math.sign(b - a));
    for (const [index, high] of sorted.entries()) {
      const low = sorted[index - 1];
      if (low && order(low.ours, high.ours) !== order(low.theirs, high.theirs))
        return `${quoted(low.reading)} and ${quoted(high.reading)}`;
    }
    return undefined;
  }

  private ofWords(): Doubt | undefined {
    const other = this.readings.find(({ value, unit }) => value !== 0 && conversion(unit, this.unit) === 'unknown');
    if (!other || !this.first) return undefined;
    const pair = `${quoted(this.first)} and ${quoted(other)}`;
    return { text: `${pair}. These may be different units, and only the numbers were compared`, isGrave: true };
  }

  /** 1,234 beside 950 is plainly the larger. Beside 2, or as 1.234 beside 950, it is not plain. */
  private ofMark(): Doubt | undefined {
    if (this.marks.size === 1) return undefined;
    const other: Reader = (reading) =>
      reading.withComma === undefined ? this.value(reading) : this.inUnit(reading.withComma, reading.unit);
    const spread = (read: Reader): number => {
      const sizes = this.readings.map((reading) => Math.abs(read(reading))).filter(Boolean);
      return Math.max(...sizes) / Math.min(...sizes);
    };
    const pair = spread(other) < spread(this.value) && this.reorderedBy(other);
    if (!pair) return undefined;
    return {
      text: `${pair}. A point was taken to mark decimals and a comma thousands, but it may be the other way round`,
      isGrave: true,
    };
  }

  private ofKilo(): Doubt | undefined {
    const pair = this.reorderedBy((reading) => this.inUnit(this.printed(reading), reading.unit, true));
    return pair
      ? { text: `${pair}, whose order depends on whether a kilo is 1,000 or 1,024`, isGrave: true }
      : undefined;
  }

  private tailAfter(joint: string): Reader {
    return (reading) =>
      reading.parts?.joint === joint ? this.inUnit(reading.parts.tail, reading.unit) : this.value(reading);
  }

  /** "3 100" is one number if any run prints 950 or 1 050 in its place, or if its start varies before a unit. */
  private ofSpaces(isEffectGiven: boolean): Doubt | undefined {
    const spaced = this.readings.filter((reading) => reading.parts?.joint === ' ' && !this.isTwoNumbers(reading));
    const [example] = spaced;
    if (!example) return undefined;
    const startVaries = spaced.some(({ parts }) => parts?.head !== example.parts?.head);
    const isPlain = spaced.length < this.readings.length || (startVaries && example.unit !== '');
    if (isPlain && spaced.every(({ after }) => after !== ' ')) return undefined;
    return {
      text: `${quoted(example)}, which was read as one number with a space in it but may be two numbers`,
      isGrave: isEffectGiven || this.reorderedBy(this.tailAfter(' ')) !== undefined,
    };
  }

  /** "3,9" and "3,10" may be rows of a table that both start with 3. */
  private ofPairs(): Doubt | undefined {
    const head = this.readings[0]?.parts?.head;
    const isRow = ({ parts, unit }: Quantity): boolean => parts?.joint === ',' && parts.head === head && !unit;
    const pair = head !== '0' && this.readings.every(isRow) && this.reorderedBy(this.tailAfter(','));
    if (!pair) return undefined;
    return { text: `${pair}. The comma was taken for part of one number, but may stand between two`, isGrave: true };
  }
}

const MAX_CHARACTERS = 64_000;

/** The last number in the text. Its value is NaN where that is "nan" or "inf", so that no earlier one is taken for it. */
export function lastQuantity(output: string): Quantity | undefined {
  const last = quantitiesIn(stripEscapes(output.slice(-MAX_CHARACTERS))).at(-1)?.quantity;
  return last && !Number.isFinite(last.value) ? { ...last, value: Number.NaN } : last;
}
