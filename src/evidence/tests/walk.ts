import { assertionClaims, isFailure, unseenHelperClaims } from './assertions/calls.ts';
import { claimsOf } from './assertions/verbs.ts';
import {
  argumentsOf,
  asWritten,
  type Code,
  kid,
  lastName,
  make,
  meaning,
  NOTHING,
  nodesOf,
  optionsOf,
  unref,
} from './code.ts';
import {
  absorbsFailure,
  asBranch,
  closuresIn,
  endsByLeaving,
  failsOutright,
  isLeftUnawaited,
  isLogging,
  isRetryLoop,
  passesFailureOn,
  statementsOf,
} from './control-flow.ts';
import { type Declaration, declaredByCall, type Table } from './declarations.ts';
import { ALWAYS, alternativesIn, type Marking, markingsOfCall, markingsOfMark } from './markers.ts';
import type { Claim, Guard, Place, Test, TestFile } from './model.ts';
import { namesTolerance } from './numbers.ts';
import { itemsOf, Scope, settled } from './scope.ts';

const LIMITS = { rows: 120, helperDepth: 4, stepsPerTest: 20_000, stepsPerFile: 80_000 };

const ARITHMETIC_CALL = /^(?:f?abs|max|min|pow|sqrt|float\d*|int\d*|Duration|from_\w+|approx|within|offset|scale\w*)$/i;
const SWITCH_ARM = /_case$|^(?:match_arm|case_clause|switch_(?:default|rule|block_statement_group))$/;
const CLOSENESS = /close|near|approx|almost|equal|within|similar/i;

/** Where the walk is. A nested piece of code gets a changed copy. */
export type Frame = {
  test: Test;
  /** The file of the code being walked, which in a helper may not be the test's. */
  file: TestFile;
  scope: Scope;
  guards: Guard[];
  helpers: Code[];
  swallowedBy?: string;
  via?: Place;
  row?: string;
  /** How many rows the tables around it have, multiplied. */
  rowCount?: number;
  inLoop?: boolean;
  inClosure?: boolean;
};

/** What the walk needs from the reader of the whole file. */
export type Surroundings = {
  declare(declaration: Declaration, at: Code, frame: Frame): void;
  /** Binds the functions and classes among these statements, and returns those that are left to run. */
  hoist(statements: Code[], frame: Frame): Code[];
  bindFunction(code: Code, frame: Frame, name: string): void;
  place(code: Code, file: TestFile): Place;
  homes: WeakMap<Code, Pick<Frame, 'file' | 'scope'>>;
  /** Functions whose bodies have been walked. */
  entered: Set<Code>;
  shared: Scope;
};

const guarded = (frame: Frame, condition: Code, negated: boolean, site: object): Frame => ({
  ...frame,
  guards: [...frame.guards, { condition, negated, site }],
});

/** Follows a test as it would run, through its helpers and the rows of its tables, and notes what it checks. */
export class Walk {
  private steps = 0;
  private readonly around: Surroundings;

  constructor(around: Surroundings) {
    this.around = around;
  }

  /** Returns the frame for what follows, which an early return puts under a condition. */
  run(code: Code, frame: Frame): Frame {
    if (frame.test.isPartial) return frame;
    if (++frame.test.file.steps > LIMITS.stepsPerFile || (++this.steps > LIMITS.stepsPerTest && frame.test.name !== ''))
      frame.test.isPartial = true;
    if (code.kind === 'block') return this.block(code, frame);
    if (code.kind === 'if') return this.branch(code, frame);
    if (code.kind === 'loop') this.loop(code, frame);
    else if (code.kind === 'try') this.attempt(code, frame);
    else if (code.kind === 'with') this.within(code, frame);
    else if (code.kind === 'assign') this.assign(code, frame);
    else if (code.kind === 'function') this.closure(code, frame);
    else if (code.kind === 'class') this.around.hoist([code], frame);
    else if (code.kind === 'leave' || code.kind === 'throw') this.run(kid(code, 0), frame);
    else if (code.kind === 'op' && /^(?:&&|\|\|)$/.test(code.text) && !this.judges(frame))
      this.branch(asBranch(code), frame);
    else if (code !== NOTHING) this.expression(code, frame);
    return frame;
  }

