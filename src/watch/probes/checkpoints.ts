import { basename, dirname, join } from 'node:path';
import { type Project, realPath } from '../../base/system/project.ts';
import { isInProject, projectPath } from '../../base/text/paths.ts';
import type { Attribution, CallEvent, FileChange, ResultEvent } from '../../events/event.ts';
import { editedPaths, type FileEdit } from '../../events/tool.ts';
import { changesBetween, isOwned, MAX_CHANGES_JOURNALLED } from '../../store/checkpoints/changes.ts';
import { checkpointInHook, whyNoCheckpoints } from '../../store/checkpoints/checkpoint.ts';
import { Store } from '../../store/checkpoints/store.ts';
import { logActivity, othersSince } from '../../store/journal/activity.ts';
import { explains } from './ownership/edit.ts';
import type { LiveScene, Probe, Scene } from './probe.ts';

const canWrite = ({ tool, shell }: CallEvent): boolean =>
  tool.kind === 'edit' || tool.kind === 'mcp' || (tool.kind === 'shell' && shell?.effect !== 'reads');

/** Where an edit's path leads. Through a link, that is the link and the file behind it. */
function placesOf(path: string, { cwd }: LiveScene): string[] {
  const full = projectPath(path, undefined, cwd);
  return [...new Set([realPath(full), join(realPath(dirname(full)), basename(full))])];
}

const editedPlaces = ({ tool }: CallEvent, live: LiveScene): string[] =>
  editedPaths(tool).flatMap((path) => placesOf(path, live));

/** Servers, watchers and tests run in the background all day, and write no source. */
const mayEditInBackground = ({ shell }: CallEvent): boolean =>
  shell?.effect === 'writes' || (shell?.effect === 'may-write' && !shell.changesEnvironment && !shell.runsTests);

/** Records the work tree around every call that can change it, and works out whose the differences are. */
export function checkpointProbe(project: Project, session: string): Probe {
  async function open(call: CallEvent, live: LiveScene): Promise<void> {
    const { tool } = call;
    if (tool.kind === 'edit')
      return logActivity(project, { session, call: call.id, opens: { paths: editedPlaces(call, live) } });
    const { found, names, detached } = (await import('./ownership/shell.ts')).lookBefore(call, live);
    if (Object.keys(found).length > 0) call.found = found;
    const isBackground = tool.kind === 'shell' && (tool.background || detached);
    const job = (isBackground && mayEditInBackground(call)) || undefined;
    logActivity(project, { session, call: call.id, opens: { root: project.root, paths: names, job } });
  }

  async function close(call: CallEvent, result: ResultEvent, store: Store, live: LiveScene): Promise<void> {
    const [before, after] = [call.checkpoint, result.checkpoint];
    const shell = call.tool.kind === 'edit' ? undefined : await import('./ownership/shell.ts');
    const stashes = shell?.stashesIn(project.root) ?? [];
    if (stashes.length > 0) result.stashes = stashes;
    if (!before?.tree || !after?.tree) return;
    const [changes = []] = changesBetween(store, [{ before, after }]);
    if (changes.length === 0) return;
    const attribution = shell
      ? shell.attributeShell({ call, result, changes, live }, othersSince(project, session, call.at ?? 0))
      : attributeEdit(call, result, changes, store, live);
    result.attribution = attribution;
    result.changes = changes.filter(({ path }) => isOwned(path, attribution)).slice(0, MAX_CHANGES_JOURNALLED);
  }

  return async (event, { settings, call, live }: Scene) => {
    const subject = event.type === 'call' ? event : event.type === 'result' ? call : undefined;
    if (!live || !subject || !canWrite(subject)) return;
    const store = new Store(live.host, project);
    if (whyNoCheckpoints(store, settings.checkpoints)) return;
    const named = editedPlaces(subject, live).map((path) => projectPath(path, live.root));
    const paths = subject.tool.kind === 'edit' ? named.filter(isInProject) : undefined;

    if (event.type === 'call' && live.beforeCall) {
      // Stays unknown if the checkpoint throws.
      event.checkpoint = { tree: null };
      await open(event, live);
      event.checkpoint = checkpointInHook(store, settings.checkpoints, paths);
    } else if (event.type === 'result') {
      try {
        if (event.status === 'refused' || event.status === 'rejected') return;
        event.checkpoint = { tree: null };
        event.checkpoint = checkpointInHook(store, settings.checkpoints, paths);
        await close(subject, event, store, live);
      } finally {
        if (subject.checkpoint) logActivity(project, { session, call: event.id });
      }
    }
  };
}

/** A file's change is an edit's own only where the edit's text explains all of it. */
function attributeEdit(
  { tool }: CallEvent,
  result: ResultEvent,
  changes: FileChange[],
  store: Store,
  live: LiveScene,
): Attribution {
  const editsTo = (path: string): FileEdit[] =>
    (tool.kind === 'edit' ? tool.edits : []).filter((edit) =>
      editedPaths({ kind: 'edit', edits: [edit] }).some((name) => placesOf(name, live).includes(join(live.root, path))),
    );
  const named = changes.filter(({ path }) => editsTo(path).length > 0);
  const blobs = store.readBlobs(named.flatMap(({ before, after }) => [before?.blob ?? [], after?.blob ?? []].flat()));
  const textOf = (version: FileChange['before']): string => (version && blobs.get(version.blob)?.toString()) ?? '';
  const isOwn = ({ path, before, after }: FileChange): boolean =>
    explains(editsTo(path), textOf(before), textOf(after), result.status === 'ok');
  const only = named.filter(isOwn).map(({ path }) => path);
  return only.length > 0 ? { owner: 'session', only } : { owner: 'uncertain' };
}
