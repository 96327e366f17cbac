import { basename, dirname } from 'node:path';
import { entriesOf } from '../../../base/system/git.ts';
import { toBytes } from '../../../base/text/names.ts';
import { locate } from '../../../evidence/destruction/file-acts.ts';
import { gitFolder } from '../../../evidence/destruction/git-acts.ts';
import { matchesAny, matchesWildcard } from '../../../evidence/destruction/wildcards.ts';
import { type Command, inputOf, literal, pathFrom, type Word } from '../../../evidence/shell/command.ts';
import { gitCall, readOptions } from '../../../evidence/shell/options.ts';
import type { Disk } from './disk.ts';
import { emulateFind } from './emulate-find.ts';
import { changesIn } from './stock.ts';

const MAX_MATCHES = 5000;
const MAX_PIPE_LENGTH = 10;
/** They reorder, shorten or reshape a list of names. Taking all the names errs on the careful side. */
const PASSES_NAMES = /^(?:sort|uniq|head|tail|tr|cut|awk|sed|tee)$/;

/** The paths that a word stands for, worked out without running anything. Undefined where that cannot be done. */
export function pathsOf(word: Word, cwd: Word, disk: Disk): string[] | undefined {
  if (word.source) return namesFrom(word.source, disk, 0)?.map((name) => pathFrom(cwd, literal(name)).text);
  let { text } = word;
  if (word.unknown) {
    // Only a variable that the text leaves alone is looked up; the agent's shell has the hook's environment.
    const fill = (written: string, plain?: string, braced?: string, otherwise?: string): string =>
      disk.live.host.env[plain ?? braced ?? ''] || otherwise || written;
    const top = /\$\(git rev-parse --show-toplevel\)/;
    text = text
      .replace(/\$(\w+)|\$\{(\w+)(?::?-([^{}]{0,200}))?\}/g, fill)
      .replace(top, () => disk.repositoryOf(disk.absolute(cwd.text)) ?? '$');
    if (/[$`{]/.test(text)) return undefined;
    text = pathFrom(cwd, literal(text)).text;
  }
  return word.glob ? expandGlob(text, disk) : asOnDisk(text, disk);
}

/** A byte that is not UTF-8, as in `$'caf\xe9'`, reaches us as U+FFFD. These are the names that would read so. */
function asOnDisk(path: string, disk: Disk): string[] {
  if (!path.includes('\ufffd')) return [path];
  const found = asOnDisk(dirname(path), disk).flatMap((folder) =>
    disk
      .list(disk.absolute(folder))
      .flatMap(({ name }) => (toBytes(name).toString() === basename(path) ? `${folder}/${name}` : [])),
  );
  return found.length ? found : [path];
}

function matchesName(pattern: string, name: string): boolean {
  if (name.startsWith('.') && !pattern.startsWith('.')) return false;
  const [, kind, choices] = /^([!@])\((.*)\)$/.exec(pattern) ?? [];
  return choices === undefined ? matchesWildcard(pattern, name) : matchesAny(choices, name) === (kind === '@');
}

function expandGlob(pattern: string, disk: Disk): string[] {
  const [first = '', ...parts] = disk.absolute(pattern).split('/');
  let found = [first];
  for (const part of parts) {
    found = found
      .flatMap((folder) => {
        if (!/[*?[(]/.test(part) || disk.stat(`${folder}/${part}`)) return `${folder}/${part}`;
        return disk.list(`${folder}/`).flatMap(({ name }) => (matchesName(part, name) ? `${folder}/${name}` : []));
      })
      .slice(0, MAX_MATCHES);
  }
  return found.filter((path) => (pattern.endsWith('/') ? disk.stat(path)?.isDirectory() : disk.stat(path)));
}

/** The names that a command would print, one to a line. */
function namesFrom(command: Command, disk: Disk, depth: number): string[] | undefined {
  const { name, args, pipedFrom, cwd, place } = command;
  if (place || cwd.unknown || depth > MAX_PIPE_LENGTH) return undefined;
  const operands = (texts: string[]): string[] =>
    texts.flatMap((text) => {
      const word = locate(command, text);
      return word.source ? [] : (pathsOf(word, cwd, disk) ?? []);
    });
  if (name === 'find') return emulateFind(command, disk, (text) => operands([text]));
  if (name === 'git') return namesFromGit(command, disk);
  if (name === 'echo' || name === 'printf')
    return operands(inputOf({ pipedFrom: command })?.split(/\s+/).filter(Boolean) ?? []);
  if (name === 'cat' && !pipedFrom)
    return operands(args).flatMap((path) => disk.read(disk.absolute(path))?.split(/\r?\n/).filter(Boolean) ?? []);
  if (name === 'ls') {
    const options = readOptions(args);
    return operands(options.operands.length ? options.operands : ['.']).flatMap((path) => {
      if (options.has('-d') || !disk.stat(disk.absolute(path))?.isDirectory()) return path;
      const names = disk.list(disk.absolute(path)).map((entry) => entry.name);
      return names.filter((entry) => !entry.startsWith('.') || options.has('-a', '-A'));
    });
  }
  // A filter on git's status letters, as in `grep '^??'`, picks the untracked files or the others.
  const letters = args.find((arg) => /^\/?\^[ ?MAD.\\]+(?:$|\/)/.test(arg));
  if (letters && pipedFrom?.name === 'git')
    return namesFromGit(pipedFrom, disk, letters.includes('?') !== args.includes('-v'));
  const incoming = pipedFrom && namesFrom(pipedFrom, disk, depth + 1);
  if (/^(?:e?grep|rg)$/.test(name)) return grep(command, incoming, disk, operands);
  return PASSES_NAMES.test(name) ? incoming : undefined;
}

/** Understands alternatives, anchors, `.` and `.*`, which is what file lists are filtered with. */
function grep(
  { args, name }: Command,
  incoming: string[] | undefined,
  disk: Disk,
  locateAll: (texts: string[]) => string[],
): string[] | undefined {
  const { operands, has, values } = readOptions(args, '-e');
  const written = has('-e') ? values('-e') : operands.splice(0, 1);
  const patterns = written.flatMap((pattern) => pattern.replace(/^\((.*)\)$/, '$1').split(/\\?\|/));
  if (patterns.some((pattern) => /[(){+]|\\[^./]|[^.]\*/.test(pattern))) return undefined;
  const fold = (text: string): string => (has('-i') ? text.toLowerCase() : text);
  const wildcards = patterns.map((pattern) =>
    fold(
      `*${pattern}*`
        .replace(/^\*\^|\$\*$/g, '')
        .replace(/\\(.)|\.\*?/g, (all, escaped) => escaped ?? (all === '.' ? '?' : '*')),
    ),
  );
  const matches = (line: string): boolean =>
    wildcards.some((wildcard) => matchesWildcard(wildcard, fold(line.slice(0, 500))));
  if (incoming) return incoming.filter((line) => matches(line) !== has('-v'));
  if (!has('-l', '--files-with-matches') || has('--include', '-g', '--glob', '-t')) return undefined;
  const below = (path: string): string[] =>
    disk.isExpendable(path) || basename(path) === '.git'
      ? []
      : disk.stat(path)?.isDirectory()
        ? disk.list(path).flatMap((entry) => below(`${path}/${entry.name}`))
        : [path];
  const files = locateAll(operands.length || name !== 'rg' ? operands : ['.']).flatMap((path) =>
    below(disk.absolute(path)),
  );
  return files.slice(0, MAX_MATCHES).filter((path) => !disk.late && disk.read(path)?.split('\n').some(matches));
}

function namesFromGit(command: Command, disk: Disk, untracked?: boolean): string[] | undefined {
  const { verb, rest } = gitCall(command.args);
  const { operands, has, dashesAt, value } = readOptions(rest);
  const cwd = disk.real(gitFolder(command).text, true);
  const top = disk.repositoryOf(cwd);
  if (!top || !disk.stat(cwd)) return undefined;
  if (verb === 'ls-files') {
    const known = [
      '-o',
      '--others',
      '-m',
      '--modified',
      '-i',
      '--ignored',
      '-c',
      '--cached',
      '-d',
      '--deleted',
      '--exclude-standard',
      '--directory',
    ];
    const output = disk.ask(cwd, ['ls-files', '-z', ...known.filter((flag) => has(flag)), '--', ...operands]);
    return output === undefined ? undefined : entriesOf(output);
  }
  if (verb !== 'status' && !(verb === 'diff' && has('--name-only'))) return undefined;
  const paths =
    dashesAt === undefined ? operands.filter((path) => disk.stat(`${cwd}/${path}`)) : operands.slice(dashesAt);
  const filter = value('--diff-filter') ?? '';
  const listed = ({ index, tree }: { index: string; tree: string }): boolean => {
    if (/^[A-Z]+$/.test(filter) && !filter.includes(index) && !filter.includes(tree)) return false;
    if (untracked !== undefined) return untracked === (tree === '?');
    if (verb === 'status' || operands.length > paths.length) return true;
    return (has('--cached', '--staged') ? index : tree) !== ' ';
  };
  return changesIn(disk, cwd, paths, verb === 'status')
    ?.filter(listed)
    .map(({ path }) => path.slice(top.length + 1));
}
