import { lookAt } from '../../base/system/files.ts';
import { join } from '../../base/system/path.ts';
import type { Project } from '../../base/system/project.ts';
import { isWithin } from '../../base/text/paths.ts';
import type { CallEvent, Checkpoint, FileChange, FileVersion, ResultEvent } from '../../events/event.ts';
import type { Transition, Version } from '../../store/changes/take-back.ts';
import { changesBetween, isOwned, MAX_CHANGES_JOURNALLED } from '../../store/checkpoints/changes.ts';
import type { Store } from '../../store/checkpoints/store.ts';
import { othersSince } from '../../store/journal/activity.ts';
import type { Recorded } from '../../watch/recorded.ts';

/** Read in batches, so that git's output stays within its size limit. */
const BLOBS_AT_ONCE = 100;

/** A call that has ended, with the changes that are shown to be its own. */
export type Deed = { step: number; call: CallEvent; result: ResultEvent; changes: FileChange[] };

export const wasOpenAt = (time: number, { call, result }: Deed): boolean =>
  (call.at ?? 0) < time && time <= (result.at ?? 0);

/** The calls that could write, in the order that they ended, which for calls that overlap is not that of their steps. */
export function deedsOf({ records, steps }: Recorded): Deed[] {
  const order = new Map(records.map((record, index) => [record, index]));
  return steps
    .flatMap(({ step, call, result }) =>
      call?.checkpoint && result?.checkpoint ? { step, call, result, changes: result.changes ?? [] } : [],
    )
    .sort((a, b) => (order.get(a.result) ?? 0) - (order.get(b.result) ?? 0));
}

/** Fills in the changes of the calls that had more than a journal lists. */
export function completeChanges(store: Store, deeds: Deed[]): void {
  const capped = deeds.filter(
    ({ result }) =>
      result.attribution?.owner === 'session' && (result.changes?.length ?? Infinity) >= MAX_CHANGES_JOURNALLED,
  );
  const pairs = capped.map(({ call, result }) => ({
    before: call.checkpoint as Checkpoint,
    after: result.checkpoint as Checkpoint,
  }));
  for (const [index, whole] of changesBetween(store, pairs).entries()) {
    const deed = capped[index] as Deed;
    deed.changes = whole.filter(({ path }) => isOwned(path, deed.result.attribution));
  }
}

/**
 * A command that changed too much for a hook has no checkpoint after it. The next checkpoint shows its changes among
 * others, and a file's own times tell which. A deleted file has none, but to bring one back loses nothing.
 * Returns the steps.
 */
export function recoverMissed(
  store: Store,
  project: Project,
  session: string,
  deeds: Deed[],
  now?: Checkpoint,
): number[] {
  const recovered: number[] = [];
  for (const [index, deed] of deeds.entries()) {
    const { call, result } = deed;
    if (!call.checkpoint?.tree || result.checkpoint?.tree || result.late || !call.shell || call.shell.syncs) continue;
    const later = deeds.slice(index + 1).flatMap((next) => [next.call.checkpoint, next.result.checkpoint]);
    const after = [...later, now].find((checkpoint) => checkpoint?.tree);
    if (!after) continue;
    const { files, folders } = othersSince(project, session, call.at ?? 0, result.at);
    const [changes = []] = changesBetween(store, [{ before: call.checkpoint, after }]);
    deed.changes = changes.filter((change) => {
      const full = join(project.root, change.path);
      if ([...files, ...folders].some((place) => isWithin(full, place))) return false;
      const stats = change.after && lookAt(full);
      if (!stats) return !change.after;
      return wasOpenAt(stats.ctimeMs, deed) && (Boolean(change.before) || wasOpenAt(stats.birthtimeMs, deed));
    });
    recovered.push(deed.step);
  }
  return recovered;
}

/** The changes by file. Only each file's first version is read now, so memory does not grow with the number of steps. */
export function transitionsOf(store: Store, deeds: Deed[]): Map<string, Transition[]> {
  const changes = deeds.flatMap((deed) => deed.changes);
  const wanted = [...new Map(changes.toReversed().map(({ path, before }) => [path, before?.blob])).values()];
  const first = new Map<string, Buffer>();
  for (let at = 0; at < wanted.length; at += BLOBS_AT_ONCE) {
    const blobs = wanted.slice(at, at + BLOBS_AT_ONCE).flatMap((blob) => blob ?? []);
    for (const [blob, bytes] of store.readBlobs(blobs)) first.set(blob, bytes);
  }
  const onDemand = (version: FileVersion | null): Version =>
    version && {
      ...version,
      get bytes() {
        const bytes = first.get(version.blob) ?? store.readBlobs([version.blob]).get(version.blob);
        if (!bytes) throw new Error('a checkpoint has expired or is damaged');
        return bytes;
      },
    };
  const transitions = new Map<string, Transition[]>();
  for (const { path, before, after } of changes) {
    if (!transitions.has(path)) transitions.set(path, []);
    transitions.get(path)?.push({ before: onDemand(before), after: onDemand(after) });
  }
  return transitions;
}
