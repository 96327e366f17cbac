import { posix } from 'node:path';
import { asObject, asText, parseJson } from '../../base/text/json.ts';
import type { Definition } from '../../evidence/code/definition.ts';
import { entriesOf, isPublic } from '../../evidence/code/exports.ts';
import { allMembersOf, type CodeGraph } from '../../evidence/code/graph.ts';
import { programFrom } from '../../evidence/code/program.ts';
import { isRoutine, nameOf } from '../../evidence/code/symbols.ts';
import { isCode } from '../../evidence/languages/names.ts';
import { languageOf } from '../../evidence/languages/registry.ts';
import { isAside } from './sources.ts';

const { basename, dirname, join } = posix;
const TOOLING = /(?:^|\/)(?:scripts?|tools?|hack|xtask|interop|ci|build)\//;
/** If Java's mains reach less than this share of the files, the project is a library or is run by a framework. */
const PROGRAM_SHARE = 0.5;
export const hasMain = (path: string, text: string): boolean => languageOf(path)?.main?.test(text) ?? false;

const stringsIn = (value: unknown): string[] =>
  typeof value === 'string'
    ? [value]
    : value && typeof value === 'object'
      ? Object.values(value).flatMap(stringsIn)
      : [];

/** A manifest names built files, so the source of each is looked for first. */
function fromPackageJson(graph: CodeGraph, manifest: string): string[] {
  const { bin, main, module, exports, scripts } = asObject(parseJson(graph.sources.read(manifest) ?? ''));
  const started = asText(asObject(scripts).start)
    .match(/[\w./-]{1,200}\.[cm]?[jt]sx?\b/g)
    ?.filter((path) => !TOOLING.test(path));
  return stringsIn([bin, main, module, exports, started]).flatMap((target) => {
    const stem = target
      .replace(/^(?:\.\/)?(?:dist|lib|build|out)\/(?:(?:cjs|esm|src)\/)?/, '')
      .replace(/\.[cm]?js$/, '');
    if (stem.endsWith('/*'))
      return ['src', '.']
        .map((base) => `${join(dirname(manifest), base, dirname(stem))}/`)
        .filter((folder) => filesOfEntry(graph, folder).length)
        .slice(0, 1);
    const built = /^(?:\.\/)?(?:dist|lib|build|out)\//.test(target) ? [`src/${stem}`, `src/${stem}/main`] : [];
    return [...built, target, stem]
      .flatMap((path) => graph.resolve(join(dirname(manifest), 'index.js'), `./${path}`))
      .filter(isCode)
      .slice(0, 1);
  });
}

