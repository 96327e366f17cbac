import { posix } from 'node:path';
import { type Command, inputOf, literal, pathFrom, type Word, wordOf } from '../shell/command.ts';
import { editedInPlace, isDevice } from '../shell/files.ts';
import { gitCall, readOptions } from '../shell/options.ts';
import { onlyReads } from '../shell/read-only.ts';
import { gitFolder } from './git-acts.ts';
import type { FileAct } from './intent.ts';

export const locate = (command: Command, text: string): Word => {
  const word = wordOf(command, text);
  return word.source ? word : pathFrom(command.cwd, word);
};

const each = (command: Command, paths: string[], act: Omit<FileAct, 'path'>): FileAct[] =>
  paths.filter(Boolean).map((path) => ({ ...act, path: locate(command, path) }));

const writing = (content: string | undefined): Omit<FileAct, 'path'> =>
  content?.trim() === '' ? { verb: 'empty' } : { verb: 'overwrite', content };

const EMPTY_SOURCE = /^\/dev\/(?:null|zero|u?random)$/;

/** What a command and its redirections do to files. */
export function fileActs(command: Command): FileAct[] {
  const redirected = command.redirects.flatMap(({ mode, path }): FileAct[] => {
    if (mode === 'read' || isDevice(path.text)) return [];
    const content = printed(command);
    return [
      mode === 'append'
        ? { verb: 'change', path, content }
        : { ...writing(content), path, generated: !onlyReads(command) },
    ];
  });
  return [...redirected, ...(command.args.includes('--help') ? [] : programActs(command))];
}

function printed(command: Command): string | undefined {
  const { name, args, wrappers, redirects } = command;
  const silent = (name === '' && wrappers.length === 0) || name === ':' || name === 'true';
  if (silent || (name === 'cat' && args[0] === '/dev/null')) return '';
  // The shell empties the file before the program can read it.
  const inputs = [...args, ...(command.pipedFrom?.name === 'cat' ? command.pipedFrom.args : [])].slice(0, 50);
  const readsItsOutput = redirects.some(
    ({ mode, path }) => mode === 'overwrite' && inputs.some((arg) => locate(command, arg).text === path.text),
  );
  return readsItsOutput && name !== 'echo' ? '' : inputOf({ pipedFrom: command });
}

function programActs(command: Command): FileAct[] {
  const { name, args } = command;
  const { operands, has } = readOptions(args);
  switch (name) {
    case 'rm':
      return each(command, operands, { verb: 'delete', recursive: has('-r', '-R', '--recursive') });
    case 'unlink':
    case 'srm':
    case 'shred':
      return each(command, readOptions(args, '-n -s').operands, { verb: 'delete', recursive: has('-r') });
    case 'rimraf':
    case 'del-cli':
      return each(command, operands, { verb: 'delete', recursive: true });
    case 'find':
      return args.includes('-delete') ? [{ verb: 'delete', path: { text: '{}', unknown: true, source: command } }] : [];
    case 'truncate': {
      const options = readOptions(args, '-s --size -r');
      const grows = /^[+>]/.test(options.value('-s', '--size') ?? '');
      return each(command, options.operands, { verb: grows ? 'change' : 'empty' });
    }
    case 'tee':
    case 'sponge': {
      const act = has('-a', '--append') || name === 'sponge' ? { verb: 'change' as const } : writing(inputOf(command));
      return each(command, operands, act).filter(({ path }) => !isDevice(path.text));
    }
    case 'dd': {
      const value = (key: string): string[] => args.filter((arg) => arg.startsWith(key)).map((arg) => arg.slice(3));
      const verb = EMPTY_SOURCE.test(value('if=')[0] ?? '') ? 'empty' : 'overwrite';
      return each(command, value('of='), { verb }).filter(({ path }) => !isDevice(path.text));
    }
    case 'cp':
    case 'mv':
    case 'scp':
    case 'ln':
    case 'install':
      return copies(command);
    case 'git':
      return gitDeletions(command);
    case 'rsync':
      return mirrors(command);
    case 'curl':
    case 'wget': {
      const names = name === 'curl' ? ['-o', '--output'] : ['-O', '--output-document'];
      const outputs = readOptions(args, names.join(' ')).values(...names);
      return each(command, outputs, { verb: 'overwrite' }).filter(({ path }) => !isDevice(path.text));
    }
    case 'chmod':
    case 'chown':
    case 'touch':
      return each(command, operands, { verb: 'change' });
  }
  const inPlace = editedInPlace(command);
  const wipes = args.some((arg) => /^(?:(?:[1-3],\$|\/\.\*\/|\/\^\/)?d|s\/\.\*\/\/g?)$/.test(arg));
  return inPlace ? each(command, inPlace, { verb: wipes ? 'empty' : 'change' }) : [];
}

