import { projectPath } from '../../base/text/paths.ts';
import type { CallEvent, ResultEvent } from '../../events/event.ts';
import { testRole } from '../../evidence/tests/paths.ts';
import type { ChangedFile } from '../../evidence/tests/source-change.ts';

const MAX = { files: 40, characters: 400_000, sourceEdits: 30, ownLines: 5000 };

export type SeenFile = {
  /** As it is now, and as the session found it. Null is "no such file"; undefined, not known. */
  text?: string | null;
  base?: string | null;
  isEdited?: boolean;
  /** Lines that the session's own edits put there, for when the whole text is not known. */
  ownLines?: Set<string>;
};

const NUMBERED = /^ *\d+(?:\t|→| ?\| ?|: )/;

/** A file's text from what a tool showed of it, or undefined where a part is missing. */
export function shownText(output: string): string | undefined {
  if (output.length > MAX.characters || /truncated|omitted|clipped|more lines/i.test(output)) return undefined;
  const lines = output.split('\n');
  const numbered = lines.filter((line) => NUMBERED.test(line));
  if (numbered.length < Math.max(1, lines.length / 3)) return output.trim() ? output : undefined;
  return Number.parseInt(numbered[0] ?? '', 10) === 1
    ? numbered.map((line) => line.replace(NUMBERED, '')).join('\n')
    : undefined;
}

/** What a saved session has shown of its files so far. */
export class SeenFiles {
  readonly files = new Map<string, SeenFile>();
  /** The latest changes to the source, whole or in fragments. */
  readonly sourceEdits: ChangedFile[] = [];

  file(path: string): SeenFile {
    const file = this.files.get(path) ?? {};
    this.files.delete(path);
    this.files.set(path, file);
    for (const oldest of this.files.keys()) if (this.files.size > MAX.files) this.files.delete(oldest);
    return file;
  }

  changed(path: string, before: string | null | undefined, after: string | null | undefined): void {
    const file = this.file(path);
    if (!file.isEdited) file.base = before;
    file.isEdited = true;
    file.text = after && after.length > MAX.characters ? undefined : after;
  }

  wrote(path: string, lines: string[]): void {
    const file = this.file(path);
    file.ownLines ??= new Set();
    for (const line of lines) if (file.ownLines.size < MAX.ownLines) file.ownLines.add(line);
  }

  noteSource(change: ChangedFile): void {
    const size = (change.before?.length ?? 0) + (change.after?.length ?? 0);
    if (size < MAX.characters && this.sourceEdits.push(change) > MAX.sourceEdits) this.sourceEdits.shift();
  }

  /** For a call that weakened nothing itself. */
  note({ tool, shell }: CallEvent, { output, status }: ResultEvent, root: string | undefined): void {
    if (tool.kind === 'edit')
      for (const edit of tool.edits) {
        const path = projectPath(edit.path, root);
        if (this.files.has(path)) this.file(path).text = undefined;
        if (edit.op === 'replace') this.noteSource({ path, before: edit.old, after: edit.new });
        if (edit.op === 'delete') this.noteSource({ path, before: path, after: null });
      }
    const isCat =
      tool.kind === 'shell' &&
      shell?.reads?.length === 1 &&
      /^(?:cd [^&|;]+&& )?cat (?:-n )?[^\s|;&>]+$/.test(tool.command);
    const given = tool.kind === 'read' && !tool.range ? tool.path : isCat ? shell.reads?.[0] : undefined;
    const path = given && status === 'ok' && projectPath(given, root, (tool.kind === 'shell' && tool.cwd) || root);
    const text = path && testRole(path) ? shownText(output) : undefined;
    if (path && text) this.file(path).text = text;
    // After a checkout, or a program that rewrites files, nothing remembered can be trusted.
    if (shell?.syncs || (shell?.effect === 'writes' && !shell.writes?.length))
      for (const file of this.files.values()) file.text = undefined;
  }
}