  /** Runs the body once for each row. */
  rows({ target, rows }: Table, frame: Frame, body: (frame: Frame) => void): void {
    const outerRows = frame.rowCount ?? 1;
    // Of a table within a long table, only the first rows are tried.
    const tried = rows.slice(0, Math.ceil(LIMITS.rows / outerRows));
    const rowCount = outerRows * tried.length;
    for (const given of tried) {
      const isParam = lastName(given) === 'param';
      const values = argumentsOf(given);
      const value = isParam ? (target.kind === 'list' ? make('list', '', values) : (values[0] ?? NOTHING)) : given;
      const first = nodesOf(value, false, 50).find(({ kind }) => kind === 'string' || kind === 'number');
      const inRow = { ...frame, rowCount, row: meaning(first ?? value) };
      frame.test.rows.push(inRow.row);
      for (const marks of isParam ? optionsOf(given.kids) : []) this.mark(markingsOfMark(kid(marks, 0)), marks, inRow);
      frame.scope.bind(target, value, true);
      body(inRow);
    }
  }

  mark(markings: Marking[], at: Code, { test, file, guards, row }: Frame): void {
    const guard = guards.at(-1);
    for (const { kind, reach } of markings) {
      const triggers = guard && reach === ALWAYS ? Math.min(alternativesIn(guard.condition), 100) : reach;
      const marker = { kind, reach: triggers, row, ...this.around.place(at, file) };
      const isKnown = test.markers.some(
        (other) => other.line === marker.line && other.kind === kind && other.row === row,
      );
      if (!isKnown) test.markers.push(marker);
    }
  }

  check(claims: Claim[], at: Code, { test, file, guards, swallowedBy, via }: Frame): void {
    const place = this.around.place(at, file);
    for (const claim of claims) test.checks.push({ ...claim, ...place, guards, swallowedBy, via, file });
  }

  /** In a helper such as `almostEqual`, the comparison that it returns is a check. */
  private judges({ test, helpers }: Frame): boolean {
    return test.role === 'helper' && !helpers.length && CLOSENESS.test(test.name);
  }

  private expression(code: Code, frame: Frame): void {
    const value = frame.scope.resolve(code);
    if (value.kind === 'op' && this.judges(frame)) this.check(claimsOf(value, false), code, frame);
    this.visit(value, frame);
  }

  private block(code: Code, start: Frame): Frame {
    let frame = start;
    for (const statement of this.around.hoist(code.kids, frame)) {
      frame = this.run(statement, frame);
      if (statement.kind === 'leave' && statement !== code.kids.at(-1))
        frame = guarded(frame, statement, true, statement);
    }
    return frame;
  }

  private fails(branch: Code, { file, inClosure }: Frame): boolean {
    return statementsOf(branch).some((statement) => failsOutright(statement, file.dialect, !inClosure));
  }

  private branch(code: Code, frame: Frame): Frame {
    const [test = NOTHING, then = NOTHING, otherwise = NOTHING] = code.kids;
    const condition = frame.scope.resolve(test);
    this.visit(condition, frame);
    const thenFails = this.fails(then, frame);
    if (thenFails || this.fails(otherwise, frame)) {
      this.check(claimsOf(condition, thenFails), { ...code, end: test.end }, frame);
      return this.run(thenFails ? otherwise : then, frame);
    }
    const known = settled(condition);
    if (known !== undefined) {
      const taken = known ? then : otherwise;
      this.run(taken, frame);
      return endsByLeaving(taken) ? guarded(frame, condition, known, code) : frame;
    }
    const markers = frame.test.markers.length;
    this.run(then, guarded(frame, condition, false, code));
    this.run(otherwise, guarded(frame, condition, true, code));
    const leaves = endsByLeaving(then) !== endsByLeaving(otherwise) && frame.test.markers.length === markers;
    return leaves ? guarded(frame, condition, endsByLeaving(then), code) : frame;
  }

  private loop(code: Code, frame: Frame): void {
    const [target = NOTHING, range = NOTHING, body = NOTHING] = code.kids;
    if (isRetryLoop(code)) this.mark([{ kind: 'retry', reach: 1 }], { ...code, end: body.start }, frame);
    const source = frame.scope.resolve(range);
    const rows = itemsOf(source);
    const inLoop = { ...frame, inLoop: true };
    if (rows?.length && target !== NOTHING) {
      this.rows({ target, rows }, inLoop, (inRow) => this.run(body, inRow));
      return;
    }
    this.visit(source, inLoop);
    frame.scope.bind(target, make('other', 'each', [source]));
    this.run(body, inLoop);
  }

