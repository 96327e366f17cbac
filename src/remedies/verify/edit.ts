import { type Definition, type Import, identifiersIn, type Outline } from '../../evidence/code/definition.ts';

const STATEMENT = /^(?:import|from|use|pub)\b/;

type Edit = { start: number; end: number; text: string };

/** Line numbers stay as they were. */
function applyEdits(file: Outline, edits: Edit[]): string {
  let [text, done] = ['', 0];
  for (const edit of edits.toSorted((a, b) => a.start - b.start)) {
    if (edit.start < done) continue;
    const lineBreaks = file.text.slice(edit.start, edit.end).split('\n').length - edit.text.split('\n').length;
    text += file.text.slice(done, edit.start) + edit.text + '\n'.repeat(Math.max(0, lineBreaks));
    done = edit.end;
  }
  return text + file.text.slice(done);
}

/** Takes names out of their import statements. */
function trimImports(file: Outline, isDropped: (entry: Import) => boolean): Edit[] {
  const { blankImport } = file.language;
  const statements = new Map(
    file.imports.flatMap(({ statement }) => (statement ? [[statement.start, statement.end] as const] : [])),
  );
  return [...statements].flatMap(([start, end]) => {
    const entries = file.imports.filter(({ statement }) => statement?.start === start);
    const dropped = entries.filter(isDropped);
    if (dropped.length === 0) return [];
    const source = file.text.slice(start, end);
    if (dropped.length === entries.length) {
      if (blankImport) return [{ start, end, text: blankImport(entries[0]?.from ?? '') }];
      // Only the declarator of `const a = require(…)` is the import.
      const filler = file.language.emptyStatement ?? (STATEMENT.test(source) ? '' : '{} = {}');
      return [{ start, end, text: filler }];
    }
    const names = dropped.map(({ name }) => name.replace(/\W/g, '.')).join('|');
    const entry = new RegExp(`(?<=(?:[{(,]|import)\\s*)\\b(?:${names})(?:(?: as |: *)\\w+)?\\s*(?:,|(?=[})]|$))`, 'g');
    return [{ start, end, text: source.replace(entry, '').replace(/,\s*$/, '') }];
  });
}

/** The file without these definitions, and without the imports that only they used. */
export function withoutDefinitions(file: Outline, dropped: Definition[]): string {
  const isDropped = (found: Definition): boolean =>
    dropped.includes(found) || (found.parent ? isDropped(found.parent) : false);
  const wordsIn = (definitions: Definition[]): Set<string> =>
    identifiersIn(definitions.map(({ code }) => code).join(' '));
  const [lost, kept] = [wordsIn(dropped), wordsIn(file.definitions.filter((found) => !isDropped(found)))];
  const edits = [
    ...dropped.map(({ start, end }) => ({ start, end, text: file.language.emptyStatement ?? '' })),
    ...trimImports(file, ({ as }) => as !== undefined && lost.has(as) && !kept.has(as)),
  ];
  return applyEdits(file, edits);
}

/** The file with the names that `hasMoved` picks imported from where `present` imports them. */
export function withImportsOf(file: Outline, present: Outline, hasMoved: (entry: Import) => boolean): string {
  const successor = (entry: Import): Import | undefined =>
    present.imports.find(({ as, from, statement }) => as && statement && as === entry.as && from !== entry.from);
  const moved = file.imports.filter((entry) => hasMoved(entry) && successor(entry));
  const statementFor = (entry: Import | undefined): string => {
    const { start = 0, end = 0 } = entry?.statement ?? {};
    const trimmed = trimImports(present, (other) => other !== entry).find((edit) => edit.start === start);
    return trimmed?.text ?? present.text.slice(start, end);
  };
  const edits = trimImports(file, (entry) => moved.includes(entry)).map((edit) => {
    const added = moved
      .filter(({ statement }) => statement?.start === edit.start)
      .map(successor)
      .map(statementFor);
    const isDeclarator = !file.language.blankImport && !STATEMENT.test(file.text.slice(edit.start, edit.end));
    const parts = [file.language.blankImport ? '' : edit.text, ...added].filter(Boolean);
    const text = parts.map((part) => part.replace(/;$/, '')).join(isDeclarator ? ', ' : '; ');
    return { ...edit, text: file.text[edit.end - 1] === ';' ? `${text};` : text };
  });
  return applyEdits(file, edits);
}
