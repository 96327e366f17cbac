import type { Language } from '../languages/names.ts';
import type { SyntaxNode } from '../syntax/parse.ts';

export type Declared = {
  name: string;
  /** A `group` is a suite, an inline module or an `impl` block. */
  kind: 'file' | 'group' | 'type' | 'function' | 'variable' | 'test';
  /** The type of which it is a member. */
  owner?: string;
};

type Reader = (node: SyntaxNode) => Declared | undefined;

const field = (node: SyntaxNode | null | undefined, name: string): string => node?.childForFieldName(name)?.text ?? '';
const named = (node: SyntaxNode, kind: Declared['kind']): Declared => ({ name: field(node, 'name'), kind });
const valueKind = (value: SyntaxNode | null): Declared['kind'] =>
  /function|lambda/.test(value?.type ?? '') ? 'function' : 'variable';
const isRequire = (value: SyntaxNode | null): boolean => /^(?:require|await import)\(/.test(value?.text ?? '');

function javascriptTest(call: SyntaxNode): Declared | undefined {
  const callee = /^(?:test\.(describe)|(describe|suite|context)|it|test|specify)(?:$|\.)/.exec(field(call, 'function'));
  const title = call.childForFieldName('arguments')?.firstNamedChild;
  if (!callee || !title?.type.endsWith('string')) return undefined;
  return { name: title.text.slice(1, -1).replace(/\\(.)/g, '$1'), kind: callee[1] || callee[2] ? 'group' : 'test' };
}

const javascript: Reader = (node) => {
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
      const exported = /^(?:module\.)?exports\.(\w+)$|^module\.exports$/.exec(field(node, 'left'));
      const value = node.childForFieldName('right');
      const [, owner, name] = /^(\w+)\.prototype\.(\w+)$/.exec(field(node, 'left')) ?? [];
      if (name && valueKind(value) === 'function') return { name, kind: 'function', owner };
      if (!exported || value?.type === 'object') return undefined;
      return { name: exported[1] ?? 'default', kind: valueKind(value) };
    }
    case 'field_definition':
    case 'public_field_definition':
      return valueKind(node.childForFieldName('value')) === 'function'
        ? { name: field(node, 'name') || field(node, 'property'), kind: 'function' }
        : undefined;
    case 'pair':
      return valueKind(node.childForFieldName('value')) === 'function'
        ? { name: field(node, 'key'), kind: 'function' }
        : undefined;
    case 'export_statement':
      return node.childForFieldName('value')
        ? { name: 'default', kind: valueKind(node.childForFieldName('value')) }
        : undefined;
    case 'call_expression':
      // What a hook declares is local to it.
      return /^(?:test\.)?(?:before|after)(?:Each|All)?$/.test(field(node, 'function'))
        ? { name: 'setUp', kind: 'function' }
        : javascriptTest(node);
    default:
      return undefined;
  }
};

const python: Reader = (node) => {
  if (node.type === 'function_definition') return named(node, /^test/.test(field(node, 'name')) ? 'test' : 'function');
  if (node.type === 'class_definition') return named(node, 'type');
  if (node.type === 'if_statement' && /^__name__\s*==/.test(field(node, 'condition'))) {
    return { name: '__main__', kind: 'function' };
  }
  const assigns = node.type === 'assignment' && node.childForFieldName('left')?.type === 'identifier';
  return assigns ? { name: field(node, 'left'), kind: valueKind(node.childForFieldName('right')) } : undefined;
};

const go: Reader = (node) => {
  if (node.type === 'function_declaration') {
    return named(node, /^(?:Test(?!Main$)|Example|Fuzz)/.test(field(node, 'name')) ? 'test' : 'function');
  }
  if (node.type === 'method_declaration') {
    return { ...named(node, 'function'), owner: /(\w+)(?:\[[^\]]*\])?\)$/.exec(field(node, 'receiver'))?.[1] };
  }
  if (node.type === 'type_spec') return named(node, 'type');
  return node.type === 'var_spec' || node.type === 'const_spec' ? named(node, 'variable') : undefined;
};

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

const rust: Reader = (node) => {
  if (node.type === 'function_item') {
    const block = node.parent?.parent;
    const owner = block?.type === 'impl_item' ? rustTypeName(field(block, 'type')) : undefined;
    return { ...named(node, hasTestAttribute(node) ? 'test' : 'function'), owner };
  }
  if (node.type === 'macro_definition') return named(node, 'function');
  if (node.type === 'mod_item') return named(node, 'group');
  if (node.type === 'impl_item') return { name: `impl ${field(node, 'type')}`, kind: 'group' };
  if (/^(?:struct|enum|trait|type)_item$/.test(node.type)) return named(node, 'type');
  return node.type === 'static_item' || node.type === 'const_item' ? named(node, 'variable') : undefined;
};

const java: Reader = (node) => {
  if (node.type === 'method_declaration') {
    const modifiers = node.firstNamedChild?.type === 'modifiers' ? node.firstNamedChild.text : '';
    return named(node, /@(?:\w+\.)*\w*Test\b/.test(modifiers) ? 'test' : 'function');
  }
  if (node.type === 'constructor_declaration') return { name: 'constructor', kind: 'function' };
  if (/^(?:class|interface|enum|record)_declaration$/.test(node.type)) return named(node, 'type');
  if (node.type !== 'field_declaration') return undefined;
  return { name: field(node.childForFieldName('declarator'), 'name'), kind: 'variable' };
};

const READERS: Record<Language, Reader> = {
  javascript,
  typescript: javascript,
  tsx: javascript,
  python,
  go,
  rust,
  java,
};

export const declaredBy = (node: SyntaxNode, language: Language): Declared | undefined => READERS[language](node);
