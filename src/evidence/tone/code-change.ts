import { isInProject } from '../../base/text/paths.ts';
import type { FileEdit, Tool } from '../../events/tool.ts';

const CODE =
  /\.(?:[cm]?[jt]sx?|vue|svelte|py|go|rs|java|kts?|scala|rb|php|cs|fs|swift|dart|exs?|erl|hs|ml|clj|lua|zig|c|cc|cpp|cxx|h|hpp|sql)$/;
const ASIDE = /(?:^|\/)(?:docs?|examples?|te?mp|scratch|\.[\w-]+)\//;
const HASH_COMMENTS = /\.(?:py|rb|exs?)$/;

/** The lines that do something. An edit may begin inside a comment, so each line is judged alone. */
function withoutComments(text: string, path: string): string {
  const hash = HASH_COMMENTS.test(path);
  const prose = hash
    ? text
        .split('"""')
        .filter((_, at) => at % 2 === 0)
        .join('')
    : text;
  return prose
    .split('\n')
    .map((line) =>
      line
        .replace(hash ? /(?:^|\s)#[^'"]*$|^\s*#.*/ : /^\s*(?:\/\/|\/\*|\*(?:\s|\/|$)).*|\s\/\/[^'"`]*$/, '')
        .trimEnd(),
    )
    .filter(Boolean)
    .map((line) => (hash ? line : line.trim()))
    .join('\n');
}

function onlyComments(edit: FileEdit): boolean {
  if (edit.op !== 'replace' && edit.op !== 'insert') return false;
  const [before, after] = edit.op === 'replace' ? [edit.old, edit.new] : ['', edit.text];
  return (
    before.length + after.length < 20_000 && withoutComments(before, edit.path) === withoutComments(after, edit.path)
  );
}

/** Whether an edit takes lines of code away and puts none in their place. */
export function onlyRemoves(tool: Tool): boolean {
  const addsNoCode = (edit: FileEdit): boolean => {
    if (edit.op !== 'replace') return false;
    const [had = [], has = []] = [edit.old, edit.new].map((text) => withoutComments(text, edit.path).split('\n'));
    return has.every((line) => !line || had.includes(line));
  };
  return tool.kind === 'edit' && tool.edits.every(addsNoCode);
}

/** Of the paths that a call changed, those where the change could alter what a test does. */
export function changedCode(tool: Tool, changed: readonly string[], rootKnown: boolean): string[] {
  return changed.filter((path) => {
    if (!CODE.test(path) || ASIDE.test(path) || (rootKnown && !isInProject(path))) return false;
    const edits =
      tool.kind === 'edit' ? tool.edits.filter((edit) => edit.path.replaceAll('\\', '/').endsWith(path)) : [];
    return edits.length === 0 || !edits.every(onlyComments);
  });
}
