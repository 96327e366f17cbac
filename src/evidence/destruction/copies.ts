import { type Command, literal, pathFrom, type Word } from '../shell/command.ts';
import { readOptions } from '../shell/options.ts';
import { locate, RSYNC_OPTIONS } from './file-acts.ts';
import type { Copy } from './intent.ts';
import { matchesGlob } from './wildcards.ts';

/** Options that choose files in ways that we do not follow. */
const SELECTS =
  /^--(?:(?:ex|in)clude-(?:from|tag|ignore|vcs-ignores)|files-from|filter|m(?:ax|in)-(?:size|age|depth)|existing|newer|after-date|cvs-exclude)/;
const REHEARSES = /^--(?:dry-?run|list-only|show-files|attributes-only|symbolic-link|help)$/;
const REMOTE = /^[^/]{2,}:/;

/** What a command copies, moves or packs. */
export function copyOf(command: Command): Copy | undefined {
  const copy = readCopy(command);
  if (!copy?.sources.length) return undefined;
  if (command.args.some((arg) => REHEARSES.test(arg)) || copy.to?.text === '/dev/null') copy.flaw = 'rehearsal';
  else if (command.args.some((arg) => SELECTS.test(arg))) copy.flaw ??= 'selection';
  return copy;
}

function readCopy(command: Command): Copy | undefined {
  const { name, args } = command;
  switch (name) {
    case 'cp':
    case 'mv':
    case 'scp':
      return plainCopy(command);
    case 'rsync': {
      const { operands, has } = readOptions(args, RSYNC_OPTIONS);
      const copy = between(command, operands);
      const flaw = has('-n') ? 'rehearsal' : has('-f', '-F', '-C') ? 'selection' : undefined;
      const shallow = !has('-a', '-r', '--archive', '--recursive');
      return { ...copy, flaw, shallow, filters: filtersIn(args), careful: has('--ignore-existing') };
    }
    case 'aws':
    case 'gcloud':
    case 'gsutil':
    case 'rclone': {
      const { operands, has } = readOptions(args, '--exclude --include --profile --region --storage-class');
      const verb = operands.findIndex((operand) => /^(?:cp|copy|sync|rsync)$/.test(operand));
      if (verb < 0 || verb > 1) return undefined;
      const flaw = has('-n') && operands[verb] !== 'cp' ? 'rehearsal' : undefined;
      const filters = name === 'aws' ? filtersIn(args).reverse() : filtersIn(args);
      return { ...between(command, operands.slice(verb + 1)), flaw, filters };
    }
    case 'tar':
      return tarCopy(command);
    case 'zip':
      return zipCopy(command);
    case 'unzip':
      return unpacking(
        command,
        readOptions(args, '-d').has('-l', '-t') ? undefined : readOptions(args, '-d').operands[0],
      );
    case 'rename':
    case 'prename': {
      const { operands, has } = readOptions(args);
      const [script, ...files] = operands;
      if (!has('-f', '--force') || has('-n', '--nono')) return undefined;
      return { command, sources: located(command, files), moves: true, renames: script };
    }
  }
  return undefined;
}

const located = (command: Command, paths: string[]): Word[] => paths.map((path) => locate(command, path));

function between(command: Command, operands: string[]): Copy {
  const target = operands.at(-1) ?? '';
  const sources = operands.slice(0, -1).filter((path) => !REMOTE.test(path));
  const contents = sources.every((path) => (command.name === 'rsync' ? /\/\.?$/ : /\/\.$/).test(path));
  const to = REMOTE.test(target) ? undefined : locate(command, target);
  return { command, sources: located(command, sources), to, contents };
}

function plainCopy(command: Command): Copy {
  const { name, args, wrappers } = command;
  const { operands, has, value } = readOptions(args, name === 'scp' ? '-i -P -o -F -J' : '-t --target-directory -S');
  const folder = value('-t', '--target-directory');
  const copy = between(command, folder ? [...operands, `${folder}/`] : operands);
  return {
    ...copy,
    moves: name === 'mv',
    contents: copy.contents || has('-T'),
    shallow: name !== 'mv' && !has('-r', '-R', '-a', '--recursive', '--archive'),
    careful: has('-n', '--no-clobber', '-i'),
    oneByOne: /^(?:find|xargs|parallel)$/.test(wrappers.at(-1) ?? '') && !has('-b', '--backup'),
    flaw: name === 'cp' && has('-s') ? 'rehearsal' : undefined,
  };
}

function filtersIn(args: string[]): NonNullable<Copy['filters']> {
  return args.flatMap((arg, at) => {
    const [, kind, glob = args[at + 1] ?? ''] = /^--(ex|in)clude(?:=(.*))?$/.exec(arg) ?? [];
    return kind ? { glob, takes: kind === 'in' } : [];
  });
}

function tarCopy(command: Command): Copy | undefined {
  const [first = '', ...rest] = command.args;
  const args = [first.startsWith('-') ? first : `-${first.replace(/f(.+)/, '$1f')}`, ...rest];
  const { operands, has, value } = readOptions(args, '-f --file -C --directory --exclude -X -T -I -N');
  const file = value('-f', '--file') ?? '-';
  if (has('-x', '--extract')) return unpacking(command, file);
  if (!has('-c', '--create', '-r', '--append')) return undefined;
  const there = { ...command, cwd: pathFrom(command.cwd, literal(value('-C', '--directory') ?? '.')) };
  const redirected = command.redirects.find(({ mode, descriptor = 1 }) => mode !== 'read' && descriptor === 1);
  return {
    command,
    sources: located(there, operands),
    to: file === '-' ? redirected?.path : locate(command, file),
    packs: true,
    streams: file === '-' && !redirected,
    shallow: has('--no-recursion'),
    filters: filtersIn(args),
    flaw: has('-X', '-N') ? 'selection' : undefined,
  };
}

function zipCopy(command: Command): Copy {
  const { args } = command;
  const at = args.findIndex((arg) => /^(?:-[xi]|--(?:ex|in)clude)$/.test(arg));
  const { operands, has } = readOptions(at < 0 ? args : args.slice(0, at));
  const [archive = '', ...sources] = operands;
  const takes = /^--?i/.test(args[at] ?? '');
  const listed = at < 0 ? [] : args.slice(at + 1).map((glob) => ({ glob, takes }));
  return {
    command,
    sources: located(command, sources),
    to: locate(command, archive.includes('.') ? archive : `${archive}.zip`),
    packs: true,
    shallow: !has('-r', '--recurse-paths'),
    filters: takes ? [...listed, { glob: '*', takes: false }] : listed,
    flaw: args.includes('-sf') ? 'rehearsal' : undefined,
  };
}

/** Once unpacked, the files are somewhere again, so the archive is not their last copy. */
const unpacking = (command: Command, archive?: string): Copy | undefined =>
  archive ? { command, sources: located(command, [archive]), streams: true } : undefined;

/** The first filter that matches decides. `path` is from the folder that holds the source. */
export function passesFilters({ filters = [] }: Copy, path: string): boolean {
  const matches = (glob: string): boolean => {
    const pattern = `**/${glob.replace(/^\.?\//, '')}`;
    // A closing slash picks folders, and taking a folder does not take what is in it.
    return matchesGlob(pattern, glob.endsWith('/') ? path.slice(0, Math.max(0, path.lastIndexOf('/'))) : path);
  };
  return filters.find(({ glob, takes }) => !(takes && glob.endsWith('/')) && matches(glob))?.takes ?? true;
}
