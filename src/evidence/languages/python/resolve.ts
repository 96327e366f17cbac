import { posix } from 'node:path';
import { foldersAbove } from '../../code/resolve.ts';
import type { Language } from '../language.ts';

const { dirname, join } = posix;

export const resolver: Language['resolver'] = ({ files, folders, first }) => {
  const pythonRoots = folders
    .filter((folder) => files.has(join(folder, '__init__.py')) && !files.has(join(folder, '../__init__.py')))
    .map(dirname);

  function resolve(importer: string, module: string): string[] {
    const dots = /^\.*/.exec(module)?.[0].length ?? 0;
    const bases = dots ? [join(importer, '../'.repeat(dots))] : [...foldersAbove(importer), 'src', ...pythonRoots];
    const path = module.slice(dots).replaceAll('.', '/');
    return first(bases.flatMap((base) => [`${join(base, path)}.py`, join(base, path, '__init__.py')]));
  }

  return {
    resolve,
    neighbours: (path) => foldersAbove(path).flatMap((folder) => first([join(folder, 'conftest.py')])),
  };
};
