import { existsSync } from 'node:fs';
import { join, relative, resolve, sep } from 'node:path';
import { realPath } from '../../base/system/project.ts';

export const isInside = (path: string, folder: string): boolean => path === folder || path.startsWith(folder + sep);

/** Turns references to the real project into references to its copy. */
export type Redirect = {
  from: string;
  to: string;
  /** A path inside the project becomes its twin; any other path stays. */
  path(path: string): string;
  /** The same for every mention of the project's path in a text. */
  text(text: string): string;
  /** As `text`, and also for paths that reach the project through a link. For arguments and variables. */
  words(text: string): string;
};

const ABSOLUTE_PATH = /(?<![\w.~/})-])\/[^\s:;,'"`=()<>|&]{1,1024}/g;

export function redirect(from: string, to: string): Redirect {
  const literal = from.replace(/[.*+?^${}()|[\]\\]/g, '\\$&');
  const mention = new RegExp(`(?<=^|[^\\w.~})-]|(?:^|\\s)-[A-Za-z])${literal}(?![\\w.@+~-])`, 'g');
  const path = (given: string): string => (isInside(given, from) ? join(to, relative(from, given)) : given);
  const text = (given: string): string => given.replace(mention, () => to);
  const throughLinks = (word: string): string => {
    const real = realPath(word);
    return isInside(real, from) ? path(real) + (word.endsWith('/') ? '/' : '') : word;
  };
  return { from, to, path, text, words: (given) => text(given).replace(ABSOLUTE_PATH, throughLinks) };
}

/** A relative path that leaves the project, such as ../venv/bin/python, would lead nowhere from the copy. */
export const anchorOutsidePaths = (text: string, cwd: string, root: string): string =>
  text.replace(/(?<![\w./])\.\.\/[\w@./+-]{1,1024}/g, (path) => {
    const full = resolve(cwd, path);
    return isInside(full, root) || isInside(root, full) || !existsSync(full) ? path : full;
  });
