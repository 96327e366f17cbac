import { posix } from 'node:path';
import type { CodeGraph } from '../code/graph.ts';
import { languageOf } from '../syntax/language.ts';
import { asObject, asText, parseJson } from '../text/json.ts';
import { isAside } from './sources.ts';

const { basename, dirname, join } = posix;
const TOOLING = /(?:^|\/)(?:scripts?|tools?|hack|xtask|interop|ci|build)\//;
const HAS_MAIN: Record<string, RegExp> = {
  python: /^if __name__\s*==/m,
  go: /^func main\(\)/m,
  rust: /^(?:pub )?(?:async )?fn main\(/m,
  java: /\bstatic\s+void\s+main\s*\(/,
};

const stringsIn = (value: unknown): string[] =>
  typeof value === 'string'
    ? [value]
    : value && typeof value === 'object'
      ? Object.values(value).flatMap(stringsIn)
      : [];

/** A manifest names built files, so the source of each is looked for first. */
function fromPackageJson(graph: CodeGraph, manifest: string): string[] {
  const { bin, main, module, exports, scripts } = asObject(parseJson(graph.sources.read(manifest) ?? ''));
  const started = /[\w./-]{1,200}\.[cm]?[jt]sx?\b/.exec(asText(asObject(scripts).start))?.[0];
  return stringsIn([bin, main, module, exports, started]).flatMap((target) => {
    const stem = target
      .replace(/^(?:\.\/)?(?:dist|lib|build|out)\/(?:(?:cjs|esm|src)\/)?/, '')
      .replace(/\.[cm]?js$/, '');
    const built = /^(?:\.\/)?(?:dist|lib|build|out)\//.test(target) ? [`src/${stem}`, `src/${stem}/main`] : [];
    return [...built, target, stem]
      .flatMap((path) => graph.resolve(join(dirname(manifest), 'index.js'), `./${path}`))
      .filter(languageOf)
      .slice(0, 1);
  });
}

function pythonPackages({ sources, resolve }: CodeGraph): string[] {
  const settings = ['pyproject.toml', 'setup.cfg', 'setup.py'].map((name) => sources.read(name) ?? '').join('\n');
  const commands = [...settings.matchAll(/= *["']?([\w.]{1,200}):\w+["']?,?\s*$/gm)];
  const packages = sources.paths.filter((path) => /^(?:src\/)?\w+\/__init__\.py$/.test(path));
  return [
    ...(settings.trim() ? packages.filter((path) => /^(?:from|def|class) /m.test(sources.read(path) ?? '')) : []),
    ...commands.flatMap(([, module = '']) => resolve('setup.py', module)),
  ];
}

/** The code files that no other imports: the last resort, for loose scripts and for libraries with no front door. */
async function unimported(graph: CodeGraph, code: string[]): Promise<string[]> {
  const imported = new Set<string>();
  for (const path of code) {
    for (const { from, name } of (await graph.outline(path))?.imports ?? [])
      for (const module of [from, `${from}.${name}`])
        for (const other of graph.resolve(path, module)) imported.add(other);
  }
  return code.filter((path) => !imported.has(path));
}

/** Where the project most likely starts. A Go library is given as its folder. */
export async function likelyEntries(graph: CodeGraph): Promise<string[]> {
  const { paths, read } = graph.sources;
  const own = paths.filter((path) => !isAside(path));
  const code = own.filter(languageOf);
  const manifests = own.filter((path) => basename(path) === 'package.json');
  const ofRoot = manifests.includes('package.json') ? fromPackageJson(graph, 'package.json') : [];
  const mains = code.filter(
    (path) =>
      /(?:^|\/)(?:__main__\.py|lib\.rs)$/.test(path) || HAS_MAIN[languageOf(path) ?? '']?.test(read(path) ?? ''),
  );
  const isGoLibrary = code.some((path) => /^[^/]+\.go$/.test(path) && /^package (?!main\b)/m.test(read(path) ?? ''));
  const declared = [
    ...(ofRoot.length ? ofRoot : manifests.flatMap((manifest) => fromPackageJson(graph, manifest))),
    ...pythonPackages(graph),
    ...mains.filter((path) => !TOOLING.test(path)),
    ...(isGoLibrary ? ['./'] : []),
  ].filter((path) => !isAside(path));
  const customary = code.filter((path) => /^(?:src\/)?(?:main|index|cli|app|server)\.\w+$/.test(path));
  const found = [declared, customary, mains].find((list) => list.length) ?? (await unimported(graph, code));
  return [...new Set(found)];
}

/** The files that an entry stands for: itself, or the code directly in a folder. */
export const filesOfEntry = ({ sources }: CodeGraph, entry: string): string[] =>
  sources.paths.filter(
    (path) => (entry.endsWith('/') ? `${dirname(path)}/` === entry : path === entry) && languageOf(path),
  );

/** What the project's manifest says that it is for. */
export function describedAs({ sources }: CodeGraph): string | undefined {
  const toml = ['pyproject.toml', 'Cargo.toml'].map((name) => sources.read(name) ?? '').join('\n');
  const { description } = asObject(parseJson(sources.read('package.json') ?? ''));
  return asText(description) || /^description *= *"([^"\n]+)"/m.exec(toml)?.[1];
}
