import { projectPath } from '../../base/text/paths.ts';
import { oneLine } from '../../base/text/plain.ts';
import { applyEdit, type EditedFile, editedFile, editsId } from '../../evidence/edits.ts';
import type { ResultMoment } from '../detectors/detector.ts';
import { toolId } from './runs.ts';

const MAX_FILES = 30;
const MAX_NAMED = 4;

/**
 * What the agent's own edits have made of the files. Unlike a file state it leaves out what its runs write, so a
 * report or a cache does not make an old attempt look new. It is too loose to prove a flake.
 */
export type Attempts = { files: (EditedFile & { base?: string })[]; id: string };

export const startAttempts = (): Attempts => ({ files: [], id: '' });

/** The call changed files on purpose, and not as a side effect of checking them. */
export function isEdit({ wrote, call, event }: ResultMoment): boolean {
  if (!wrote || call.shell?.effect === 'checks') return false;
  return call.shell?.effect !== 'may-write' || event.outcome?.verdict !== 'fail';
}

/** Returns the files that the call edited. */
export function noteAttempt(attempts: Attempts, moment: ResultMoment, root?: string): string[] {
  if (!isEdit(moment)) return [];
  const { call, event, changed } = moment;
  const named = call.shell?.writes?.map((path) => projectPath(path, root));
  const seen = event.changes ?? [];
  const meant = seen.filter(({ path }) => named?.some((name) => `/${name}`.endsWith(`/${path}`)));
  for (const { path, before, after } of meant.length > 0 ? meant : seen) {
    const file: Attempts['files'][number] = editedFile(attempts.files, path);
    file.base ??= before?.blob.slice(0, 12) ?? '';
    const id = after?.blob.slice(0, 12) ?? '';
    file.versions = id === file.base ? [] : [{ id }];
  }
  if (seen.length === 0 && call.tool.kind === 'edit') {
    for (const edit of call.tool.edits) {
      const file = editedFile(attempts.files, projectPath(edit.path, root));
      applyEdit(file, edit);
    }
  } else if (seen.length === 0) {
    // The same command is taken to leave a file the same.
    const id = toolId(call);
    for (const path of changed.length > 0 ? changed : ['']) editedFile(attempts.files, path).versions = [{ id }];
  }
  attempts.id = editsId(attempts.files);
  attempts.files = attempts.files.slice(-MAX_FILES);
  const paths = meant.length > 0 ? meant.map(({ path }) => path) : changed;
  return paths.slice(0, MAX_NAMED).map((path) => oneLine(path, 200));
}
