import {
  argumentsOf,
  asWritten,
  type Binding,
  type Code,
  isLiteral,
  kid,
  lastName,
  make,
  meaning,
  NOTHING,
  nodesOf,
  unref,
} from './code.ts';

/** A chain of variables longer than this is cut, so that keys and values stay cheap to work out. */
const MAX_CHAIN = 12;

/** Names in these are resolved when the walk gets there. */
const STATEMENTS = new Set(['function', 'class', 'block', 'if', 'loop', 'try', 'with', 'assign', 'leave', 'throw']);

const NULL = make('name', 'null');
const SELF = new Set(['self', 'this', 'cls', 'super', 'Self']);
const WORKS_OUT_LIMIT = /(?:threshold|tolerance|limit|budget|slack|bound)(?:_?(?:ms|for\w*))?$/i;
const LISTING = /^(?:asList|of|iter|into_iter|values|list|tuple|array|freeze|cloned|copied|to_vec|arguments|param)$/;

type Variable = Binding & { chain: number };

function referTo(name: string, binding: Binding, at: Code): Code {
  return { kind: 'ref', text: name, kids: [binding.value], binding, start: at.start, end: at.end };
}

/** The items of a literal list, however it is wrapped. */
export function itemsOf(code: Code): Code[] | undefined {
  const value = unref(code);
  if (value.kind === 'list') return value.kids;
  if (value.kind === 'record' && value.text === 'map') return value.kids.map((entry) => kid(entry, 0));
  if (value.kind !== 'call' || !LISTING.test(lastName(value))) return undefined;
  const args = argumentsOf(value);
  if (args.length > 1) return args;
  return itemsOf(args[0] ?? kid(kid(value, 0), 0)) ?? (args.length ? args : undefined);
}

/** What names stand for at one point of a test. */
export class Scope {
  private readonly variables = new Map<string, Variable>();
  private readonly parent: Scope | undefined;
  private chain = 0;
  private isInlining = false;

  constructor(parent?: Scope) {
    this.parent = parent;
  }

  find(name: string): Variable | undefined {
    return this.variables.get(name) ?? this.parent?.find(name);
  }

  /** Binds a name, or each name of a pattern. The value is already resolved. */
  bind(target: Code, value: Code, given = false): void {
    if (target.kind === 'list') {
      const items = itemsOf(value);
      target.kids.forEach((part, index) => {
        this.bind(part, items?.[index] ?? make('index', '', [value, make('number', String(index))]), given && !!items);
      });
    } else if (target.kind === 'record') {
      for (const entry of target.kids) {
        const local = kid(entry, 0).kind === 'name' ? kid(entry, 0) : make('name', entry.text);
        this.bind(local, this.member(make('member', entry.text), value), given);
      }
    } else if (target.kind !== 'member' || SELF.has(kid(target, 0).text)) {
      const chain = this.chain + 1;
      const kept = chain > MAX_CHAIN ? { value: make('name', target.text), chain: 0 } : { value, chain };
      if (target.text) this.variables.set(target.text, { ...kept, given });
    }
  }

  /** The expression with each known name replaced by a `ref` to its value. */
  resolve(code: Code): Code {
    this.chain = 0;
    return this.replaceNames(code);
  }

  private replaceNames(code: Code): Code {
    if (code.kind === 'name') return this.refer(code) ?? code;
    if (STATEMENTS.has(code.kind) || !code.kids.length) return code;
    const owner = kid(code, 0);
    // A constant is the same one under `self.`, its class or the module that it was imported from.
    if (code.kind === 'member' && owner.kind === 'name' && (SELF.has(owner.text) || !this.find(owner.text))) {
      const constant = SELF.has(owner.text) || /^[A-Z][A-Z_\d]+$/.test(code.text) ? this.refer(code) : undefined;
      if (constant) return constant;
    }
    const kids = code.kids.map((part) => this.replaceNames(part));
    const [first = NOTHING, second = NOTHING] = kids;
    if (code.kind === 'member') return this.member(code, first);
    const { kind, text, start, end } = code;
    const rebuilt: Code = { kind, text, kids, start, end };
    if (kind === 'index') return this.element(rebuilt, first, second);
    return kind === 'call' ? this.returned(rebuilt) : rebuilt;
  }

