import { groupBy } from '../../base/text/collections.ts';
import { count, listed, oneLine } from '../../base/text/plain.ts';
import { isAlarm } from '../../events/finding.ts';
import type { Draft } from '../../remedies/map/draft.ts';
import type { Review, StageReview } from '../../remedies/map/review.ts';
import { effectText } from '../../remedies/prune/ledger.ts';
import type { MapReport } from '../../watch/map/check.ts';
import { MAP_PATH } from '../../watch/map/path.ts';
import { colors, formatFinding, print, wrap } from './output.ts';

const MAX_ROWS = 20;
const AGENT_PROMPT = `Fill each gap marked TODO in ${MAP_PATH}. First read the code that the stage names. Say what it does to the data in two or three vivid, plain sentences with one everyday metaphor, and say only what the code shows. The purpose is one sentence. Give a stage a better title where you can. Keep the lists of code, and change no other file. Then run: stopdigging map check`;

function printSome(rows: string[]): void {
  for (const row of rows.slice(0, MAX_ROWS)) print(row);
  if (rows.length > MAX_ROWS) print(colors.dim(`  and ${rows.length - MAX_ROWS} more (--json has them all)`));
}

export function showDraft({ map, entries, functions, outcome, findings }: Draft): void {
  const done = { written: `Wrote ${MAP_PATH}`, updated: `Updated ${MAP_PATH}`, unchanged: `${MAP_PATH} is up to date` };
  const from = oneLine(listed(entries), 300);
  print(
    wrap(
      `${done[outcome]}: ${count(map.stages.length, 'stage')} for ${count(functions, 'function')}, from ${from}.`,
      '',
    ),
  );
  for (const [index, { title }] of map.stages.entries()) print(`  ${String(index + 1).padStart(2)}. ${oneLine(title)}`);
  const left = findings.filter(isAlarm);
  if (left.length) print('\nDrafting keeps your words, so these are yours to mend:');
  printSome(left.map((finding) => formatFinding(finding)));
  if (!map.gaps.length) return;
  print(`\nIt has ${count(map.gaps.length, 'gap')} for plain words. Give your agent this prompt:\n`);
  print(wrap(AGENT_PROMPT, '  '));
}

export function showCheck({ findings, unreached, uncertain }: MapReport): void {
  printSome(findings.map((finding) => `${formatFinding(finding)}\n`));
  const doubts = new Map(uncertain.map(({ symbol, reason }) => [symbol, reason]));
  const byDoubt = groupBy(unreached, (symbol) => doubts.has(symbol));
  for (const doubted of [false, true]) {
    const symbols = byDoubt.get(doubted) ?? [];
    if (!symbols.length) continue;
    print(
      `${doubted ? 'Perhaps not reached (uncertain)' : 'Not reached from the entry points'}: ${count(symbols.length, 'function')}`,
    );
    printSome(
      symbols.map((symbol) =>
        `  ${oneLine(symbol, 200)}  ${colors.dim(oneLine(doubts.get(symbol) ?? '', 200))}`.trimEnd(),
      ),
    );
    print();
  }
  const alarms = findings.filter(isAlarm);
  const advice = alarms.some(({ variant }) => variant !== 'too-long')
    ? 'Edit the map, or to update its lists of code run: stopdigging map draft'
    : 'Shorten it. To see what could go, run: stopdigging map review';
  print(
    wrap(
      alarms.length ? `${count(alarms.length, 'finding')} in ${MAP_PATH}. ${advice}` : `${MAP_PATH} matches the code.`,
      '',
    ),
  );
}

function showStage({ title, functions, lines, growth, measured, serves, reason }: StageReview, number: number): void {
  const grown =
    growth === undefined ? '' : growth ? `, ${growth > 0 ? 'grew' : 'shrank'} by ${Math.abs(growth)}` : ', no growth';
  print(
    `${String(number).padStart(2)}. ${colors.bold(oneLine(title))}  ${count(lines, 'line')} in ${count(functions, 'function')}${grown}${measured.length ? '' : colors.dim(', not measured')}`,
  );
  if (serves) print(wrap(`Serves the purpose: ${serves}. ${oneLine(reason ?? '', 300)}`, '    '));
  printSome(
    measured.map(
      ({ verdict, effect, description }) =>
        `    ${verdict}${effect ? ` ${effectText(effect)}` : ''}: ${oneLine(description)}`,
    ),
  );
}

export function showReview({ purpose, base, stages, cuts, unplaced }: Review): void {
  print(
    wrap(
      purpose
        ? `Purpose: ${oneLine(purpose, 400)}`
        : `The map states no purpose. Write one sentence under the title of ${MAP_PATH}.`,
      '',
    ),
  );
  if (base) print(colors.dim(`Growth is since ${base.commit.slice(0, 7)}, ${count(base.commits, 'commit')} ago.`));
  print();
  for (const [index, stage] of stages.entries()) showStage(stage, index + 1);
  if (unplaced) print(`\n${count(unplaced, 'reached function')} in no stage. To see which, run: stopdigging map check`);
  if (stages.some(({ serves }) => !serves))
    print(
      `\n${wrap('Ask of each stage: does it serve the purpose, and what would be lost without it? To measure that, see: stopdigging prune --help', '')}`,
    );
  print(cuts.length ? '\nTo cut, largest first (nothing was deleted):' : '\nNothing is shown to be worth cutting.');
  printSome(
    cuts.map(
      ({ what, lines, why }) =>
        `  ${count(lines, 'line').padStart(11)}  ${oneLine(what, 200)}  ${colors.dim(`(${oneLine(why, 400)})`)}`,
    ),
  );
}
