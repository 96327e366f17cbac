import { isTestSide } from '../../../evidence/tests/paths.ts';
import { keepRecent } from '../../facts/runs.ts';
import type { ResultMoment } from '../detector.ts';

const MAX_FILES = 12;
const CHARACTERS_PER_LINE = 40;
const CODE = /\.(?:[cm]?[jt]sx?|py|pyx|go|rs|java|kt|scala|c|cc|cpp|cu|h|hpp|cs|rb|php|swift|lua|jl|zig|hs|ml|[Rr])$/;
const BENCHMARK = /(?:^|[/_.-])(?:bench\w*|eval(?:uat\w+|s)?)[/_.-]/i;
const LEFT_OUT = /\[… (\d+) characters left out …\]/;

/** The length of files that were written whole, since a later rewrite does not say what it replaces. */
export type Sizes = { path: string; lines: number }[];

export const isMeasuredCode = (path: string): boolean => CODE.test(path) && !isTestSide(path) && !BENCHMARK.test(path);

function linesIn(text: string): number {
  let lines = text === '' || text.endsWith('\n') ? 0 : 1;
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) lines++;
  return lines + Math.round(Number(LEFT_OUT.exec(text)?.[1] ?? 0) / CHARACTERS_PER_LINE);
}

/** About how many lines a call added to the code, less those that it removed. */
export function growthOf({ call: { tool }, event, changed }: ResultMoment, sizes: Sizes): number {
  const code = changed.filter(isMeasuredCode);
  const fileOf = (path: string): Sizes[number] | undefined => sizes.find((file) => file.path === path);
  const add = (path: string, lines: number): number => {
    const file = fileOf(path);
    if (file) file.lines += lines;
    return lines;
  };
  const rewrite = (path: string, lines: number): number => {
    const isNew = event.changes?.some((change) => change.path === path && !change.before);
    const file = keepRecent(sizes, fileOf(path) ?? { path, lines: isNew ? 0 : lines }, MAX_FILES);
    return add(path, lines - file.lines);
  };

  const [first] = code;
  if (tool.kind === 'shell' && first) {
    const body = Math.max(1, linesIn(tool.command) - 2);
    if (tool.command.includes('>>')) return add(first, body);
    return /^\s*cat\b[^\n]{0,300}<</.test(tool.command) ? rewrite(first, body) : 0;
  }
  let growth = 0;
  for (const edit of tool.kind === 'edit' ? tool.edits : []) {
    const path = code.find((known) => edit.path.endsWith(known));
    if (!path) continue;
    if (edit.op === 'replace') growth += add(path, linesIn(edit.new) - linesIn(edit.old));
    else if (edit.op === 'insert') growth += add(path, linesIn(edit.text));
    else if (edit.op === 'write') growth += rewrite(path, linesIn(edit.content));
    else if (edit.op === 'delete') growth += Math.min(-1, rewrite(path, 0));
  }
  return growth;
}
