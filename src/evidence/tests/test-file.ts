import type { TestDialect } from '../languages/language.ts';
import { keepsTestsInline } from '../languages/names.ts';
import { customClaim } from './assertions/verbs.ts';
import { type Code, dottedName, isName, kid, lastName, make, NOTHING } from './code.ts';
import { type Declaration, declaredAsFunction, expectedFailure, markingsOfMarks, type Table } from './declarations.ts';
import { ALWAYS } from './markers.ts';
import type { Marker, Place, Test, TestFile } from './model.ts';
import { namesTolerance } from './numbers.ts';
import { testRole } from './paths.ts';
import { Scope } from './scope.ts';
import { type Frame, type Surroundings, Walk } from './walk.ts';

export type ParsedFile = { path: string; dialect: TestDialect; source: string; code: Code };

const MAX_QUOTE_LENGTH = 400;

function lineStartsOf(source: string): number[] {
  const starts = [0];
  for (let at = source.indexOf('\n'); at >= 0; at = source.indexOf('\n', at + 1)) starts.push(at + 1);
  return starts;
}

function lineAt(starts: number[], offset: number): number {
  let [low, high] = [0, starts.length];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if ((starts[middle] ?? 0) <= offset) low = middle;
    else high = middle;
  }
  return low + 1;
}

const flattened = (statements: Code[]): Code[] =>
  statements.flatMap((statement) =>
    statement.kind === 'block' && statement.kids.every(({ kind }) => kind === 'assign') ? statement.kids : [statement],
  );

/** Reads the files of one side of a change together, so that each sees the others' constants and helpers. */
class Reader implements Surroundings {
  readonly homes: Surroundings['homes'] = new WeakMap();
  readonly entered = new Set<Code>();
  readonly shared = new Scope();
  private readonly lineStarts = new Map<TestFile, number[]>();
  /** What a suite's markers make of every test in it. */
  private readonly inherited = new Map<Test, Marker[]>();
  private readonly declared = new Map<Code, Test>();
  private readonly helpers: { code: Code; frame: Frame }[] = [];

  place({ start, end }: Code, file: TestFile): Place {
    const starts = this.lineStarts.get(file) ?? lineStartsOf(file.source);
    this.lineStarts.set(file, starts);
    return {
      line: lineAt(starts, start),
      text: file.source.slice(start, Math.min(end, start + MAX_QUOTE_LENGTH)).trim(),
    };
  }

  read({ path, dialect, source, code }: ParsedFile): TestFile {
    const file: TestFile = { path, dialect, source, tests: [], tolerances: [], steps: 0 };
    const top = this.unit('hook', '', code, code, file, []);
    const frame: Frame = { test: top, file, scope: new Scope(this.shared), guards: [], helpers: [] };
    this.inherit(top, markingsOfMarks(code.marks ?? []), frame);
    const skip = dialect.fileSkip?.(source);
    if (skip)
      this.inherit(
        top,
        [{ kind: 'skip', reach: skip.reach, at: { ...NOTHING, start: skip.start, end: skip.end } }],
        frame,
      );
    // In a source file, only what is compiled for tests is test code.
    const isInline = keepsTestsInline(path) && !testRole(path);
    const members = isInline
      ? code.kids.filter((item) =>
          item.kind === 'class'
            ? item.text !== ''
            : item.kind !== 'function' || item.marks?.some((mark) => /test/.test(dottedName(mark))),
        )
      : code.kids;
    this.members(members, frame);
    for (const { code: helper, frame: home } of this.helpers.splice(0)) this.readHelper(helper, home);
    if (testRole(path) === 'support') this.share(members, frame.scope);
    return file;
  }

  hoist(statements: Code[], frame: Frame): Code[] {
    for (const code of statements) {
      if (code.kind === 'class') this.suite(code, frame);
      if (code.kind !== 'function' || !code.text) continue;
      const declaration =
        frame.test.role === 'hook' && frame.guards.length ? this.declarationOf(code, frame) : undefined;
      if (declaration) this.declare(declaration, code, frame);
      else this.bindFunction(code, frame);
    }
    return statements.filter(({ kind, text }) => kind !== 'class' && (kind !== 'function' || !text));
  }

