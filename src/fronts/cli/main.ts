import { Command, CommanderError, Option } from 'commander';
import { version } from '../../../package.json';
import { codeOf, messageOf, UserError } from '../../base/system/errors.ts';
import { COMMANDS } from './commands.ts';
import { printError } from './output.ts';
import { speakInside, spellNextStep } from './spelling.ts';

async function run(argv: string[]): Promise<void> {
  const program = new Command('stopdigging')
    .description('A watchdog for AI coding agents.')
    .version(version)
    .exitOverride()
    .enablePositionalOptions()
    .showHelpAfterError('For the commands, run: stopdigging --help')
    .addHelpText(
      'after',
      '\nExamples:\n  stopdigging scan    where your past sessions dug\n  stopdigging init    watch the next ones',
    );
  const wanted = argv[0] === 'help' ? argv[1] : argv[0];
  for (const [name, { summary, hidden, load }] of Object.entries(COMMANDS)) {
    const command = program
      .command(name, { hidden })
      .description(summary)
      .showHelpAfterError(`For its options, run: stopdigging ${name} --help`);
    // Only the command that runs is loaded, and with it only its own libraries.
    if (name !== wanted) continue;
    (await load()).define(command);
    for (const leaf of command.commands.length ? command.commands : [command])
      leaf.addOption(new Option('--inside <agent>').hideHelp()).hook('preAction', async () => {
        const { inside } = leaf.opts();
        if (inside) await speakInside(inside);
      });
  }
  if (argv.length === 0) program.outputHelp();
  else await program.parseAsync(argv, { from: 'user' });
}

process.stdout.on('error', (error) => {
  // The reader of a pipe has seen enough.
  process.exit(codeOf(error) === 'EPIPE' ? process.exitCode : 2);
});

run(process.argv.slice(2)).catch((error: unknown) => {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : 2;
    return;
  }
  const detail = process.env.STOPDIGGING_DEBUG && error instanceof Error ? error.stack : messageOf(error);
  printError(
    `stopdigging: ${detail}\n${error instanceof UserError ? spellNextStep(error.next) : 'To check the set-up, run: stopdigging doctor'}`,
  );
  process.exitCode = 2;
});
