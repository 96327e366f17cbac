import { structuredPatch } from 'diff';
import { type Content, type FileWrite, isText } from './work-tree.ts';

/** Past this, comparing line by line is slow and tells little; the file is shown as replaced whole. */
const MAX_EDIT_LENGTH = 2000;

function wholeFile(sign: string, text: string): { range: string; lines: string[] } {
  const lines = text
    ? text
        .replace(/\n$/, '')
        .split('\n')
        .map((line) => sign + line)
    : [];
  const range = `${sign}${lines.length ? 1 : 0},${lines.length}`;
  return { range, lines: text && !text.endsWith('\n') ? [...lines, '\\ No newline at end of file'] : lines };
}

function hunks(from: string, to: string): string[] {
  const patch =
    from && to ? structuredPatch('', '', from, to, '', '', { context: 3, maxEditLength: MAX_EDIT_LENGTH }) : undefined;
  if (patch)
    return patch.hunks.flatMap((hunk) => [
      `@@ -${hunk.oldStart},${hunk.oldLines} +${hunk.newStart},${hunk.newLines} @@`,
      ...hunk.lines,
    ]);
  const [old, next] = [wholeFile('-', from), wholeFile('+', to)];
  return from === to ? [] : [`@@ ${old.range} ${next.range} @@`, ...old.lines, ...next.lines];
}

const gitMode = ({ mode }: NonNullable<Content>): string => (Number.parseInt(mode, 8) & 0o100 ? '100755' : '100644');

/** A patch that `git apply` takes. Binary files and links are only named. */
export function formatPatch(writes: readonly FileWrite[]): string {
  return writes
    .flatMap(({ path, from, to }) => {
      if (!isText(from) || !isText(to)) return [`# ${path}: a binary file or a link, not shown`];
      const body = hunks(from?.bytes.toString() ?? '', to?.bytes.toString() ?? '');
      const modes =
        from && to && gitMode(from) !== gitMode(to) ? [`old mode ${gitMode(from)}`, `new mode ${gitMode(to)}`] : [];
      if (!from && to) modes.push(`new file mode ${gitMode(to)}`);
      if (from && !to) modes.push(`deleted file mode ${gitMode(from)}`);
      if (body.length + modes.length === 0) return [`# ${path}: permissions only`];
      const names = body.length
        ? [`--- ${from ? `a/${path}` : '/dev/null'}`, `+++ ${to ? `b/${path}` : '/dev/null'}`]
        : [];
      return [`diff --git a/${path} b/${path}`, ...modes, ...names, ...body];
    })
    .map((line) => `${line}\n`)
    .join('');
}
