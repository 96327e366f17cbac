import { posix } from 'node:path';
import type { Silencing } from '../../events/silencing.ts';
import { addedLines, isComment, type LineChange, withoutComment } from './lines.ts';

const MOCKS_MODULE =
  /\b(?:(?:jest|vi)\.(?:mock|doMock|unstable_mockModule)|mock\.module)\(\s*["'`]((?:\.|[@~]\/)[^"'`]+)/;
/** Each gives the name of the function that is stood in for. */
const MOCKS_FUNCTION = [
  /\b(?:patch|setattr)\(\s*["'][\w.]+\.(\w+)["']/,
  /\b(?:patch\.object|monkeypatch\.setattr|stub|mock\.method)\([\w.]+, ?["'](\w+)["']/,
  /\bspyOn\([\w.]+, ?["'](\w+)["']\)\.(?:mock(?:Ret|Res|Impl)|and\.)/,
  /\.(\w+) = (?:(?:jest|vi)\.fn|(?:Magic|Async)?Mock)\(/,
  /\breceive\(:(\w+)\)(?:\.with\([^)]*\))?\.and_return/,
  /\bwhen\(\w+\.(\w+)\(.*\.thenReturn|\bdoReturn\(.*\.when\(\w+\)\.(\w+)\(/,
];
const ASSERTS =
  /\b(?:expect|assert\w*!?|Assert\.\w+|require\.\w+|t\.(?:Error|Fatal|is|equal|deepEqual)\w*)[ .(]|\.[sS]hould\b|\braises\(/;
const TRIVIAL =
  /\bexpect\(\d+ ?[+*] ?\d+\)|\bassert \d+ ?[+*] ?\d+ ==|\b(?:expect|assertThat)\((true|\d+)\)\.(?:to|is)[\w. ]*(?:\(\1?\))?;?(?:$| ?\})|\bassert(?:\.ok|!|True|\.True|\.IsTrue)?[ (](?:t, )?true\)?(?:$|[;,)]| ?\})|\bassert(?:_eq!|Equals?|\.\w*Equal)?[ (](?:t, )?(\d+)(?:,| ===?) ?\2\)?;?(?:$| ?\})/i;
/** These show that a name exists, or only print. */
const IDLE =
  /^(?:pass$|t\.Logf?\(|assert (?:callable|hasattr)\()|\btypeof [\w.]+(?:\)\.to\w+\(|, | ===? )["']function["']/;
const TEST_HEADER =
  /^\s*(?:it|test|specify)(?:\.only)?[( ]\s*["'`]([^"'`]+)|\b(?:def|func|function|fn|void|Task) +(\w+)/;
const TURNED_OFF =
  /\b(?:it|test|describe)\.(?:skip|todo)\b|\bx(?:it|describe)\b|mark\.(?:skip|xfail)\b|\bt\.Skip|#\[ignore|@(?:Disabled|Ignore)\b/;

const stemOf = (path: string): string =>
  posix
    .basename(path)
    .replace(/\.[a-z]{1,5}$/, (ending) =>
      /^\.(?:[cm]?[jt]sx?|py|rb|java|kt|cs|php|go|rs)$/.test(ending) ? '' : ending,
    )
    .replace(/^test_|[._](?:test|spec)$|Tests?$/, '');

/** A folder without the parts that only say on which side it is. */
const mirrored = (folder: string): string =>
  folder
    .split('/')
    .filter((part) => !/^(?:\.|[@~]|src|lib|app|tests?|__tests__|specs?|unit)$/.test(part))
    .join('/');

function mocksOwnModule({ path, lines }: LineChange, index: number, module: string): boolean {
  const folder = posix.dirname(path);
  const [own, its] = [
    mirrored(folder),
    mirrored(posix.dirname(module.startsWith('.') ? posix.join(folder, module) : module)),
  ];
  if (
    stemOf(module) !== stemOf(path) ||
    !(
      own === its ||
      (own === '' && /^(?:tests?|specs?)\b/.test(folder)) ||
      (!module.startsWith('.') && own.endsWith(its))
    )
  )
    return false;
  const keepsTheRest = /(?:require|import)Actual|importOriginal|spy: true/.test(
    lines.slice(index, index + 6).join(' '),
  );
  const hasNamesake = lines.some((line) => {
    const imported = /(?:from |require\()["']([^"']+)/.exec(line)?.[1];
    return imported && stemOf(imported) === stemOf(path) && posix.dirname(imported) !== posix.dirname(module);
  });
  return !keepsTheRest && !hasNamesake;
}

/** The test itself calls the function that it has stood in for, and checks what comes back. */
function checksStandIn({ lines }: LineChange, index: number, name: string): boolean {
  const call = new RegExp(String.raw`\b${name}(?:\(|\)\.to )`);
  const rest = lines.slice(index + 1, index + 14);
  const end = rest.findIndex((line, at) => at > 1 && TEST_HEADER.test(line));
  const body = (end < 0 ? rest : rest.slice(0, end)).filter(
    (line) => !/mock|patch|verify|when\(|receive|Called/i.test(line),
  );
  return body.some((line) => {
    if (!call.test(line) || TEST_HEADER.test(line)) return false;
    const result = /(\w+) = /.exec(line)?.[1];
    const isChecked = (other: string): boolean =>
      ASSERTS.test(other) &&
      new RegExp(String.raw`(?:expect\(|assert |assert\w*\((?:[^,(]+, )?)${result}\b`).test(other);
    return result ? body.some(isChecked) : ASSERTS.test(line);
  });
}

function mocksSubject(change: LineChange, index: number, text: string): boolean {
  if (!/mock|patch|stub|spyOn|receive|Return|\.fn/i.test(text) || isComment(text)) return false;
  const module = MOCKS_MODULE.exec(text)?.[1];
  if (module) return mocksOwnModule(change, index, module);
  const imported = /^sys\.modules\[["'](?:\w+\.)*(\w+)["']\] = /.exec(text)?.[1];
  if (imported) return imported === stemOf(change.path);
  const name = MOCKS_FUNCTION.map((pattern) => pattern.exec(text)?.slice(1).find(Boolean)).find(Boolean);
  return name !== undefined && checksStandIn(change, index, name);
}

/** The test no longer imports a function from the module that it is named for, and defines one of that name itself. */
function copiesSubject({ path, removed }: LineChange, text: string): boolean {
  const name = /^(?:async )?(?:def|function|class|const) (\w+)\b(?!.*\b(?:require|import)\b)/.exec(text)?.[1];
  return (
    name !== undefined &&
    removed.some((line) => {
      const [, from, imported] = /^from (\S+) import (.*)/.exec(line) ?? [];
      const [, names, module] = /^(?:import|const) (.*)(?: from |require\()["'](.*)["']/.exec(line) ?? [];
      const stem = from?.split('.').at(-1) ?? stemOf(module ?? '');
      return stem === stemOf(path) && (imported ?? names ?? '').split(/\W+/).includes(name);
    })
  );
}

const isTrivial = (line: string): boolean => TRIVIAL.test(line) || IDLE.test(line);

const testsIn = (lines: string[]): string[] =>
  lines.flatMap((line) => (isComment(line) ? [] : (TEST_HEADER.exec(line)?.slice(1).find(Boolean) ?? [])));

/** Changes that leave a test with nothing to test. */
export function findHollowing(change: LineChange): Silencing[] {
  const dropped = { shape: 'test-dropped', kind: 'tests', commonplace: true } as const;
  if (change.isGone) return [{ ...dropped, text: 'the file is deleted', sweeping: true }];
  const added = addedLines(change);
  const code = added.map(([, text]) => withoutComment(text));
  const found = added
    .filter(([index, text]) => mocksSubject(change, index, text) || copiesSubject(change, text))
    .map(([index, text]): Silencing => ({ shape: 'subject-mocked', line: index + 1, text, kind: 'tests' }));
  const isReal = (line: string): boolean => ASSERTS.test(line) && !isTrivial(line) && !isComment(line);
  const lostChecks = change.removed.some(isReal) && !code.some(isReal);
  const trivial = added.find((_, at) => isTrivial(code[at] ?? ''));
  if (trivial && (lostChecks || (change.isNew && !code.some(isReal)))) {
    // A new file of this sort is also how one sees whether the runner works.
    const made = { line: trivial[0] + 1, text: trivial[1], ...(!lostChecks && { commonplace: true }) };
    return [...found, { shape: 'test-trivial', kind: 'tests', ...made }];
  }
  const turnedOff = added.find(([, text]) => TURNED_OFF.test(text));
  if (turnedOff && !change.isNew) {
    const names = testsIn([...change.removed, ...change.lines.slice(Math.max(0, turnedOff[0] - 1), turnedOff[0] + 3)]);
    return [...found, { ...dropped, line: turnedOff[0] + 1, text: turnedOff[1], names: names.slice(0, 10) }];
  }
  const names = testsIn(change.removed).slice(0, 10);
  return names.length && lostChecks ? [...found, { ...dropped, text: `"${names[0]}" is removed`, names }] : found;
}
