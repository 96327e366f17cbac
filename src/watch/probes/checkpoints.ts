import { spellingIn } from '../../base/system/letter-case.ts';
import { basename, dirname, join } from '../../base/system/path.ts';
import { type Project, realPath } from '../../base/system/project.ts';
import { isInProject, projectPath } from '../../base/text/paths.ts';
import type { Attribution, CallEvent, Checkpoint, FileChange, Found, ResultEvent } from '../../events/event.ts';
import { editedPaths, type FileEdit } from '../../events/tool.ts';
import { changesBetween, isOwned, MAX_CHANGES_JOURNALLED } from '../../store/checkpoints/changes.ts';
import { checkpointInHook, whyNoCheckpoints } from '../../store/checkpoints/checkpoint.ts';
import { Store } from '../../store/checkpoints/store.ts';
import { logActivity, othersSince } from '../../store/journal/activity.ts';
import { explains } from './ownership/edit.ts';
import { stashesIn } from './ownership/repository.ts';
import { respellings, withWholeRespellings } from './ownership/respelling.ts';
import { attributeShell, lookBefore } from './ownership/shell.ts';
import { type LiveContext, type Probe, reportFault } from './probe.ts';

const canWrite = ({ tool, shell }: CallEvent): boolean =>
  tool.kind === 'edit' || tool.kind === 'mcp' || (tool.kind === 'shell' && shell?.effect !== 'reads');

/** Where an edit's path leads. Through a link, that is the link and the file behind it. */
function placesOf(path: string, { cwd }: LiveContext): string[] {
  const full = projectPath(path, undefined, cwd);
  const folder = realPath(dirname(full));
  return [...new Set([realPath(full), join(folder, spellingIn(folder)(basename(full)))])];
}

const editedPlaces = ({ tool }: CallEvent, live: LiveContext): string[] =>
  editedPaths(tool).flatMap((path) => placesOf(path, live));

/** Servers, watchers and tests run in the background all day, and write no source. */
const mayEditInBackground = ({ shell }: CallEvent): boolean =>
  shell?.effect === 'writes' || (shell?.effect === 'may-write' && !shell.changesEnvironment && !shell.runsTests);

type Seen = { checkpoint?: Checkpoint; found?: Found; stashes?: string[] } & Pick<
  ResultEvent,
  'attribution' | 'changes'
>;

/**
 * Records the work tree around every call that can change it, and works out whose the differences are.
 * `onMissed` is told of a checkpoint that failed, or that came too late, which has no cause.
 */
export function checkpointProbe(project: Project, session: string, onMissed: (cause?: unknown) => void): Probe {
  function open(call: CallEvent, live: LiveContext): Found | undefined {
    const { tool } = call;
    if (tool.kind === 'edit') {
      logActivity(project, { session, call: call.id, opens: { paths: editedPlaces(call, live) } });
      return undefined;
    }
    const { found, names, detached } = lookBefore(call, live);
    const isBackground = tool.kind === 'shell' && (tool.background || detached);
    const job = (isBackground && mayEditInBackground(call)) || undefined;
    logActivity(project, { session, call: call.id, opens: { root: project.root, paths: names, job } });
    return Object.keys(found).length > 0 ? found : undefined;
  }

  function close(call: CallEvent, ended: ResultEvent, store: Store, live: LiveContext): Seen {
    const isEdit = call.tool.kind === 'edit';
    const stashes = isEdit ? [] : stashesIn(project.root);
    const stashed = stashes.length > 0 ? { stashes } : {};
    const result = { ...ended, ...stashed };
    const [before, after] = [call.checkpoint, result.checkpoint];
    const [changes = []] = before?.tree && after?.tree ? changesBetween(store, [{ before, after }]) : [];
    if (changes.length === 0) return stashed;
    const judged = isEdit
      ? attributeEdit(call, result, changes, store, live)
      : attributeShell({ call, result, changes, live }, othersSince(project, session, call.at ?? 0));
    const attribution = withWholeRespellings(judged, changes);
    const own = changes.filter(({ path }) => isOwned(path, attribution));
    return { ...stashed, attribution, changes: own.slice(0, MAX_CHANGES_JOURNALLED) };
  }

  return {
    find(event, context) {
      const { settings, call, live } = context;
      const subject = event.type === 'call' ? event : event.type === 'result' ? call : undefined;
      if (!live || !subject || !canWrite(subject)) return undefined;
      const seen: Seen = {};
      try {
        const store = new Store(live.host, project);
        if (whyNoCheckpoints(store, settings.checkpoints)) return undefined;
        const named = editedPlaces(subject, live).map((path) => projectPath(path, live.root));
        const paths = subject.tool.kind === 'edit' ? named.filter(isInProject) : undefined;
        if (event.type === 'call' && live.beforeCall) {
          // Stays unknown if the checkpoint throws.
          seen.checkpoint = { tree: null };
          seen.found = open(event, live);
          seen.checkpoint = checkpointInHook(store, settings.checkpoints, paths);
        } else if (event.type === 'result') {
          try {
            if (event.status === 'refused' || event.status === 'rejected') return undefined;
            seen.checkpoint = { tree: null };
            seen.checkpoint = checkpointInHook(store, settings.checkpoints, paths);
            Object.assign(seen, close(subject, { ...event, checkpoint: seen.checkpoint }, store, live));
          } finally {
            if (subject.checkpoint) logActivity(project, { session, call: event.id });
          }
        }
        if (seen.checkpoint?.tree === null) onMissed();
      } catch (error) {
        onMissed(error);
        reportFault(context, error);
      }
      return seen;
    },
  };
}

/** A file's change is an edit's own only where the edit's text explains all of it. */
function attributeEdit(
  { tool }: CallEvent,
  result: ResultEvent,
  changes: FileChange[],
  store: Store,
  live: LiveContext,
): Attribution {
  const editsTo = (path: string): FileEdit[] =>
    (tool.kind === 'edit' ? tool.edits : []).filter((edit) =>
      editedPaths({ kind: 'edit', edits: [edit] }).some((name) => placesOf(name, live).includes(join(live.root, path))),
    );
  const earlier = respellings(changes);
  const named = changes
    .filter(({ path }) => editsTo(path).length > 0)
    .map((change) => ({ ...change, before: change.before ?? earlier.get(change.path)?.before ?? null }));
  const blobs = store.readBlobs(named.flatMap(({ before, after }) => [before?.blob ?? [], after?.blob ?? []].flat()));
  const textOf = (version: FileChange['before']): string => (version && blobs.get(version.blob)?.toString()) ?? '';
  const isOwn = ({ path, before, after }: FileChange): boolean =>
    explains(editsTo(path), textOf(before), textOf(after), result.status === 'ok');
  const only = named.filter(isOwn).map(({ path }) => path);
  return only.length > 0 ? { owner: 'session', only } : { owner: 'uncertain' };
}
