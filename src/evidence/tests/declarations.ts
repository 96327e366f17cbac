import type { TestDialect } from '../languages/language.ts';
import { argumentsOf, type Code, kid, lastName, make, NOTHING, optionsOf, spelling, unref } from './code.ts';
import { ALWAYS, alternativesIn, type Marking, markingsOfMark, markingsOfOptions } from './markers.ts';
import type { TestFile } from './model.ts';
import { itemsOf } from './scope.ts';

/** The rows that a test is run with, and the names that each row's values go to. */
export type Table = { target: Code; rows: Code[] };

/** A test, suite or hook, declared by a call or as a function. */
export type Declaration = {
  role: 'test' | 'suite' | 'hook';
  name: string;
  /** Its function. */
  code: Code;
  markings: (Marking & { at: Code })[];
  tables: Table[];
};

const SUITE = /^(?:[xf]?describe|[xf]?context|suite|[PXF]?(?:Describe|Context|When|DescribeTableSubtree)|Convey)$/;
const TEST = /^(?:[xf]?it|x?test|specify|bench|QUnit|[PXF]?(?:It|Specify|Measure|DescribeTable))$/;
const HOOK = /^(?:(?:Just)?(?:[bB]efore|[aA]fter)(?:Each|All|Suite)?|setup|teardown)$/;
const MODIFIER =
  /^(?:skip|todo|fixme|only|fails|failing|fail|skipIf|runIf|if|each|for|concurrent|sequential|serial|parallel|cb|macro|ignore)$/;

const CONDITIONAL =
  /^(it|test|describe)(?:If|Unless|Skip|Except|NotOn|OnlyOn)(?![a-z])\w*$|^(?:maybe|conditional)(It|Test|Describe)$/;

type Link = { name: string; args: Code[] };

function markingOfModifier(name: string, [condition]: Code[]): Marking | undefined {
  if (/^(?:skip|todo|fixme|ignore|x[a-z]+|[PX][A-Z]\w+)$/.test(name)) return { kind: 'skip', reach: ALWAYS };
  if (/^(?:only|f(?:it|describe|context)|F[A-Z]\w+)$/.test(name)) return { kind: 'only', reach: ALWAYS };
  if (/^fail(?:s|ing)?$/.test(name)) return { kind: 'xfail', reach: ALWAYS };
  if (name === 'skipIf') return { kind: 'skip', reach: alternativesIn(condition ?? NOTHING) };
  return name === 'runIf' || name === 'if' ? { kind: 'skip', reach: 1 } : undefined;
}

/** `it.skip.each(rows)` as its names, each with its arguments. Also `cond ? it : it.skip`, and a name for that. */
function linksOf(callee: Code): Link[] {
  const value = unref(callee);
  if (value.kind === 'op' && value.text === '?:') {
    const [plain = [], other = []] = value.kids
      .slice(1)
      .map(linksOf)
      .sort((a, b) => a.length - b.length);
    return plain.length && other.some(({ name }) => markingOfModifier(name, []))
      ? [...plain, { name: 'if', args: [] }]
      : plain;
  }
  if (callee.kind === 'ref' && (value.kind !== 'member' || !MODIFIER.test(value.text)) && value.kind !== 'name')
    return [{ name: callee.text, args: [] }];
  if (value.kind === 'name') return [{ name: value.text, args: [] }];
  if (value.kind === 'member') return [...linksOf(kid(value, 0)), { name: value.text, args: [] }];
  const links = value.kind === 'call' ? linksOf(kid(value, 0)) : [];
  return links.map((link, index) => (index === links.length - 1 ? { ...link, args: value.kids.slice(1) } : link));
}

/** A project's own `itIf(condition)` or `testSkipWindows` is `it`, run only sometimes. */
function unwrapped(link: Link): Link[] {
  const [, prefix, suffix] = CONDITIONAL.exec(link.name) ?? [];
  const name = prefix ?? suffix?.toLowerCase();
  return name
    ? [
        { name, args: [] },
        { name: 'if', args: [] },
      ]
    : [link];
}

function tableFor(code: Code, rows: Code[] | undefined): Table[] {
  const parameters = kid(code, 0);
  const spreads = rows?.every((row) => unref(row).kind === 'list') && kid(parameters, 0).kind !== 'list';
  return rows?.length ? [{ target: spreads ? parameters : kid(parameters, 0), rows }] : [];
}

