import type { FileEdit } from '../../events/tool.ts';
import type { ChangedFile } from './source-change.ts';

/** An edit, or a substitution as `sed` makes it. */
export type TextEdit =
  FileEdit | { op: 'substitute'; path: string; old: string; new: string; all: boolean; line?: number };

const withPlainEndings = (text: string): string => text.replaceAll('\r\n', '\n');

/** Agents' tools forgive a difference in indentation, so this does too. */
function replaceLoosely(text: string, old: string, replacement: string): string | undefined {
  const lines = text.split('\n');
  const wanted = old
    .replace(/\n$/, '')
    .split('\n')
    .map((line) => line.trim());
  const at = lines.findIndex((_, start) => wanted.every((line, index) => lines[start + index]?.trim() === line));
  return at < 0 ? undefined : lines.toSpliced(at, wanted.length, replacement.replace(/\n$/, '')).join('\n');
}

/** The file after an edit. Null is "no such file"; undefined, that there is no telling. */
export function applied(edit: TextEdit, given: string | null | undefined): string | null | undefined {
  if (edit.op === 'write') return edit.content;
  if (edit.op === 'delete' || edit.op === 'move') return null;
  if (edit.op === 'unknown' || given === undefined) return undefined;
  const text = withPlainEndings(given ?? '');
  if (edit.op === 'insert') return text.split('\n').toSpliced(edit.line, 0, edit.text.replace(/\n$/, '')).join('\n');
  const [old, replacement] = [withPlainEndings(edit.old), withPlainEndings(edit.new)];
  const replace = (within: string): string => within[edit.all ? 'replaceAll' : 'replace'](old, () => replacement);
  if (edit.op === 'substitute')
    return text
      .split('\n')
      .map((line, index) => (edit.line && edit.line !== index + 1 ? line : replace(line)))
      .join('\n');
  if (!old) return text + replacement;
  return text.includes(old) ? replace(text) : replaceLoosely(text, old, replacement);
}

/** By path. Null is "no such file"; undefined, not known. */
export type Versions = Map<string, { before: string | null | undefined; after: string | null | undefined }>;

/** Each file before and after some edits. */
export function play(
  edits: TextEdit[],
  pathOf: (given: string) => string,
  textOf: (path: string) => string | null | undefined,
): Versions {
  const versions: Versions = new Map();
  const open = (given: string) => {
    const path = pathOf(given);
    const before = versions.has(path) ? undefined : textOf(path);
    const file = versions.get(path) ?? { before, after: before };
    versions.set(path, file);
    return file;
  };
  for (const edit of edits) {
    const file = open(edit.path);
    if (edit.op === 'move') Object.assign(open(edit.to), { before: open(edit.to).before ?? null, after: file.after });
    file.after = applied(edit, file.after);
  }
  return versions;
}

export const knownOf = (versions: Versions): ChangedFile[] =>
  [...versions].flatMap(([path, { before, after }]) =>
    before === undefined || after === undefined ? [] : [{ path, before, after }],
  );

const CLOSERS: Record<string, string> = { '(': ')', '[': ']', '{': '}' };

/** A few lines from the middle of a file, with their brackets and blocks closed so that they parse. */
export function completed(fragment: string, isIndented: boolean): string {
  const open: string[] = [];
  let prefix = '';
  const code = fragment.replace(isIndented ? /"[^"\n]*"|'[^'\n]*'|#.*/g : /"[^"\n]*"|'[^'\n]*'|`[^`]*`|\/\/.*/g, '');
  for (const [bracket] of code.matchAll(/[()[\]{}]/g)) {
    const closer = CLOSERS[bracket];
    if (closer) open.push(closer);
    else if (!open.pop())
      prefix =
        (bracket === ')' ? 'f(' : bracket === ']' ? '[' : prefix || !/\}\s*\)/.test(code) ? '{' : '() => {') + prefix;
  }
  const depth = Math.min(
    ...fragment
      .split('\n')
      .filter((line) => line.trim())
      .map((line) => line.search(/\S/)),
  );
  const text = isIndented
    ? fragment
        .split('\n')
        .map((line) => line.slice(depth))
        .join('\n')
    : fragment;
  const ending = open.reverse().join('');
  const body = isIndented && text.trimEnd().endsWith(':') ? ' pass' : '';
  return `${prefix}${ending || body ? text.trimEnd() : text}${ending && `\n${ending}`}${body}\n`;
}
