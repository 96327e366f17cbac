import { projectPath } from '../../base/text/paths.ts';
import type { CallEvent, ResultEvent } from '../../events/event.ts';

const MAX = { files: 40, characters: 400_000 };
const LINE_NUMBER = /^ *\d+(?:\t|→| ?\| ?|: )/gm;

/** The latest text that a saved session has shown of each file, whole or in part. */
export class ShownFiles {
  private readonly texts = new Map<string, string>();

  textOf(path: string, root: string | undefined): string | undefined {
    return this.texts.get(projectPath(path, root))?.replace(LINE_NUMBER, '');
  }

  note({ tool, shell }: CallEvent, { status, output }: ResultEvent, root: string | undefined): void {
    if (shell?.syncs || (shell?.effect === 'writes' && !shell.writes?.length)) this.texts.clear();
    for (const path of shell?.writes ?? []) this.texts.delete(projectPath(path, root));
    if (status !== 'ok') return;
    const isCat = tool.kind === 'shell' && /^cat (?:-n )?[^\s|;&>]+$/.test(tool.command);
    const read = tool.kind === 'read' ? tool.path : isCat ? shell?.reads?.[0] : undefined;
    if (read) this.set(projectPath(read, root), output);
    for (const edit of tool.kind === 'edit' ? tool.edits : []) {
      const path = projectPath(edit.path, root);
      const keepsMost = edit.op === 'insert' || (edit.op === 'replace' && edit.old.length < edit.new.length + 200);
      if (edit.op === 'write') this.set(path, edit.content);
      else if (!keepsMost) this.texts.delete(path);
    }
  }

  private set(path: string, text: string): void {
    this.texts.delete(path);
    if (text.length <= MAX.characters) this.texts.set(path, text);
    for (const oldest of this.texts.keys()) if (this.texts.size > MAX.files) this.texts.delete(oldest);
  }
}