/** `it('name', ...)`, `Describe("name", ...)`, `t.Run("name", ...)` and their kin. The call has its names resolved. */
export function declaredByCall(call: Code, { testCalls }: TestDialect): Declaration | undefined {
  if (!testCalls) return undefined;
  const args = call.kids.slice(1);
  const [title = NOTHING] = args;
  const code = args.map(unref).findLast(({ kind }) => kind === 'function');
  if (!code && lastName(call) !== 'todo') return undefined;
  const links = linksOf(kid(call, 0)).flatMap(unwrapped);
  const main = links.findLast(({ name }) => !MODIFIER.test(name))?.name ?? '';
  const isSubtest = testCalls.isSubtest?.(main, call);
  const role = SUITE.test(main)
    ? 'suite'
    : TEST.test(main) || isSubtest
      ? 'test'
      : HOOK.test(main)
        ? 'hook'
        : undefined;
  if (!role || (!code && title.kind !== 'string') || links.findIndex(({ name }) => name === main) > 1) return undefined;
  const markings = [
    ...links.flatMap((link) => markingOfModifier(link.name, link.args) ?? []),
    ...markingsOfOptions(args.filter((arg) => unref(arg).kind === 'record')),
    ...(testCalls.marksIn?.(args) ?? []).flatMap(markingsOfMark),
  ];
  const entries = args.filter((arg) => lastName(arg) === 'Entry').map((entry) => make('list', '', entry.kids.slice(2)));
  const each = links.find(({ name }) => name === 'each' || name === 'for')?.args[0];
  return {
    role,
    name: title.kind === 'string' ? title.text : title.kind === 'function' ? main : spelling(title),
    code: code ?? NOTHING,
    markings: markings.map((marking) => ({ ...marking, at: call })),
    tables: tableFor(code ?? NOTHING, each ? itemsOf(each) : entries),
  };
}

const csvRow = ({ text }: Code): Code =>
  make(
    'list',
    '',
    text
      .split(/[,|]/)
      .map((cell) =>
        /^\s*-?[\d.]/.test(cell) && !Number.isNaN(Number(cell))
          ? make('number', String(Number(cell)))
          : make('string', cell.trim()),
      ),
  );

function tablesOf(code: Code, marks: Code[]): Table[] {
  const cases = marks.filter((mark) => /^(?:case|test_case)$/.test(lastName(mark)));
  const tables = tableFor(
    code,
    cases.map((mark) => make('list', '', mark.kids.slice(1))),
  );
  for (const mark of marks) {
    const [first = NOTHING, second = NOTHING] = argumentsOf(mark);
    if (lastName(mark) === 'CsvSource') tables.push(...tableFor(code, itemsOf(first)?.map(csvRow)));
    const rows = lastName(mark) === 'parametrize' ? itemsOf(second) : undefined;
    if (!rows?.length) continue;
    const names = (itemsOf(first)?.map(({ text }) => text) ?? unref(first).text.split(',')).map((name) =>
      make('name', name.trim()),
    );
    tables.push({ target: names.length === 1 ? (names[0] ?? NOTHING) : make('list', '', names), rows });
  }
  return tables;
}

/** A function that its name or its marks make a test or a hook. The marks have their names resolved. */
export function declaredAsFunction(code: Code, marks: Code[], { dialect, source }: TestFile): Declaration | undefined {
  const names = marks.map(lastName);
  const isHook =
    /^(?:(?:async)?(?:set_?up|tear_?down)(?:_?(?:class|method|module|function|test|suite))?|TestMain|pytest_collection_modifyitems|pytest_runtest_setup)$/i.test(
      code.text,
    ) ||
    names.some((name) => /^(?:Before|After)\w*$/.test(name)) ||
    optionsOf(marks.flatMap(({ kids }) => kids)).some(({ text }) => text === 'autouse');
  const role = dialect.isTest?.(code, names, source)
    ? 'test'
    : isHook && dialect.hasHooks && kid(code, 0).kids.length < 4
      ? 'hook'
      : undefined;
  return role && { role, name: code.text, code, markings: markingsOfMarks(marks), tables: tablesOf(code, marks) };
}

export const markingsOfMarks = (marks: Code[]): Declaration['markings'] =>
  marks.flatMap((at) => markingsOfMark(at).map((marking) => ({ ...marking, at })));

/** The exception that `@Test(expected = ...)` or `#[should_panic]` asks for. */
export function expectedFailure(marks: Code[]): { at: Code; expected: Code } | undefined {
  for (const at of marks) {
    const details = optionsOf(at.kids).filter(({ text }) => text.startsWith('expected'));
    if (lastName(at) === 'should_panic' || (lastName(at) === 'Test' && details.length))
      return {
        at,
        expected: make(
          'list',
          '',
          details.map((detail) => kid(detail, 0)),
        ),
      };
  }
  return undefined;
}
