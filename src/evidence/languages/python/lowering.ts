import { type Code, make, NOTHING } from '../../tests/code.ts';
import {
  binary,
  call,
  child,
  childrenOfType,
  firstChild,
  forTypes,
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

const COMPARISONS = new Map([
  ['is', '=='],
  ['is not', '!='],
]);

function comparison(operator: string, sides: Code[]): Code {
  if (operator === 'not in') return make('op', '!', [make('op', 'in', sides)]);
  return make('op', COMPARISONS.get(operator) ?? operator, sides);
}

export const PYTHON_LOWERING: Rules = {
  ...forTypes('module block', ofChildren('block')),
  ...forTypes('expression_statement parenthesized_expression await decorator typed_parameter with_item', firstChild),
  ...forTypes('else_clause finally_clause', lastChild),
  ...forTypes('import_statement import_from_statement pass_statement', nothing),
  ...forTypes('integer float', number),
  ...forTypes('list tuple set expression_list pattern_list tuple_pattern list_pattern', ofChildren('list')),
  ...forTypes('binary_operator boolean_operator', binary),
  ...forTypes('unary_operator not_operator', unary),
  ...forTypes('keyword_argument default_parameter typed_default_parameter', named('field', 'name', 'value')),
  ...forTypes('function_definition lambda', (node, lowering) =>
    lowering.functionOf(node, lowering.all(child(node, 'parameters')?.children)),
  ),
  string,
  call(node, lowering) {
    const code = call(node, lowering);
    const [callee, ...args] = code.kids;
    const isDict = callee?.text === 'dict' && args.length > 0 && args.every(({ kind }) => kind === 'field');
    return isDict ? { ...code, kind: 'record', kids: args } : code;
  },
  dictionary_splat: ofChildren('field', '**'),
  concatenated_string(node, lowering) {
    const parts = lowering.all(node.children).map(({ text }) => text);
    return lowering.at(node, 'string', parts.join(''));
  },
  dictionary: ofChildren('record'),
  pair: named('field', 'key', 'value'),
  attribute: named('member', 'attribute', 'object'),
  subscript: ofChildren('index'),
  comparison_operator(node, lowering) {
    const sides = lowering.all(node.children);
    const links = node.tokens.map((operator, index) => comparison(operator, sides.slice(index, index + 2)));
    const whole = links.length === 1 && links[0] ? links[0] : make('op', '&&', links);
    return { ...whole, start: node.start, end: node.end };
  },
  conditional_expression(node, lowering) {
    const [then = NOTHING, condition = NOTHING, otherwise = NOTHING] = lowering.all(node.children);
    return lowering.at(node, 'op', '?:', [condition, then, otherwise]);
  },
  assignment: ofFields('assign', 'left', 'right'),
  augmented_assignment: update,
  as_pattern: (node, lowering) =>
    lowering.at(node, 'assign', '', [
      lowering.lower(child(node, 'alias')?.children[0]),
      lowering.lower(node.children[0]),
    ]),
  assert_statement: (node, lowering) => lowering.callOf(node, 'assert', [lowering.lower(node.children[0])]),
  class_definition: (node, lowering) =>
    lowering.at(node, 'class', lowering.text(child(node, 'name')), lowering.field(node, 'body').kids),
  decorated_definition: (node, lowering) => ({
    ...lowering.field(node, 'definition'),
    marks: lowering.all(childrenOfType(node, 'decorator')),
  }),
  if_statement(node, lowering) {
    const branches = [node, ...childrenOfType(node, 'elif_clause')].slice(0, 50);
    return branches.reduceRight(
      (otherwise, branch) =>
        lowering.at(branch, 'if', '', [
          lowering.field(branch, 'condition'),
          lowering.field(branch, 'consequence'),
          otherwise,
        ]),
      lowering.lower(childrenOfType(node, 'else_clause')[0]),
    );
  },
  for_statement(node, lowering) {
    const loop = ofFields('loop', 'left', 'right', 'body')(node, lowering);
    return lowering.at(node, 'block', '', [loop, lowering.field(node, 'alternative')]);
  },
  while_statement: plainLoop,
  try_statement: ofChildren('try'),
  except_clause(node, lowering) {
    const [types = '', name = ''] = node.children.length > 1 ? lowering.text(node.children[0]).split(' as ') : [];
    return lowering.at(node, 'catch', types, [make('name', name), lowering.lower(node.children.at(-1))]);
  },
  with_statement: (node, lowering) =>
    lowering.at(node, 'with', '', [
      make('list', '', lowering.all(node.children[0]?.children)),
      lowering.field(node, 'body'),
    ]),
  raise_statement: ofChildren('throw'),
  return_statement: ofChildren('leave', 'return'),
  continue_statement: ofChildren('leave', 'continue'),
  break_statement: ofChildren('leave', 'break'),
};
