import type { Scanner } from './scanner.ts';
import type { Expression, Statement } from './syntax.ts';

/** Statements and expressions hold each other. */
export type Source = Scanner & { statement(): Statement; statementsTo(closer: RegExp): Statement[] };

const VARIABLE = /\$(?:\{[^}\n]+\}|(?:\w+:(?=\w))?[\p{L}\d_]+|[?$^])/uy;
const NUMBER = /(?:0x[\da-f]+|\d+(?:\.\d+)?(?:e\d+)?)(?:[kmgt]b|[ld])?(?![\w\\]|\.[a-z])/iy;
const TYPE = /\[[a-z_][\w.+`]*(?:\[[\w.,[\] ]{0,200}?\](?=\]))?\]/iy;
/** From the loosest to the tightest. */
const OPERATORS = [
  /\?\??(?=\s)|:(?=\s)/y,
  /-(?:and|or|xor)\b/iy,
  /-(?!(?:and|or|xor)\b)[a-z]+\b/iy,
  /\.\.|(?:[+*/%]|-(?![a-z]))(?![=>])/iy,
];
const ESCAPES: Record<string, string> = { n: '\n', r: '\r', t: '\t', 0: '\0' };

export const STARTS_EXPRESSION = new RegExp(String.raw`[$"'({[!,+]|@[({"']|-(?!-?\w+-)|${NUMBER.source}`, 'iy');

const text = (value: string, bare?: boolean): Expression => ({ type: 'text', text: value, bare });
const operation = (operator: string, ...operands: Expression[]): Expression => ({
  type: 'operation',
  operator: operator.toLowerCase(),
  operands,
});

/** Between a method's brackets, a comma ends the expression. */
export function expression(source: Source, commas = true, level = 0): Expression {
  const operators = OPERATORS[level];
  if (!operators) return commas ? listOf(source, () => unary(source)) : unary(source);
  let left = expression(source, commas, level + 1);
  for (let operator = source.take(operators); operator; operator = source.take(operators)) {
    source.skipLines();
    left = operation(operator, left, expression(source, commas, level + 1));
  }
  return left;
}

export function listOf(source: Source, item: () => Expression): Expression {
  const first = item();
  const items = [first];
  while (source.take(/,/y)) {
    source.skipLines();
    items.push(item());
  }
  return items.length > 1 ? { type: 'list', items } : first;
}

function unary(source: Source): Expression {
  return source.nested(() => {
    const operator = source.take(/-(?:b?not|join|split)\b|\+\+|--|[-+!,]/iy);
    if (operator) return operation(operator, unary(source));
    const start = source.at;
    const name = source.touch(TYPE);
    if (!name) {
      const number = source.touch(NUMBER);
      return members(source, start, number ? text(number) : (primary(source) ?? source.fail()));
    }
    if (source.sees(/[$"'([@{\d]/y)) return operation(name, unary(source));
    return members(source, start, { type: 'type', name: name.slice(1, -1).toLowerCase() });
  });
}

function primary(source: Source): Expression | undefined {
  if (source.touch(/[$@]?\(/y)) return { type: 'group', body: source.statementsTo(/\)/y) };
  if (source.touch(/@\{/y)) return table(source);
  if (source.touch(/\{/y)) return { type: 'block', body: source.statementsTo(/\}/y) };
  return quoted(source) ?? variable(source);
}

function variable(source: Source): Expression | undefined {
  const name = source.touch(VARIABLE)?.replace(/^\$\{?(?:(?:script|global|local|using):)?|\}$/gi, '');
  return name === undefined ? undefined : { type: 'variable', name };
}

function table(source: Source): Expression {
  const entries: [Expression, Statement][] = [];
  for (;;) {
    while (source.take(/[\n;]+/y));
    if (source.take(/\}/y)) return { type: 'table', entries };
    const name = source.touch(/[\p{L}\d_.-]+/uy);
    const key = name ? text(name) : unary(source);
    source.expect(/=/y);
    entries.push([key, source.statement()]);
  }
}

function members(source: Source, start: number, first: Expression): Expression {
  let value = first;
  for (;;) {
    const step = source.touch(/(?:\??\.|::)(?:[\p{L}_][\p{L}\d_]*|(?=["'$(]))|\[|\+\+|--(?!\w)/uy);
    if (!step) return value;
    if (step === '[') {
      source.skipLines();
      value = operation('[', value, expression(source));
      source.expect(/\]/y);
    } else if (/^[-+]/.test(step)) value = operation(step, value);
    else {
      const name = step.replace(/^\W+/, '').toLowerCase();
      const of = name ? value : operation('[', value, primary(source) ?? source.fail());
      value = { type: 'member', of, name, args: methodArguments(source), written: source.since(start) };
    }
  }
}

function methodArguments(source: Source): Expression[] | undefined {
  if (source.text[source.at] === '{') return [primary(source) ?? source.fail()];
  if (!source.touch(/\(/y)) return undefined;
  const args: Expression[] = [];
  while (!source.takeBelow(/\)/y)) {
    if (args.length) source.expect(/,/y);
    source.skipLines();
    args.push(expression(source, false));
  }
  return args;
}

function quoted(source: Source): Expression | undefined {
  const opener = source.touch(/@["'][^\S\n]*(?=\n)|["']/y);
  if (!opener) return undefined;
  if (opener === '"') return interpolated(source, /[^"`$]+|""|\$/y, /"(?!")/y);
  if (opener === "'")
    return text((source.touch(/[^']*(?:''[^']*)*'/y) ?? source.fail()).slice(0, -1).replaceAll("''", "'"));
  if (opener[1] === "'") return text((source.touch(/[\s\S]*?\n'@/y) ?? source.fail()).slice(1, -3).replace(/\r$/, ''));
  if (source.touch(/\n"@/y)) return text('');
  source.at++;
  return interpolated(source, /[^\n`$]+|[\n$]/y, /\n"@/y);
}

function interpolated(source: Source, plain: RegExp, closer: RegExp): Expression {
  const parts: Expression[] = [];
  while (!source.touch(closer))
    parts.push(expansion(source) ?? text((source.touch(plain) ?? source.fail()).replace(/^""$/, '"')));
  return joined(parts);
}

function expansion(source: Source, backtick = /`[\s\S]/y): Expression | undefined {
  const escaped = source.touch(backtick)?.[1];
  if (escaped) return text(ESCAPES[escaped] ?? escaped);
  return source.touch(/\$\(/y) ? { type: 'group', body: source.statementsTo(/\)/y) } : variable(source);
}

function joined(parts: Expression[], bare?: boolean): Expression {
  const texts = parts.flatMap((part) => (part.type === 'text' ? part.text : []));
  return texts.length === parts.length ? text(texts.join(''), bare) : { type: 'joined', parts };
}

/** One argument of a command, where a word needs no quotes. */
export function argument(source: Source): Expression {
  const splat = source.touch(/@\w+(?![^\s;|)}])/y);
  if (splat) return { type: 'variable', name: splat.slice(1), splat: true };
  const start = source.at;
  const first = primary(source);
  const whole = first && members(source, start, first);
  // Only a variable goes on into the text after it. So `"a\"b` is two arguments, as a backslash escapes nothing.
  if (whole && whole.type !== 'variable') return whole;
  const parts: Expression[] = whole ? [whole] : [];
  for (;;) {
    const plain = source.touch(/(?:@\{[\w. ]*\}|[^\s;|&(){},"'`$])+|\$(?![\w({?$^])/y);
    const part = plain ? text(plain, true) : (quoted(source) ?? expansion(source, /`./y));
    if (!part) break;
    parts.push(part);
  }
  if (parts.length === 0) source.fail();
  return whole && parts.length === 1 ? whole : joined(parts, parts[0]?.type === 'text' && parts[0].bare);
}
