import { messageOf, UserError } from '../../base/system/errors.ts';
import type { Host } from '../../base/system/host.ts';
import { basename, dirname, join } from '../../base/system/path.ts';
import { type Project, realPath } from '../../base/system/project.ts';
import { projectPath } from '../../base/text/paths.ts';
import { listed, oneLine } from '../../base/text/plain.ts';
import type { Step } from '../../engine/timeline.ts';
import type { Checkpoint } from '../../events/event.ts';
import type { Settings } from '../../events/settings/settings.ts';
import { editedPaths } from '../../events/tool.ts';
import { planTakeBack, type TakeBack } from '../../store/changes/take-back.ts';
import { changesBetween } from '../../store/checkpoints/changes.ts';
import { checkpointInHook, whyNoCheckpoints } from '../../store/checkpoints/checkpoint.ts';
import { Store } from '../../store/checkpoints/store.ts';
import type { Workspace } from '../../store/settings/load.ts';
import { fromShell } from '../../watch/probes/shell-path.ts';
import type { Recorded } from '../../watch/recorded.ts';
import { spareOnlyCopies } from './only-copies.ts';
import { completeChanges, type Deed, deedsOf, recoverMissed, transitionsOf } from './own-changes.ts';
import { spareRespelt } from './respelt.ts';
import { linesOf, usersLinesLost } from './users-lines.ts';

export type FilesPlan = TakeBack & {
  /** Files that the cut steps changed, or may have, and that no checkpoint holds. */
  unprotected: string[];
  /** Why some of the session's own changes stay, in a line each. */
  spared: string[];
  /** Steps that go back although the checkpoint after them was missed. */
  recovered: number[];
};

/** How to take this session's changes from `step` on out of the work tree, and what that leaves. */
export function planFiles({ host, project, settings }: Workspace, recorded: Recorded, step: number): FilesPlan {
  const store = new Store(host, project);
  const all = deedsOf(recorded);
  const cut = all.filter((deed) => deed.step >= step);
  const now = all.length > 0 ? checkpointNow(store, settings) : undefined;
  try {
    completeChanges(store, cut);
    const recovered = recoverMissed(store, project, recorded.header.session, cut, now);
    const atCut = cut.find(({ call }) => call.checkpoint?.tree)?.call.checkpoint;
    const plan = spareRespelt(store, planSafely(store, cut, all), atCut?.tree);
    const earlier = all.findLast((deed) => deed.step < step && deed.result.checkpoint?.tree)?.result.checkpoint;
    const before =
      earlier ?? recorded.steps.slice(step - 1).find(({ call }) => call?.checkpoint?.tree)?.call?.checkpoint;
    const ours = new Set([...plan.writes, ...plan.conflicts].map(({ path }) => path));
    const others = changedBetween(store, before, now).filter((path) => !ours.has(path));
    const steps = recorded.steps.slice(step - 1).filter((one) => !recovered.includes(one.step));
    return {
      ...plan,
      kept: [...new Set([...plan.kept, ...others])].sort(),
      unprotected: [...new Set(steps.flatMap((one) => unprotectedBy(one, project, host)))].sort(),
      recovered,
    };
  } catch (error) {
    if (error instanceof UserError) throw error;
    throw new UserError(
      `The files cannot go back that far: ${oneLine(messageOf(error), 200)}. Nothing was changed.`,
      'Pick a later step, or run: stopdigging rewind --conversation-only',
    );
  }
}