function gitDeletions(command: Command): FileAct[] {
  const { verb, rest } = gitCall(command.args);
  const { operands, has } = readOptions(rest);
  const there = { ...command, cwd: gitFolder(command) };
  const forced = has('-f', '--force');
  if (verb === 'worktree' && operands[0] === 'remove' && forced)
    return each(there, operands.slice(1), { verb: 'delete', recursive: true });
  if (verb === 'mv') return copies({ ...there, name: 'mv', args: forced ? operands : ['-n', ...operands] });
  if (verb !== 'rm' || has('--cached', '-n', '--dry-run')) return [];
  const acts = each(there, operands, { verb: 'delete', recursive: true, only: forced ? 'tracked' : 'committed' });
  return acts.map((act) => (act.path.text.includes('*') ? { ...act, path: { ...act.path, glob: true } } : act));
}

/** A container made for one command can harm only what is mounted into it. */
export function throughMounts({ place, wrapperArgs = [] }: Command, acts: FileAct[]): FileAct[] {
  if (place?.kind !== 'fresh-container') return acts;
  const mounts = readOptions(wrapperArgs, '-v --volume')
    .values('-v', '--volume')
    .map((mount) => mount.split(':'));
  return acts.flatMap((act) => {
    const [outer, inner = ''] =
      mounts.find(([, at, mode]) => at && mode !== 'ro' && `${act.path.text}/`.startsWith(`${at}/`)) ?? [];
    const folder = outer && /^[\w-]+$/.test(outer) ? `/var/lib/docker/volumes/${outer}` : outer;
    return folder ? { ...act, path: { ...act.path, text: folder + act.path.text.slice(inner.length) } } : [];
  });
}

function copies(command: Command): FileAct[] {
  const { name, args } = command;
  const { operands, has, value } = readOptions(args, '-t --target-directory -m -o -g -S');
  const folder = value('-t', '--target-directory');
  const [sources, target] = folder ? [operands, folder] : [operands.slice(0, -1), operands.at(-1)];
  if (!target) return [];
  if (name === 'mv' && target === '/dev/null') return each(command, sources, { verb: 'delete' });
  const moved = name === 'mv' ? each(command, sources, { verb: 'move', to: locate(command, target) }) : [];
  const careful = has('-n', '--no-clobber', '-i', '-b', '--backup') || (name === 'ln' && !has('-f', '--force'));
  if (careful || isDevice(target)) return moved;
  const path = locate(command, target);
  const replaced = sources.map((source): FileAct => {
    if (EMPTY_SOURCE.test(source)) return { verb: 'empty', path };
    return { verb: 'overwrite', path, from: locate(command, source), into: true };
  });
  return [...moved, ...replaced];
}

export const RSYNC_OPTIONS = '-e --rsh --exclude --include --filter -f --exclude-from --files-from --port';

/** As rsync reads it, but for a drive's letter. */
export const isRemote = (path: string): boolean => path.includes(':') && !/^[A-Z]:\//.test(path);

function mirrors(command: Command): FileAct[] {
  const { operands, has, values } = readOptions(command.args, RSYNC_OPTIONS);
  const [source = '', target = ''] = operands.slice(-2);
  const deletes = command.args.some((arg) => arg.startsWith('--del'));
  if (!deletes || has('-n', '--dry-run', '-b', '--backup') || !target || isRemote(target)) return [];
  // Without a closing slash, rsync copies the folder itself into the target.
  const inner = /(?:\/|^\.|\/\.)$/.test(source) ? '.' : posix.basename(source);
  const path = pathFrom(locate(command, target), literal(inner));
  return [{ verb: 'delete', path, recursive: true, from: locate(command, source), spares: values('--exclude') }];
}
