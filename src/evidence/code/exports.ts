import { languageOf } from '../languages/registry.ts';
import { type Definition, identifiersIn, type Outline } from './definition.ts';
import type { CodeGraph } from './graph.ts';
import { allMembersOf } from './graph.ts';
import { exportLists } from './mentions.ts';
import { isAlias, isRegistered, isTestCode } from './symbols.ts';

const NONE = new Set<string>();
export const isPublic = (definition: Definition): boolean => languageOf(definition.path)?.isPublic(definition) ?? false;

/** The names that a file passes on, and the modules that it passes on whole. */
function passedOn(file: Outline): { names: string[]; modules: string[] } {
  const { language, text, path, imports, definitions } = file;
  const opening = language.reexportIn?.(path);
  const shared = imports.filter(({ statement }) => opening && statement && text.startsWith(opening, statement.start));
  const code = definitions[0]?.code ?? '';
  const listed = exportLists(code).flatMap(({ start, end }) => [
    ...identifiersIn(code.slice(start, end)),
    ...definitions.filter((found) => found.start > start && found.start < end).map(({ name }) => name),
  ]);
  return {
    names: [...listed, ...shared.flatMap(({ as }) => as ?? [])],
    modules: [
      ...shared.filter(({ name }) => name === '*').map(({ from }) => from),
      ...(language.exportedModules?.(file, shared) ?? []),
    ],
  };
}

const isPackageFile = ({ language: { packageFile }, path }: Outline): boolean =>
  packageFile !== undefined && path.endsWith(packageFile);

async function declaredExports(graph: CodeGraph, path: string, seen: Set<string>): Promise<Definition[]> {
  const file = seen.has(path) ? undefined : await graph.outline(path);
  seen.add(path);
  if (!file) return [];
  const all = file.definitions.find(({ name }) => name === '__all__');
  const listed = all ? [...identifiersIn(file.text.slice(all.start, all.end))].slice(1) : [];
  if (listed.length) {
    const found = await graph.meanings(path, new Set(listed), NONE);
    const modules = isPackageFile(file) ? listed.flatMap((name) => graph.resolve(path, `.${name}`)) : [];
    for (const module of modules) found.push(...(await declaredExports(graph, module, seen)));
    return found;
  }
  const { names, modules } = passedOn(file);
  const found = file.definitions.filter(
    (own) => own.parent && !own.owner && own.kind !== 'group' && isPublic(own) && !isTestCode(own),
  );
  found.push(...(await graph.meanings(path, new Set(names), NONE)));
  for (const module of modules.flatMap((name) => graph.resolve(path, name)))
    found.push(...(await declaredExports(graph, module, seen)));
  return found;
}

/** What other code can use of a file: its exports, with the public members of its types and of their base types. */
export async function exportsOf(graph: CodeGraph, path: string): Promise<Definition[]> {
  const found = new Set(await declaredExports(graph, path, new Set()));
  // Iteration also visits the entries that it adds.
  for (const definition of found) {
    const { kind, code } = definition;
    const standsFor =
      isAlias(definition) || /^(?:pub type \w|type \w+ =)/.test(code)
        ? code
        : kind === 'type'
          ? /\bclass \w[^{:]{0,300}/.exec(code)?.[0]
          : '';
    if (standsFor)
      for (const base of await graph.meanings(definition.path, identifiersIn(standsFor), NONE)) found.add(base);
    for (const member of await allMembersOf(graph, definition))
      if (isPublic(member) && !isTestCode(member)) found.add(member);
  }
  return [...found];
}

/**
 * Where running a file starts: its main if it has one, otherwise its exports. Its top-level statements come first.
 * `asLibrary` takes the exports in any case.
 */
export async function entriesOf(graph: CodeGraph, path: string, asLibrary = false): Promise<Definition[]> {
  const file = await graph.outline(path);
  const [top, ...definitions] = file?.definitions ?? [];
  if (!file || !top) return [];
  const computed = definitions.filter(
    ({ kind, parent, code }) => kind === 'variable' && parent === top && /^[^{]*\w\(/.test(code.slice(0, 300)),
  );
  const guard = definitions.filter(({ name }) => name === '__main__');
  const mains = guard.length
    ? guard
    : definitions.filter(
        ({ name, kind, owner }) => name === 'main' && kind === 'function' && (!owner || file.language.hasBareMembers),
      );
  const onlyMain = file.language.isScript?.(file) || (mains.length > 0 && file.language.main);
  if (asLibrary || isPackageFile(file)) return [top, ...computed, ...guard, ...(await exportsOf(graph, path))];
  return [
    top,
    ...computed,
    ...mains,
    ...definitions.filter(isRegistered),
    ...(onlyMain ? [] : await exportsOf(graph, path)),
  ];
}
