import { runGit } from '../../base/system/git.ts';
import { type FileWrite, readContent } from '../../store/changes/work-tree.ts';
import type { Store } from '../../store/checkpoints/store.ts';
import { stashesIn } from '../../watch/probes/ownership/repository.ts';
import type { Deed } from './own-changes.ts';

/** Of a file's versions from before the cut, so many of the user's are looked at. */
const MAX_VERSIONS = 3;
const MAX_OTHER_FILES = 50;

export const linesOf = (bytes?: Buffer): Set<string> =>
  new Set((bytes?.toString('latin1') ?? '').split(/\r?\n/).filter((line) => /[\w\x80-\xff]/.test(line)));

/** The stashes that have gone from git since, other than those which the session made itself. */
function usersLostStashes(all: Deed[], now: string[]): string[] {
  const own = all.flatMap(
    ({ call, result }) => result.stashes?.filter((id) => !call.found?.stashes?.includes(id)) ?? [],
  );
  const seen = new Set(all.flatMap(({ call }) => call.found?.stashes ?? []));
  return [...seen].filter((id) => !own.includes(id) && !now.includes(id));
}

/** The versions that the session found a file in, as against those that it made. */
function foundVersions(deeds: Deed[]): Map<string, string[]> {
  const [found, made] = [new Map<string, string[]>(), new Set<string | undefined>()];
  for (const { path, before, after } of deeds.flatMap(({ changes }) => changes)) {
    if (before && !made.has(before.blob))
      found.set(path, [...(found.get(path) ?? []), before.blob].slice(-MAX_VERSIONS));
    made.add(after?.blob);
  }
  return found;
}

/**
 * The user's uncommitted work can be out of the tree at the cut, in a stash or a patch, and be brought back by a later
 * command. Gives the lines of it, by file, that these writes would leave in neither the tree nor git.
 */
export function usersLinesLost(store: Store, writes: FileWrite[], cut: Deed[], all: Deed[]): Map<string, Set<string>> {
  const { root, host } = store;
  const lost = new Map<string, Set<string>>();
  const stashes = stashesIn(root);
  const gone = usersLostStashes(all, stashes);
  const earlier = all.filter((deed) => !cut.includes(deed));
  const found = foundVersions(earlier);
  const byCommand = new Set(
    cut.flatMap(({ call, changes }) => (call.tool.kind === 'edit' ? [] : changes.map(({ path }) => path))),
  );
  const inGit = (names: string[]): Buffer =>
    runGit(['cat-file', '--batch'], { cwd: root, env: host.env, input: `${names.join('\n')}\n` }).stdout;
  const stashed = (ids: string[], path: string): string[] => ids.flatMap((id) => [`${id}:${path}`, `${id}^3:${path}`]);

  for (const { path, from, to } of writes) {
    if (!from || !byCommand.has(path) || !(found.has(path) || gone.length > 0)) continue;
    const versions = [
      ...store.readBlobs(found.get(path) ?? []).values(),
      ...(gone.length ? [inGit(stashed(gone, path))] : []),
    ];
    const [users, left] = [versions.map(linesOf), linesOf(to?.bytes)];
    const removed = [...linesOf(from.bytes)].filter(
      (line) => !left.has(line) && users.some((lines) => lines.has(line)),
    );
    if (removed.length === 0) continue;
    const safe = linesOf(inGit([`HEAD:${path}`, ...stashed(stashes, path)]));
    const unsafe = removed.filter((line) => !safe.has(line));
    if (unsafe.length > 0) lost.set(path, new Set(unsafe));
  }
  if (lost.size === 0) return lost;

  const written = new Set(writes.map(({ path }) => path));
  const copies = [...new Set(earlier.flatMap(({ changes }) => changes.map(({ path }) => path)))].filter(
    (path) => !written.has(path),
  );
  const staying = [
    ...writes.map(({ to }) => to),
    ...copies.slice(-MAX_OTHER_FILES).map((path) => readContent(root, path)),
  ];
  for (const content of staying) {
    const lines = linesOf(content?.bytes);
    for (const [path, missing] of lost) if ([...missing].every((line) => lines.has(line))) lost.delete(path);
  }
  return lost;
}
