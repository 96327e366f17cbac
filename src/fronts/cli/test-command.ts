import { type Command, InvalidArgumentError } from 'commander';
import { UserError } from '../../base/system/errors.ts';

export function seconds(text: string): number {
  if (!/^\d{1,7}(?:\.\d{1,3})?$/.test(text) || Number(text) === 0) {
    throw new InvalidArgumentError('It should be a number of seconds above 0.');
  }
  return Number(text);
}

/** The argument and options of a command that runs the user's tests. */
export const takesTestCommand = (command: Command): Command =>
  command
    .usage('[options] -- CMD')
    .argument('[CMD...]', 'the test command: its words, or one quoted shell line')
    .option('--timeout <seconds>', 'end a run that takes longer', seconds, 600)
    .option('--json', 'print {findings} as JSON');

export function requireTestCommand(words: string[], name: string): string[] {
  if (words[0]?.trim()) return words;
  throw new UserError('No test command was given.', `Put it after two dashes, as in: stopdigging ${name} -- npm test`);
}
