import type { Language } from '../languages/names.ts';
import type { SyntaxNode } from '../syntax/parse.ts';

/** One name that a file takes from another module. */
export type Import = {
  /** The module, as the language spells it. */
  from: string;
  /** The name there: `*` for the module as a whole, `default` for JavaScript's default export. */
  name: string;
  /** The name here. Undefined where all the module's names become visible. */
  as?: string;
  /** The statement, where it does nothing but import. */
  statement?: { start: number; end: number };
  /** Where an expression loads the module without naming it, as in `load: () => import('./a.js')`. */
  loadedAt?: number;
};

const field = (node: SyntaxNode | null, name: string): string | undefined => node?.childForFieldName(name)?.text;
const all = (node: SyntaxNode, types: string | string[]): SyntaxNode[] =>
  node.descendantsOfType(types).flatMap((found) => (found ? [found] : []));
const lastOf = (path: string): string => /\w+$/.exec(path.slice(-200))?.[0] ?? path;
const within = (node: SyntaxNode, imports: Import[]): Import[] =>
  imports.map((entry) => ({ ...entry, statement: { start: node.startIndex, end: node.endIndex } }));

function javascriptStatement(node: SyntaxNode): Import[] {
  const from = field(node, 'source')?.slice(1, -1);
  if (from === undefined) return [];
  const names: Import[] = all(node, ['import_specifier', 'export_specifier']).map((specifier) => {
    const name = field(specifier, 'name') ?? '';
    return { from, name, as: field(specifier, 'alias') ?? name };
  });
  const whole = all(node, ['namespace_import', 'namespace_export'])[0];
  if (whole) names.push({ from, name: '*', as: lastOf(whole.text) });
  const first = all(node, 'import_clause')[0]?.firstNamedChild;
  if (first?.type === 'identifier') names.push({ from, name: 'default', as: first.text });
  return within(node, names.length ? names : [{ from, name: '*' }]);
}

function javascriptCall(call: SyntaxNode): Import[] {
  if (!/^(?:require|import)$/.test(field(call, 'function') ?? '')) return [];
  const argument = call.childForFieldName('arguments')?.firstNamedChild;
  if (argument?.type !== 'string') return [];
  const from = argument.text.slice(1, -1);
  const holder = call.parent?.type === 'await_expression' ? call.parent.parent : call.parent;
  const target = holder?.type === 'variable_declarator' ? holder.childForFieldName('name') : undefined;
  if (!holder || !target) return [{ from, name: '*', loadedAt: call.startIndex }];
  if (target.type === 'identifier') return within(holder, [{ from, name: '*', as: target.text }]);
  const parts = target.namedChildren.flatMap((part) => (part ? [part] : []));
  return within(
    holder,
    parts.map((part) => ({ from, name: field(part, 'key') ?? part.text, as: field(part, 'value') ?? part.text })),
  );
}

const javascript = (nodes: SyntaxNode[]): Import[] =>
  nodes.flatMap((node) => (node.type === 'call_expression' ? javascriptCall(node) : javascriptStatement(node)));

const python = (nodes: SyntaxNode[]): Import[] =>
  nodes.flatMap((node) => {
    const from = field(node, 'module_name');
    const names = node.childrenForFieldName('name').map((entry): Import => {
      const name = field(entry, 'name') ?? entry?.text ?? '';
      const as = field(entry, 'alias') ?? lastOf(name);
      return from ? { from, name, as } : { from: name, name: '*', as };
    });
    return within(node, names.length || !from ? names : [{ from, name: '*' }]);
  });

const go = (nodes: SyntaxNode[]): Import[] =>
  nodes.flatMap((node) => {
    const from = field(node, 'path')?.slice(1, -1) ?? '';
    const as = field(node, 'name') ?? lastOf(from.replace(/\/v\d+$/, ''));
    return within(node, [{ from, name: '*', as: as === '.' ? undefined : as }]);
  });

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
const rust = (nodes: SyntaxNode[], text: string): Import[] => [
  ...nodes.flatMap((node) => within(node, rustUse(node.childForFieldName('argument'), ''))),
  ...[...new Set(text.match(/\b[a-z_]\w{0,80}(?:::[a-z_]\w{0,80}){0,8}::\w{1,80}/g))].map((path) => rustPath(path)),
];

const java = (nodes: SyntaxNode[]): Import[] =>
  nodes.flatMap((node) => {
    const from = node.firstNamedChild?.text ?? '';
    const name = node.lastNamedChild?.type === 'asterisk' ? '*' : lastOf(from);
    return within(node, [{ from, name, as: name === '*' ? undefined : name }]);
  });

const READERS = { javascript, typescript: javascript, tsx: javascript, python, go, rust, java };

/** The types of node that may import. The caller finds them, because each walk through a tree is costly. */
export function importTypes(language: Language, text: string): string[] {
  const scripts = ['import_statement', 'export_statement'];
  switch (language) {
    case 'python':
      return ['import_statement', 'import_from_statement'];
    case 'go':
      return ['import_spec'];
    case 'rust':
      return ['use_declaration'];
    case 'java':
      return ['import_declaration'];
    default:
      return /\b(?:require|import)\s*\(/.test(text) ? [...scripts, 'call_expression'] : scripts;
  }
}

export const importsIn = (nodes: SyntaxNode[], language: Language, text: string): Import[] =>
  READERS[language](nodes, text);
