// Windows has three shells in common use, and they agree on little: cmd, PowerShell and Git Bash.
import { shellQuote } from '../text/plain.ts';
import { type Env, variable, WINDOWS } from './platform.ts';
import { findProgram } from './spawn.ts';

/** What to spawn, with the option of Node's that goes with it. */
export type Invocation = { program: string; args: string[]; windowsVerbatimArguments?: boolean };

/** Git Bash sets MSYSTEM, and puts its `sh` on the PATH. */
const posixShell = (env: Env, windows: boolean): string | undefined =>
  windows ? variable(env, 'MSYSTEM', true) && findProgram('sh', env, true) : '/bin/sh';

/** cmd takes the rest of its command line as it stands, less one pair of quotes. */
const inCmd = (line: string, env: Env): Invocation => ({
  program: variable(env, 'ComSpec', true) || 'cmd.exe',
  args: ['/d', '/s', '/c', `"${line}"`],
  windowsVerbatimArguments: true,
});

/** A line that the user gave. On Windows, outside Git Bash, it goes to cmd, as an npm script does. */
export function inShell(line: string, env: Env, windows: boolean = WINDOWS): Invocation {
  const program = posixShell(env, windows);
  return program ? { program, args: ['-c', line] } : inCmd(line, env);
}

/** A line of ours that starts with a program's path, for `inShell`. To cmd, a forward slash there begins an option. */
export const withLocalProgram = (line: string, env: Env, windows: boolean = WINDOWS): string =>
  posixShell(env, windows) ? line : line.replace(/^\S+/, (program) => program.replaceAll('/', '\\'));

/** A hook's command, run as on Windows an agent would run it if it found no Git Bash. */
export function inPowerShellOrCmd(line: string, env: Env): Invocation {
  const program = findProgram('pwsh', env, true) ?? findProgram('powershell', env, true);
  return program ? { program, args: ['-NoProfile', '-NonInteractive', '-Command', line] } : inCmd(line, env);
}

/** PowerShell takes typographic quotes for plain ones. */
const powerShellQuote = (word: string): string =>
  /^[\w/][\w:./-]*$|^--?\w[\w-]*$/.test(word) ? word : `'${word.replace(/['\u2018-\u201b]/g, '$&$&')}'`;

/** A command for the user to paste: for PowerShell on Windows outside Git Bash, otherwise for a POSIX shell. */
export function commandToPaste(argv: string[], folder: string | undefined, env: Env, windows = WINDOWS): string {
  const [quote, then] = posixShell(env, windows) ? [shellQuote, ' && '] : [powerShellQuote, '; '];
  return [...(folder ? [['cd', folder]] : []), argv].map((words) => words.map(quote).join(' ')).join(then);
}

/** npm installs a program on Windows as a batch file, whose command line ends at the first line break. */
export const argumentsFor = (program: string, args: string[], windows: boolean = WINDOWS): string[] =>
  windows && /\.(?:cmd|bat)$/i.test(program) ? args.map((arg) => arg.replace(/[\r\n]+/g, ' ')) : args;