  private refer(code: Code): Code | undefined {
    const variable = this.find(code.text);
    if (!variable || variable.value === NOTHING) return undefined;
    this.chain = Math.max(this.chain, variable.chain);
    return referTo(code.text, variable, code);
  }

  private member(code: Code, owner: Code): Code {
    const record = unref(owner);
    const plain: Code = { kind: 'member', text: code.text, kids: [owner], start: code.start, end: code.end };
    if (record.kind !== 'record') return plain;
    const given = owner.kind !== 'ref' || asWritten(owner).kind === 'record';
    const entry = record.kids.find(({ text }) => text === code.text);
    if (!entry) return given && record.kids.length ? referTo(code.text, { value: NULL, given }, code) : plain;
    entry.binding ??= { value: kid(entry, 0), given };
    return referTo(given ? code.text : `${owner.text}.${code.text}`, entry.binding, code);
  }

  private element(code: Code, owner: Code, index: Code): Code {
    const position = unref(index);
    if (position.kind === 'string' && unref(owner).kind === 'record')
      return this.member({ ...code, text: position.text }, owner);
    const item = asWritten(owner).kind === 'list' ? asWritten(owner).kids[Number(meaning(position))] : undefined;
    return item ?? code;
  }

  /** A function that only returns a literal is a constant; one that works out a limit stands for what it returns. */
  private returned(call: Code): Code {
    const callee = unref(kid(call, 0));
    if (callee.kind !== 'function' || this.isInlining) return call;
    const body = kid(callee, 1);
    const statements = nodesOf(body, false, 400);
    const returns = statements
      .filter(({ kind, kids }) => kind === 'leave' && kids.length)
      .map((leave) => kid(leave, 0));
    const results = returns.length ? returns : [body.kind === 'block' ? (body.kids.at(-1) ?? NOTHING) : body];
    const isConstant =
      call.kids.length === 1 && results.length === 1 && results.every(isLiteral) && body.kids.length < 2;
    if (!isConstant && !WORKS_OUT_LIMIT.test(lastName(call))) return call;
    const inner = new Scope(this);
    inner.isInlining = true;
    kid(callee, 0).kids.forEach((parameter, index) => {
      inner.bind(parameter, call.kids[index + 1] ?? NOTHING, true);
    });
    for (const step of statements) if (step.kind === 'assign') inner.bind(kid(step, 0), inner.resolve(kid(step, 1)));
    const [only = NOTHING, ...others] = results.map((result) => inner.resolve(result));
    const value = others.length ? make('op', '?:', [NOTHING, only, ...others]) : only;
    return referTo(lastName(call), { value }, call);
  }
}

/** Whether a condition holds, where arguments and rows settle it. */
export function settled(condition: Code): boolean | undefined {
  const value = asWritten(condition);
  const [left = NOTHING, right = NOTHING] = value.kids;
  if (value.kind !== 'op') {
    if (value === condition || !isLiteral(value)) return undefined;
    return !['false', 'null', '0', '""'].includes(meaning(value));
  }
  if (value.text === '!') return settled(left) === undefined ? undefined : !settled(left);
  if (value.text === '&&' || value.text === '||') {
    const decisive = value.text === '||';
    const parts = value.kids.map(settled);
    if (parts.includes(decisive)) return decisive;
    return parts.includes(undefined) ? undefined : !decisive;
  }
  if ((value.text !== '==' && value.text !== '!=') || left.kind !== 'ref' || !isLiteral(value)) return undefined;
  // A field that a row leaves out holds its type's zero.
  const zero = (side: Code): string => meaning(side).replace(/^(?:0|""|false)$/, 'null');
  return (zero(left) === zero(right)) === (value.text === '==');
}
