import type { PlainNode } from '../syntax/plain-tree.ts';
import { type Code, type CodeKind, make, NOTHING } from './code.ts';

/** How one language's syntax nodes become `Code`, by node type. */
export type Rules = Record<string, (node: PlainNode, lowering: Lowering) => Code>;

type Rule = Rules[string];

const OPERATORS = new Map(
  Object.entries({
    '===': '==',
    '!==': '!=',

    and: '&&',
    or: '||',
    not: '!',
  }),
);

const LITERALS = new Map(
  Object.entries({ True: 'true', False: 'false', None: 'null', nil: 'null', undefined: 'null' }),
);

const neutral = (word: string): string => OPERATORS.get(word) ?? word;

export const child = (node: PlainNode | undefined, field: string): PlainNode | undefined =>
  node?.children.find((candidate) => candidate.field === field);

export const childrenOfType = (node: PlainNode | undefined, ...types: string[]): PlainNode[] =>
  node?.children.filter(({ type }) => types.includes(type)) ?? [];

export class Lowering {
  private readonly source: string;
  private readonly rules: Rules;
  readonly root: PlainNode;

  constructor(source: string, rules: Rules, root: PlainNode) {
    this.source = source;
    this.rules = rules;
    this.root = root;
  }

  text(node: PlainNode | undefined): string {
    return node ? this.source.slice(node.start, node.end) : '';
  }

  lower(node: PlainNode | undefined): Code {
    if (!node) return NOTHING;
    const rule = Object.hasOwn(this.rules, node.type) ? this.rules[node.type] : undefined;
    if (rule) return rule(node, this);
    if (!node.children.length) return this.at(node, 'name', LITERALS.get(this.text(node)) ?? this.text(node));
    return this.at(node, 'other', node.type, this.all(node.children));
  }

  all(nodes: PlainNode[] = []): Code[] {
    return nodes.map((node) => this.lower(node));
  }

  field(node: PlainNode | undefined, field: string): Code {
    return this.lower(child(node, field));
  }

  at({ start, end }: PlainNode, kind: CodeKind, text = '', kids: Code[] = []): Code {
    return { kind, text, kids, start, end };
  }

  /** A call of something that the language has a keyword for. */
  callOf(node: PlainNode, name: string, args: Code[]): Code {
    return this.at(node, 'call', '', [make('name', name), ...args]);
  }

  functionOf(node: PlainNode, parameters: Code[], marks?: Code[]): Code {
    const kids = [make('list', '', parameters), this.field(node, 'body')];
    return { ...this.at(node, 'function', this.text(child(node, 'name')), kids), marks };
  }
}

export const forTypes = (types: string, rule: Rule): Rules =>
  Object.fromEntries(types.split(' ').map((type) => [type, rule]));

export const ofFields =
  (kind: CodeKind, ...fields: string[]): Rule =>
  (node, lowering) =>
    lowering.at(
      node,
      kind,
      '',
      fields.map((field) => lowering.field(node, field)),
    );

export const ofChildren =
  (kind: CodeKind, text = ''): Rule =>
  (node, lowering) =>
    lowering.at(node, kind, text, lowering.all(node.children));

/** A rule for members and fields: the text comes from the child `name`, and the one kid from the child `value`. */
export const named =
  (kind: CodeKind, name: string, value: string): Rule =>
  (node, lowering) =>
    lowering.at(node, kind, lowering.text(child(node, name)).replace(/^["']|["']$/g, ''), [
      lowering.field(node, value),
    ]);

export const firstChild: Rule = (node, lowering) => lowering.lower(node.children[0]);

export const lastChild: Rule = (node, lowering) => lowering.lower(node.children.at(-1));

export const nothing: Rule = () => NOTHING;

export const number: Rule = (node, lowering) => {
  const digits = lowering.text(node).replaceAll('_', '');
  const value = /^0[xob]/i.test(digits) ? Number(digits.replace(/[lLn]$/, '')) : Number.parseFloat(digits);
  return lowering.at(node, 'number', Number.isNaN(value) ? digits : String(value));
};

export const string: Rule = (node, lowering) => {
  const text = lowering.text(node);
  const [opening = '', hashes = '', quote = ''] = /^[a-zA-Z]{0,2}(#*)("""|'''|["'`/])/.exec(text) ?? [];
  const content = text.slice(opening.length, quote === '/' ? text.lastIndexOf('/') : -(quote + hashes).length);
  return lowering.at(node, 'string', content.replace(/\\(["'])/g, '$1'));
};

export const binary: Rule = (node, lowering) =>
  lowering.at(node, 'op', neutral(node.tokens[0] ?? ''), lowering.all(node.children));

export const unary: Rule = (node, lowering) => {
  const operator = neutral(node.tokens[0] ?? '');
  const operand = lowering.lower(node.children.at(-1));
  if (operator === '-' && operand.kind === 'number') return lowering.at(node, 'number', String(-operand.text));
  if (operator === 'typeof') return lowering.callOf(node, operator, [operand]);
  if (operator === '-' || operator === '!') return lowering.at(node, 'op', operator === '-' ? 'neg' : '!', [operand]);
  return operator === '<-' ? lowering.at(node, 'other', operator, [operand]) : operand;
};

export const call: Rule = (node, lowering) => {
  const args = child(node, 'arguments');
  const list = args && /^argument/.test(args.type) ? args.children : args && [args];
  return lowering.at(node, 'call', '', [lowering.field(node, 'function'), ...lowering.all(list)]);
};

export const conditional: Rule = (node, lowering) => ({
  ...ofFields('op', 'condition', 'consequence', 'alternative')(node, lowering),
  text: '?:',
});

export const ifStatement = ofFields('if', 'condition', 'consequence', 'alternative');

export const declaration =
  (target: string, value: string): Rule =>
  (node, lowering) => ({ ...ofFields('assign', target, value)(node, lowering), text: 'let' });

/** `x += 1` and `x++`: from here on the value is not known. */
export const update: Rule = (node, lowering) =>
  lowering.at(node, 'assign', '', [
    lowering.lower(node.children[0]),
    lowering.at(node, 'other', 'updated', lowering.all(node.children)),
  ]);

export const assignment: Rule = (node, lowering) =>
  (node.tokens.includes('=') ? ofFields('assign', 'left', 'right') : update)(node, lowering);

/** A loop that ranges over nothing that can be listed. */
export const plainLoop: Rule = (node, lowering) =>
  lowering.at(node, 'loop', '', [
    NOTHING,
    make('block', '', lowering.all(node.children.filter(({ field }) => field !== 'body'))),
    lowering.field(node, 'body'),
  ]);

/** Line and block comments as C writes them. */
export const SLASH_COMMENTS = /\/\/.*|^[ \t]{0,40}\/\*[\s\S]*?(?:\*\/|$(?!\n))/gm;
