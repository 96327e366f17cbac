import type { PlainNode } from '../../syntax/plain-tree.ts';
import { type Code, make } from '../../tests/code.ts';
import {
  assignment,
  binary,
  call,
  child,
  declaration,
  firstChild,
  forTypes,
  ifStatement,
  type Lowering,
  named,
  nothing,
  number,
  ofChildren,
  ofFields,
  plainLoop,
  type Rules,
  string,
  unary,
  update,
} from '../../tests/lowering.ts';

/**
 * The grammar leaves a macro's arguments as bare tokens. This respells the macros that matter as calls, lists and
 * modules, and keeps every offset.
 */
export const withMacrosOpened = (source: string): string =>
  source
    .replace(/\b(\w{0,40}assert(?!\w{0,9}_matches)\w{0,40}|\w{1,40}_(?:eq|ne)|panic|unreachable)!(?=\()/g, '$1 ')
    .replace(/\bvec!(?=\[)/g, '    ')
    .replace(/^[ \t]{0,16}[\w:]{4,40}!(?= ?\{\s{1,40}(?:#!?\[|use ))/gm, (name) => 'mod m'.padEnd(name.length));

/** `a = 1, b(c)` as arguments. Attributes need no more than names, numbers and nesting. */
function tokenArguments(tree: PlainNode | undefined, lowering: Lowering): Code[] {
  const args: Code[] = [];
  let previous: PlainNode | undefined;
  for (const token of tree?.children ?? []) {
    const gap = previous ? lowering.text({ ...token, start: previous.end, end: token.start }).trim() : ',';
    const name = gap.includes(',') ? undefined : args.at(-1);
    // A pattern's guard is no further alternative.
    if (/^if\b/.test(gap)) break;
    if (name && (gap === '::' || gap === '.')) args.splice(-1, 1, make('member', lowering.text(token), [name]));
    else if (name && token.type === 'token_tree')
      args.splice(-1, 1, make('call', '', [name, ...tokenArguments(token, lowering)]));
    else if (name && gap === '=') args.splice(-1, 1, make('field', name.text, [lowering.lower(token)]));
    else args.push(lowering.lower(token));
    previous = token;
  }
  return tree?.tokens.some((token) => token === '_' || token === '..') ? [...args, make('name', '_')] : args;
}

/** Attributes stand beside the item that they belong to. */
function items(node: PlainNode, lowering: Lowering): Code {
  const block = lowering.at(node, 'block');
  let marks: Code[] = [];
  for (const item of node.children) {
    const code = lowering.lower(item);
    if (item.type === 'inner_attribute_item') block.marks = [...(block.marks ?? []), code];
    else if (item.type === 'attribute_item') marks.push(code);
    else {
      block.kids.push(marks.length ? { ...code, marks: [...marks, ...(code.marks ?? [])] } : code);
      marks = [];
    }
  }
  return block;
}

export const RUST_LOWERING: Rules = {
  ...forTypes('source_file block declaration_list', items),
  ...forTypes('expression_statement parenthesized_expression await_expression else_clause', firstChild),
  ...forTypes('type_cast_expression generic_function parameter async_block unsafe_block', (node, lowering) =>
    lowering.lower(node.children.find(({ type }) => type !== 'mutable_specifier' && type !== 'attribute_item')),
  ),
  ...forTypes('use_declaration struct_item enum_item macro_definition', nothing),
  ...forTypes('integer_literal float_literal', number),
  ...forTypes('string_literal raw_string_literal char_literal', string),
  ...forTypes('array_expression tuple_expression tuple_pattern', ofChildren('list')),
  ...forTypes('unary_expression reference_expression', unary),
  ...forTypes('const_item static_item', declaration('name', 'value')),
  ...forTypes('while_expression loop_expression', plainLoop),
  ...forTypes('attribute_item inner_attribute_item', (node, lowering) => {
    const [attribute] = node.children;
    const args = tokenArguments(child(attribute, 'arguments'), lowering);
    return lowering.at(node, 'call', '', [lowering.lower(attribute?.children[0]), ...args]);
  }),
  ...forTypes('function_item closure_expression', (node, lowering) =>
    lowering.functionOf(
      node,
      lowering.all(child(node, 'parameters')?.children.filter(({ type }) => !/^(?:attribute|self)_/.test(type))),
    ),
  ),
  ...forTypes('mod_item impl_item', (node, lowering) => {
    const { kids, marks } = lowering.field(node, 'body');
    return { ...lowering.at(node, 'class', lowering.text(child(node, 'name')), kids), marks };
  }),
  try_expression: firstChild,
  reference_pattern: firstChild,
  binary_expression: binary,
  call_expression(node, lowering) {
    const code = call(node, lowering);
    code.kids = code.kids.map((arg) =>
      arg.kind === 'assign' ? { ...arg, kind: 'field', text: arg.kids[0]?.text ?? '', kids: arg.kids.slice(1) } : arg,
    );
    return code;
  },
  macro_invocation: (node, lowering) =>
    lowering.at(node, 'call', '', [lowering.field(node, 'macro'), ...tokenArguments(node.children.at(-1), lowering)]),
  field_expression: named('member', 'field', 'value'),
  scoped_identifier: named('member', 'name', 'path'),
  index_expression: ofChildren('index'),
  range_expression: (node, lowering) => ofChildren('op', node.tokens[0])(node, lowering),
  struct_expression: (node, lowering) => lowering.at(node, 'record', '', lowering.all(child(node, 'body')?.children)),
  field_initializer: named('field', 'field', 'value'),
  let_declaration: (node, lowering) =>
    lowering.at(node, 'block', '', [
      declaration('pattern', 'value')(node, lowering),
      lowering.field(node, 'alternative'),
    ]),
  assignment_expression: assignment,
  compound_assignment_expr: update,
  if_expression: ifStatement,
  for_expression: ofFields('loop', 'pattern', 'value', 'body'),
  return_expression: ofChildren('leave', 'return'),
  continue_expression: ofChildren('leave', 'continue'),
  break_expression: ofChildren('leave', 'break'),
};
