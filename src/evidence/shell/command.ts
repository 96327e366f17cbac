import { posix } from 'node:path';
import { slashed } from '../../base/text/paths.ts';

/** One argument, with its quotes removed and the variables that the text itself sets filled in. */
export type Word = {
  /** An expansion of unknown value stays as written. The home folder is `~`. */
  text: string;
  /** The shell would match it against files. */
  glob?: boolean;
  /** Part of it is known only when the command runs. */
  unknown?: boolean;
  /** The whole word stands for what this command prints, as after `xargs` or in `$(...)`. */
  source?: Command;
};

export type Redirect = {
  mode: 'read' | 'overwrite' | 'append';
  path: Word;
  descriptor?: number;
  /** The command writes the file by itself, as `Set-Content` does. */
  implied?: boolean;
};

/** Another machine, a running container, or a container made for this one command. */
export type Place = { kind: 'host' | 'container' | 'fresh-container'; name: string };

/** A simple command, with its wrappers taken off. */
export type Command = {
  /** The program without its folder. Empty for a bare assignment or redirection. */
  name: string;
  /** The program as written. */
  program: Word;
  args: string[];
  /** The same arguments, with what is known about each. */
  words: Word[];
  /** The PowerShell or cmd command that this one stands for, which is what to show. */
  written?: string[];
  /** Set in front of it, or exported earlier in the text. */
  variables: Record<string, string>;
  /** After any `cd`. Relative where the starting folder was not given. */
  cwd: Word;
  /** Where it runs should a `cd` fail that nothing checks. */
  cwdIfCdFails?: Word;
  redirects: Redirect[];
  /** The text of its heredoc or here-string. */
  input?: string;
  /** The command before it in a pipeline. */
  pipedFrom?: Command;
  /** What it was started through, outermost first: `sudo`, `npx`, `bash`. */
  wrappers: string[];
  /** The wrappers' own arguments, such as the file after `dotenv -e`. */
  wrapperArgs?: string[];
  place?: Place;
  /** It runs inside `$(...)`, so its output is not shown. */
  captured?: boolean;
  /** It runs only if what came before `||` failed. */
  fallback?: boolean;
  /** It stands in an `if` or a `case`. */
  conditional?: boolean;
  background?: boolean;
  /** It runs only if these succeeded: by `&&`, `if`, `|| exit` or `set -e`. The latest few. */
  requires?: Command[];
};

export type Script = {
  /** In the order in which they would run. A loop over a short list is unrolled. */
  commands: Command[];
  /** False where the text does not parse, or is too long or too deep to follow to its end. */
  complete: boolean;
  /** The statements that would run, but that a limit kept from being followed to their end. */
  unread: string[];
};

/** No system takes a longer one. */
const MAX_PATH_LENGTH = 4096;

export const literal = (text: string): Word => ({ text });

export const lineOf = ({ program, args, written }: Command): string => (written ?? [program.text, ...args]).join(' ');

/** What is known about one of a command's arguments. */
export const wordOf = ({ words }: Command, text: string): Word => words.find((word) => word.text === text) ?? { text };

/** A path as seen from a folder. Text only: it follows no links. */
export function pathFrom(folder: Word, path: Word): Word {
  if (folder.text.length + path.text.length > MAX_PATH_LENGTH)
    return { text: `$${path.text.slice(0, 100)}`, unknown: true };
  const text = slashed(path.text);
  if (/^(?:[/~]|[A-Z]:\/)/.test(text) || (path.unknown && /^[$`]/.test(text)))
    return { ...path, text: path.unknown ? text : posix.normalize(text) };
  // Joined apart from the `~`, so that `..` cannot remove it.
  const joined = folder.text.startsWith('~')
    ? `~/${posix.join('.', folder.text.slice(1), text)}`.replace(/\/\.$/, '')
    : posix.join(folder.text, text);
  return { ...path, text: joined, unknown: path.unknown || folder.unknown, glob: path.glob || folder.glob };
}

/** The text that a command gets on its standard input, where the command line spells it out. */
export function inputOf({ input, pipedFrom: from }: Pick<Command, 'input' | 'pipedFrom'>): string | undefined {
  if (input !== undefined || !from) return input;
  if (from.name === 'cat' && from.args.every((arg) => arg === '-')) return inputOf(from);
  if (from.name !== 'echo' && from.name !== 'printf') return undefined;
  const formatOnly = from.name === 'printf' && /^%s(?:\\[n0])?$/.test(from.args[0] ?? '');
  const shown = formatOnly ? from.args.slice(1) : from.args.filter((arg) => !/^-[neE]+$/.test(arg));
  return shown.join(formatOnly ? '\n' : ' ').replaceAll('\\n', '\n');
}
