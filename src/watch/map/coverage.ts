import { groupBy } from '../../base/text/collections.ts';
import { type Definition, identifiersIn, type Outline } from '../../evidence/code/definition.ts';
import type { CodeGraph } from '../../evidence/code/graph.ts';
import { foldersAbove } from '../../evidence/code/resolve.ts';
import { nameOf } from '../../evidence/code/symbols.ts';
import type { MapDocument, Reference } from './document.ts';

const keyOf = ({ path, name }: Reference): string => (name ? `${path}#${name}` : path.replace(/\/(?:\*\*)?$/, ''));

/** Finds the reference that explains a definition: the most exact one, and one in a list before one in the prose. */
export function explainer({ references }: MapDocument): (definition: Definition) => Reference | undefined {
  const explaining = references.filter(({ name, list }) => name || list === 'covers');
  const known = groupBy(
    explaining.toSorted((a, b) => Number(!a.list) - Number(!b.list)),
    keyOf,
  );
  return (definition) => {
    const { path, owner, name } = definition;
    const keys = [`${path}#${nameOf(definition)}`, `${path}#${owner}`, `${path}#${name}`, path, ...foldersAbove(path)];
    const found = keys.flatMap((key) => known.get(key)?.[0] ?? []);
    return found.find(({ list }) => list) ?? found[0];
  };
}

/** Whether what a reference names is still there. A file that cannot be parsed gets the benefit of the doubt. */
export async function exists(graph: CodeGraph, reference: Reference): Promise<boolean> {
  const { path, name } = reference;
  const { paths, read } = graph.sources;
  if (!name) {
    const folder = `${keyOf(reference)}/`;
    return (
      folder === './' ||
      paths.some((other) => other === path || other.startsWith(folder)) ||
      (isInside(path) && read(path) !== undefined)
    );
  }
  if (!isInside(path)) return false;
  const file = await graph.outline(path);
  if (!file) return paths.includes(path);
  return declares(file, name);
}

/** Finds names with no definition of their own too: inner functions, fields, methods of objects and interfaces. */
export function declares({ definitions, renamed, text, hasError }: Outline, name: string): boolean {
  if (renamed.has(name) || definitions.some((found) => [nameOf(found), found.name, found.owner].includes(name)))
    return true;
  const [inner = '', outer] = name.split('.').reverse();
  if (!/^[\w$]+$/.test(inner)) return false;
  const word = inner.replaceAll('$', '\\$');
  const declaration = new RegExp(
    `\\b(?:def|function\\*?|fn|func|const|let|var|class) +${word}\\b|^[ \\t]*(?:\\w+ )*(?:self\\.|this\\.)?${word}\\?? ?(?::|=(?!=)|\\([^()\\n]*\\)(?::[^;{\\n]*)? \\{)`,
    'm',
  );
  const scopes = outer ? definitions.filter((found) => found.name === outer || found.owner === outer) : definitions;
  return (
    scopes.some(({ code }) => declaration.test(code)) ||
    (!!outer && scopes.some(({ kind, code }) => kind === 'type' && identifiersIn(code).has(inner))) ||
    (hasError && identifiersIn(text).has(inner))
  );
}

/** A map may come from anyone, and must not lead us to read outside the project. */
const isInside = (path: string): boolean => !/^[/\\]|^\w:|(?:^|[/\\])\.\.(?:[/\\]|$)/.test(path);
