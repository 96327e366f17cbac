import { lstatSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { changesBetween, isOwned, MAX_CHANGES_JOURNALLED } from '../checkpoints/changes.ts';
import { checkpointInHook, whyNoCheckpoints } from '../checkpoints/checkpoint.ts';
import { Store } from '../checkpoints/store.ts';
import type { Attribution, CallEvent, FileChange, ResultEvent } from '../events/event.ts';
import { editedPaths } from '../events/tool.ts';
import { logActivity, othersSince } from '../journal/activity.ts';
import { type Project, realPath } from '../system/project.ts';
import { isInProject, projectPath } from '../text/paths.ts';
import type { LiveScene, Probe } from './probe.ts';

/** Allows for the time between a command's end and its hook's start on a busy machine. */
const START_SLACK_MS = 3000;
/** File times lag the clock by up to a tick. */
const CLOCK_TICK_MS = 20;

const canWrite = ({ tool, shell }: CallEvent): boolean =>
  tool.kind === 'edit' || tool.kind === 'mcp' || (tool.kind === 'shell' && shell?.effect !== 'reads');

/** The project's files that an edit names. Through a link, that is the link and the file it leads to. */
function namedPaths({ tool }: CallEvent, { root, cwd }: LiveScene): string[] | undefined {
  if (tool.kind !== 'edit') return undefined;
  const places = editedPaths(tool).flatMap((path) => {
    const full = projectPath(path, undefined, cwd);
    return [realPath(full), join(realPath(dirname(full)), basename(full))];
  });
  return [...new Set(places.map((path) => projectPath(path, root)))].filter(isInProject);
}

/** Records the work tree around every call that can change it, and works out whose the differences are. */
export function checkpointProbe(project: Project, session: string): Probe {
  return (event, { settings, call, live }) => {
    const subject = event.type === 'call' ? event : event.type === 'result' ? call : undefined;
    if (!live || !subject || !canWrite(subject)) return;
    const store = new Store(live.host, project);
    if (whyNoCheckpoints(store, settings.checkpoints)) return;
    const paths = namedPaths(subject, live);

    if (event.type === 'call' && live.beforeCall) {
      logActivity(project, { session, call: event.id, opens: paths ?? 'shell' });
      // Stays unknown if the checkpoint throws.
      event.checkpoint = { tree: null };
      event.checkpoint = checkpointInHook(store, settings.checkpoints, paths);
    } else if (event.type === 'result') {
      try {
        if (event.status === 'refused' || event.status === 'rejected') return;
        event.checkpoint = { tree: null };
        event.checkpoint = checkpointInHook(store, settings.checkpoints, paths);
        const [before, after] = [subject.checkpoint, event.checkpoint];
        if (!before?.tree || !after.tree) return;
        const [changes = []] = changesBetween(store, [{ before, after }]);
        if (changes.length === 0) return;
        const attribution: Attribution = paths
          ? { owner: 'session', only: paths }
          : attribute(project, session, subject, event, changes);
        event.attribution = attribution;
        event.changes = changes.filter(({ path }) => isOwned(path, attribution)).slice(0, MAX_CHANGES_JOURNALLED);
      } finally {
        if (subject.checkpoint) logActivity(project, { session, call: event.id });
      }
    }
  };
}

function attribute(
  project: Project,
  session: string,
  call: CallEvent,
  result: ResultEvent,
  changes: FileChange[],
): Attribution {
  if (call.shell?.syncs) return { owner: 'nobody' };
  const others = othersSince(project, session, call.at ?? 0);
  // What the command plainly names is its own even then.
  const cwd = (call.tool.kind === 'shell' && call.tool.cwd && realPath(call.tool.cwd)) || project.root;
  const named = (call.shell?.writes ?? []).map((path) => projectPath(path, project.root, cwd));
  if (others.shell || result.late) {
    const only = result.late ? [] : named.filter((path) => !others.paths.includes(path));
    return only.length ? { owner: 'session', only } : { owner: 'uncertain' };
  }
  const except = changes
    .filter((change) => others.paths.includes(change.path) || predates(project, change, changes, call, result))
    .map(({ path }) => path);
  return { owner: 'session', ...(except.length > 0 && { except }) };
}

/** Whether a file was as it is before the command began, though the earlier checkpoint does not show it. */
function predates(
  { root }: Project,
  { path, before, after }: FileChange,
  all: FileChange[],
  call: CallEvent,
  result: ResultEvent,
): boolean {
  const calledAt = (call.at ?? 0) - CLOCK_TICK_MS;
  // A call can wait minutes for permission, and what the user saves meanwhile is not the command's doing.
  const startedAt = result.durationMs === undefined ? 0 : (result.at ?? 0) - result.durationMs - START_SLACK_MS;
  if (!after || (before && startedAt < calledAt)) return false;
  const stats = lstatSync(join(root, path), { throwIfNoEntry: false });
  if (!stats) return false;
  if (before) return stats.ctimeMs < startedAt;
  // New to the checkpoints and yet old: it was ignored, or lay elsewhere. A rewind would delete the only copy.
  const isOld = (stats.birthtimeMs || stats.ctimeMs) < Math.max(calledAt, startedAt);
  return isOld && !all.some((other) => other.before?.blob === after.blob);
}