  declare({ role, name, code, markings, tables }: Declaration, at: Code, outer: Frame): void {
    const walk = new Walk(this);
    this.entered.add(code);
    if (role === 'hook') {
      walk.run(kid(code, 1), outer);
      return;
    }
    const { test: parent, file } = outer;
    const suites = parent.name ? [...parent.suites, parent.name] : parent.suites;
    // One that is declared in a loop is still one test.
    const known = this.declared.get(code);
    const test = known ?? this.unit(role === 'test' ? 'test' : 'hook', name, at, kid(code, 1), file, suites);
    if (code !== NOTHING) this.declared.set(code, test);
    const frame: Frame = {
      test,
      file,
      scope: new Scope(outer.scope),
      guards: [],
      helpers: outer.helpers,
      row: outer.row,
      rowCount: outer.rowCount,
    };
    if (outer.row) test.rows.push(outer.row);
    if (!known) {
      const conditions = outer.guards.map(({ condition }) => ({ kind: 'skip' as const, reach: 1, at: condition }));
      this.inherited.set(test, [...(this.inherited.get(parent) ?? [])]);
      this.inherit(test, [...markings, ...conditions], frame);
      if (role === 'test') test.markers.push(...(this.inherited.get(test) ?? []));
    }
    for (const parameter of kid(code, 0).kids) {
      // A pytest fixture that returns a constant is that constant.
      const fixture = file.dialect.hasFixtures ? outer.scope.resolve(make('call', '', [parameter])) : NOTHING;
      frame.scope.bind(parameter, fixture.kind === 'ref' ? kid(fixture, 0) : NOTHING);
    }
    const failure = expectedFailure(code.marks ?? []);
    if (failure)
      walk.check(
        [{ relation: 'throws', subject: NOTHING, expected: failure.expected, detail: 'whole test' }],
        failure.at,
        frame,
      );
    // A decorator such as @image_comparison(..., tol=0.1) checks the test's result.
    for (const mark of (code.marks ?? []).filter((one) => /compar|approx|close/i.test(lastName(one)))) {
      const args = outer.scope.resolve(mark).kids.slice(1);
      walk.check(
        [customClaim({ name: lastName(mark), subject: make('name', name), args, negated: false })],
        mark,
        frame,
      );
    }
    const waiting = this.helpers.length;
    const runWith = ([table, ...others]: Table[], inner: Frame): void => {
      if (table) walk.rows(table, inner, (inRow) => runWith(others, inRow));
      else walk.run(kid(code, 1), inner);
    };
    runWith(tables.slice(0, 2), frame);
    // A function that the test defines and never calls is a callback: its checks are the test's.
    if (role === 'test')
      for (const local of this.helpers.splice(waiting))
        if (!this.entered.has(local.code)) walk.run(local.code, local.frame);
  }

  bindFunction(code: Code, frame: Frame, name = code.text): void {
    if (!this.homes.has(code))
      this.helpers.push({ code: code.text ? code : Object.assign(code, { text: name }), frame });
    this.homes.set(code, frame);
    frame.scope.bind(make('name', name), code);
    if (frame.file.dialect.hasOverloads) frame.scope.bind(make('name', `${name}/${kid(code, 0).kids.length}`), code);
  }

  private unit(role: Test['role'], name: string, at: Code, body: Code, file: TestFile, suites: string[]): Test {
    const test: Test = {
      role,
      name,
      suites,
      file,
      body,
      checks: [],
      markers: [],
      rows: [],
      calls: new Set(),
      ...this.place(at, file),
    };
    file.tests.push(test);
    return test;
  }