function pythonPackages({ sources, resolve }: CodeGraph): string[] {
  const settings = ['pyproject.toml', 'setup.cfg', 'setup.py'].map((name) => sources.read(name) ?? '').join('\n');
  const commands = [...settings.matchAll(/= *["']?([\w.]{1,200}):\w+["']?,?\s*$/gm)];
  const packages = sources.paths.filter((path) => /^(?:src\/)?\w+\/__init__\.py$/.test(path));
  return [
    ...commands.flatMap(([, module = '']) => resolve('setup.py', module)),
    ...(settings.trim() ? packages.filter((path) => /^(?:from|def|class) /m.test(sources.read(path) ?? '')) : []),
  ];
}

/** The code files that no other imports: the last resort, for loose scripts and for libraries with no index file. */
async function unimported(graph: CodeGraph, code: string[]): Promise<string[]> {
  const imported = new Set<string>();
  for (const path of code) {
    for (const { from, name } of (await graph.outline(path))?.imports ?? [])
      for (const module of [from, `${from}.${name}`])
        for (const other of graph.resolve(path, module)) imported.add(other);
  }
  return code.filter((path) => !imported.has(path));
}

/** The packages that other modules can import, where the project is a library. */
function goPackages({ sources }: CodeGraph, code: string[], hasProgram: boolean): string[] {
  const open = code.filter(
    (path) =>
      path.endsWith('.go') && !/(?:^|\/)internal\//.test(path) && /^package (?!main\b)/m.test(sources.read(path) ?? ''),
  );
  const folders = open.map((path) => `${dirname(path)}/`);
  return !hasProgram || folders.includes('./') ? folders : [];
}

/** The mains, or the source folders where the mains leave most of the code untouched. */
async function javaEntries(graph: CodeGraph, code: string[], mains: string[]): Promise<string[]> {
  const files = code.filter((path) => path.endsWith('.java'));
  const roots = files.flatMap((path) => /^(?:.*\/)?src\/main\/java\//.exec(path)?.[0] ?? []);
  if (!roots.length) return mains;
  const starts = await Promise.all(mains.map((path) => entriesOf(graph, path)));
  const { reached } = await programFrom(graph, starts.flat());
  const touched = new Set([...reached.keys()].map(({ path }) => path));
  return touched.size >= PROGRAM_SHARE * files.length ? mains : roots;
}

/** Where the project most likely starts, the likeliest first. Go and Java libraries are given as folders. */
export async function likelyEntries(graph: CodeGraph): Promise<string[]> {
  const { paths, read } = graph.sources;
  const own = paths.filter((path) => !isAside(path));
  const code = own.filter(isCode);
  const manifests = own.filter((path) => basename(path) === 'package.json');
  const ofRoot = manifests.includes('package.json') ? fromPackageJson(graph, 'package.json') : [];
  const mains = code.filter(
    (path) => /(?:^|\/)(?:__main__\.py|lib\.rs)$/.test(path) || hasMain(path, read(path) ?? ''),
  );
  const programs = mains.filter((path) => !TOOLING.test(path)).sort((a, b) => a.length - b.length);
  const ending = (suffix: string): string[] => programs.filter((path) => path.endsWith(suffix));
  const declared = [
    ...(ofRoot.length ? ofRoot : manifests.flatMap((manifest) => fromPackageJson(graph, manifest))),
    ...pythonPackages(graph),
    ...programs.filter((path) => !path.endsWith('.java')),
    ...(await javaEntries(graph, code, ending('.java'))),
    ...goPackages(graph, code, ending('.go').length > 0),
  ].filter((path) => !isAside(path));
  const customary = code.filter((path) => /^(?:src\/)?(?:main|index|cli|app|server)\.\w+$/.test(path));
  const found = [declared, customary, mains].find((list) => list.length) ?? (await unimported(graph, code));
  return [...new Set(found)];
}

/** `tx.go#Tx.Commit` as its file and its symbol. A file or folder has no symbol. */
export function partsOfEntry(entry: string): { path: string; symbol?: string } {
  const [, path, symbol] = /^(.+?\.\w+)#([^/]*)$/.exec(entry) ?? [];
  return path && isCode(path) ? { path, symbol } : { path: entry };
}

/** What an entry's symbol names: a function with its overloads, or a type's public methods. */
export async function chosenBy(graph: CodeGraph, entry: string): Promise<Definition[]> {
  const { path, symbol } = partsOfEntry(entry);
  const file = symbol && graph.sources.paths.includes(path) ? await graph.outline(path) : undefined;
  const named = file?.definitions.filter((one) => !one.inline && nameOf(one) === symbol) ?? [];
  const members = await Promise.all(named.map((one) => (one.kind === 'type' ? allMembersOf(graph, one) : [])));
  return [...named, ...members.flat().filter(isPublic)].filter(isRoutine);
}

export const entryExists = async (graph: CodeGraph, entry: string): Promise<boolean> =>
  (partsOfEntry(entry).symbol === undefined ? filesOfEntry(graph, entry) : await chosenBy(graph, entry)).length > 0;

/** The files that an entry stands for: itself, or the code directly in a folder. For Java, subfolders count too. */
export function filesOfEntry({ sources }: CodeGraph, entry: string): string[] {
  if (!entry.endsWith('/')) return isCode(entry) && sources.paths.includes(entry) ? [entry] : [];
  const prefix = entry === './' ? '' : entry;
  return sources.paths.filter(
    (path) =>
      path.startsWith(prefix) &&
      (path.endsWith('.java') || !path.includes('/', prefix.length)) &&
      isCode(path) &&
      (isAside(entry) || !isAside(path)),
  );
}

/** What the project's manifest says that it is for. */
export function describedAs({ sources }: CodeGraph): string | undefined {
  const toml = ['pyproject.toml', 'Cargo.toml'].map((name) => sources.read(name) ?? '').join('\n');
  const { description } = asObject(parseJson(sources.read('package.json') ?? ''));
  return asText(description) || /^description *= *"([^"\n]+)"/m.exec(toml)?.[1];
}
