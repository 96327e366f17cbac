import type { Command } from 'commander';
import { findProject } from '../../../base/system/project.ts';
import { count, oneLine } from '../../../base/text/plain.ts';
import type { Asking } from '../../../remedies/map/ask.ts';
import { QUESTION } from '../../../remedies/map/brief.ts';
import type { Suggestion } from '../../../remedies/map/paths.ts';
import type { Workspace } from '../../../store/settings/load.ts';
import { describeJudge } from '../../../watch/judge/endpoint.ts';
import { checkMap } from '../../../watch/map/check.ts';
import { onTerminal } from '../confirm.ts';
import { currentHost, here } from '../context.ts';
import { judgeOrOffer } from '../judge-once.ts';
import { forPlugin, showCheck, showDraft, showReview } from '../map-view.ts';
import { failOnAlarms, printError, printJson } from '../output.ts';
import { progressBar } from '../progress.ts';

/** Runs `work` with the user's judge, if there is one and it is wanted, and says where that gave no answer. */
async function withJudge<Result extends { judgeProblem?: string }>(
  wanted: boolean,
  work: (place: Workspace & { asking?: Asking }) => Promise<Result>,
  offer?: string,
): Promise<Result> {
  const place = here();
  const { host, settings } = place;
  const judge = wanted ? await (offer ? judgeOrOffer(place, offer) : settings.judge) : undefined;
  const bar = progressBar('Asking the judge');
  const result = await work({ ...place, asking: judge && { host, judge, onProgress: bar.update } }).finally(bar.clear);
  if (judge && result.judgeProblem)
    printError(
      `The judge, ${describeJudge(judge, host.env)}, left questions unanswered: ${result.judgeProblem}. To test it, run: stopdigging doctor`,
    );
  return result;
}

async function askWhich(suggestions: Suggestion[]): Promise<string | undefined> {
  const { select } = await import('@clack/prompts');
  const options = suggestions.map(({ entry, functions }) => ({
    value: entry,
    label: oneLine(entry, 200),
    hint: count(functions, 'function'),
  }));
  const whole = { value: '', label: 'The whole project', hint: 'a table of contents; --entry names any other' };
  const answer = await select({ message: QUESTION, options: [...options, whole] });
  if (typeof answer !== 'string') process.exit(130);
  return answer || undefined;
}

export function define(command: Command): void {
  command.addHelpText(
    'after',
    '\nExamples:\n  stopdigging map draft     write docs/algorithm-map.md\n  stopdigging map check     exit 1 where the code has moved on\n  stopdigging map review    see what to cut',
  );
  command
    .command('draft')
    .description('Write the map, or update it and keep what people wrote')
    .option(
      '--entry <file[#symbol]>',
      'the function, file or folder where it starts; may be repeated',
      (entry, entries: string[] = []) => [...entries, entry],
    )
    .option('--no-judge', 'send no code to the judge model, and leave gaps')
    .addHelpText(
      'after',
      '\nExamples:\n  stopdigging map draft\n  stopdigging map draft --entry src/solve.py\n  stopdigging map draft --entry tx.go#Tx.Commit',
    )
    .action(async ({ entry = [], judge }: { entry?: string[]; judge: boolean }) => {
      const { draftMap } = await import('../../../remedies/map/draft.ts');
      showDraft(
        await withJudge(
          judge,
          (place) => draftMap({ ...place, entries: entry, choose: onTerminal() ? askWhich : undefined }),
          "excerpts of each stage's code, and the start of the README",
        ),
      );
    });
  // For our plugin inside an agent. `run` is how that agent's shell runs us.
  command
    .command('brief', { hidden: true })
    .argument('[entries...]')
    .option('--whole')
    .requiredOption('--run <command>')
    .action(async (entries: string[], { whole, run }: { whole?: boolean; run: string }) => {
      const { draftMap, draftOrAsk } = await import('../../../remedies/map/draft.ts');
      printJson(forPlugin(await (whole ? draftMap : draftOrAsk)({ ...here(), entries }), run));
    });
  command
    .command('check')
    .description('Find where the map and the code have parted')
    .option('--json', 'print {findings, unreached, uncertain}')
    .addHelpText('after', '\nExits 1 on drift. Unreached code is only listed.\n\nExample:\n  stopdigging map check')
    .action(async ({ json }: { json?: boolean }) => {
      const host = currentHost();
      const report = await checkMap(host, findProject(host).root);
      (json ? printJson : showCheck)(report);
      failOnAlarms(report.findings);
    });
  command
    .command('review')
    .description('Say which stages do not fit, what each measurably bought, and what to cut')
    .option('--base <rev>', 'measure growth from this commit (default: 30 commits ago)')
    .option('--no-judge', 'send no code to the judge model')
    .option('--json', 'print {purpose, stages, misfits, cuts}')
    .addHelpText('after', '\nIt deletes nothing.\n\nExample:\n  stopdigging map review --base main')
    .action(async ({ base, judge, json }: { base?: string; judge: boolean; json?: boolean }) => {
      const { reviewMap } = await import('../../../remedies/map/review.ts');
      (json ? printJson : showReview)(await withJudge(judge, (place) => reviewMap({ ...place, base })));
    });
}
