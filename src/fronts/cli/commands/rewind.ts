import { type Command, Option } from 'commander';
import { execaSync } from 'execa';
import { messageOf, UserError } from '../../../base/system/errors.ts';
import { findProject, realPath } from '../../../base/system/project.ts';
import { argumentsFor, commandToPaste } from '../../../base/system/shell.ts';
import { installedProgram } from '../../../base/system/spawn.ts';
import { count, listed, oneLine, plain } from '../../../base/text/plain.ts';
import { summarise } from '../../../engine/timeline.ts';
import { assertIdle } from '../../../remedies/rewind/at-work.ts';
import { type Handoff, leaveHandoff } from '../../../remedies/rewind/handoff.ts';
import { planRewind, type RewindPlan, type RewindRequest, type RewindResult } from '../../../remedies/rewind/rewind.ts';
import type { Workspace } from '../../../store/settings/load.ts';
import { findJournal, type Recorded, replay } from '../../../watch/recorded.ts';
import { onTerminal } from '../confirm.ts';
import { currentHost, here } from '../context.ts';
import { printList, printTakeBack } from '../files-view.ts';
import { colors, positiveInteger, print, printJson } from '../output.ts';
import { reworded } from '../reworded.ts';
import { withSession } from '../session-context.ts';
import { spell, spellNextStep } from '../spelling.ts';
import { formatStep } from '../timeline-view.ts';

type Options = Omit<RewindRequest, 'only'> & {
  session?: string;
  filesOnly?: boolean;
  conversationOnly?: boolean;
  yes?: boolean;
  json?: boolean;
  dryRun?: boolean;
  inPlace?: boolean;
};

export function define(command: Command): void {
  command
    .option('--session <id>', 'this session, by its id or the start of it (default: the latest here)')
    .option(
      '--to <step>',
      'go back to just before this step (default: the onset of the first open finding)',
      positiveInteger,
    )
    .option('-m, --message <text>', 'your correction, for the amended prompt')
    .option('--fresh', 'start over from one brief of every instruction so far')
    .addOption(new Option('--files-only', 'leave the conversation as it is').conflicts(['fresh', 'conversationOnly']))
    .option('--conversation-only', 'leave the files as they are')
    .option('--dry-run', 'show what would happen, and change nothing')
    .option('--force', 'go ahead although the agent seems to be at work')
    // For the plugin, which switches the open terminal itself.
    .addOption(new Option('--in-place').hideHelp())
    .option('-y, --yes', 'do not ask')
    .option('--json', 'print the result as JSON; asks nothing and starts no agent')
    .addHelpText(
      'after',
      '\nExamples:\n  stopdigging rewind\n  stopdigging rewind --to 12 -m "Seed the generator; leave the tolerance alone."',
    )
    .action(async (options: Options) => {
      const where = withSession(options.session);
      await rewind(where, options).catch((error: unknown) => {
        if (options.inPlace && options.session) {
          const summary = plain(`${messageOf(error)}\n${error instanceof UserError ? spellNextStep(error.next) : ''}`);
          leaveHandoff(here().project, options.session, { summary });
        }
        throw error;
      });
    });
}

async function rewind(where: Workspace, options: Options): Promise<void> {
  const read = (session?: string): Recorded =>
    replay(where.project, findJournal(where.project, session), where.settings, { asWatched: true });
  const recorded = read(options.session);
  const request: RewindRequest = {
    ...options,
    only: options.filesOnly ? 'files' : options.conversationOnly ? 'conversation' : undefined,
  };
  const dialog =
    onTerminal() && !options.yes && !options.json && !options.dryRun ? await import('../rewind-dialog.ts') : undefined;
  const cancelled = (): void => print('Nothing was changed.');

  if (dialog && recorded.steps.length) {
    if (!request.force) assertIdle(recorded);
    request.to ??= request.fresh ? 1 : await dialog.askForStep(recorded);
    if (request.to === undefined) return cancelled();
    request.message ??= options.filesOnly ? '' : await dialog.askForCorrection();
    if (request.message === undefined) return cancelled();
  }
  const planned = await planRewind(where, recorded, request);
  const prompt = await reworded(where, { kind: 'brief', original: planned.prompt, draft: planned.prompt });
  const plan = { ...planned, prompt };
  if (options.json) return printJson(options.dryRun ? previewOf(plan) : await plan.apply(plan.prompt));

  printPlan(plan, recorded, request, !options.yes);
  if (!dialog && (options.dryRun || !options.yes)) {
    print(`\n${colors.bold('The amended prompt')}\n${plain(plan.prompt)}`);
    if (options.dryRun) return;
    throw new UserError(
      'Nothing was changed: there is no terminal to ask on.',
      'To go ahead, run the same stopdigging rewind with --yes',
    );
  }
  const choice = dialog
    ? await dialog.askToGoAhead(plan.prompt, !options.filesOnly)
    : { prompt: plan.prompt, start: onTerminal() };
  if (!choice) return cancelled();
  // The dialog may have been open for minutes, and the user may have set the agent going again.
  if (dialog && !request.force) assertIdle(read(recorded.header.session));
  const result = await plan.apply(choice.prompt);
  if (options.inPlace) leaveHandoff(here().project, recorded.header.session, handoffOf(result, choice.start));
  else finish(result, choice.start);
}