  private attempt(code: Code, frame: Frame): void {
    const [body = NOTHING, ...rest] = code.kids;
    const handlers = rest.filter(({ kind }) => kind === 'catch');
    const others = rest.filter(({ kind }) => kind !== 'catch');
    const absorbing = handlers.find((handler) => !passesFailureOn(handler, frame.file.dialect, Boolean(frame.inLoop)));
    const mustThrow = absorbing && [body, ...others].some((part) => this.fails(part, frame));
    const header = absorbing && this.around.place({ ...absorbing, end: kid(absorbing, 1).start }, frame.file).text;
    if (mustThrow) {
      const types = absorbing.text.match(/\w+/g)?.filter((name) => !/^(?:Exception|Throwable)$/.test(name)) ?? [];
      const expected = make(
        'list',
        '',
        types.map((name) => make('name', name)),
      );
      this.check([{ relation: 'throws', subject: kid(body, 0), expected }], code, frame);
    }
    for (const part of [body, ...others]) {
      const statements = statementsOf(part).filter((statement) => !mustThrow || !this.fails(statement, frame));
      const swallowedBy = part === body && !mustThrow ? header : undefined;
      this.run(make('block', '', statements), { ...frame, swallowedBy: swallowedBy ?? frame.swallowedBy });
    }
    for (const handler of handlers) {
      frame.scope.bind(kid(handler, 0), NOTHING);
      if (this.fails(kid(handler, 1), frame)) continue;
      this.run(kid(handler, 1), mustThrow ? frame : guarded(frame, make('name', 'an exception'), false, handler));
    }
  }

  private within(code: Code, frame: Frame): void {
    const managers = kid(code, 0).kids;
    for (const manager of managers) this.run(manager, frame);
    const absorbing = managers.find((manager) => absorbsFailure(manager, frame.file.dialect));
    this.run(
      kid(code, 1),
      absorbing ? { ...frame, swallowedBy: this.around.place(absorbing, frame.file).text } : frame,
    );
  }

  private assign(code: Code, frame: Frame): void {
    const [target = NOTHING, written = NOTHING] = code.kids;
    const { scope, guards } = frame;
    let value = scope.resolve(written);
    if (value.kind === 'function' && target.kind === 'name') this.around.bindFunction(value, frame, target.text);
    else this.visit(value, frame);
    const earlier = code.text === 'let' ? undefined : scope.find(target.text)?.value;
    const guard = guards.at(-1);
    if (earlier && earlier !== NOTHING && guard) value = make('op', '?:', [guard.condition, value, earlier]);
    scope.bind(target, value);
    if (namesTolerance(target.text)) this.noteTolerance(target.text, value, code, frame);
  }

  private noteTolerance(name: string, value: Code, at: Code, { scope, test, file }: Frame): void {
    const binding = scope.find(name);
    const owner = [...test.suites, test.name].join(' ');
    file.tolerances.push({
      ...this.around.place(at, file),
      name,
      owner,
      value,
      isInput: () => Boolean(binding?.input),
    });
  }

  private closure(code: Code, frame: Frame): void {
    this.around.entered.add(code);
    for (const parameter of kid(code, 0).kids) frame.scope.bind(parameter, NOTHING);
    this.run(kid(code, 1), { ...frame, inClosure: true });
  }

  private helper(code: Code, call: Code, frame: Frame): boolean {
    const home = this.around.homes.get(code);
    if (!home || frame.helpers.includes(code) || frame.helpers.length >= LIMITS.helperDepth) return false;
    this.around.entered.add(code);
    frame.test.calls.add(lastName(call));
    const scope = new Scope(home.scope);
    const values = argumentsOf(call);
    const parameters = kid(code, 0).kids.filter(({ text }) => text !== 'self' && text !== 'cls');
    parameters.forEach((parameter, index) => {
      const named = call.kids.find(({ kind, text }) => kind === 'field' && text === parameter.text)?.kids[0];
      const fallback = parameter.kind === 'field' ? scope.resolve(kid(parameter, 0)) : NOTHING;
      scope.bind(parameter, values[index] ?? named ?? fallback, true);
    });
    const via = frame.via ?? this.around.place(call, frame.file);
    this.run(kid(code, 1), { ...frame, scope, file: home.file, via, helpers: [...frame.helpers, code] });
    return true;
  }

