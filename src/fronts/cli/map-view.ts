import { groupBy } from '../../base/text/collections.ts';
import { count, listed, oneLine, shellQuote } from '../../base/text/plain.ts';
import { isAlarm } from '../../events/finding.ts';
import type { Bought } from '../../remedies/map/bought.ts';
import { briefFor, needsWriting, QUESTION, suggestionLines } from '../../remedies/map/brief.ts';
import type { Draft } from '../../remedies/map/draft.ts';
import type { Suggestion } from '../../remedies/map/paths.ts';
import type { Measured, Review, StageReview } from '../../remedies/map/review.ts';
import { effectText } from '../../remedies/prune/ledger.ts';
import type { MapReport } from '../../watch/map/check.ts';
import { MAP_PATH } from '../../watch/map/path.ts';
import { colors, formatFinding, print, wrap } from './output.ts';
import { spell } from './spelling.ts';

const MAX_ROWS = 20;
const BOUGHT: Record<Bought, string> = {
  gain: 'a gain',
  needed: 'something that the rest needs',
  unsure: 'nothing that is settled',
  nothing: 'nothing that matters',
  'not-needed': 'nothing that the check needs',
  unmeasured: 'not measured',
};

const entryCommand = (entry: string): string => spell(`stopdigging map draft --entry ${shellQuote(entry)}`);

function printSome(rows: string[]): void {
  for (const row of rows.slice(0, MAX_ROWS)) print(row);
  if (rows.length > MAX_ROWS) print(colors.dim(`  and ${rows.length - MAX_ROWS} more (--json has them all)`));
}

export function showDraft(draft: Draft): void {
  const { map, entries, functions, outcome, findings, hasMainPath, suggestions, outside } = draft;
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
  if (outside.length)
    print(
      `\n${wrap(`Kept for the words in them, though this algorithm calls none of their code: ${oneLine(listed(outside), 300)}.`, '')}`,
    );
  if (map.gaps.length) {
    print(`\nIt has ${count(map.gaps.length, 'gap')} for plain words. Give your agent this prompt:\n`);
    for (const line of briefFor(draft, 'run `stopdigging map check`').split('\n')) print(line && wrap(line, '  '));
  }
  if (!suggestions.length) return;
  print(`\n${hasMainPath ? 'This is a large program. To map one algorithm in it:' : QUESTION}`);
  for (const line of suggestionLines(suggestions, entryCommand)) print(line);
}

/** Words for the user, or a prompt for the agent. */
export function forPlugin(draft: Draft | Suggestion[], run: string): { text?: string; prompt?: string } {
  if (Array.isArray(draft)) {
    const whole = `For a table of contents of all of it: ${spell('stopdigging map draft')}`;
    return { text: [QUESTION, ...suggestionLines(draft, entryCommand), whole].join('\n') };
  }
  if (needsWriting(draft)) return { prompt: briefFor(draft, `run \`${run} map check\``) };
  return {
    text: `${MAP_PATH} has no gaps, and matches the code. To see which stages fit: ${spell('stopdigging map review')}`,
  };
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

function measuredLine({ verdict, effect, description, metric, checkOnly, partOf, mostlyIn, alsoIn }: Measured): string {
  const by = `\`${oneLine(metric, 60)}\``;
  const byCheck = { keep: `needed by ${by}`, drop: `not needed by ${by}`, unsure: `not settled by ${by}` };
  const result = checkOnly ? byCheck[verdict] : `${verdict}${effect ? ` ${effectText(effect)}` : ''} on ${by}`;
  const notes = [
    partOf && 'part of a change',
    mostlyIn ? `mostly in ${mostlyIn}` : alsoIn.length && `also in ${listed(alsoIn)}`,
  ]
    .filter(Boolean)
    .join('; ');
  return `      ${result}: ${oneLine(description)}${notes && colors.dim(` (${oneLine(notes, 200)})`)}`;
}

function showStage(stage: StageReview, number: number): void {
  const { title, functions, lines, growth, measured, serves, reason, saidBy, bought, isMeasuredWhole } = stage;
  const grown =
    growth === undefined ? '' : growth ? `, ${growth > 0 ? 'grew' : 'shrank'} by ${Math.abs(growth)}` : ', no growth';
  print(
    `${String(number).padStart(2)}. ${colors.bold(oneLine(title))}  ${count(lines, 'line')} in ${count(functions, 'function')}${grown}${bought === 'unmeasured' ? colors.dim(`, ${BOUGHT[bought]}`) : ''}`,
  );
  if (serves) print(wrap(`Serves the purpose, the ${saidBy} says: ${serves}. ${oneLine(reason ?? '', 300)}`, '    '));
  if (bought !== 'unmeasured')
    print(`    ${isMeasuredWhole ? 'It' : 'The changes measured in it'} bought ${BOUGHT[bought]}:`);
  printSome(measured.map(measuredLine));
}

export function showReview({ purpose, base, stages, misfits, cuts, unplaced }: Review): void {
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
  const unweighed = stages.filter(({ serves, bought }) => !serves && bought === 'unmeasured').length;
  print(misfits.length ? '\nStages that do not fit, or may not:' : '\nNo stage is known not to fit.');
  for (const { title, why } of misfits) print(wrap(`${oneLine(title)}: ${oneLine(why, 400)}`, '  '));
  if (unweighed)
    print(
      wrap(
        `Nobody has weighed ${count(unweighed, 'stage')}. Set a judge, or give each a line such as "- Fits: partly. It only saves time."`,
        '',
      ),
    );
  if (stages.some(({ bought }) => bought === 'unmeasured'))
    print(
      wrap(
        'To measure what a stage buys, weigh the changes that brought it in: stopdigging prune --base REV --split --metric CMD --higher',
        '',
      ),
    );
  print(cuts.length ? '\nTo cut, largest first (nothing was deleted):' : '\nNothing is shown to be worth cutting.');
  printSome(
    cuts.map(
      ({ what, lines, why }) =>
        `  ${count(lines, 'line').padStart(11)}  ${oneLine(what, 200)}  ${colors.dim(`(${oneLine(why, 400)})`)}`,
    ),
  );
}
