import { count, listed, oneLine, plain } from '../../base/text/plain.ts';
import { CLOCK } from '../../base/text/units.ts';
import { type Effect, effectText, figure, type Verdict } from '../../remedies/prune/ledger.ts';
import type { JudgedChange, PruneReport, Pruning } from '../../remedies/prune/prune.ts';
import { nameOf } from '../../remedies/prune/reasons.ts';
import { colors, print, wrap } from './output.ts';

const CHART_CELLS = 31;
const INDENT = ' '.repeat(8);
const PAINT: Record<Verdict, (text: string) => string> = {
  keep: colors.green,
  drop: colors.red,
  unsure: colors.yellow,
};

const REPLAYED = {
  interrupted: 'Resumed after an interruption.',
  preview: 'These are the runs of the preview.',
};

const NOT_USELESS =
  '"Not needed by the check" is not "useless": a change may mend or add something that the check does not cover. Read each drop.';

/** Draws each effect as a dot on its interval, on one scale with a bar at zero. Better is to the right. */
function chartOf(effects: readonly Effect[]): (effect: Effect) => string {
  const from = Math.min(0, ...effects.map(({ low }) => low));
  const span = Math.max(0, ...effects.map(({ high }) => high)) - from || 1;
  const cell = (value: number): number => Math.round(((value - from) / span) * (CHART_CELLS - 1));
  return ({ estimate, low, high }) => {
    const cells = Array<string>(CHART_CELLS).fill(' ');
    cells.fill('─', cell(low), cell(high) + 1);
    cells[cell(0)] = cells[cell(0)] === ' ' ? '│' : '┼';
    cells[cell(estimate)] = '●';
    return cells.join('');
  };
}

function printChart(changes: readonly JudgedChange[]): void {
  const effects = changes.flatMap(({ effect }) => effect ?? []);
  if (changes.length < 2 || effects.length === 0) return;
  const draw = chartOf(effects);
  print(`\n${colors.bold('Effect of each change')} ${colors.dim('(to the right of │ is better)')}`);
  for (const change of changes) {
    if (!change.effect) continue;
    const chart = PAINT[change.verdict](draw(change.effect));
    print(`  ${nameOf(change).padEnd(7)}  ${chart}  ${oneLine(change.description, 36)}`);
  }
}

function printChange(change: JudgedChange, { wholes }: PruneReport): void {
  const { verdict, description, files, added, removed, effect, holdout, reason, output } = change;
  print(`\n${PAINT[verdict](verdict.padEnd(6))}  ${colors.bold(oneLine(description, 160))}`);
  const place = listed(files.map((path) => oneLine(path)));
  const whole = wholes.find(({ id }) => id === change.partOf);
  print(
    colors.dim(
      `${INDENT}${nameOf(change)}  ${place}  +${added} -${removed} lines${whole ? `, part of ${nameOf(whole)}` : ''}`,
    ),
  );
  const effects = [effect && `Effect ${effectText(effect)}.`, holdout && `On the holdout ${effectText(holdout)}.`];
  print(wrap(oneLine([...effects, reason].filter(Boolean).join(' '), 600), INDENT));
  // Where the reason quotes an error, that is the part worth reading.
  if (output && reason.endsWith('.'))
    for (const line of plain(output).split('\n').slice(-4)) print(colors.dim(INDENT + line));
}

function summaryOfCheck({ runs, held = [], replayed }: PruneReport): string {
  return [
    `The check passes now and not on the base. It ran ${count(runs, 'time')}.`,
    held.length > 0 && `Held as now: ${listed(held.map((path) => oneLine(path)))}.`,
    replayed && REPLAYED[replayed],
  ]
    .filter(Boolean)
    .join(' ');
}

function summaryOf(report: PruneReport): string {
  const { value, unit, checkFailed, noise, minEffect, runs, direction, replayed } = report;
  if (!direction) return summaryOfCheck(report);
  if (value === undefined) return '';
  const share = (amount: number): string =>
    Math.abs(value) > 2 * amount ? `${Number(((100 * amount) / Math.abs(value)).toPrecision(2))}%` : figure(amount);
  return [
    `${checkFailed ? 'Without what breaks the check, the' : 'The'} metric is ${figure(value, !noise)}${unit ? ` ${unit === CLOCK ? 's' : unit}` : ''} (${direction} is better), with ${noise ? `noise of ${share(noise)}` : 'no noise'}, from ${count(runs, 'run')}.`,
    minEffect > 0 && `A gain under ${share(minEffect)} counts as none.`,
    replayed && REPLAYED[replayed],
  ]
    .filter(Boolean)
    .join(' ');
}

export function printPruning(report: PruneReport): void {
  const { changes, wholes, base, warnings } = report;
  const total = changes.filter(({ partOf }) => !partOf).length + wholes.length;
  print(wrap(`${count(total, 'change')} since ${base.commit.slice(0, 7)}, ${base.why}.`, ''));
  for (const whole of wholes) {
    const parts = changes.filter(({ partOf }) => partOf === whole.id).length;
    print(wrap(`${nameOf(whole)} is weighed in ${count(parts, 'part')}: ${oneLine(whole.description, 160)}`, ''));
  }
  if (summaryOf(report)) print(wrap(summaryOf(report), ''));
  for (const change of changes) printChange(change, report);
  printChart(changes);
  for (const warning of warnings) {
    const [text = '', ...output] = plain(warning).split('\n');
    print(`\n${colors.yellow('warn')}    ${wrap(text, INDENT).trimStart()}`);
    for (const line of output) print(colors.dim(INDENT + line));
  }
}

export function printNextStep(pruning: Pruning, applied: boolean): void {
  printDrops(pruning, applied);
  const stacks = pruning.report.changes.flatMap((change) =>
    change.parts ? `${nameOf(change)} (${change.parts} hunks)` : [],
  );
  if (stacks.length > 0 && !applied)
    print(wrap(`Kept whole: ${listed(stacks)}. To weigh the parts too, run this again with --split.`, ''));
}

function printDrops({ report, writes }: Pruning, applied: boolean): void {
  const drops = report.changes.filter(({ verdict }) => verdict === 'drop');
  if (drops.length === 0) {
    print('\nNothing to drop.');
    return;
  }
  const files = listed(
    writes.map(({ path, to }) => oneLine(path) + (to ? '' : ' (deleted)')),
    6,
  );
  const what = `${count(drops.length, 'change')}${files && ` from ${files}`}`;
  const worth = report.dropped && `Fresh runs put the effect of all that is dropped at ${effectText(report.dropped)}.`;
  const next = applied
    ? `Removed ${what}. Nothing was committed. To put it back, run: stopdigging undo`
    : `To remove ${what}, run this again with --apply.`;
  print();
  if (worth) print(wrap(worth, ''));
  if (!report.direction) print(wrap(NOT_USELESS, ''));
  print(wrap(writes.length ? next : 'These changes cancel out, so the files need no change.', ''));
}
