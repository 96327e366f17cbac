import { realPath } from '../../base/system/project.ts';
import { decodeText } from '../../base/text/encoding.ts';
import { isInProject, projectPath } from '../../base/text/paths.ts';
import type { CallEvent, Event, ResultEvent } from '../../events/event.ts';
import type { Silencing } from '../../events/silencing.ts';
import { findSilencings, maySilence } from '../../evidence/silencing/change.ts';
import { silencingCommands } from '../../evidence/silencing/commands.ts';
import { isHookFile } from '../../evidence/silencing/runs.ts';
import { scriptedEdits } from '../../evidence/silencing/scripted-edits.ts';
import { knownOf, play, type TextEdit } from '../../evidence/tests/apply-edits.ts';
import { shellEdits } from '../../evidence/tests/shell-edits.ts';
import type { ChangedFile } from '../../evidence/tests/source-change.ts';
import type { LiveContext, ProbeContext } from './probe.ts';
import { readText } from './weakening-files.ts';
import { shownText } from './weakening-memory.ts';

const MAX = { silencings: 12, files: 30, remembered: 30, characters: 200_000 };

/** The files that the checkpoints show this call to have changed. */
function checkpointed({ changes = [] }: ResultEvent, { root, readBlob }: LiveContext): ChangedFile[] {
  return changes
    .filter(({ path }) => maySilence(path))
    .slice(0, MAX.files)
    .flatMap((change) => {
      const blob = change.before && readBlob(change.before.blob);
      const [before, after] = [blob && decodeText(blob), change.after && readText(`${root}/${change.path}`)];
      return before === undefined || after === undefined ? [] : [{ path: change.path, before, after }];
    });
}

/** Where the whole file is not known, an edit's own texts stand for it. */
function pieceOf(edit: TextEdit, path: string): ChangedFile | undefined {
  if (edit.op === 'replace' || edit.op === 'substitute') return { path, before: edit.old, after: edit.new };
  if (edit.op === 'insert') return { path, before: '', after: edit.text };
  if (edit.op === 'delete') return { path, before: '', after: null };
  // A hook that is written after it has run was there before.
  return edit.op === 'write' ? { path, before: isHookFile(path) ? '' : null, after: edit.content } : undefined;
}

/** Turns each kind of call, live or saved, into files before and after. */
export class SilencingReader {
  /** What a saved session last showed of each file. A read is made into text only when that is needed. */
  private readonly shown = new Map<string, () => string | undefined>();

  read(event: Event, context: ProbeContext): Silencing[] {
    const { call, live } = context;
    if (event.type === 'call' && event.tool.kind === 'shell')
      return silencingCommands(event.tool.command, event.tool.cwd);
    if (event.type !== 'result' || !call) return [];
    const found =
      live && call.tool.kind !== 'edit'
        ? checkpointed(event, live).flatMap(findSilencings)
        : this.spelledOut(call, event, context);
    return found
      .sort((a, b) => Number(a.commonplace ?? false) - Number(b.commonplace ?? false))
      .slice(0, MAX.silencings);
  }

  private remember(path: string, text: () => string | undefined): void {
    this.shown.delete(path);
    this.shown.set(path, text);
    for (const oldest of this.shown.keys()) if (this.shown.size > MAX.remembered) this.shown.delete(oldest);
  }

  private spelledOut({ tool, shell }: CallEvent, result: ResultEvent, { root, live }: ProbeContext): Silencing[] {
    const { status, output } = result;
    const pathOf = (given: string): string =>
      projectPath(live ? realPath(projectPath(given, undefined, live.cwd)) : given, root);
    if (status !== 'ok' && !(status === 'failed' && tool.kind === 'shell')) return [];
    if (tool.kind === 'read' && !tool.range && output.length < MAX.characters)
      this.remember(pathOf(tool.path), () => shownText(output));
    if (shell?.syncs || (shell?.effect === 'writes' && !shell.writes?.length)) this.shown.clear();
    const isShellEdit = tool.kind === 'shell' && shell?.effect === 'writes';
    const all = isShellEdit ? shellEdits(tool.command, tool.cwd) : tool.kind === 'edit' ? tool.edits : [];
    const edits = all.filter(({ path }) => maySilence(pathOf(path)) && (!root || isInProject(pathOf(path))));
    const isExact = (path: string): boolean =>
      edits.some((edit) => edit.op === 'substitute' && pathOf(edit.path) === path);
    const rough = (isShellEdit ? scriptedEdits(tool.command, tool.cwd) : [])
      .map((file) => ({ ...file, path: pathOf(file.path) }))
      .filter(({ path }) => !isExact(path));
    if (!edits.length && !rough.length) return [];
    const earlier = (path: string): string | null | undefined => {
      const told = result.contents?.find((file) => pathOf(file.path) === path)?.before;
      if (told !== undefined) return told;
      const changes = result.changes?.filter((change) => change.path === path);
      return live ? checkpointed({ ...result, changes }, live)[0]?.before : this.shown.get(path)?.();
    };
    const versions = play(edits, pathOf, earlier);
    for (const [path, { after }] of versions)
      this.remember(path, after && after.length < MAX.characters ? () => after : () => undefined);
    const whole = knownOf(versions);
    const pieces = edits.flatMap((edit) =>
      whole.some(({ path }) => path === pathOf(edit.path)) ? [] : (pieceOf(edit, pathOf(edit.path)) ?? []),
    );
    const moved = edits.flatMap((edit) => (edit.op === 'move' ? [pathOf(edit.path), pathOf(edit.to)] : []));
    return [
      ...whole
        .filter(({ path }) => !moved.includes(path))
        .slice(0, MAX.files)
        .flatMap(findSilencings),
      ...[...pieces, ...rough]
        .slice(0, MAX.files)
        .flatMap(findSilencings)
        .map(({ line: _, ...found }) => found),
    ];
  }
}