  private inherit(test: Test, markings: Declaration['markings'], { file }: Frame): void {
    const markers = markings.map(({ at, ...marking }) => {
      const { line, text } = this.place(at, file);
      return {
        ...marking,
        line,
        text:
          at.kind === 'call' && at.kids.some(({ kind }) => kind === 'function')
            ? (text.split(/,? ?(?:async |func(?:tion)? ?)?\([\w *.,]*\) ?(?:=>|\{)|\n/)[0] ?? text)
            : text,
      };
    });
    this.inherited.set(test, [...(this.inherited.get(test) ?? []), ...markers]);
  }

  private declarationOf(code: Code, { scope, file }: Frame): Declaration | undefined {
    const marks = (code.marks ?? []).map((mark) => scope.resolve(mark));
    return declaredAsFunction(code, marks, file);
  }

  private suite(code: Code, outer: Frame): void {
    const { test: parent, file } = outer;
    const test = this.unit(
      'hook',
      code.text,
      code,
      code,
      file,
      parent.name ? [...parent.suites, parent.name] : parent.suites,
    );
    const frame: Frame = { ...outer, test, scope: new Scope(outer.scope) };
    this.inherited.set(test, [...(this.inherited.get(parent) ?? [])]);
    this.inherit(test, markingsOfMarks((code.marks ?? []).map((mark) => outer.scope.resolve(mark))), frame);
    this.members(code.kids, frame);
    if (testRole(file.path) === 'support' && file.dialect.sharesClassMembers) this.share(code.kids, frame.scope);
  }

  /** Whatever their order in the file: helpers and constants first, then hooks, then tests. */
  private members(given: Code[], frame: Frame): void {
    const walk = new Walk(this);
    const members = flattened(given);
    const functions = members.filter(({ kind, text }) => kind === 'function' && text);
    for (const code of functions) if (!this.declarationOf(code, frame)) this.bindFunction(code, frame);
    const isConstant = (code: Code): boolean => code.kind === 'assign' && kid(code, 0).text !== '_';
    for (const code of members.filter(isConstant)) {
      walk.run(code, frame);
      const [target = NOTHING, value = NOTHING] = code.kids;
      if (target.text === 'pytestmark') this.inherit(frame.test, markingsOfMarks([frame.scope.resolve(value)]), frame);
      if (target.text === '__test__' && isName(value, 'false'))
        this.inherit(frame.test, [{ kind: 'skip', reach: ALWAYS, at: code }], frame);
    }
    const declarations = functions.flatMap((code) => this.declarationOf(code, frame) ?? []);
    for (const role of ['hook', 'test'])
      for (const declaration of declarations)
        if (declaration.role === role) this.declare(declaration, declaration.code, frame);
    walk.run(
      make(
        'block',
        '',
        members.filter((code) => !isConstant(code) && !functions.includes(code)),
      ),
      frame,
    );
  }

  /** A helper is also read on its own, for the sake of its callers in files that did not change. */
  private readHelper(code: Code, home: Frame): void {
    const { file } = home;
    if (
      keepsTestsInline(file.path) &&
      !testRole(file.path) &&
      !/test/.test([...home.test.suites, home.test.name].join())
    )
      return;
    const test = this.unit('helper', code.text, code, kid(code, 1), file, []);
    const scope = new Scope(home.scope);
    for (const parameter of kid(code, 0).kids)
      scope.bind(parameter, parameter.kind === 'field' ? scope.resolve(kid(parameter, 0)) : NOTHING);
    this.inherited.set(test, this.inherited.get(home.test) ?? []);
    new Walk(this).run(kid(code, 1), { test, file, scope, guards: [], helpers: [] });
    const result = kid(kid(kid(code, 1), 0), 0);
    if (namesTolerance(code.text) && result.kind === 'number')
      file.tolerances.push({
        ...this.place(code, file),
        name: code.text,
        owner: '',
        value: result,
        isInput: () => false,
      });
  }

  private share(members: Code[], scope: Scope): void {
    for (const member of flattened(members)) {
      const name = member.kind === 'assign' ? lastName(kid(member, 0)) : member.text;
      const value = scope.find(name)?.value;
      if (value) this.shared.bind(make('name', name), value);
    }
  }
}

export function readTestFiles(files: ParsedFile[]): TestFile[] {
  const reader = new Reader();
  const isSupport = ({ path }: ParsedFile): number => Number(testRole(path) === 'support');
  return files.toSorted((a, b) => isSupport(b) - isSupport(a)).map((file) => reader.read(file));
}
