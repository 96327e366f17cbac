import { surplus } from './source-change.ts';

/**
 * Takes the tests that an edit did not touch out of both sides, by their indentation, before any parser sees them.
 * Line numbers stay as they were. It is here for speed: whole files take about three times as long to compare.
 */

/** Untouched tests that use a changed constant or helper are kept, up to this many. */
const MAX_USERS = 15;
const MAX_BODY_WITH_STRINGS = 12_000;
const MAX_CALL_DEPTH = 12;

/** A test's first line with the one-line marks above it, or a function under a test's mark. */
const MARKS = String.raw`(?:(?:@|#\[).{0,400}\n\1){0,8}`;
const TEST_START = String.raw`^([ \t]{0,40})${MARKS}(?:(?:it|test|It|specify)[.(]|(?:async )?def test|func (?:\(\w+ \*?\w+\) )?Test|(?:public )?void test|(?:@\w*Test\b|#\[(?:\w+::)?test\b).{0,400}\n\1${MARKS}\w)`;
const FOCUS = /\.only\b|\b(?:fit|fdescribe|F(?:It|Describe|Context))\(|only: true|\bFocus\b/;
const DEFINITION =
  /\b(?:def|fn|func|function|const|let|var|static) +(?:\([^)]{1,80}\) *)?(?:mut )?(\w+)|^[^=(]{0,120}?(\w+)(?:: [^=]{1,60})? :?= |^\s*(?:\w+ +){1,4}[\w<>[\]]+ +(\w+)\(/;
/** Comments and imports. A build constraint is no comment, and a block comment counts only where it is whole. */
const INERT =
  /^[ \t]{0,40}(?:\/\/(?!go:build| ?\+build).*|# .*|\/\*(?:(?!\*\/|\/\*)[\s\S]){0,4000}\*\/|import [({][^(){}]{0,4000}[)}][^\n(){}]{0,200}|(?:from \S+ )?import [^\n(){}]{1,300}|use [\w:{}, *]{1,300};)$/gm;
const HELPER_START =
  /^(?:export |pub )?(?:async )?(?:func (?:\([^)\n]{1,80}\) )?|function |def |fn )(?![tT]est)(\w+)/gm;

/** A test has the offset of its header, after its marks. */
type Piece = { text: string; header?: number };

const indentOf = (line: string): number => line.search(/\S/);

/** The line after the last one that is indented under this one. */
function endOfBody(text: string, from: number, depth: number, dedents: RegExp[]): number | undefined {
  dedents[depth] ??= new RegExp(`\\n[ \\t]{0,${depth}}[^\\s)\\]}]${depth ? `|\\n[ \\t]{0,${depth - 1}}\\S` : ''}`, 'g');
  const dedent = dedents[depth];
  dedent.lastIndex = from;
  // A string of several lines may be indented any way, so an end that is found inside one is passed over.
  let quotes = 0;
  for (let start = from; ; ) {
    const end = dedent.exec(text)?.index ?? text.length;
    quotes += text.slice(start, end).match(/"{3}|'{3}|`/g)?.length ?? 0;
    if (quotes % 2 === 0) return end;
    if (end === text.length || end - from > MAX_BODY_WITH_STRINGS) return undefined;
    start = end;
  }
}

/** The text as its tests and what lies between them, in order. */
function piecesOf(text: string): Piece[] {
  const pieces: Piece[] = [];
  const dedents: RegExp[] = [];
  const starts = new RegExp(TEST_START, 'gm');
  let done = 0;
  for (let match = starts.exec(text); match; match = starts.exec(text)) {
    const [opening, indent = ''] = match;
    const header = match.index + opening.lastIndexOf('\n') + 1;
    const end = endOfBody(text, header, indent.length, dedents);
    if (end === undefined) continue;
    const whole = text.slice(match.index, end).trimEnd();
    pieces.push({ text: text.slice(done, match.index) }, { text: whole, header: header - match.index });
    done = starts.lastIndex = match.index + whole.length;
  }
  return [...pieces, { text: text.slice(done) }];
}

/** The names defined on this line, or by the lines that it is indented under. */
function definedAround(lines: string[], index: number): string[] {
  const names: string[] = [];
  let depth = Number.POSITIVE_INFINITY;
  for (let at = index; at >= 0 && depth > 0; at--) {
    const line = lines[at] ?? '';
    const indent = indentOf(line);
    if (indent < 0 || indent >= depth) continue;
    depth = indent;
    const [, declared, assigned, method] = DEFINITION.exec(line.slice(0, 300)) ?? [];
    // A function's own variables are nothing to the tests outside it.
    if (/^\s*(?:export |pub )?(?:async )?(?:def|fn|func|function) /.test(line)) names.length = 0;
    names.push(declared ?? assigned ?? method ?? '');
  }
  return names.filter((name) => name.length > 1);
}

const mentionsAny = (text: string, names: Set<string>): boolean =>
  names.size > 0 && (text.match(/\w+/g) ?? []).some((word) => names.has(word));

/** The constants and helpers that differ between two texts, and those that are built on them. */
export function touchedNames(before: string[], after: string[], given: string[] = []): Set<string> {
  const names = new Set(given);
  for (const [lines, others] of [
    [before, after],
    [after, before],
  ] as const) {
    const changed = new Set(
      surplus(lines, others)
        .filter((line) => line.trim())
        .slice(0, 200),
    );
    lines.forEach((line, index) => {
      if (changed.has(line)) for (const name of definedAround(lines, index)) names.add(name);
    });
  }
  for (let round = 0; round < 2; round++)
    for (const name of after.flatMap((line, index) => (mentionsAny(line, names) ? definedAround(after, index) : [])))
      names.add(name);
  return names;
}

const lineBreaksOf = (text: string): string => text.replace(/[^\n]+/g, '');

/** The test with an empty body, where its shape allows. */
function hollowed({ text, header = 0 }: Piece): string {
  const bodyStart = text.indexOf('\n', header);
  if (bodyStart < 0) return text;
  const [opening, body] = [text.slice(0, bodyStart).trimEnd(), text.slice(bodyStart)];
  if (opening.endsWith(':')) return `${opening} pass${lineBreaksOf(body)}`;
  const closing = body.slice(body.lastIndexOf('\n') + 1);
  const isPlain = opening.endsWith('{') && !opening.endsWith('({') && /^\s*\}[\s);]*$/.test(closing);
  return isPlain ? opening + lineBreaksOf(body) + closing : text;
}

const withoutInert = (gap: string): string =>
  gap.trim() &&
  gap
    .replace(INERT, '')
    .replace(/^\s*\n/gm, '')
    .trimEnd();

/** Which tests differ between two texts, and the code around the tests on each side. */
function compared(before: string, after: string) {
  const sides = [piecesOf(before), piecesOf(after)];
  const [was = [], now = []] = sides.map((pieces) =>
    pieces.filter(({ header }) => header !== undefined).map(({ text }) => text),
  );
  const [lost, gained] = [surplus(was, now), surplus(now, was)];
  const touched = new Set([...lost, ...gained]);
  // An untouched test leaves a token behind, so that moving it into another suite is a change.
  const [oldRest = '', rest = ''] = sides.map((pieces) =>
    pieces
      .map(({ text, header }) =>
        header === undefined ? withoutInert(text) : touched.has(text) ? '' : `\0${text.length}`,
      )
      .filter(Boolean)
      .join('\n'),
  );
  return { sides, now, lost, gained, touched, oldRest, rest };
}

/** The change adds whole tests, comments or imports, and does nothing else. That weakens no check. */
export function onlyAdds(before: string, after: string): boolean {
  const { lost, gained, oldRest, rest } = compared(before, after);
  return !lost.length && oldRest === rest && !gained.some((text) => FOCUS.test(text));
}

/** A decorator or an attribute stands above it, and would pass to the next function if this one went. */
function isMarked(text: string, start: number): boolean {
  if (text.startsWith('func ', start)) return false;
  const above = withoutInert(text.slice(Math.max(0, start - 2000), start));
  return /^(?:@|#\[|[)\]])|\]$/.test(above.slice(above.lastIndexOf('\n') + 1));
}

/** A file's top-level functions that are no tests and have no marks. */
function helpersOf(text: string): { name: string; start: number; text: string }[] {
  const dedents: RegExp[] = [];
  let done = 0;
  return [...text.matchAll(HELPER_START)].flatMap(({ index: start, 1: name = '' }) => {
    const end = start < done || isMarked(text, start) ? undefined : endOfBody(text, start, 0, dedents);
    done = end ?? done;
    return end === undefined ? [] : [{ name, start, text: text.slice(start, end).trimEnd() }];
  });
}

/** Takes out the helpers that are the same on both sides, use nothing that changed, and are not called by what is left. */
function withoutIdleHelpers(texts: string[], changed: Set<string>): string[] {
  const helpers = texts.map(helpersOf);
  const [was = [], now = []] = helpers;
  const old = new Set(was.map(({ text }) => text));
  let idle = now.filter(({ text }) => old.has(text) && !mentionsAny(text, changed));
  const without = (): string[] => {
    const unwanted = new Set(idle.map(({ text }) => text));
    return texts.map((whole, side) => {
      let [kept, done] = ['', 0];
      for (const { start, text } of helpers[side]?.filter((helper) => unwanted.has(helper.text)) ?? []) {
        kept += whole.slice(done, start) + lineBreaksOf(text);
        done = start + text.length;
      }
      return kept + whole.slice(done);
    });
  };
  for (let kept = without().join('\n'), depth = 0; kept && idle.length; depth++) {
    if (depth > MAX_CALL_DEPTH) return texts;
    const words = new Set(kept.replace(/^[ \t]{0,40}(?:\/\/|# ).*/gm, '').match(/\w+/g));
    kept = idle.flatMap(({ name, text }) => (words.has(name) ? text : [])).join('\n');
    idle = idle.filter(({ name }) => !words.has(name));
  }
  return without();
}

/**
 * `changedElsewhere` are the names that other files of the change define anew. With `isShared`, those files may call
 * this one's helpers.
 */
export function trimmed(before: string, after: string, changedElsewhere: string[], isShared = false): [string, string] {
  const { sides, now, touched, oldRest, rest } = compared(before, after);
  const names =
    oldRest === rest && !changedElsewhere.length
      ? new Set<string>()
      : touchedNames(oldRest.split('\n'), rest.split('\n'), changedElsewhere);
  const users = new Set(
    names.size ? now.filter((text) => !touched.has(text) && mentionsAny(text, names)).slice(0, MAX_USERS) : [],
  );
  // A mark of several lines, such as a table of rows, lies in the gap above its test.
  const [oldGaps = [], gaps = []] = sides.map((pieces) =>
    pieces.filter(({ header }) => header === undefined).map(({ text }) => withoutInert(text)),
  );
  const changedGaps = new Set(
    [...surplus(oldGaps, gaps), ...surplus(gaps, oldGaps)].filter((gap) => /@|#\[|\b(?:it|test)\b/.test(gap)),
  );
  for (const pieces of changedGaps.size ? sides : [])
    for (const [index, { text }] of pieces.entries())
      if (changedGaps.has(withoutInert(text))) users.add(pieces[index + 1]?.text ?? '');
  // Where something around the tests changed, each stays as an empty test, to show whether it still runs.
  const isContained = oldRest === rest && !FOCUS.test(after);
  const texts = sides.map((pieces) =>
    pieces
      .map((piece, index) => {
        const { text, header } = piece;
        if (header === undefined || touched.has(text) || users.has(text)) return text;
        // The first test after other code stays too: it may be all that is in a Python class, or lie under a long mark.
        return isContained && !/^[ \t]{0,40}[^\s/#*]|#\[/m.test(pieces[index - 1]?.text ?? '')
          ? lineBreaksOf(text)
          : hollowed(piece);
      })
      .join(''),
  );
  const [first = before, second = after] = isShared ? texts : withoutIdleHelpers(texts, names);
  return [first, second];
}
