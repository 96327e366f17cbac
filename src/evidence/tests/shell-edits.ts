import { type Command, inputOf, pathFrom, wordOf } from '../shell/command.ts';
import { editedInPlace } from '../shell/files.ts';
import { readOptions } from '../shell/options.ts';
import { walkShell } from '../shell/walk.ts';
import type { TextEdit } from './apply-edits.ts';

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
  const content = name === 'cat' || name === 'tee' ? inputOf(command) : inputOf({ pipedFrom: command });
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
