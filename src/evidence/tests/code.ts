import { fingerprint } from '../../base/text/hash.ts';

/** Each kind, with what its `text` and `kids` hold. */
export type CodeKind =
  | 'number'
  | 'string'
  /** `true`, `false` and `null` are names too, spelt so in every language. */
  | 'name'
  /** text: the property. kids: the object. */
  | 'member'
  /** kids: the object, the index. */
  | 'index'
  /** kids: the callee, then the arguments. */
  | 'call'
  /** text: an operator, as JavaScript spells it; also `in`, `neg` and `?:`. */
  | 'op'
  | 'list'
  /** kids: fields. */
  | 'record'
  /** A record's entry, a named argument or a parameter with a default. text: its name. kids: the value. */
  | 'field'
  /** text: the name, if any. kids: the list of parameters, the body. */
  | 'function'
  /** Also a Rust module. kids: the members. */
  | 'class'
  | 'block'
  /** kids: the condition, then, else. */
  | 'if'
  /** kids: the variable, what it ranges over, the body. */
  | 'loop'
  /** kids: the body, the catches, the final block. */
  | 'try'
  /** text: the types caught. kids: the variable, the body. */
  | 'catch'
  /** kids: the list of context managers, the body. */
  | 'with'
  /** text: `return`, `continue` or `break`. */
  | 'leave'
  | 'throw'
  /** text: `let` where it declares. kids: the target, the value. */
  | 'assign'
  /** A name whose value is known. text: the name. kids: the value. */
  | 'ref'
  | 'other';

/** Source code in no particular language: the little that is needed to see what a test checks. */
export type Code = {
  kind: CodeKind;
  text: string;
  kids: Code[];
  start: number;
  end: number;
  /** Decorators, annotations and attributes. */
  marks?: Code[];
  /** For a `ref`. */
  binding?: Binding;
  /** Memos of `meaning` and `spelling`. */
  meaning?: string;
  spelling?: string;
};

export type Binding = {
  value: Code;
  /** It came as a helper's argument or a table's row, so it is exactly this value. */
  given?: boolean;
  /** It is handed to the code under test, so a limit that moves with it has not been relaxed. */
  input?: boolean;
};

export const make = (kind: CodeKind, text = '', kids: Code[] = []): Code => ({ kind, text, kids, start: 0, end: 0 });

export const NOTHING = make('other');

export const kid = (code: Code, index: number): Code => code.kids[index] ?? NOTHING;

export function unref(code: Code): Code {
  let value = code;
  while (value.kind === 'ref') value = kid(value, 0);
  return value;
}

/** Looks through arguments and rows, but not through variables, which may have changed since they were set. */
export function asWritten(code: Code): Code {
  let value = code;
  while (value.kind === 'ref' && value.binding?.given) value = kid(value, 0);
  return value;
}

const MAX_KEY_LENGTH = 160;

function keyOf(code: Code, ofKid: (kid: Code) => string): string {
  if (code.kind === 'string') return code.text.length > MAX_KEY_LENGTH ? fingerprint(code.text) : `"${code.text}"`;
  if (!code.kids.length) return code.kind === 'list' || code.kind === 'record' ? '[]' : code.text;
  const key = `${code.text || code.kind[0]}(${code.kids.map(ofKid).join(',')})`;
  return key.length > MAX_KEY_LENGTH ? fingerprint(key) : key;
}

/** Equal for two expressions that are the same once variables are replaced by their values. */
export function meaning(code: Code): string {
  const value = unref(code);
  value.meaning ??= keyOf(value, meaning);
  return value.meaning;
}

/** Equal for two expressions that read the same, whatever their variables hold. */
export function spelling(code: Code): string {
  const value = asWritten(code);
  value.spelling ??= value.kind === 'ref' ? value.text : keyOf(value, spelling);
  return value.spelling;
}

/** Every node once, parents first. Variables' values are shared, so they are entered only on request. */
export function nodesOf(code: Code, throughVariables = false, max = 5000): Code[] {
  const seen = new Set([code]);
  for (const node of seen) {
    if (seen.size >= max) break;
    if (node.kind === 'ref' && !throughVariables && !node.binding?.given) continue;
    for (const child of node.kids.length > max ? node.kids.slice(0, max) : node.kids) seen.add(child);
  }
  return [...seen];
}

/** The last name in `a.b.c` or `a.b.c()`. */
export function lastName(code: Code): string {
  if (code.kind === 'call') return lastName(kid(code, 0));
  return code.kind === 'name' || code.kind === 'member' || code.kind === 'ref' ? code.text : '';
}

/** `a.b().c` as `a.b.c`. */
export function dottedName(code: Code): string {
  if (code.kind === 'call') return dottedName(kid(code, 0));
  return code.kind === 'member' ? `${dottedName(kid(code, 0))}.${code.text}` : lastName(code);
}

export const argumentsOf = (call: Code): Code[] =>
  call.kind === 'call' ? call.kids.slice(1).filter(({ kind }) => kind !== 'field') : [];

/** Named arguments, and the entries of an options object. */
export const optionsOf = (args: Code[]): Code[] =>
  args
    .map((arg) => (arg.kind === 'field' && arg.text === '**' ? kid(arg, 0) : arg))
    .flatMap((arg) => (unref(arg).kind === 'record' ? unref(arg).kids : [arg]))
    .filter(({ kind }) => kind === 'field');

export function isName(code: Code, ...names: string[]): boolean {
  const value = asWritten(code);
  return value.kind === 'name' && names.includes(value.text);
}

export function isLiteral(code: Code): boolean {
  const value = asWritten(code);
  if (value.kind === 'number' || value.kind === 'string' || isName(value, 'true', 'false', 'null')) return true;
  return ['list', 'record', 'field', 'op'].includes(value.kind) && value.kids.every(isLiteral);
}

/** The names and literals in it, for judging how alike two pieces of code are. */
export function termsOf(code: Code, throughVariables = false): Set<string> {
  const named = ['name', 'member', 'ref', 'field', 'string', 'number'];
  const nodes = nodesOf(code, throughVariables).filter(({ kind, binding }) => named.includes(kind) && !binding?.given);
  return new Set(nodes.map(({ text }) => text));
}

export function sharedCount<Item>(a: ReadonlySet<Item>, b: ReadonlySet<Item>): number {
  let shared = 0;
  for (const item of a) if (b.has(item)) shared++;
  return shared;
}

/** From 0, nothing in common, to 1. */
export function likeness<Item>(a: ReadonlySet<Item>, b: ReadonlySet<Item>): number {
  const shared = sharedCount(a, b);
  return shared && shared / (a.size + b.size - shared);
}
