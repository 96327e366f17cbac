import { posix } from 'node:path';
import type { Language } from '../languages/language.ts';
import { filesOf, isCode } from '../languages/names.ts';

const { basename, dirname } = posix;

/** A project's files, by path from its root with forward slashes. */
export type Sources = {
  paths: readonly string[];
  read(path: string): string | undefined;
  /** Where this holds, `test_split` and `TestConnection` are functions like any other. */
  holdsNoTests?(path: string): boolean;
};

/** What a language is given to resolve its imports. */
export type Project = {
  sources: Sources;
  files: Set<string>;
  /** The folders that hold code. */
  folders: string[];
  /** The first of these that exists, as a list. */
  first(candidates: string[]): string[];
  inFolder(folder: string, ending: string): string[];
  /** The packages that files of this name declare, longest name first. */
  manifests(file: string, nameIn: (text: string) => string | undefined): [name: string, folder: string][];
};

export type Resolver = {
  /** The project's files that make up the module which `importer` names. None for a library. */
  resolve(importer: string, module: string): string[];
  /** Files whose names are visible without an import: the rest of a Go or Java package, and conftest.py. */
  neighbours(path: string): string[];
};

export function foldersAbove(path: string): string[] {
  const folder = dirname(path);
  return folder === '.' || folder === '/' ? [folder] : [folder, ...foldersAbove(folder)];
}

export function resolverFor(sources: Sources, languages: readonly Language[]): Resolver {
  const files = new Set(sources.paths);
  const first = (candidates: string[]): string[] => candidates.filter((path) => files.has(path)).slice(0, 1);
  const byFolder = new Map<string, string[]>();
  for (const path of sources.paths.filter(isCode)) {
    const known = byFolder.get(dirname(path));
    if (known) known.push(path);
    else byFolder.set(dirname(path), [path]);
  }
  const inFolder = (folder: string, ending: string): string[] =>
    (byFolder.get(folder) ?? []).filter((path) => path.endsWith(ending));
  const manifests = (file: string, nameIn: (text: string) => string | undefined): [name: string, folder: string][] =>
    sources.paths
      .filter((path) => basename(path) === file)
      .map((path): [string, string] => [nameIn(sources.read(path) ?? '') ?? '', dirname(path)])
      .filter(([name]) => name)
      .sort(([a], [b]) => b.length - a.length);
  const project: Project = { sources, files, folders: [...byFolder.keys()], first, inFolder, manifests };
  const resolvers = new Map(languages.map((language) => [language.files, language.resolver(project)]));
  const resolverOf = (path: string) => {
    const kind = filesOf(path);
    return kind && resolvers.get(kind);
  };
  return {
    resolve: (importer, module) => resolverOf(importer)?.resolve(importer, module) ?? [],
    neighbours: (path) => resolverOf(path)?.neighbours?.(path) ?? [],
  };
}

/** The folder of the package that a module is in, and the rest of its path. */
export const under = (known: [string, string][], module: string): [folder: string, rest: string] | undefined => {
  const found = known.find(([name]) => `${module}/`.startsWith(`${name}/`));
  return found && [found[1], module.slice(found[0].length + 1)];
};