function handoffOf(
  { step, restored, conflicts, session, empty, prompt, resume }: RewindResult,
  send: boolean,
): Handoff {
  const left = conflicts.length ? ` Left as they are, with conflicts: ${listed(conflicts)}.` : '';
  const summary = plain(
    `Back to before step ${step}, with ${count(restored.length, 'file')}.${left} To take the files back: ${spell('stopdigging undo')}`,
  );
  if (resume.length === 0) return { summary };
  return {
    summary,
    next: {
      session: empty ? undefined : session,
      prompt,
      send,
      command: plain(commandToPaste(resume, undefined, process.env)),
    },
  };
}

function previewOf({ step, prompt, files, widened, cannotUndo }: RewindPlan): Partial<RewindResult> {
  const paths = (items: { path: string }[]): string[] => items.map(({ path }) => path);
  return {
    step,
    prompt,
    restored: paths(files.writes),
    kept: files.kept,
    conflicts: paths(files.conflicts),
    widened,
    cannotUndo,
    unprotected: files.unprotected,
  };
}

function printPlan(
  plan: RewindPlan,
  { steps, header }: Recorded,
  { only, fresh }: RewindRequest,
  withDiff: boolean,
): void {
  const step = steps[plan.step - 1];
  print(colors.bold(fresh && plan.step === 1 ? 'Starting over, from before' : 'Going back to just before'));
  if (step) print(formatStep(summarise(step, header.root)));
  if (plan.widened) print(colors.yellow(plan.widened));
  print();
  if (only === 'conversation') print('The files stay as they are.');
  else printTakeBack(plan.files, withDiff);
  printList('What this cannot undo', plan.cannotUndo, colors.yellow);
  printList(
    'Your later prompts, which the agent will not see',
    plan.droppedPrompts.map((text) => oneLine(text)),
  );
}

function finish({ restored, resume, cwd, diff, proposals, prompt }: RewindResult, start: boolean): void {
  // The session may have moved to a worktree.
  const isHere = findProject(currentHost(), cwd).root === findProject(currentHost()).root;
  const undo = isHere ? spell('stopdigging undo') : plain(commandToPaste(['stopdigging', 'undo'], cwd, process.env));
  print(
    `\n${colors.green('Done.')} ${count(restored.length, 'file')} went back.${restored.length ? ` To take that back, run: ${undo}` : ''}`,
  );
  if (diff) print(colors.dim(`The abandoned changes are in ${plain(diff)}`));
  if (proposals) print(`A version of each conflict, with markers where it is text, is in ${plain(proposals)}`);
  const [program, ...args] = resume;
  if (!program) {
    print(`The conversation still holds those changes, so tell the agent:\n\n${plain(prompt)}`);
    return;
  }
  const path = start ? installedProgram(program, process.env) : undefined;
  const options = { cwd, stdio: 'inherit', windowsHide: false, reject: false } as const;
  // `code` is set only where the program could not be started.
  if (path && !execaSync(path, argumentsFor(path, args), options).code) return;
  const command = commandToPaste(resume, realPath(cwd) === realPath('.') ? undefined : cwd, process.env);
  print(`${start ? `${program} could not be started. ` : ''}To go on, run:\n\n${plain(command)}`);
}
