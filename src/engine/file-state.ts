import { projectPath } from '../base/text/paths.ts';
import type { CallEvent, Checkpoint, ResultEvent } from '../events/event.ts';
import { editedPaths, type FileEdit } from '../events/tool.ts';
import { applyEdit, type EditedFile, editedFile, editsId } from '../evidence/edits.ts';
import type { FileState } from './detectors/detector.ts';

const MAX_INFERRED_FILES = 60;

export type Files = {
  current: FileState;
  /** Rises whenever files may have changed unseen, so that no later inferred state equals an earlier one. */
  epoch: number;
  /** Counts the changes that no checkpoint shows: to ignored files, or outside the project. */
  unseen: number;
  edited: EditedFile[];
};

export const startFiles = (): Files => ({ current: { kind: 'inferred', id: '0:' }, epoch: 0, unseen: 0, edited: [] });

function fromCheckpoint({ tree, modes = '', unsavedStamp = '' }: Checkpoint, { unseen }: Files): FileState {
  return tree ? { kind: 'checkpoint', id: `${tree}${modes}${unsavedStamp}:${unseen}` } : { kind: 'unknown' };
}

/** For what may have changed unseen. Runs on either side no longer compare; runs after it compare with each other. */
export function loseTrack(files: Files): void {
  files.epoch++;
  files.edited = [];
  if (files.current.kind === 'inferred') files.current = inferred(files);
}

export function filesAtCall(files: Files, call: CallEvent): FileState {
  if (call.checkpoint) files.current = fromCheckpoint(call.checkpoint, files);
  return files.current;
}

export type Effect = { before: FileState; after: FileState; wrote: boolean; changed: string[] };

export function filesAtResult(
  files: Files,
  before: FileState,
  call: CallEvent,
  result: ResultEvent,
  root?: string,
): Effect {
  const told = toldByText(call, result, root);
  if (result.checkpoint) {
    const sameTree = call.checkpoint?.tree === result.checkpoint.tree;
    if (sameTree && told.wrote && (call.tool.kind === 'edit' || !call.shell?.runsTests)) files.unseen++;
    const after = fromCheckpoint(result.checkpoint, files);
    files.current = after;
    if (!call.checkpoint?.tree || !result.checkpoint.tree)
      return { ...told, before: call.checkpoint ? before : { kind: 'unknown' }, after };
    const changed = (result.changes ?? []).map((change) => change.path);
    return {
      before,
      after,
      wrote: before.id !== after.id,
      changed: changed.length || before.id === after.id ? changed : told.changed,
    };
  }
  if (call.tool.kind === 'edit' && told.wrote) {
    for (const edit of call.tool.edits) followEdit(files, edit, root);
    files.current = inferred(files);
  } else if (ran(result) && mayWriteUnseen(call, result)) {
    loseTrack(files);
    files.current = inferred(files);
    // What `sed -i … && pytest` tested is what the next run will test, whatever that is.
    if (!call.shell?.runsTests || !told.wrote) return { ...told, before, after: { kind: 'unknown' } };
  }
  return { ...told, before, after: files.current };
}

const ran = ({ status }: ResultEvent): boolean => status !== 'rejected' && status !== 'refused';

function mayWriteUnseen({ tool, shell }: CallEvent, { outcome }: ResultEvent): boolean {
  // A script that turns out to run tests is a check like any other.
  if (shell?.effect === 'may-write' && outcome?.runner && !shell.syncs && !shell.core.includes('; ')) return false;
  if (tool.kind === 'shell') return shell?.effect !== 'reads' && shell?.effect !== 'checks';
  return tool.kind === 'delegate' || tool.kind === 'mcp';
}

function toldByText(call: CallEvent, result: ResultEvent, root?: string): Pick<Effect, 'wrote' | 'changed'> {
  const { tool, shell } = call;
  const wrote = tool.kind === 'edit' ? result.status === 'ok' : ran(result) && shell?.effect === 'writes';
  if (!wrote) return { wrote, changed: [] };
  const cwd = (tool.kind === 'shell' && tool.cwd) || root;
  return { wrote, changed: (shell?.writes ?? editedPaths(tool)).map((path) => projectPath(path, root, cwd)) };
}

function followEdit(files: Files, edit: FileEdit, root?: string): void {
  if (edit.op === 'move' || edit.op === 'unknown' || files.edited.length >= MAX_INFERRED_FILES) loseTrack(files);
  else applyEdit(editedFile(files.edited, projectPath(edit.path, root)), edit);
}

const inferred = ({ epoch, edited }: Files): FileState => ({ kind: 'inferred', id: `${epoch}:${editsId(edited)}` });
