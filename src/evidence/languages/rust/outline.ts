import type { Declared, Import } from '../../code/definition.ts';
import { field, fieldText, named, within } from '../../code/nodes.ts';
import type { SyntaxNode } from '../../syntax/parse.ts';

function hasTestAttribute(node: SyntaxNode): boolean {
  for (
    let before = node.previousNamedSibling;
    before?.type === 'attribute_item';
    before = before.previousNamedSibling
  ) {
    if (/^#\[(?:\w+::)*(?:test|rstest|test_case)\b/.test(before.text)) return true;
  }
  return false;
}

/** `Grid` of `&'a mut crate::Grid<T>`. */
const rustTypeName = (type: string): string | undefined => /(?<!['\w])(?!mut |dyn )\w+\b(?!::)/.exec(type)?.[0];

export const declaredBy = (node: SyntaxNode): Declared | undefined => {
  if (node.type === 'function_item') {
    const block = node.parent?.parent;
    const owner = block?.type === 'impl_item' ? rustTypeName(fieldText(block, 'type')) : undefined;
    return { ...named(node, hasTestAttribute(node) ? 'test' : 'function'), owner };
  }
  if (node.type === 'macro_definition') return named(node, 'function');
  if (node.type === 'mod_item') return named(node, 'group');
  if (node.type === 'impl_item') return { name: `impl ${fieldText(node, 'type')}`, kind: 'group' };
  if (/^(?:struct|enum|trait|type)_item$/.test(node.type)) return named(node, 'type');
  return node.type === 'static_item' || node.type === 'const_item' ? named(node, 'variable') : undefined;
};

function rustPath(path: string, as?: string): Import {
  const parts = path.split('::').filter((part, index) => part && (part !== 'self' || index === 0));
  const name = parts.pop() ?? '';
  return { from: parts.join('::') || 'self', name, as: name === '*' ? undefined : (as ?? name) };
}

function rustUse(node: SyntaxNode | null, prefix: string): Import[] {
  if (!node || node.type.endsWith('comment')) return [];
  if (node.type === 'use_list') return node.namedChildren.flatMap((child) => rustUse(child, prefix));
  if (node.type === 'use_as_clause') return [rustPath(prefix + field(node, 'path'), field(node, 'alias'))];
  if (node.type !== 'scoped_use_list') return [rustPath(prefix + node.text)];
  return rustUse(node.childForFieldName('list'), `${prefix}${field(node, 'path') ?? ''}::`);
}

/** A path in an expression needs no `use`. Paths are read from the text, because macro arguments have no tree. */
export const importsIn = (nodes: SyntaxNode[], text: string): Import[] => [
  ...nodes.flatMap((node) => within(node, rustUse(node.childForFieldName('argument'), ''))),
  ...[...new Set(text.match(/\b[a-z_]\w{0,80}(?:::[a-z_]\w{0,80}){0,8}::\w{1,80}/g))].map((path) => rustPath(path)),
];

const ITEM = /^[ \t]*(?:pub(?:\(\w+\))? )?(?:(?:async|unsafe|const) )?(?:mod|use|impl|fn|struct|enum|trait|type)\b/m;

/** The two ends of each `cfg_net! { pub mod net; }`. A macro's body has no tree, so it is parsed again without them. */
export const itemWrappers = (root: SyntaxNode): { start: number; end: number }[] =>
  root.descendantsOfType('macro_invocation').flatMap((node) => {
    const body = node?.lastChild;
    const isItem = /^(?:source_file|declaration_list)$/.test(node?.parent?.type ?? '');
    if (!node || !body || !isItem || !body.text.startsWith('{') || !ITEM.test(body.text)) return [];
    return [
      { start: node.startIndex, end: body.startIndex + 1 },
      { start: body.endIndex - 1, end: body.endIndex },
    ];
  });