/** The plan, less whatever would leave the user without something that they had. */
function planSafely(store: Store, cut: Deed[], all: Deed[]): TakeBack & Pick<FilesPlan, 'spared'> {
  const copies = spareOnlyCopies(store, cut, all);
  const takeBack = (): TakeBack => planTakeBack(store.host, store.root, transitionsOf(store, cut));
  let plan = takeBack();
  const atRisk = usersLinesLost(store, plan.writes, cut, all);
  if (atRisk.size > 0) {
    // The commands that brought those lines back stay, and the rest can still go.
    const linesIn = (blob = ''): Set<string> => linesOf(store.readBlobs(blob ? [blob] : []).get(blob));
    for (const deed of cut)
      deed.changes = deed.changes.filter(({ path, before, after }) => {
        const lines = [...(atRisk.get(path) ?? [])];
        if (lines.length === 0) return true;
        const [was, is] = [linesIn(before?.blob), linesIn(after?.blob)];
        return !lines.some((line) => is.has(line) && !was.has(line));
      });
    plan = takeBack();
    const loses = ({ path, to }: TakeBack['writes'][number]): boolean => {
      const left = linesOf(atRisk.has(path) ? to?.bytes : undefined);
      return [...(atRisk.get(path) ?? [])].some((line) => !left.has(line));
    };
    const reason = 'uncommitted work of yours in it would be lost';
    plan.conflicts.push(...plan.writes.filter(loses).map(({ path, to }) => ({ path, reason, proposal: to?.bytes })));
    plan.writes = plan.writes.filter((write) => !loses(write));
  }
  const madeFrom = (source: string): string[] => [...copies].flatMap(([path, from]) => (from === source ? path : []));
  const spared = [
    ...[...new Set(copies.values())].map(
      (source) => `changes to ${listed(madeFrom(source), 8)}, which may be the only copy of ${source}`,
    ),
    ...(atRisk.size > 0
      ? [
          `the return of your uncommitted work to ${listed([...atRisk.keys()], 8)}, from a stash or a copy that git does not have`,
        ]
      : []),
  ];
  return { ...plan, kept: [...plan.kept, ...copies.keys(), ...atRisk.keys()], spared };
}

function checkpointNow(store: Store, { checkpoints }: Settings): Checkpoint | undefined {
  try {
    if (whyNoCheckpoints(store, checkpoints)) return undefined;
    return checkpointInHook(store, { ...checkpoints, deadlineMs: 30_000 });
  } catch {
    return undefined;
  }
}

/** This only feeds the list of kept files, so an expired checkpoint must not stop the rewind. */
function changedBetween(store: Store, before?: Checkpoint, after?: Checkpoint): string[] {
  try {
    return before && after ? (changesBetween(store, [{ before, after }])[0] ?? []).map(({ path }) => path) : [];
  } catch {
    return [];
  }
}

function unprotectedBy({ call, result }: Step, { root }: Project, host: Host): string[] {
  if (!call || !result || result.status === 'refused' || result.status === 'rejected') return [];
  const { tool, checkpoint } = call;
  const cwd = (tool.kind === 'shell' && tool.cwd) || root;
  const isRealChange =
    tool.kind !== 'edit' || tool.edits.some((edit) => edit.op !== 'replace' || edit.old !== edit.new);
  const named = isRealChange && result.status === 'ok' ? (call.shell?.writes ?? editedPaths(tool)) : [];
  const isSeen = (path: string): boolean =>
    /^\/dev\/|[*?$]/.test(path) || Boolean(result.changes?.some((change) => `${change.path}/`.startsWith(`${path}/`)));
  const unseen = named
    .filter((name) => !name.startsWith('/dev/'))
    .flatMap((name) => {
      const full = projectPath(fromShell(name, host), undefined, cwd);
      // What changed is a link itself, or the file behind it.
      const [link, file] = [join(realPath(dirname(full)), basename(full)), realPath(full)];
      return [link, file].some((path) => isSeen(projectPath(path, root))) ? [] : projectPath(file, root);
    });
  if (!checkpoint?.tree || !result.checkpoint?.tree || checkpoint.unsavedStamp === result.checkpoint.unsavedStamp)
    return unseen;
  const stamps = [checkpoint, result.checkpoint].map(({ unsaved = [] }) => unsaved);
  return [...unseen, ...stamps.flat()];
}
