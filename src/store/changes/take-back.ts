import { mkdtempSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { discardFolder } from '../../base/system/file-system.ts';
import { runGit } from '../../base/system/git.ts';
import type { Host } from '../../base/system/host.ts';
import { bareEnvironment, tempFolder } from '../../base/system/platform.ts';
import { blobId } from '../checkpoints/blob-id.ts';
import { type Content, type FileWrite, isBlocked, isText, readContent, sameContent } from './work-tree.ts';

/** With its `blob`, a version compares without being read, so `bytes` can be a getter that reads it when needed. */
export type Version = (NonNullable<Content> & { blob?: string }) | null;

/** One change to one file. */
export type Transition = { before: Version; after: Version };

export type Conflict = {
  path: string;
  reason: string;
  /** The file with conflict markers where it is text, otherwise as it was before the change. */
  proposal?: Buffer;
};

export type TakeBack = {
  writes: FileWrite[];
  /** Files that someone else has also changed, and whose change stays. */
  kept: string[];
  /** Files that stay exactly as they are, because the two changes cannot be told apart. */
  conflicts: Conflict[];
};

/** Works out how to take changes back out of the files as they are now. It writes nothing to the project. */
export function planTakeBack(host: Host, root: string, changes: ReadonlyMap<string, Transition[]>): TakeBack {
  const plan: TakeBack = { writes: [], kept: [], conflicts: [] };
  for (const [path, transitions] of [...changes].sort(([a], [b]) => (a < b ? -1 : 1))) {
    const from = readContent(root, path);
    const result = reverse(host, named(from), transitions);
    if ('reason' in result) plan.conflicts.push({ path, ...result });
    else {
      const to = result.content && { bytes: result.content.bytes, mode: result.content.mode };
      if (!sameContent(from, to)) plan.writes.push({ path, from, to });
      if (result.merged) plan.kept.push(path);
    }
  }
  const removed = new Set(plan.writes.filter(({ to }) => !to).map(({ path }) => path));
  const blocked = plan.writes.filter(({ path, to }) => to && isBlocked(root, path, removed));
  plan.writes = plan.writes.filter((write) => !blocked.includes(write));
  plan.conflicts.push(
    ...blocked.map(({ path, to }) => ({ path, reason: 'something else is in its place now', proposal: to?.bytes })),
  );
  return plan;
}

type Reversed = { content: Version; merged: boolean } | Omit<Conflict, 'path'>;

const named = (content: Content): Version => content && { ...content, blob: blobId(content.bytes) };

const same = (a: Version, b: Version): boolean =>
  a?.blob && b?.blob ? a.blob === b.blob && a.mode === b.mode : sameContent(a, b);

/** Changes that follow on from each other become one run, with every version that it passed through. */
function runsOf(transitions: Transition[]): Version[][] {
  const runs: Version[][] = [];
  for (const { before, after } of transitions) {
    const run = runs.at(-1);
    if (run && same(run.at(-1) ?? null, before)) run.push(after);
    // Two calls that overlap both see one change.
    else if (!run || !same(run.at(-1) ?? null, after) || !run.some((version) => same(version, before)))
      runs.push([before, after]);
  }
  return runs;
}

function reverse(host: Host, current: Version, transitions: Transition[]): Reversed {
  let content = current;
  let merged = false;
  for (const run of runsOf(transitions).reverse()) {
    const [before = null, after = null] = [run[0], run.at(-1)];
    if (same(content, after)) content = before;
    else if (same(before, after)) merged = true;
    // An earlier rewind, or the user by hand, has already taken part of it back.
    else if (same(content, before) || (content && run.some((version) => same(content, version)))) content = before;
    else {
      const result = merge(host, content, after && { ...after }, before && { ...before });
      if ('reason' in result) return result;
      content = named(result.content);
      merged = true;
    }
  }
  return { content, merged };
}

function merge(host: Host, current: Content, after: Content, before: Content): Reversed {
  // Deleted by someone else since: it stays deleted.
  if (!current) return { content: null, merged: true };
  if (!before) return { reason: 'it is a new file, and has been edited since' };
  if (!after) return { reason: 'it was deleted, and there is a new one in its place', proposal: before.bytes };
  const mode = current.mode === after.mode ? before.mode : current.mode;
  const oneKind = new Set([current, after, before].map((version) => version.mode.slice(0, 2))).size === 1;
  if (oneKind && current.bytes.equals(after.bytes)) return { content: { bytes: before.bytes, mode }, merged: true };
  if (oneKind && before.bytes.equals(after.bytes)) return { content: { bytes: current.bytes, mode }, merged: true };
  if (![current, after, before].every(isText))
    return { reason: 'it has changed since, and is not text', proposal: before.bytes };

  const dir = mkdtempSync(join(tempFolder(host.env), 'stopdigging-merge-'));
  try {
    for (const [name, version] of Object.entries({ current, after, before }))
      writeFileSync(join(dir, name), version.bytes);
    const args = [
      'merge-file',
      '-p',
      '-L',
      'now',
      '-L',
      'changed',
      '-L',
      'before the change',
      'current',
      'after',
      'before',
    ];
    const { status, stdout } = runGit(args, { cwd: dir, env: bareEnvironment(host.env) });
    if (status === 0) return { content: { bytes: stdout, mode }, merged: true };
    return { reason: 'the same lines have been edited since', proposal: status < 128 ? stdout : before.bytes };
  } finally {
    discardFolder(dir);
  }
}
