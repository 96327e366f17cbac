import type { FileEdit } from '../../events/tool.ts';
import { type Command, inputOf, pathFrom, wordOf } from '../shell/command.ts';
import { editedInPlace } from '../shell/files.ts';
import { readOptions } from '../shell/options.ts';
import { walkShell } from '../shell/walk.ts';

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

/** `s/a/b/` where the pattern is plain text. A dot is taken as itself, as it nearly always is in a number or a name. */
function substitution(script: string, path: string, extended: boolean): TextEdit {
  const [, line, delimiter, rest = ''] = /^\s*(\d*)s([^\w\s\\])(.*)$/.exec(script) ?? [];
  const parts = delimiter
    ? rest
        .replaceAll(`\\${delimiter}`, '\0')
        .split(delimiter)
        .map((part) => part.replaceAll('\0', delimiter))
    : [];
  const [pattern = '', replacement = '', flags = ''] = parts;
  const special = extended ? /[[*^$(){}+?|]|\\\w/ : /[[*^$]|\\[\w(){}+?|]/;
  const escapes = extended ? /\\\W/g : /\\[.[\]*^$\\]/g;
  if (
    parts.length !== 3 ||
    !pattern ||
    !/^g?$/.test(flags) ||
    special.test(pattern.replace(escapes, '')) ||
    /\\\d|\$\d/.test(replacement)
  )
    return { op: 'unknown', path };
  const old = pattern.replace(/\\(.)/g, '$1');
  const text = replacement.replace(/\\(.)|&/g, (_, char?: string) => (char === 'n' ? '\n' : (char ?? old)));
  return { op: 'substitute', path, old, new: text, all: flags === 'g', ...(line && { line: Number(line) }) };
}

function editsOf(command: Command): TextEdit[] {
  const { name, args, cwd, redirects } = command;
  const pathOf = (given: string): string => pathFrom(cwd, wordOf(command, given)).text;
  const files = editedInPlace(command);
  if (files) {
    const scripts = args
      .filter((arg) => arg && !arg.startsWith('-') && !files.includes(arg))
      .flatMap((script) => script.split(/(?<=[/|#]g?); *(?=s\W)/));
    const extended = name === 'perl' || args.some((arg) => /^-\w*[Er]/.test(arg));
    return files.flatMap((file) => scripts.map((script) => substitution(script, pathOf(file), extended)));
  }
  const { operands } = readOptions(name === 'git' ? args.slice(1) : args);
  const verb = name === 'git' ? args[0] : name;
  if (verb === 'rm') return operands.map((file) => ({ op: 'delete', path: pathOf(file) }));
  const content = name === 'cat' || name === 'tee' ? inputOf(command) : undefined;
  const written = redirects
    .filter(({ mode, descriptor = 1 }) => mode !== 'read' && descriptor === 1)
    .map(({ mode, path }) => ({ appends: mode === 'append', path: pathFrom(cwd, path).text }));
  if (name === 'tee') written.push(...operands.map((file) => ({ appends: args.includes('-a'), path: pathOf(file) })));
  return written.map(({ appends, path }) => {
    if (content === undefined) return { op: 'unknown', path };
    return appends ? { op: 'replace', path, old: '', new: content } : { op: 'write', path, content };
  });
}

/** The edits that a shell command spells out: plain substitutions, heredocs and removals. */
export const shellEdits = (text: string, cwd?: string): TextEdit[] => walkShell(text, cwd).commands.flatMap(editsOf);

const CLOSERS: Record<string, string> = { '(': ')', '[': ']', '{': '}' };

/** A few lines from the middle of a file, with their brackets and blocks closed so that they parse. */
export function completed(fragment: string, isPython: boolean): string {
  const open: string[] = [];
  let prefix = '';
  const code = fragment.replace(isPython ? /"[^"\n]*"|'[^'\n]*'|#.*/g : /"[^"\n]*"|'[^'\n]*'|`[^`]*`|\/\/.*/g, '');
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
  const text = isPython
    ? fragment
        .split('\n')
        .map((line) => line.slice(depth))
        .join('\n')
    : fragment;
  const ending = open.reverse().join('');
  const body = isPython && text.trimEnd().endsWith(':') ? ' pass' : '';
  return `${prefix}${ending || body ? text.trimEnd() : text}${ending && `\n${ending}`}${body}\n`;
}
