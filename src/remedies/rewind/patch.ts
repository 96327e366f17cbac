import { structuredPatch } from 'diff';
import { fromBytes, toBytes } from '../../base/text/names.ts';
import { type Content, type FileWrite, isText } from '../../store/changes/work-tree.ts';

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

/** As git quotes a name that its own format could not hold. */
function quoted(name: string): string {
  const octal = (char: string): string =>
    [...toBytes(char)].map((byte) => `\\${byte.toString(8).padStart(3, '0')}`).join('');
  const escaped = name.replace(/[\p{Cc}\p{Cs}"\\]/gu, octal);
  return escaped === name ? name : `"${escaped}"`;
}

/** The patch as a file, in whatever encoding its files have. */
export const patchBytes = (writes: readonly FileWrite[]): Buffer => toBytes(formatPatch(writes));

/** A patch that `git apply` takes. Binary files and links are only named. */
export function formatPatch(writes: readonly FileWrite[]): string {
  return writes
    .flatMap(({ path, from, to }) => {
      if (!isText(from) || !isText(to)) return [`# ${quoted(path)}: a binary file or a link, not shown`];
      const body = hunks(from ? fromBytes(from.bytes) : '', to ? fromBytes(to.bytes) : '');
      const modes =
        from && to && gitMode(from) !== gitMode(to) ? [`old mode ${gitMode(from)}`, `new mode ${gitMode(to)}`] : [];
      if (!from && to) modes.push(`new file mode ${gitMode(to)}`);
      if (from && !to) modes.push(`deleted file mode ${gitMode(from)}`);
      if (body.length + modes.length === 0) return [`# ${quoted(path)}: permissions only`];
      const [old, next] = [quoted(`a/${path}`), quoted(`b/${path}`)];
      const names = body.length ? [`--- ${from ? old : '/dev/null'}`, `+++ ${to ? next : '/dev/null'}`] : [];
      return [`diff --git ${old} ${next}`, ...modes, ...names, ...body];
    })
    .map((line) => `${line}\n`)
    .join('');
}
