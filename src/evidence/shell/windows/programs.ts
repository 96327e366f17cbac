/** The commands built into cmd, and the copying programs that come with Windows. */
import { posix } from 'node:path';
import { literal, type Word } from '../command.ts';
import { ALL_LEVELS, listing } from './listing.ts';
import { makingRoomFor, removal, type Step, step, writing } from './steps.ts';
import { asPath, below, withDotFiles } from './values.ts';

const SWITCHES = /^(?:\/(?:-?[a-z?]|a:?[-a-z]{1,6}|o:?[-a-z]{1,3}))+$/i;

export function readSwitches(words: Word[]): { paths: Word[]; has(pattern: string): boolean } {
  const given = words.flatMap(({ text }) => (SWITCHES.test(text) ? text.toLowerCase().split('/') : []));
  return {
    paths: words.filter(({ text }) => text && !SWITCHES.test(text)).map((word) => asPath(word)),
    has: (pattern) => given.some((name) => new RegExp(`^(?:${pattern})$`).test(name)),
  };
}

/** Undefined for any other program. */
export function windowsSteps(name: string, words: Word[], cwd: Word): Step[] | undefined {
  const { paths, has } = readSwitches(words);
  const [first, second] = paths;
  if (has('\\?')) return undefined;
  switch (name) {
    case 'del':
    case 'erase':
      return [
        removal(
          paths.flatMap((path) => deleted(path, has('s'), cwd)),
          has('s'),
        ),
      ];
    case 'rd':
    case 'rmdir':
      // It takes no wildcards.
      return [step(has('s') ? 'rm -r' : 'rmdir', ...paths.filter(({ glob }) => !glob))];
    case 'copy':
      if (first?.text.toLowerCase() === 'nul' && second) return [writing(second, '')];
      return [step(has('-y') || paths.length > 2 ? 'cp -n' : 'cp', ...paths, ...(second ? [] : [literal('.')]))];
    case 'move':
      return [step(has('-y') ? 'mv -n' : 'mv', ...paths, ...(second ? [] : [literal('.')]))];
    case 'ren':
    case 'rename':
      return first && second && [renaming(first, second)];
    case 'xcopy':
      if (!first || !second || has('l')) return undefined;
      return has('[se]')
        ? [makingRoomFor(second), step('cp -r', first.glob ? first : below(first, '.'), second)]
        : [step('cp', first, second)];
    case 'robocopy':
      return robocopy(words);
    case 'cd':
    case 'chdir':
    case 'pushd': {
      // The name of the folder needs no quotes.
      const folder = first && { ...first, text: paths.map(({ text }) => text).join(' ') };
      return [folder ? step(name === 'pushd' ? name : 'cd', folder) : step('pwd')];
    }
    case 'md':
    case 'mkdir':
      return [step('mkdir -p', ...paths)];
    case 'type':
      return [first?.text.toLowerCase() === 'nul' ? step('true') : step('cat', ...paths)];
    case 'dir':
      return [step('ls', ...paths)];
    case 'findstr':
      return [step('grep', ...paths)];
    case 'where':
    case 'tasklist':
      return [step(name === 'where' ? 'which' : 'ps')];
  }
  return undefined;
}

export const renaming = (path: Word, name: Word): Step =>
  step('mv -n', path, { ...name, text: posix.join(posix.dirname(path.text), name.text) });

/** A folder, or everything in one, as far as its name shows. */
const isWhole = ({ text, source }: Word): boolean => !source && /^(?:\*|\.{1,2}|[^.*?]*)$/.test(posix.basename(text));

/** `del` takes the files of a folder that it is given, and with `/s` what matches in every folder below. */
function deleted(path: Word, everywhere: boolean, cwd: Word): Word[] {
  if (path.source) return [path];
  if (everywhere && path.glob && !isWhole(path))
    return [listing(path, { depth: ALL_LEVELS, tests: ['-type', 'f'] }, cwd)];
  return isWhole(path) && !path.glob && !everywhere
    ? [path, ...withDotFiles(below(path, '*'), false)]
    : withDotFiles(path, false);
}

function robocopy(words: Word[]): Step[] | undefined {
  const paths: Word[] = [];
  const left: string[] = [];
  const options: string[] = [];
  for (const word of words) {
    const option = /^\/([a-z]+)(?:\+?:.*)?$/i.exec(word.text)?.[1]?.toLowerCase();
    if (option && word.text !== '/tmp') options.push(option);
    else if (/^x[df]$/.test(options.at(-1) ?? '')) left.push(posix.basename(asPath(word).text));
    else paths.push(asPath(word));
  }
  const has = (...names: string[]): boolean => names.some((name) => options.includes(name));
  const [source, target, ...only] = paths;
  if (!source || !target || has('l')) return undefined;
  const flags = [
    ...(has('mir', 'e', 's') ? ['-a'] : []),
    ...(has('mir', 'purge') && !has('xx') && only.length === 0 ? ['--delete'] : []),
    ...left.map((name) => `--exclude=${name}`),
    ...(only.length ? [...only.map(({ text }) => `--include=${text}`), '--exclude=*'] : []),
  ];
  const from = below(source, flags.includes('-a') || flags.includes('--delete') ? '' : '*');
  return [step('mkdir -p', target), step('rsync', ...flags.map(literal), from, target)];
}
