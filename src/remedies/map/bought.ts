// What the ledger says of each stage.

import { groupBy } from '../../base/text/collections.ts';
import type { Definition } from '../../evidence/code/definition.ts';
import { linesIn, symbolOf } from '../../evidence/code/symbols.ts';
import { type LedgerEntry, latestVerdicts } from '../prune/ledger.ts';
import { overlap } from '../prune/places.ts';

/** A change that wrote this share of a stage's lines is that stage. */
const WHOLE_SHARE = 0.8;

/**
 * `gain`: a metric kept a change in it. `needed`: a check or another change fails without one. `nothing`: a metric
 * dropped the changes in it. `not-needed`: only a check was asked, and passes without them.
 */
export type Bought = 'gain' | 'needed' | 'unsure' | 'nothing' | 'not-needed' | 'unmeasured';

/** How many lines of these functions the change wrote. An older entry knows only its line numbers, or its files. */
export function linesWithin({ functions, ranges, files }: LedgerEntry, members: readonly Definition[]): number {
  if (functions)
    return [...new Set(members.map(symbolOf))].reduce((sum, one) => sum + (Number(functions[one]) || 0), 0);
  if (!ranges.length) return Number(members.some(({ path }) => files.includes(path)));
  return members.reduce((sum, member) => sum + overlap(ranges, member), 0);
}

const measureOf = ({ metric, direction }: LedgerEntry): string => `${direction} ${metric}`;

/** The latest verdicts, without those on the parts of a change that has since been dropped whole. */
export function standingVerdicts(ledger: readonly LedgerEntry[]): LedgerEntry[] {
  const latest = latestVerdicts(ledger);
  const dropped = new Set(latest.filter(({ verdict }) => verdict === 'drop').map((one) => one.id + measureOf(one)));
  return latest.filter((entry) => !entry.partOf || !dropped.has(entry.partOf + measureOf(entry)));
}

/** A verdict on a whole speaks for a part only under a metric by which the part itself was not weighed. */
function verdictsOn(entry: LedgerEntry, ledger: readonly LedgerEntry[]): LedgerEntry[] {
  const own = ledger.filter(({ id }) => id === entry.id);
  const isNews = (whole: LedgerEntry): boolean => !own.some((one) => measureOf(one) === measureOf(whole));
  return [
    ...own,
    ...ledger.filter((other) => (other.id === entry.partOf || other.partOf === entry.id) && isNews(other)),
  ];
}

/** The changes that every measurement dropped, each by its latest verdict under a metric, or else under a check. */
export const droppedIn = (ledger: readonly LedgerEntry[]): LedgerEntry[] =>
  [...groupBy(ledger, ({ id }) => id).values()]
    .flatMap((all) => all.findLast(({ checkOnly }) => !checkOnly) ?? all.slice(-1))
    .filter((entry) => verdictsOn(entry, ledger).every(({ verdict }) => verdict === 'drop'));

export function boughtBy(entries: readonly LedgerEntry[]): Bought {
  const kept = entries.filter(({ verdict }) => verdict === 'keep');
  if (kept.length)
    return kept.some(({ checkOnly, effect }) => !checkOnly && effect && effect.low > 0) ? 'gain' : 'needed';
  if (!entries.length) return 'unmeasured';
  if (entries.some(({ verdict }) => verdict === 'unsure')) return 'unsure';
  return entries.some(({ checkOnly }) => !checkOnly) ? 'nothing' : 'not-needed';
}

/** Whether these changes wrote the stage itself, so that a verdict on them is one on the stage. */
export function isWholeOf(entries: readonly LedgerEntry[], members: readonly Definition[]): boolean {
  const changes = [...new Map(entries.map((entry) => [entry.id, entry])).values()];
  const placed = changes.filter(({ functions, partOf }) => functions && !changes.some(({ id }) => id === partOf));
  const written = placed.reduce((sum, entry) => sum + linesWithin(entry, members), 0);
  return written > 0 && written >= WHOLE_SHARE * linesIn(members);
}
