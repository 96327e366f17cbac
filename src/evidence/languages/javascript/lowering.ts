import { make } from '../../tests/code.ts';
import {
  assignment,
  binary,
  call,
  child,
  conditional,
  declaration,
  firstChild,
  forTypes,
  ifStatement,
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

/** Also TypeScript. */
export const JAVASCRIPT_LOWERING: Rules = {
  ...forTypes('program statement_block lexical_declaration variable_declaration class_body', ofChildren('block')),
  ...forTypes('expression_statement parenthesized_expression await_expression else_clause', firstChild),
  ...forTypes('as_expression satisfies_expression non_null_expression', firstChild),
  ...forTypes('export_statement type_assertion finally_clause', lastChild),
  ...forTypes('import_statement type_annotation interface_declaration type_alias_declaration', nothing),
  ...forTypes('string template_string regex', string),
  ...forTypes('array array_pattern', ofChildren('list')),
  ...forTypes('object object_pattern', ofChildren('record')),
  ...forTypes('for_statement while_statement do_statement', plainLoop),
  ...forTypes('update_expression augmented_assignment_expression', update),
  ...forTypes('pair pair_pattern', named('field', 'key', 'value')),
  ...forTypes('assignment_pattern object_assignment_pattern', named('field', 'left', 'right')),
  ...forTypes('shorthand_property_identifier shorthand_property_identifier_pattern', (node, lowering) =>
    lowering.at(node, 'field', lowering.text(node), [lowering.at(node, 'name', lowering.text(node))]),
  ),
  ...forTypes('required_parameter optional_parameter', (node, lowering) =>
    child(node, 'value') ? named('field', 'pattern', 'value')(node, lowering) : lowering.field(node, 'pattern'),
  ),
  ...forTypes(
    'arrow_function function_expression function_declaration generator_function method_definition',
    (node, lowering) => {
      const single = child(node, 'parameter');
      return lowering.functionOf(node, lowering.all(single ? [single] : child(node, 'parameters')?.children));
    },
  ),
  number,
  binary_expression: binary,
  unary_expression: unary,
  ternary_expression: conditional,
  member_expression: named('member', 'property', 'object'),
  subscript_expression: ofFields('index', 'object', 'index'),
  call_expression(node, lowering) {
    const code = call(node, lowering);
    // In a test of types, the type argument is what is expected.
    const types = child(node, 'type_arguments');
    if (types && /^(?:expect|assert)|\.to[A-Z]/.test(lowering.text(child(node, 'function'))))
      code.kids.push(make('field', 'type', [make('string', lowering.text(types).replace(/\s/g, ''))]));
    return code;
  },
  new_expression: (node, lowering) =>
    lowering.at(node, 'call', '', [
      lowering.field(node, 'constructor'),
      ...lowering.all(child(node, 'arguments')?.children),
    ]),
  variable_declarator: declaration('name', 'value'),
  assignment_expression: assignment,
  if_statement: ifStatement,
  for_in_statement: ofFields('loop', 'left', 'right', 'body'),
  try_statement: ofChildren('try'),
  catch_clause: ofFields('catch', 'parameter', 'body'),
  throw_statement: ofChildren('throw'),
  return_statement: ofChildren('leave', 'return'),
  continue_statement: ofChildren('leave', 'continue'),
  break_statement: ofChildren('leave', 'break'),
};
