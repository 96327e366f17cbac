import type { Declared, Import } from '../../code/definition.ts';
import { all, field, fieldText, lastOf, named, valueKind, within } from '../../code/nodes.ts';
import type { SyntaxNode } from '../../syntax/parse.ts';

const isRequire = (value: SyntaxNode | null): boolean => /^(?:require|await import)\(/.test(value?.text ?? '');

function javascriptTest(call: SyntaxNode): Declared | undefined {
  const callee = /^(?:test\.(describe)|(describe|suite|context)|it|test|specify)(?:$|\.)/.exec(
    fieldText(call, 'function'),
  );
  const title = call.childForFieldName('arguments')?.firstNamedChild;
  if (!callee || !title?.type.endsWith('string')) return undefined;
  return { name: title.text.slice(1, -1).replace(/\\(.)/g, '$1'), kind: callee[1] || callee[2] ? 'group' : 'test' };
}

export const declaredBy = (node: SyntaxNode): Declared | undefined => {
  switch (node.type) {
    case 'function_declaration':
    case 'generator_function_declaration':
    case 'method_definition':
      return named(node, 'function');
    case 'class_declaration':
    case 'abstract_class_declaration':
    case 'interface_declaration':
    case 'enum_declaration':
    case 'type_alias_declaration':
      return named(node, 'type');
    case 'variable_declarator': {
      const value = node.childForFieldName('value');
      const simple = node.childForFieldName('name')?.type === 'identifier' && !isRequire(value);
      return simple ? named(node, valueKind(value)) : undefined;
    }
    case 'assignment_expression': {
      const exported = /^(?:module\.)?exports\.(\w+)$|^module\.exports$/.exec(fieldText(node, 'left'));
      const value = node.childForFieldName('right');
      const [, owner, name] = /^(\w+)\.prototype\.(\w+)$/.exec(fieldText(node, 'left')) ?? [];
      if (name && valueKind(value) === 'function') return { name, kind: 'function', owner };
      if (!exported || value?.type === 'object') return undefined;
      return { name: exported[1] ?? 'default', kind: valueKind(value) };
    }
    case 'field_definition':
    case 'public_field_definition':
      return valueKind(node.childForFieldName('value')) === 'function'
        ? { name: fieldText(node, 'name') || fieldText(node, 'property'), kind: 'function' }
        : undefined;
    case 'pair':
      return valueKind(node.childForFieldName('value')) === 'function'
        ? { name: fieldText(node, 'key'), kind: 'function' }
        : undefined;
    case 'export_statement':
      return node.childForFieldName('value')
        ? { name: 'default', kind: valueKind(node.childForFieldName('value')) }
        : undefined;
    case 'call_expression':
      // What a hook declares is local to it.
      return /^(?:test\.)?(?:before|after)(?:Each|All)?$/.test(fieldText(node, 'function'))
        ? { name: 'setUp', kind: 'function' }
        : javascriptTest(node);
    default:
      return undefined;
  }
};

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

export const importsIn = (nodes: SyntaxNode[]): Import[] =>
  nodes.flatMap((node) => (node.type === 'call_expression' ? javascriptCall(node) : javascriptStatement(node)));
