import { type Command, pathFrom, type Word, wordOf } from './command.ts';
import { gitCall, readOptions } from './options.ts';

const SHOWS_FILES = ['cat', 'head', 'tail', 'nl', 'bat', 'less', 'more', 'tac'];
const CHANGES_OPERANDS = ['rm', 'unlink', 'rmdir', 'mv', 'touch', 'tee', 'truncate', 'shred'];
const CHANGES_LAST_OPERAND = ['cp', 'ln', 'install'];
/** Code on the command line that opens a file for writing. */
const CODE_WRITES = /\bopen\([^()\n]{1,200},\s*['"][wa]|\.write_(?:text|bytes)\(|\b(?:write|append)File(?:Sync)?\(/;

export const isDevice = (path: string): boolean => /^\/dev\/(?:null|std(?:out|err)|tty|fd\/\d+)$/.test(path);

const located = (command: Command, paths: string[]): Word[] =>
  paths.map((path) => pathFrom(command.cwd, wordOf(command, path)));

/** The files of `sed -i` and `perl -i`; undefined for any other command. */
export function editedInPlace({ name, args }: Command): string[] | undefined {
  if (!/^(?:g?sed|perl)$/.test(name) || !args.some((arg) => /^-[nprEla0]*i|^--in-place/.test(arg))) return undefined;
  const rest = args.filter((arg) => arg !== '').map((arg) => (/^-[nprEla0]*i(?!e$)/.test(arg) ? '-i' : arg));
  const options = readOptions(rest, '-e -f --expression');
  return options.operands.slice(options.has('-e', '-f', '--expression') ? 0 : 1);
}

/** The files whose text a command shows. */
export function filesRead(command: Command): Word[] {
  const { name, args } = command;
  if (SHOWS_FILES.includes(name))
    return located(command, readOptions(args, name === 'head' || name === 'tail' ? '-n -c' : '').operands);
  return name === 'sed' && !editedInPlace(command) ? located(command, readOptions(args).operands.slice(1)) : [];
}

/** The files that a program plainly changes: empty where it names none, undefined where it is no such program. */
export function filesWritten(command: Command): Word[] | undefined {
  const { name, args, input = '' } = command;
  const inPlace = editedInPlace(command);
  if (inPlace) return located(command, inPlace);
  if (CHANGES_OPERANDS.includes(name))
    return located(command, readOptions(args, name === 'truncate' ? '-s' : '').operands);
  if (CHANGES_LAST_OPERAND.includes(name)) return located(command, readOptions(args).operands.slice(-1));
  if (name === 'git') return gitWrites(command);
  if (/^(?:patch|apply_?patch)$/.test(name) || (name === 'find' && args.includes('-delete'))) return [];
  return /^(?:python[\d.]*|node)$/.test(name) && CODE_WRITES.test(`${args.join(' ')}\n${input}`) ? [] : undefined;
}

/** Without `--`, git itself looks at the files to tell a path from a branch. */
const looksLikePath = (name: string): boolean =>
  /^\.{1,2}(?:\/|$)|\/$|\*|\.[A-Za-z]\w{0,5}$/.test(name) && !/\d\.x$/.test(name);

function gitWrites(command: Command): Word[] | undefined {
  const { verb, rest } = gitCall(command.args);
  const { operands, dashesAt, has } = readOptions(rest, '-s --source -b -B -m');
  if (verb === 'checkout') {
    const paths = dashesAt === undefined ? operands.filter(looksLikePath) : operands.slice(dashesAt);
    return paths.length ? located(command, paths) : undefined;
  }
  if (verb === 'restore' && has('--staged', '-S') && !has('--worktree', '-W')) return undefined;
  if (verb === 'restore' || verb === 'mv' || (verb === 'rm' && !has('--cached'))) return located(command, operands);
  if (verb === 'stash') return /^(?:list|show|drop|clear)$/.test(operands[0] ?? '') ? undefined : [];
  if (verb === 'reset') return has('--hard', '--merge', '--keep') ? [] : undefined;
  return (verb === 'apply' || verb === 'clean') && !has('--check', '--stat', '-n', '--dry-run') ? [] : undefined;
}