  private functionCalled(call: Code, { scope }: Frame): Code {
    const callee = kid(call, 0);
    const overload = callee.kind === 'ref' && scope.find(`${callee.text}/${call.kids.length - 1}`);
    // A function of another changed file may be called through its module or class.
    const imported =
      callee.kind === 'member' &&
      kid(callee, 0).kind === 'name' &&
      /test|util|help|check|assert|support|common/i.test(kid(callee, 0).text) &&
      this.around.shared.find(callee.text);
    return unref(overload ? overload.value : imported ? imported.value : callee);
  }

  /** Looks for checks in an expression whose names are resolved. */
  private visit(code: Code, frame: Frame): void {
    if (code.kind === 'ref') return;
    if (code.kind === 'call' || code.kind === 'member') this.call(code, frame);
    else if (!['op', 'list', 'record', 'field', 'index', 'other'].includes(code.kind)) {
      if (code.kids.length) this.run(code, frame);
    } else
      for (const part of code.kids) {
        const isArm = part.kind === 'other' && SWITCH_ARM.test(part.text);
        this.visit(part, isArm ? guarded(frame, kid(part, 0), false, code) : frame);
      }
  }

  private call(code: Code, frame: Frame): void {
    const { dialect } = frame.file;
    const declaration = code.kind === 'call' && declaredByCall(code, dialect);
    if (declaration) {
      this.around.declare(declaration, code, frame);
      return;
    }
    const callee = code.kind === 'call' ? this.functionCalled(code, frame) : NOTHING;
    if (callee.kind === 'function' && this.helper(callee, code, frame)) {
      for (const arg of code.kids.slice(1)) if (!this.around.entered.has(arg)) this.visit(arg, frame);
      return;
    }
    const markings = code.kind === 'call' ? markingsOfCall(code) : [];
    if (markings.length) {
      this.mark(markings, code, frame);
      return;
    }
    if (code.kind === 'call' && isFailure(code, dialect)) {
      this.check([{ relation: 'unreachable', subject: NOTHING }], code, frame);
      return;
    }
    const claims =
      assertionClaims(code, dialect) ?? (code.kind === 'call' ? unseenHelperClaims(code, dialect) : undefined);
    if (!claims) {
      this.plainCall(code, frame);
      return;
    }
    this.check(
      claims,
      code,
      isLeftUnawaited(code, frame.file.source) ? { ...frame, swallowedBy: 'a promise that nothing awaits' } : frame,
    );
    const subjects = new Set(claims.map(({ subject }) => subject));
    for (const subject of subjects)
      if (['call', 'member', 'index', 'op'].includes(subject.kind)) this.plainCall(subject, frame);
    for (const part of closuresIn(code)) if (!this.around.entered.has(part)) this.closure(part, frame);
  }

  private plainCall(code: Code, outer: Frame): void {
    const absorbs = code.kind === 'call' && absorbsFailure(code, outer.file.dialect);
    const frame = absorbs ? { ...outer, swallowedBy: `${lastName(code)}()` } : outer;
    if (/^set/.test(lastName(code)) && namesTolerance(lastName(code)) && kid(code, 0).kind === 'name')
      this.noteTolerance(lastName(code), kid(code, 1), code, frame);
    const feeds = code.kind === 'call' && !isLogging(code) && !ARITHMETIC_CALL.test(lastName(code));
    code.kids.forEach((part, index) => {
      if (feeds && index > 0) markAsInput(part);
      const passed = unref(part);
      const isHandedOver = part.kind === 'ref' && passed.kind === 'function' && code.kind === 'call';
      if (!isHandedOver) this.visit(part, frame);
      else if (
        !this.helper(passed, { ...code, kids: [part] }, { ...frame, inClosure: true }) &&
        asWritten(part) === passed &&
        !frame.helpers.includes(passed)
      )
        this.closure(passed, { ...frame, helpers: [...frame.helpers, passed] });
    });
  }
}

function markAsInput(argument: Code): void {
  for (const node of nodesOf(argument, false, 40)) if (node.binding) node.binding.input = true;
}
