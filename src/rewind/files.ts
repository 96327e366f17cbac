import { changesBetween, isOwned, MAX_CHANGES_JOURNALLED } from '../checkpoints/changes.ts';
import { checkpointInHook, whyNoCheckpoints } from '../checkpoints/checkpoint.ts';
import { Store } from '../checkpoints/store.ts';
import type { FileChange, FileVersion, ResultEvent } from '../events/event.ts';
import { editedPaths } from '../events/tool.ts';
import type { Settings } from '../settings/settings.ts';
import { messageOf, UserError } from '../system/errors.ts';
import { runGit } from '../system/git.ts';
import type { Host } from '../system/host.ts';
import { type Project, realPath } from '../system/project.ts';
import { projectPath } from '../text/paths.ts';
import { count, listed, oneLine } from '../text/plain.ts';
import type { Recorded } from '../watch/recorded.ts';
import type { Step } from '../watch/timeline.ts';
import { planTakeBack, type TakeBack, type Transition } from './take-back.ts';
import type { Content } from './work-tree.ts';

export type FilesPlan = TakeBack & {
  /** Files that the cut steps changed, or may have, and that no checkpoint holds. */
  unprotected: string[];
};

export type Where = { host: Host; project: Project; settings: Settings };

/** How to take this session's changes from `step` on out of the work tree, and what that leaves. */
export function planFiles({ host, project, settings }: Where, recorded: Recorded, step: number): FilesPlan {
  const store = new Store(host, project);
  const cut = recorded.steps.slice(step - 1);
  const plan = planTakeBack(host, project.root, ownTransitions(store, recorded, cut));

  const earlier = recorded.steps.slice(0, step - 1).findLast(({ result }) => result?.checkpoint?.tree)
    ?.result?.checkpoint;
  const before = earlier ?? cut.find(({ call }) => call?.checkpoint?.tree)?.call?.checkpoint;
  if (before && !whyNoCheckpoints(store, settings.checkpoints)) {
    const ours = new Set([...plan.writes, ...plan.conflicts].map(({ path }) => path));
    const others = changesSince(store, before, settings).filter((path) => !ours.has(path));
    plan.kept = [...new Set([...plan.kept, ...others])].sort();
  }
  return { ...plan, unprotected: [...new Set(cut.flatMap((one) => unprotectedBy(one, project)))].sort() };
}

/** Only a list for the user to read, so an expired checkpoint is no reason to refuse. */
function changesSince(store: Store, before: NonNullable<ResultEvent['checkpoint']>, settings: Settings): string[] {
  try {
    const after = checkpointInHook(store, { ...settings.checkpoints, deadlineMs: 30_000 });
    return (changesBetween(store, [{ before, after }])[0] ?? []).map(({ path }) => path);
  } catch {
    return [];
  }
}

function ownTransitions(store: Store, { records }: Recorded, cut: Step[]): Map<string, Transition[]> {
  // In the order that they ended, which for calls that overlap is not the order of their steps.
  const order = new Map(records.map((record, index) => [record, index]));
  const calls = cut
    .flatMap(({ call, result }) =>
      call?.checkpoint && result?.checkpoint && result.attribution?.owner === 'session'
        ? { before: call.checkpoint, after: result.checkpoint, result }
        : [],
    )
    .sort((a, b) => (order.get(a.result) ?? 0) - (order.get(b.result) ?? 0));
  const transitions = new Map<string, Transition[]>();
  if (calls.length === 0) return transitions;
  try {
    const capped = calls.filter(({ result }) => !result.changes || result.changes.length >= MAX_CHANGES_JOURNALLED);
    const whole = changesBetween(store, capped);
    const changes: FileChange[] = calls.flatMap((call) =>
      (whole[capped.indexOf(call)] ?? call.result.changes ?? []).filter(({ path }) =>
        isOwned(path, call.result.attribution),
      ),
    );
    const blobs = store.readBlobs(
      changes.flatMap(({ before, after }) => [before?.blob ?? [], after?.blob ?? []].flat()),
    );
    const load = (version: FileVersion | null): Content => {
      const bytes = version && blobs.get(version.blob);
      if (version && !bytes) throw new Error('a checkpoint has expired or is damaged');
      return version && bytes ? { bytes, mode: version.mode } : null;
    };
    for (const { path, before, after } of changes) {
      if (!transitions.has(path)) transitions.set(path, []);
      transitions.get(path)?.push({ before: load(before), after: load(after) });
    }
    return transitions;
  } catch (error) {
    if (error instanceof UserError) throw error;
    throw new UserError(
      `The files cannot go back that far: ${oneLine(messageOf(error), 200)}. Nothing was changed.`,
      'Pick a later step, or run: stopdigging rewind --conversation-only',
    );
  }
}

