import { blobId } from '../../../store/checkpoints/blob-id.ts';
import type { Disk } from './disk.ts';

const MAX_OWN_BYTES = 64 << 20;

/**
 * The files whose uncommitted content is all this session's: each is as the session left it, and git has a version
 * that the session started from. Where the user edited a file first, their edits would go too.
 */
export function ownAmong(disk: Disk, paths: string[], top?: string, indexStays = false): Set<string> {
  const { ownEdits, readBlob } = disk.live;
  const removed = new Set([...ownEdits.values()].flatMap(({ base, current }) => (current === null && base) || []));
  const candidates = paths.flatMap((path) => {
    const edit = ownEdits.get(disk.label(path));
    const bytes = edit && disk.bytes(path, MAX_OWN_BYTES);
    if (!edit || !bytes || blobId(bytes) !== edit.current) return [];
    const versions = edit.versions ?? [edit.base, edit.current];
    // A file that the session only renamed is as much the user's as it was before.
    return { path, versions: versions[0] === null && removed.has(versions[1] ?? '') ? versions.slice(1) : versions };
  });
  const asks = top && candidates.some(({ versions }) => versions[0] !== null);
  const pathspecs = [...ownEdits.keys()].map((path) => `:(literal)${path}`);
  const list = (...args: string[]): string => (asks && disk.ask(top, [...args, '--', ...pathspecs])) || '';
  const inGit = list('ls-tree', '-r', 'HEAD') + (indexStays ? list('ls-files', '-s') : '');
  const isInGit = (blob: string | null): boolean => {
    if (!blob || inGit.includes(blob)) return Boolean(blob);
    // Git may keep the file with other line endings.
    const text = readBlob(blob)?.toString('latin1');
    return Boolean(
      text?.includes('\r\n') && inGit.includes(blobId(Buffer.from(text.replaceAll('\r\n', '\n'), 'latin1'))),
    );
  };
  const isOwn = (versions: (string | null)[]): boolean => {
    if (versions[0] === null) return true;
    const start = versions.findIndex(isInGit);
    // An older version that comes back, as from a stash, brings the user's edits with it.
    return start >= 0 && versions.slice(start + 1).every((version) => versions.indexOf(version) >= start);
  };
  return new Set(candidates.filter(({ versions }) => isOwn(versions)).map(({ path }) => path));
}
