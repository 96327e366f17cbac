import { type Command, literal, pathFrom, type Word } from './command.ts';
import { filesWritten } from './files.ts';
import { walkShell } from './walk.ts';

const MAX_WORDS = 200;
/** They take nothing out of the files that they name. */
const DISCARDS = /^(?:rm|rmdir|unlink|shred|trash|cd|ls|mkdir|echo|printf)$/;
const QUOTED_PATH = /['"]([^\s'"]{1,200})['"]/g;

/** The words of a command that may be paths, as seen from where each part runs. */
export type Mentions = {
  /** What it may take content from. */
  sources: Word[];
  /** What it plainly changes. */
  targets: Word[];
  /** Where its parts run. */
  folders: Word[];
  /** Part of it goes on after the call has ended. */
  detached: boolean;
};

function sourcesOf(command: Command): Word[] {
  const { name, words, input = '', redirects, cwd } = command;
  const fed = redirects.flatMap(({ mode, path }) => (mode === 'read' ? path : []));
  if (DISCARDS.test(name)) return fed;
  const operands = words.map((word) => ({ ...word, text: word.text.replace(/^[\w-]+=/, '') }));
  const inCode = [...`${command.args.join(' ')} ${input}`.slice(0, 20_000).matchAll(QUOTED_PATH)];
  return [...operands, ...inCode.map(([, text = '']) => literal(text))]
    .filter(({ text }) => text && !text.startsWith('-') && !text.includes('\n'))
    .slice(0, MAX_WORDS)
    .map((word) => pathFrom(cwd, word))
    .concat(fed);
}

const targetsOf = (command: Command): Word[] => [
  ...(filesWritten(command) ?? []),
  ...command.redirects.flatMap(({ mode, path }) => (mode === 'read' ? [] : path)),
];

export function mentionsIn(text: string, cwd: string): Mentions {
  const commands = walkShell(text, cwd).commands.filter(({ place }) => !place);
  const known = (words: Word[]): Word[] => words.filter(({ unknown }) => !unknown).slice(0, MAX_WORDS);
  return {
    sources: known(commands.slice(0, MAX_WORDS).flatMap(sourcesOf)),
    targets: known(commands.flatMap(targetsOf)),
    folders: known(commands.map((command) => command.cwd)),
    detached: commands.some(({ background, name }) => background || name === 'setsid'),
  };
}
