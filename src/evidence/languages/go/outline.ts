import type { Declared, Import } from '../../code/definition.ts';
import { field, fieldText, lastOf, named, within } from '../../code/nodes.ts';
import type { SyntaxNode } from '../../syntax/parse.ts';

export const declaredBy = (node: SyntaxNode): Declared | undefined => {
  if (node.type === 'function_declaration') {
    return named(node, /^(?:Test(?!Main$)|Example|Fuzz)/.test(fieldText(node, 'name')) ? 'test' : 'function');
  }
  if (node.type === 'method_declaration') {
    return { ...named(node, 'function'), owner: /(\w+)(?:\[[^\]]*\])?\)$/.exec(fieldText(node, 'receiver'))?.[1] };
  }
  if (node.type === 'type_spec') return named(node, 'type');
  return node.type === 'var_spec' || node.type === 'const_spec' ? named(node, 'variable') : undefined;
};

export const importsIn = (nodes: SyntaxNode[]): Import[] =>
  nodes.flatMap((node) => {
    const from = field(node, 'path')?.slice(1, -1) ?? '';
    const as = field(node, 'name') ?? lastOf(from.replace(/\/v\d+$/, ''));
    return within(node, [{ from, name: '*', as: as === '.' ? undefined : as }]);
  });
