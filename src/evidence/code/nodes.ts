// Small readers of syntax nodes, which the languages share.

import type { SyntaxNode } from '../syntax/parse.ts';
import type { Declared, Import } from './definition.ts';
export const named = (node: SyntaxNode, kind: Declared['kind']): Declared => ({ name: fieldText(node, 'name'), kind });

export const valueKind = (value: SyntaxNode | null): Declared['kind'] =>
  /function|lambda/.test(value?.type ?? '') ? 'function' : 'variable';

export const field = (node: SyntaxNode | null, name: string): string | undefined => node?.childForFieldName(name)?.text;

export const all = (node: SyntaxNode, types: string | string[]): SyntaxNode[] =>
  node.descendantsOfType(types).flatMap((found) => (found ? [found] : []));

export const lastOf = (path: string): string => /\w+$/.exec(path.slice(-200))?.[0] ?? path;

export const within = (node: SyntaxNode, imports: Import[]): Import[] =>
  imports.map((entry) => ({ ...entry, statement: { start: node.startIndex, end: node.endIndex } }));

export const fieldText = (node: SyntaxNode | null | undefined, name: string): string =>
  node?.childForFieldName(name)?.text ?? '';
