import type { Declared, Import } from '../../code/definition.ts';
import { fieldText, lastOf, named, within } from '../../code/nodes.ts';
import type { SyntaxNode } from '../../syntax/parse.ts';

export const declaredBy = (node: SyntaxNode): Declared | undefined => {
  if (node.type === 'method_declaration') {
    const modifiers = node.firstNamedChild?.type === 'modifiers' ? node.firstNamedChild.text : '';
    return named(node, /@(?:\w+\.)*\w*Test\b/.test(modifiers) ? 'test' : 'function');
  }
  if (node.type === 'constructor_declaration') return { name: 'constructor', kind: 'function' };
  if (/^(?:class|interface|enum|record)_declaration$/.test(node.type)) return named(node, 'type');
  if (node.type !== 'field_declaration') return undefined;
  return { name: fieldText(node.childForFieldName('declarator'), 'name'), kind: 'variable' };
};

export const importsIn = (nodes: SyntaxNode[]): Import[] =>
  nodes.flatMap((node) => {
    const from = node.firstNamedChild?.text ?? '';
    const name = node.lastNamedChild?.type === 'asterisk' ? '*' : lastOf(from);
    return within(node, [{ from, name, as: name === '*' ? undefined : name }]);
  });
