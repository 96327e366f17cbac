import { join } from 'node:path';
import { appendLines, readLines } from '../../base/system/lines.ts';
import type { Project } from '../../base/system/project.ts';
import { asNumber, asObject, isObject, type JsonObject } from '../../base/text/json.ts';
import { redact } from '../../base/text/secrets.ts';
import { conversion } from '../../base/text/units.ts';
import { registerProject } from '../../store/journal/projects.ts';

const VERSION = 1;
const MAX_READ_BYTES = 16 << 20;

export type Verdict = 'keep' | 'drop' | 'unsure';
export type Direction = 'higher' | 'lower';

/** First and last line, from 1. Where lines were only removed, both are the line that follows the gap. */
export type LineRange = { path: string; start: number; end: number };

/** What a change adds, in the metric's units. Above zero is better, whichever the direction. */
export type Effect = {
  estimate: number;
  low: number;
  high: number;
  /** The metric's value to compare it with. A share of that means nothing where it is near zero. */
  baseline: number;
};

export type LedgerEntry = {
  /** Milliseconds since 1970. The entries of one command share it. */
  time: number;
  command: 'try' | 'prune';
  /** A hash of the last commit and the uncommitted files, as they were measured. */
  stamp?: string;
  /** Made from the lines that it adds and removes and the blocks around them, so a change that is tried again has the same. */
  id: string;
  /** Made from the lines alone. An older entry lacks it, and has this as its `id`. */
  linesId?: string;
  /** The id of the change that it is a part of. */
  partOf?: string;
  /** The commit's subject, the prompt, or the symbol and the first changed line. */
  description: string;
  commit?: string;
  /** Relative to the project's root. */
  files: string[];
  /** In the files as they were when measured. Lines that a later change replaced are not listed. */
  ranges: LineRange[];
  /** How many lines of each function, as `path#symbol`, are its own. Absent in older entries. */
  functions?: Record<string, number>;
  added: number;
  removed: number;
  metric: string;
  /** There was no metric: `metric` is the check, and `direction` means nothing. */
  checkOnly?: boolean;
  direction: Direction;
  /** The unit of `effect`, empty for a bare number. Absent in older entries, whose unit is not known. */
  unit?: string;
  verdict: Verdict;
  reason: string;
  /** Absent where it could not be measured, as when another change depends on this one. */
  effect?: Effect;
  /** The same on the holdout, in that command's own units. */
  holdout?: Effect;
};

const ledgerFile = (project: Project): string => join(project.stateDir, 'ledger.jsonl');

export function appendToLedger(project: Project, entries: readonly LedgerEntry[]): void {
  registerProject(project);
  appendLines(
    ledgerFile(project),
    entries.map((entry) => ({
      version: VERSION,
      ...entry,
      description: redact(entry.description),
      metric: redact(entry.metric),
      reason: redact(entry.reason),
    })),
  );
}

const hasNumbers = (value: unknown, keys: string[]): boolean =>
  keys.every((key) => asNumber(asObject(value)[key]) !== undefined);

const isRange = (value: unknown): boolean =>
  isObject(value) && typeof value.path === 'string' && hasNumbers(value, ['start', 'end']);

const isEntry = (record: JsonObject): record is JsonObject & LedgerEntry =>
  record.version === VERSION &&
  ['command', 'id', 'description', 'metric', 'reason'].every((key) => typeof record[key] === 'string') &&
  hasNumbers(record, ['time', 'added', 'removed']) &&
  (record.direction === 'higher' || record.direction === 'lower') &&
  (record.verdict === 'keep' || record.verdict === 'drop' || record.verdict === 'unsure') &&
  Array.isArray(record.files) &&
  record.files.every((file) => typeof file === 'string') &&
  Array.isArray(record.ranges) &&
  record.ranges.every(isRange) &&
  [record.effect, record.holdout].every(
    (one) => one === undefined || hasNumbers(one, ['estimate', 'low', 'high', 'baseline']),
  );

/** Oldest first. Damaged lines and those of another version are skipped. */
export function readLedger(project: Project): LedgerEntry[] {
  const { records } = readLines(ledgerFile(project), { maxBytes: MAX_READ_BYTES });
  return records.filter(isEntry).map(({ version: _, ...entry }) => entry);
}

/** Whether the entry is about this change. */
export const isAbout = (entry: LedgerEntry, { id, linesId }: Pick<LedgerEntry, 'id' | 'linesId'>): boolean =>
  entry.id === (entry.linesId ? id : linesId);

/** The latest word on each change under each metric, oldest first. */
export function latestVerdicts(entries: readonly LedgerEntry[]): LedgerEntry[] {
  const latest = new Map<string, LedgerEntry>();
  for (const entry of entries) {
    const keyOf = (id?: string): string => `${id} ${entry.direction} ${entry.metric}`;
    if (!latest.get(keyOf(entry.linesId))?.linesId) latest.delete(keyOf(entry.linesId));
    latest.delete(keyOf(entry.partOf));
    latest.set(keyOf(entry.id), entry);
  }
  return [...latest.values()].sort((a, b) => a.time - b.time);
}

/** An entry's effect on the scale of a later one. Undefined where the two cannot be compared. */
export function effectBeside({ effect, unit }: LedgerEntry, later: LedgerEntry): Effect | undefined {
  if (!effect || unit === later.unit) return effect;
  let factor = typeof unit === 'string' && typeof later.unit === 'string' && conversion(unit, later.unit);
  // An entry with no unit on record was read as a bare number.
  if (!unit && !later.unit) factor = 1;
  if (typeof factor !== 'number') return undefined;
  const { estimate, low, high, baseline } = effect;
  return { estimate: estimate * factor, low: low * factor, high: high * factor, baseline: baseline * factor };
}

/** Three digits, but never a zero in place of one before the point. An exact value loses only its rounding errors. */
export const figure = (value: number, isExact = false): string =>
  String(Number(value.toPrecision(Math.min(15, Math.max(isExact ? 12 : 3, Math.abs(value).toFixed(0).length)))));

/** "+9.8%", or "+0.42" where the metric is too near zero for a share. */
function amountText(amount: number, { baseline, low, high }: Effect): string {
  const isShare = Math.abs(baseline) > high - low && Math.abs(baseline) * 100 > Math.max(-low, high);
  const text = isShare ? `${Math.abs((100 * amount) / baseline).toFixed(1)}%` : figure(Math.abs(amount), low === high);
  return /[1-9]/.test(text) ? `${amount < 0 ? '-' : '+'}${text}` : text;
}

/** "+9.8% (+7.1% to +12.5%)". */
export function effectText(effect: Effect): string {
  const interval = ` (${amountText(effect.low, effect)} to ${amountText(effect.high, effect)})`;
  return amountText(effect.estimate, effect) + (effect.low === effect.high ? '' : interval);
}
