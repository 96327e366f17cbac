import { structuredPatch } from 'diff';
import { projectPath } from '../../../base/text/paths.ts';
import { count } from '../../../base/text/plain.ts';
import { isKeyText, isSecretFile } from '../../../base/text/secrets.ts';
import type { CallEvent, FileVersion, ResultEvent } from '../../../events/event.ts';
import type { FileEdit } from '../../../events/tool.ts';
import { type Content, type FileWrite, isText } from '../../../store/changes/work-tree.ts';
import { changesBetween, isOwned } from '../../../store/checkpoints/changes.ts';
import type { Store } from '../../../store/checkpoints/store.ts';
import type { DiffLine, FileDiff } from '../model.ts';
import { safeLine, safeText } from './safe.ts';

export const MAX_FILES = 30;
const LIMITS = { lines: 400, lineLength: 500, characters: 1_000_000, editLength: 2000 };
const LINK_MODE = '120000';
const KINDS: Record<string, DiffLine['kind']> = { '+': 'add', '-': 'remove', ' ': 'same' };

const named = (path: string, note: string): FileDiff => ({
  path: safeLine(path, 400),
  note,
  added: 0,
  removed: 0,
  lines: [],
});

const noted = (note: string | undefined, why: string): string => (note ? `${note}; ${why}` : why);

const shortened = (line: string): string =>
  line.length > LIMITS.lineLength
    ? `${line.slice(0, LIMITS.lineLength)} [… ${count(line.length - LIMITS.lineLength, 'more character')}]`
    : line;

function capped(diff: FileDiff): FileDiff {
  const more = diff.lines.slice(LIMITS.lines).filter(({ kind }) => kind !== 'gap').length;
  const mark: DiffLine = { kind: 'gap', text: `${count(more, 'more line')} not shown` };
  return more ? { ...diff, lines: [...diff.lines.slice(0, LIMITS.lines), mark] } : diff;
}

/** `whole` says that the texts are whole files, so that line numbers mean something. */
function diffTexts(path: string, before: string, after: string, whole: boolean, note?: string): FileDiff {
  if (isSecretFile(path) || [before, after].some(isKeyText))
    return named(path, noted(note, 'may hold secrets, so it is not shown'));
  if (before.length + after.length > LIMITS.characters) return named(path, noted(note, 'too large to show'));
  // Redacted whole: a hunk from the middle of a private key has no shape to know it by.
  const [old = '', next = ''] = [before, after].map((text) => safeText(text).replace(/(?<=[^\n])$/, '\n'));
  const hunks =
    old && next
      ? structuredPatch('', '', old, next, '', '', { context: 3, maxEditLength: LIMITS.editLength })?.hunks
      : [
          {
            oldStart: 1,
            newStart: 1,
            lines: (old || next)
              .split('\n')
              .slice(0, -1)
              .map((text) => (old ? '-' : '+') + text),
          },
        ];
  if (!hunks) return named(path, 'rewritten; too many changes to show');
  const lines = hunks.flatMap(({ oldStart, newStart, lines: texts }, index): DiffLine[] => {
    let [oldLine, newLine] = [oldStart, newStart];
    const rows = texts.map((text): DiffLine => {
      const kind = KINDS[text.charAt(0)] ?? 'same';
      const line = kind === 'remove' ? oldLine : newLine;
      if (kind !== 'add') oldLine++;
      if (kind !== 'remove') newLine++;
      return { kind, text: shortened(text.slice(1)), line: whole ? line : undefined };
    });
    return index ? [{ kind: 'gap', text: '' }, ...rows] : rows;
  });
  const [added = 0, removed = 0] = ['add', 'remove'].map((kind) => lines.filter((line) => line.kind === kind).length);
  return {
    path: safeLine(path, 400),
    note: lines.length ? note : (note ?? 'no change to show'),
    added,
    removed,
    lines,
  };
}

export function diffOfWrite({ path, from, to }: FileWrite): FileDiff {
  const mode = from && to && from.mode !== to.mode ? `mode ${from.mode} to ${to.mode}` : undefined;
  const note = from ? (to ? mode : 'deleted') : 'new file';
  if (isText(from) && isText(to))
    return capped(diffTexts(path, from?.bytes.toString() ?? '', to?.bytes.toString() ?? '', true, note));
  return named(path, noted(note, (to ?? from)?.mode === LINK_MODE ? 'a link' : 'a binary file'));
}

/** One for each file: the hunks of a patch come as an edit each. */
export function diffsOfEdits(
  edits: FileEdit[],
  result: ResultEvent | undefined,
  root: string | undefined,
): { diffs: FileDiff[]; all: number } {
  const paths = [...new Set(edits.map(({ path }) => path))];
  const diffs = paths.slice(0, MAX_FILES).map((path) =>
    edits
      .filter((edit) => edit.path === path)
      .map((edit) => diffOfEdit(edit, result, root))
      .reduce(joined),
  );
  return { diffs: diffs.map(capped), all: paths.length };
}

function joined(first: FileDiff, next: FileDiff): FileDiff {
  const gap: DiffLine[] = first.lines.length && next.lines.length ? [{ kind: 'gap', text: '' }] : [];
  return {
    path: first.path,
    note: [...new Set([first.note, next.note].flatMap((note) => note?.split(' · ') ?? []))].join(' · ') || undefined,
    added: first.added + next.added,
    removed: first.removed + next.removed,
    lines: [...first.lines, ...gap, ...next.lines],
  };
}

function diffOfEdit(edit: FileEdit, result: ResultEvent | undefined, root: string | undefined): FileDiff {
  const path = projectPath(edit.path, root);
  const before = result?.contents?.find((file) => file.path === edit.path)?.before;
  switch (edit.op) {
    case 'replace':
      return diffTexts(path, edit.old, edit.new, false, edit.all ? 'every occurrence' : undefined);
    case 'write':
      return diffTexts(path, before ?? '', edit.content, true, before === null ? 'new file' : 'written whole');
    case 'insert':
      return diffTexts(path, '', edit.text, false, `after line ${edit.line}`);
    case 'delete':
      return diffTexts(path, before ?? '', '', true, 'deleted');
    case 'move':
      return named(path, `moved to ${safeLine(projectPath(edit.to, root), 400)}`);
    default:
      return named(path, 'changed; the session does not say how');
  }
}

/** What a call changed, from its checkpoints. Throws where they have expired. */
export function checkpointDiffs(
  store: Store,
  call: CallEvent,
  result: ResultEvent,
): { diffs: FileDiff[]; all: number } {
  const [before, after] = [call.checkpoint, result.checkpoint];
  const changes = (before && after ? changesBetween(store, [{ before, after }]).flat() : []).filter(({ path }) =>
    isOwned(path, result.attribution),
  );
  const shown = changes.slice(0, MAX_FILES);
  const blobs = store.readBlobs(
    shown.flatMap((change) => [change.before?.blob ?? [], change.after?.blob ?? []].flat()),
  );
  const load = (version: FileVersion | null): Content => {
    const bytes = version && blobs.get(version.blob);
    if (bytes === undefined) throw new Error('a checkpoint has expired');
    return version && bytes && { bytes, mode: version.mode };
  };
  return {
    diffs: shown.map((change) => diffOfWrite({ path: change.path, from: load(change.before), to: load(change.after) })),
    all: changes.length,
  };
}
