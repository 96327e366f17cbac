import { posix } from 'node:path';
import { parse as parseJsonc } from 'jsonc-parser';
import { asArray, asObject, asString, asText, parseJson } from '../../base/text/json.ts';
import { type Language, languageOf } from '../languages/names.ts';

const { basename, dirname, join } = posix;
const SCRIPT_ENDINGS = ['.ts', '.tsx', '.mts', '.cts', '.js', '.jsx', '.mjs', '.cjs'];

/** A project's files, by path from its root with forward slashes. */
export type Sources = {
  paths: readonly string[];
  read(path: string): string | undefined;
  /** Where this holds, `test_split` and `TestConnection` are functions like any other. */
  holdsNoTests?(path: string): boolean;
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

export function resolverFor(sources: Sources): Resolver {
  const files = new Set(sources.paths);
  const first = (candidates: string[]): string[] => candidates.filter((path) => files.has(path)).slice(0, 1);
  const byFolder = new Map<string, string[]>();
  for (const path of sources.paths.filter(languageOf)) {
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
  const packages = manifests('package.json', (text) => asString(asObject(parseJson(text)).name));
  const goModules = manifests('go.mod', (text) => /^module[ \t]+(\S+)/m.exec(text)?.[1]);
  const crates = manifests('Cargo.toml', (text) => /^name *= *"([^"\n]+)"/m.exec(text)?.[1]?.replaceAll('-', '_'));
  const pythonRoots = [...byFolder.keys()]
    .filter((folder) => files.has(join(folder, '__init__.py')) && !files.has(join(folder, '../__init__.py')))
    .map(dirname);
  const under = (known: [string, string][], module: string): [folder: string, rest: string] | undefined => {
    const found = known.find(([name]) => `${module}/`.startsWith(`${name}/`));
    return found && [found[1], module.slice(found[0].length + 1)];
  };

  function script(path: string): string[] {
    const stem = path.replace(/\.[cm]?jsx?$/, '');
    const spellings = [stem, join(path, 'index')].flatMap((base) => SCRIPT_ENDINGS.map((ending) => base + ending));
    return first([path, ...spellings]);
  }

  const compilerOptions = new Map<string, Record<string, unknown>>();
  function aliased(importer: string, module: string): string[] {
    const names = ['tsconfig.json', 'tsconfig.base.json', 'jsconfig.json'];
    const configs = foldersAbove(importer).flatMap((folder) => names.map((name) => join(folder, name)));
    return configs
      .filter((config) => files.has(config))
      .flatMap((config) => {
        const options =
          compilerOptions.get(config) ?? asObject(asObject(parseJsonc(sources.read(config) ?? '')).compilerOptions);
        compilerOptions.set(config, options);
        const targets = Object.entries(asObject(options.paths)).flatMap(([pattern, paths]) => {
          const prefix = pattern.replace(/\*$/, '');
          if (prefix === pattern ? module !== pattern : !module.startsWith(prefix)) return [];
          return asArray(paths).map((path) => asText(path).replace('*', () => module.slice(prefix.length)));
        });
        return [...targets, ...(options.baseUrl ? [module] : [])].map((target) =>
          join(dirname(config), asText(options.baseUrl), target),
        );
      });
  }

  function javascript(importer: string, module: string): string[] {
    if (module.startsWith('.')) return script(join(dirname(importer), module).replace(/\/$/, ''));
    const candidates = aliased(importer, module);
    const [folder, rest] = under(packages, module) ?? [];
    if (folder !== undefined) {
      const { main, exports } = asObject(parseJson(sources.read(join(folder, 'package.json')) ?? ''));
      const entry = rest || asText(exports) || asText(asObject(exports)['.']) || asText(main) || 'index';
      const unbuilt = join('src', entry.replace(/^(?:\.\/)?(?:dist|lib|build)\//, ''));
      candidates.push(join(folder, entry), join(folder, unbuilt));
    }
    return candidates.flatMap(script).slice(0, 1);
  }

  function python(importer: string, module: string): string[] {
    const dots = /^\.*/.exec(module)?.[0].length ?? 0;
    const bases = dots ? [join(importer, '../'.repeat(dots))] : [...foldersAbove(importer), 'src', ...pythonRoots];
    const path = module.slice(dots).replaceAll('.', '/');
    return first(bases.flatMap((base) => [`${join(base, path)}.py`, join(base, path, '__init__.py')]));
  }

  function go(_importer: string, module: string): string[] {
    const found = under(goModules, module);
    return found ? inFolder(join(...found), '.go').filter((path) => !path.endsWith('_test.go')) : [];
  }

  function rust(importer: string, module: string): string[] {
    const [head = '', ...rest] = module.split('::');
    const isRoot = /(?:^|\/)(?:(?:mod|lib|main)|(?:tests|bin|examples)\/[^/]+)\.rs$/.test(importer);
    const own = isRoot ? dirname(importer) : importer.slice(0, -'.rs'.length);
    const crate = foldersAbove(importer).find((folder) => first([join(folder, 'lib.rs'), join(folder, 'main.rs')])[0]);
    const other = under(crates, head);
    const known = new Map([
      ['self', own],
      ['super', dirname(own)],
      ['crate', crate ?? own],
    ]);
    const starts = other ? [join(other[0], 'src')] : [known.get(head) ?? join(own, head)];
    // An inline module says `super` for its own file, and `use crate::a;` makes `a::f` a path from the crate's root.
    if (head === 'super') starts.push(own);
    else if (!other && !known.has(head)) starts.push(join(crate ?? own, head));
    return starts.flatMap((start) => {
      const path = join(start, ...rest.map((part) => (part === 'super' ? '..' : part)));
      return first([`${path}.rs`, ...['mod.rs', 'lib.rs', 'main.rs'].map((name) => join(path, name))]);
    });
  }

  const javaPackage = (path: string): string[] =>
    [...byFolder.keys()].filter((folder) => `/${folder}`.endsWith(`/${path}`)).flatMap((dir) => inFolder(dir, '.java'));

  function java(_importer: string, module: string): string[] {
    const parts = module.split('.');
    const type = parts.findIndex((part) => /^[A-Z]/.test(part));
    if (type < 0) return javaPackage(parts.join('/'));
    return javaPackage(parts.slice(0, type).join('/')).filter((path) => basename(path, '.java') === parts[type]);
  }

  function neighbours(path: string): string[] {
    const language = languageOf(path);
    if (language === 'go') return inFolder(dirname(path), '.go');
    if (language === 'python') return foldersAbove(path).flatMap((folder) => first([join(folder, 'conftest.py')]));
    if (language !== 'java') return [];
    const name = /^package[ \t]+([\w.]+)/m.exec(sources.read(path) ?? '')?.[1];
    const twin = dirname(path).replace('src/test/', 'src/main/');
    return name ? java(path, name) : [dirname(path), twin].flatMap((folder) => inFolder(folder, '.java'));
  }

  const readers: Record<Language, Resolver['resolve']> = {
    javascript,
    typescript: javascript,
    tsx: javascript,
    python,
    go,
    rust,
    java,
  };
  return {
    neighbours,
    resolve(importer, module) {
      const language = languageOf(importer);
      return language ? readers[language](importer, module) : [];
    },
  };
}
