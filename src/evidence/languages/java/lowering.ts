import type { PlainNode } from '../../syntax/plain-tree.ts';
import { type Code, make } from '../../tests/code.ts';
import {
  assignment,
  binary,
  child,
  childrenOfType,
  conditional,
  declaration,
  firstChild,
  forTypes,
  ifStatement,
  type Lowering,
  lastChild,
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

const annotations = (node: PlainNode, lowering: Lowering): Code[] =>
  lowering.all(childrenOfType(childrenOfType(node, 'modifiers')[0], 'annotation', 'marker_annotation'));

const argumentList = (node: PlainNode, lowering: Lowering): Code[] => lowering.all(child(node, 'arguments')?.children);

export const JAVA_LOWERING: Rules = {
  ...forTypes('program block class_body constructor_body resource_specification', ofChildren('block')),
  ...forTypes('expression_statement parenthesized_expression generic_type class_literal', firstChild),
  ...forTypes('cast_expression finally_clause formal_parameter array_creation_expression', lastChild),
  ...forTypes('import_declaration package_declaration', nothing),
  ...forTypes('decimal_integer_literal hex_integer_literal decimal_floating_point_literal', number),
  ...forTypes('string_literal character_literal', string),
  ...forTypes('array_initializer element_value_array_initializer', ofChildren('list')),
  ...forTypes('for_statement while_statement do_statement', plainLoop),
  ...forTypes('local_variable_declaration field_declaration constant_declaration', (node, lowering) =>
    lowering.at(node, 'block', '', lowering.all(childrenOfType(node, 'variable_declarator'))),
  ),
  ...forTypes('annotation marker_annotation', (node, lowering) =>
    lowering.at(node, 'call', '', [lowering.field(node, 'name'), ...argumentList(node, lowering)]),
  ),
  ...forTypes('method_declaration constructor_declaration lambda_expression', (node, lowering) =>
    lowering.functionOf(node, lowering.all(child(node, 'parameters')?.children), annotations(node, lowering)),
  ),
  ...forTypes('class_declaration interface_declaration', (node, lowering) => ({
    ...lowering.at(node, 'class', lowering.text(child(node, 'name')), lowering.field(node, 'body').kids),
    marks: annotations(node, lowering),
  })),
  binary_expression: binary,
  instanceof_expression: binary,
  unary_expression: unary,
  ternary_expression: conditional,
  field_access: named('member', 'field', 'object'),
  scoped_identifier: named('member', 'name', 'scope'),
  array_access: ofFields('index', 'array', 'index'),
  element_value_pair: named('field', 'key', 'value'),
  method_invocation(node, lowering) {
    const callee = child(node, 'object')
      ? named('member', 'name', 'object')(node, lowering)
      : lowering.field(node, 'name');
    return lowering.at(node, 'call', '', [callee, ...argumentList(node, lowering)]);
  },
  object_creation_expression: (node, lowering) =>
    lowering.at(node, 'call', '', [
      lowering.field(node, 'type'),
      ...argumentList(node, lowering),
      ...lowering.all(childrenOfType(node, 'class_body')),
    ]),
  variable_declarator: declaration('name', 'value'),
  assignment_expression: assignment,
  update_expression: update,
  assert_statement: (node, lowering) => lowering.callOf(node, 'assert', [lowering.lower(node.children[0])]),
  if_statement: ifStatement,
  enhanced_for_statement: ofFields('loop', 'name', 'value', 'body'),
  try_statement: ofChildren('try'),
  try_with_resources_statement(node, lowering) {
    const [resources, body, ...rest] = lowering.all(node.children);
    return lowering.at(node, 'try', '', [make('block', '', [resources ?? [], body?.kids ?? []].flat()), ...rest]);
  },
  catch_clause(node, lowering) {
    const [parameter] = node.children;
    const types = lowering.text(childrenOfType(parameter, 'catch_type')[0]);
    return lowering.at(node, 'catch', types, [lowering.field(parameter, 'name'), lowering.field(node, 'body')]);
  },
  throw_statement: ofChildren('throw'),
  return_statement: ofChildren('leave', 'return'),
  continue_statement: ofChildren('leave', 'continue'),
  break_statement: ofChildren('leave', 'break'),
};
