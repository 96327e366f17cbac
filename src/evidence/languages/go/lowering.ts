import type { PlainNode } from '../../syntax/plain-tree.ts';
import { type Code, kid, make, NOTHING } from '../../tests/code.ts';
import {
  assignment,
  binary,
  call,
  child,
  childrenOfType,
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

const namesIn = (node: PlainNode): PlainNode[] => node.children.filter(({ field }) => field === 'name');

/** A struct's field names in order, which rows written without names go by. */
function fieldNames(type: PlainNode | undefined, lowering: Lowering): string[] {
  const struct =
    type?.type === 'type_identifier'
      ? childrenOfType(lowering.root, 'type_declaration')
          .flatMap(({ children }) => children)
          .find((spec) => lowering.text(child(spec, 'name')) === lowering.text(type))
          ?.children.at(-1)
      : type;
  if (struct?.type !== 'struct_type') return [];
  return (struct.children[0]?.children ?? []).flatMap(namesIn).map((name) => lowering.text(name));
}

function composite(body: PlainNode, type: PlainNode | undefined, lowering: Lowering): Code {
  const inner = child(type, 'element') ?? child(type, 'value');
  const names = fieldNames(type, lowering);
  function value(element: PlainNode | undefined): Code {
    const content = element?.children[0];
    return content?.type === 'literal_value' ? composite(content, inner, lowering) : lowering.lower(content);
  }
  const kids = body.children.map((element, index) => {
    const keyed = element.type === 'keyed_element';
    const name = keyed ? lowering.text(element.children[0]).replaceAll('"', '') : names[index];
    const content = value(keyed ? element.children[1] : element);
    return name === undefined ? content : lowering.at(element, 'field', name, [content]);
  });
  const kind = kids[0]?.kind === 'field' ? 'record' : 'list';
  return lowering.at(body, kind, type?.type === 'map_type' ? 'map' : '', kids);
}

export const GO_LOWERING: Rules = {
  ...forTypes('source_file statement_list const_declaration var_declaration var_spec_list', ofChildren('block')),
  ...forTypes('expression_statement parenthesized_expression go_statement defer_statement', firstChild),
  ...forTypes('import_declaration package_clause type_declaration', nothing),
  ...forTypes('int_literal float_literal', number),
  ...forTypes('interpreted_string_literal raw_string_literal rune_literal', string),
  ...forTypes('inc_statement dec_statement', update),
  ...forTypes('const_spec var_spec', (node, lowering) => {
    const names = lowering.all(namesIn(node));
    const target = names.length === 1 && names[0] ? names[0] : make('list', '', names);
    return lowering.at(node, 'assign', 'let', [target, lowering.field(node, 'value')]);
  }),
  ...forTypes('function_declaration method_declaration func_literal', (node, lowering) =>
    lowering.functionOf(node, lowering.all(child(node, 'parameters')?.children.flatMap(namesIn))),
  ),
  block: (node, lowering) =>
    lowering.at(
      node,
      'block',
      '',
      lowering.all(node.children.flatMap((part) => (part.type === 'statement_list' ? part.children : [part]))),
    ),
  expression_list: (node, lowering) => (node.children.length === 1 ? firstChild : ofChildren('list'))(node, lowering),
  composite_literal: (node, lowering) => composite(child(node, 'body') ?? node, child(node, 'type'), lowering),
  binary_expression: binary,
  unary_expression: unary,
  call_expression: call,
  selector_expression: named('member', 'field', 'operand'),
  index_expression: ofFields('index', 'operand', 'index'),
  short_var_declaration: declaration('left', 'right'),
  assignment_statement: assignment,
  if_statement(node, lowering) {
    const branch = ifStatement(node, lowering);
    const first = child(node, 'initializer');
    return first ? lowering.at(node, 'block', '', [lowering.lower(first), branch]) : branch;
  },
  for_statement(node, lowering) {
    const [range] = childrenOfType(node, 'range_clause');
    if (!range) return plainLoop(node, lowering);
    const variables = lowering.field(range, 'left');
    const variable = variables.kind === 'list' ? kid(variables, 1) : NOTHING;
    return lowering.at(node, 'loop', '', [variable, lowering.field(range, 'right'), lowering.field(node, 'body')]);
  },
  return_statement: ofChildren('leave', 'return'),
  continue_statement: ofChildren('leave', 'continue'),
  break_statement: ofChildren('leave', 'break'),
};
