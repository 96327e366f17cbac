import { existsSync } from 'node:fs';
import { fromNative, join, relative, resolve, toNative } from '../../base/system/path.ts';
import { WINDOWS } from '../../base/system/platform.ts';
import { realPath } from '../../base/system/project.ts';

export const isInside = (path: string, folder: string): boolean => path === folder || path.startsWith(`${folder}/`);

/** Turns references to the real project into references to its copy. */
export type Redirect = {
  from: string;
  to: string;
  /** A path inside the project becomes its twin; any other path stays. */
  path(path: string): string;
  /** The same for every mention of the project's path in a text. */
  text(text: string): string;
  /** The other way, for what a command printed. */
  back(text: string): string;
  /** As `text`, and also for paths that reach the project through a link. For arguments and variables. */
  words(text: string): string;
};

const ABSOLUTE_PATH = /(?<![\w.~/})-])\/[^\s:;,'"`=()<>|&]{1,1024}/g;
const WINDOWS_PATH = /(?<![\w/])[a-z]:[\\/][^\s:;,'"`=()<>|&]{1,1024}/gi;

/** How a path on Windows gets written: as we do, as the system does, in a string's quotes, and in Git Bash. */
const WINDOWS_SPELLINGS: ((path: string) => string)[] = [
  (path) => path,
  (path) => path.replaceAll('/', '\\'),
  (path) => path.replaceAll('/', '\\\\'),
  (path) => path.replace(/^([A-Z]):/, (_, drive: string) => `/${drive.toLowerCase()}`),
];

/** Puts one folder for another in a text, each time in the spelling that it finds. */
function replacer(from: string, to: string, windows: boolean, bounds: [string, string]): (text: string) => string {
  const spellings = WINDOWS_SPELLINGS.slice(0, windows ? undefined : 1).map((spell) => {
    const literal = spell(from).replace(/[.*+?^${}()|[\]\\]/g, '\\$&');
    return { mention: new RegExp(bounds.join(literal), windows ? 'gi' : 'g'), twin: spell(to) };
  });
  return (text) => spellings.reduce((rest, { mention, twin }) => rest.replace(mention, () => twin), text);
}

export function redirect(from: string, to: string, windows: boolean = WINDOWS): Redirect {
  const path = (given: string): string => (isInside(given, from) ? join(to, relative(from, given)) : given);
  const text = replacer(from, to, windows, ['(?<=^|[^\\w.~})-]|(?:^|\\s)-[A-Za-z])', '(?![\\w.@+~-])']);
  const throughLinks = (word: string): string => {
    const real = realPath(word);
    if (!isInside(real, from)) return word;
    const twin = path(real) + (fromNative(word).endsWith('/') ? '/' : '');
    return word.includes('\\') ? toNative(twin) : twin;
  };
  const words = (given: string): string => text(given).replace(windows ? WINDOWS_PATH : ABSOLUTE_PATH, throughLinks);
  return { from, to, path, text, words, back: replacer(to, from, windows, ['', '']) };
}

const LEADS_UP = WINDOWS ? /(?<![\w./\\])\.\.[\\/][\w@./\\+-]{1,1024}/g : /(?<![\w./])\.\.\/[\w@./+-]{1,1024}/g;

/** A relative path that leaves the project, such as ../venv/bin/python, would lead nowhere from the copy. */
export const anchorOutsidePaths = (text: string, cwd: string, root: string): string =>
  text.replace(LEADS_UP, (path) => {
    const full = resolve(cwd, path);
    return isInside(full, root) || isInside(root, full) || !existsSync(full)
      ? path
      : path.includes('\\')
        ? toNative(full)
        : full;
  });