function unprotectedBy({ call, result }: Step, { root }: Project): string[] {
  if (!call || !result || result.status === 'refused' || result.status === 'rejected') return [];
  const { tool, checkpoint } = call;
  const cwd = (tool.kind === 'shell' && tool.cwd) || root;
  const isRealChange =
    tool.kind !== 'edit' || tool.edits.some((edit) => edit.op !== 'replace' || edit.old !== edit.new);
  const named = isRealChange && result.status === 'ok' ? (call.shell?.writes ?? editedPaths(tool)) : [];
  const unseen = named
    .map((path) => projectPath(realPath(projectPath(path, undefined, cwd)), root))
    .filter(
      (path) =>
        !/^\/dev\/|[*?$]/.test(path) && !result.changes?.some((change) => `${change.path}/`.startsWith(`${path}/`)),
    );
  if (!checkpoint?.tree || !result.checkpoint?.tree || checkpoint.unsavedStamp === result.checkpoint.unsavedStamp)
    return unseen;
  const stamps = [checkpoint, result.checkpoint].map(({ unsaved = [] }) => unsaved);
  return [...unseen, ...stamps.flat()];
}

/** What the cut steps did that no checkpoint takes back, in a line each. */
export function cannotUndo({ host, project }: Where, recorded: Recorded, step: number, files?: FilesPlan): string[] {
  const ran = recorded.steps
    .slice(step - 1)
    .filter(({ call, result }) => call && result?.status !== 'refused' && result?.status !== 'rejected');
  const lines = ran.flatMap(({ step: at, call }) =>
    (call?.shell?.irreversible ?? []).map((deed) => `${deed} (step ${at})`),
  );

  const since = recorded.steps[step - 1];
  const seconds = Math.floor(((since?.prompt ?? since?.call)?.at ?? Date.now()) / 1000);
  const commits = commitsSince(host, project, seconds, ran);
  if (commits.length)
    lines.push(`${count(commits.length, 'commit')} made since, which stay in the history: ${listed(commits)}`);

  const mayWrite = ({ call }: Step): boolean =>
    call?.tool.kind === 'edit' || (call?.tool.kind === 'shell' && call.shell?.effect !== 'reads');
  const blind = ran
    .filter((one) => mayWrite(one) && !(one.call?.checkpoint?.tree && one.result?.checkpoint?.tree))
    .map((one) => String(one.step));
  if (files && blind.length)
    lines.push(
      `whatever changed at ${blind.length > 1 ? 'steps' : 'step'} ${listed(blind, 8)}, where no checkpoint was taken`,
    );
  if (files?.unprotected.length)
    lines.push(
      `changes to files that are ignored, secret, too large or outside the project: ${listed(files.unprotected, 8)}`,
    );
  return lines.map((line) => oneLine(line, 600));
}

/** Commit times are whole seconds, so one from the cut's own second counts only if a cut step committed. */
function commitsSince(host: Host, { root }: Project, seconds: number, ran: Step[]): string[] {
  const committed = ran.some(({ call }) => call?.tool.kind === 'shell' && /\bcommit\b/.test(call.tool.command));
  const { status, stdout } = runGit(
    ['log', '--max-count=100', '--no-show-signature', `--max-age=${committed ? seconds : seconds + 1}`, '--format=%h'],
    { cwd: root, env: host.env },
  );
  return status === 0 ? stdout.toString().split('\n').filter(Boolean) : [];
}
