import type { CallEvent } from '../../../events/event.ts';

const MAX_CHARACTERS = 4000;
const PRINTS =
  /^(?:console\.\w+|e?print(?:ln|f)?!?|dbg!|p?puts|var_dump|fmt\.F?[Pp]rint\w*|t\.Logf?|System\.(?:out|err)\.print\w*|(?:log|logger|logging)\.\w+|echo|set -x)(?:[( ]|$)/;
const COMMENT_MARK = /^(?:\/\/|#|--) ?/;

const linesOf = (text: string): string[] =>
  text
    .split('\n')
    .map((line) => line.trim().replace(COMMENT_MARK, ''))
    .filter((line) => line && !PRINTS.test(line));

/** The edit only adds or removes prints, or comments lines in or out. It asks a question, and is not meant as a fix. */
export function isDiagnosticEdit({ tool }: CallEvent): boolean {
  if (tool.kind !== 'edit') return false;
  return tool.edits.every((edit) => {
    if (edit.op === 'insert') return edit.text.length < MAX_CHARACTERS && linesOf(edit.text).length === 0;
    if (edit.op !== 'replace' || edit.old.length + edit.new.length > MAX_CHARACTERS) return false;
    const [before, after] = [linesOf(edit.old), linesOf(edit.new)];
    // A print that is changed in place may be the program's own output.
    const reworded =
      edit.old.split('\n').length === edit.new.split('\n').length &&
      !/^\s*(?:\/\/|#|--)/m.test(`${edit.old}\n${edit.new}`);
    return !reworded && before.join('\n') === after.join('\n');
  });
}
