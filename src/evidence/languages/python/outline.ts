import type { Declared, Import } from '../../code/definition.ts';
import { field, fieldText, lastOf, named, valueKind, within } from '../../code/nodes.ts';
import type { SyntaxNode } from '../../syntax/parse.ts';

export const declaredBy = (node: SyntaxNode): Declared | undefined => {
  if (node.type === 'function_definition')
    return named(node, /^test/.test(fieldText(node, 'name')) ? 'test' : 'function');
  if (node.type === 'class_definition') return named(node, 'type');
  if (node.type === 'if_statement' && /^__name__\s*==/.test(fieldText(node, 'condition'))) {
    return { name: '__main__', kind: 'function' };
  }
  const assigns = node.type === 'assignment' && node.childForFieldName('left')?.type === 'identifier';
  return assigns ? { name: fieldText(node, 'left'), kind: valueKind(node.childForFieldName('right')) } : undefined;
};

export const importsIn = (nodes: SyntaxNode[]): Import[] =>
  nodes.flatMap((node) => {
    const from = field(node, 'module_name');
    const names = node.childrenForFieldName('name').map((entry): Import => {
      const name = field(entry, 'name') ?? entry?.text ?? '';
      const as = field(entry, 'alias') ?? lastOf(name);
      return from ? { from, name, as } : { from: name, name: '*', as };
    });
    return within(node, names.length || !from ? names : [{ from, name: '*' }]);
  });
