import { fingerprint } from '../base/text/hash.ts';
import type { FileEdit } from '../events/tool.ts';

const MAX_EDITS_PER_FILE = 12;

/** One version of a file, and the fingerprint of the edit that would take it back. */
type Version = { id: string; undo?: string };

/** A file as far as the edits to it tell. With no versions it is as it was found. */
export type EditedFile = { path: string; versions: Version[] };

export function editedFile(files: EditedFile[], path: string): EditedFile {
  const file = files.find((known) => known.path === path) ?? { path, versions: [] };
  if (!files.includes(file)) files.push(file);
  return file;
}

/** An edit that exactly reverses the last one brings back the version before it. */
export function applyEdit(file: EditedFile, edit: FileEdit): void {
  const last = file.versions.at(-1);
  if (edit.op === 'write') file.versions = [{ id: fingerprint(edit.content) }];
  else if (edit.op === 'delete') file.versions = [{ id: 'deleted' }];
  else if (edit.op === 'replace') {
    const [from, to] = [fingerprint(edit.old), fingerprint(edit.new)];
    if (last?.undo === from + to) file.versions.pop();
    else if (from !== to) file.versions.push({ id: fingerprint(`${last?.id}${from}${to}`), undo: to + from });
  } else file.versions.push({ id: fingerprint(`${last?.id}${JSON.stringify(edit)}`) });
  // The oldest version kept must not be undone, or the file would look untouched.
  if (file.versions.length > MAX_EDITS_PER_FILE) file.versions.splice(0, 2, { id: file.versions[1]?.id ?? '' });
}

/** Equal for two sets of files that the edits have left the same; empty where they have left no trace. */
export function editsId(files: EditedFile[]): string {
  const latest = files.flatMap(({ path, versions }) => (versions.length ? `${path}\0${versions.at(-1)?.id}` : []));
  return latest.length ? fingerprint(latest.sort().join('\0')) : '';
}
