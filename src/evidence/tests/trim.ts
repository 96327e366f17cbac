import { surplus } from './source-change.ts';

/**
 * Parsing is most of what a check costs, and an edit touches few of a long file's tests. This takes the untouched
 * ones out of both sides by their indentation, before any parser sees them. Line numbers stay as they were.
 */

/** Untouched tests that use a changed constant or helper are kept, up to this many. */
const MAX_USERS = 15;

const MARK = /^(?:@|#\[)/;
const TEST_HEADER = /^(?:(?:it|test|It|specify)[.(]|(?:async )?def test|func Test|(?:public )?void test)/;
const MARKED_TEST = /^(?:@\w*Test\b|#\[(?:\w+::)?test\b)/;
const FOCUS = /\.only\b|\b(?:fit|fdescribe|F(?:It|Describe|Context))\(|only: true|\bFocus\b/;
const DEFINITION =
  /\b(?:def|fn|func|function|const|let|var|static) +(?:\([^)]{1,80}\) *)?(?:mut )?(\w+)|^[^=(]{0,120}?(\w+)(?:: [^=]{1,60})? :?= |^\s*(?:\w+ +){1,4}[\w<>[\]]+ +(\w+)\(/;

type Block = { from: number; header: number; to: number; text: string };

const indentOf = (line: string): number => line.search(/\S/);

function blockAt(lines: string[], from: number): Block | undefined {
  const depth = indentOf(lines[from] ?? '');
  let header = -1;
  let isTest = false;
  let to = from;
  for (let index = from; index < lines.length; index++) {
    const line = lines[index] ?? '';
    const indent = indentOf(line);
    if (indent < 0) continue;
    const start = line.slice(indent, indent + 60);
    if (indent < depth || (indent === depth && header >= 0 && !/^[)\]}]/.test(start))) break;
    if (indent === depth && header < 0) {
      isTest ||= MARKED_TEST.test(start) || TEST_HEADER.test(start);
      if (!MARK.test(start) && !/^(?:[)\]}]|\/\/|#)/.test(start)) header = index;
      if (header >= 0 && !isTest) return undefined;
    }
    to = index;
  }
  const text = lines.slice(from, to + 1).join('\n');
  const endsInsideString = text.split(/"""|'''|`/).length % 2 === 0;
  return header < 0 || endsInsideString ? undefined : { from, header, to, text };
}

function blocksIn(lines: string[]): Block[] {
  const blocks: Block[] = [];
  for (let index = 0; index < lines.length; index++) {
    const start = lines[index]?.trimStart() ?? '';
    const block = MARK.test(start) || TEST_HEADER.test(start) ? blockAt(lines, index) : undefined;
    if (!block) continue;
    blocks.push(block);
    index = block.to;
  }
  return blocks;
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

/** `changedElsewhere` are the names that other files of the change define anew. */
export function trimmed(before: string, after: string, changedElsewhere: string[]): [string, string] {
  const sides = [before, after].map((text) => {
    const lines = text.split('\n');
    return { lines, blocks: blocksIn(lines) };
  });
  const [was = [], now = []] = sides.map(({ blocks }) => blocks.map(({ text }) => text));
  const touched = new Set([...surplus(was, now), ...surplus(now, was)]);
  const [oldRest = [], rest = []] = sides.map(({ lines, blocks }) => {
    const outline = [...lines];
    // An untouched test leaves a token behind, so that moving it into another suite is a change.
    for (const { from, to, text } of blocks)
      outline.fill('', from, to + 1)[from] = touched.has(text) ? '' : `\0${text.length}`;
    return outline.filter((line) => line.trim());
  });
  const isRestKept = oldRest.join('\n') === rest.join('\n');
  const names =
    isRestKept && !changedElsewhere.length ? new Set<string>() : touchedNames(oldRest, rest, changedElsewhere);
  const users = new Set(now.filter((text) => !touched.has(text) && mentionsAny(text, names)).slice(0, MAX_USERS));
  const isContained = isRestKept && !FOCUS.test(after);
  const [first = before, second = after] = sides.map(({ lines, blocks }) => {
    for (const { from, header, to, text } of blocks) {
      if (touched.has(text) || users.has(text)) continue;
      const opening = lines[header]?.trimEnd() ?? '';
      // Where something around the tests changed, each stays as an empty test, to show whether it still runs.
      if (isContained) lines.fill('', from, to + 1);
      else if (opening.endsWith(':')) lines.fill('', header, to + 1)[header] = `${opening} pass`;
      else if (
        opening.endsWith('{') &&
        /^\s*\}[\s);]*$/.test(lines[to] ?? '') &&
        !/\bfunc\(.*\bfunc\(|\(\{$/.test(opening)
      )
        lines.fill('', header + 1, to);
      if (isContained && opening.endsWith(':')) lines[header] = `${opening.slice(0, indentOf(opening))}pass`;
    }
    return lines.join('\n');
  });
  return [first, second];
}
