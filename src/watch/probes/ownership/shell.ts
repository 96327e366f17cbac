import { entriesIn, lookAt } from '../../../base/system/files.ts';
import { dirname, join } from '../../../base/system/path.ts';
import { realPath } from '../../../base/system/project.ts';
import { withinTime } from '../../../base/system/time-limit.ts';
import { isWithin, projectPath } from '../../../base/text/paths.ts';
import type { Attribution, CallEvent, FileChange, Found, ResultEvent } from '../../../events/event.ts';
import { matchesWildcard } from '../../../evidence/destruction/wildcards.ts';
import type { Word } from '../../../evidence/shell/command.ts';
import { type Mentions, mentionsIn } from '../../../evidence/shell/mentions.ts';
import { changedCode } from '../../../evidence/tone/code-change.ts';
import { measureSource } from '../../../store/checkpoints/sources.ts';
import type { Others } from '../../../store/journal/activity.ts';
import type { LiveContext } from '../probe.ts';
import { fromShell } from '../shell-path.ts';
import { sameLetters } from './edit.ts';
import { dirtyFiles, stashesIn } from './repository.ts';

const MAX_SOURCES = 60;
/** Allows for the time between a command's end and its hook's start on a busy machine. */
const START_SLACK_MS = 3000;
/** File times lag the clock by up to a tick. */
const CLOCK_TICK_MS = 20;
const READING_MS = 300;
const PACKED = /\.(?:gz|xz|bz2|zst|lz4|br|gpg|age|enc)$/;

function mentionsOf({ tool }: CallEvent, { cwd, host }: LiveContext): Mentions {
  const none = { sources: [], targets: [], folders: [], detached: false };
  if (tool.kind !== 'shell') return none;
  const folder = realPath(tool.cwd ?? cwd);
  const { sources, targets, ...rest } =
    withinTime(tool.command, READING_MS, () => mentionsIn(tool.command, folder)) ?? none;
  const onDisk = (word: Word): Word => ({ ...word, text: fromShell(word.text, host) });
  return { sources: sources.map(onDisk), targets: targets.map(onDisk), ...rest };
}

/** A pattern in the last name is filled in; one in a folder's name stands for the folder above it. */
function expand({ text, glob }: Word): string[] {
  if (!glob) return [text];
  const folder = dirname(`${text.split(/[*?[]/)[0]}x`);
  const pattern = text.slice(folder.length + 1);
  if (pattern.includes('/')) return [folder];
  try {
    return entriesIn(folder).flatMap(({ name }) => (matchesWildcard(pattern, name) ? join(folder, name) : []));
  } catch {
    return [];
  }
}

/** What a command is about to work on, for what its checkpoint will not show, and where other sessions may meet it. */
export function lookBefore(call: CallEvent, live: LiveContext): { found: Found; names: string[]; detached: boolean } {
  const { sources, targets, folders, detached } = mentionsOf(call, live);
  const paths = [...new Set(sources.flatMap(expand))].filter((path) => !isWithin(live.root, path));
  const measured = paths
    .slice(0, 5 * MAX_SOURCES)
    .flatMap((path) => measureSource(live.root, projectPath(path, live.root)) ?? []);
  const stashes = stashesIn(live.root);
  const found: Found = {
    ...(measured.length > 0 && { sources: measured.slice(0, MAX_SOURCES) }),
    ...(stashes.length > 0 && { stashes }),
    ...(call.shell?.syncs && { dirty: dirtyFiles(live) }),
  };
  const named = [
    ...[...folders, ...targets].flatMap(expand),
    ...measured.map(({ path }) => projectPath(path, undefined, live.root)),
  ];
  return { found, names: [...new Set(named)].slice(0, MAX_SOURCES), detached };
}

export type Step = { call: CallEvent; result: ResultEvent; changes: FileChange[]; live: LiveContext };

/** Which of the changes during a shell or MCP call can be shown to be its own. */
export function attributeShell(step: Step, others: Others): Attribution {
  const { call, result, changes, live } = step;
  if (result.late) return { owner: 'uncertain' };
  const { targets } = mentionsOf(call, live);
  const isTarget = (full: string): boolean =>
    targets.some(({ text, glob }) =>
      glob ? matchesWildcard(text, full) || matchesWildcard(`${text}/*`, full) : isWithin(full, text),
    );
  const discarded = call.shell?.syncs ? discardedBy(step) : undefined;
  const unignored = liftsIgnoreRule(step);
  const moved = new Set(changes.map(({ before }) => before?.blob));

  const isOwn = (change: FileChange): boolean => {
    const { path, before, after } = change;
    const full = join(live.root, path);
    if (others.files.includes(full) || predates(change, step, moved)) return false;
    const isNew = !before && !moved.has(after?.blob);
    if (isNew && (existed(path, call) || packsUnheldFile(path, step))) return false;
    if (isTarget(full)) return true;
    if (discarded) return discarded.includes(path);
    if (others.folders.some((folder) => isWithin(full, folder))) return false;
    return !(isNew && unignored) && !isEditDuringTests(change, step);
  };
  const own = new Set(changes.filter(isOwn).map(({ path }) => path));
  if (own.size === 0) return { owner: discarded ? 'nobody' : 'uncertain' };
  const except = changes.flatMap(({ path }) => (own.has(path) ? [] : path));
  if (own.size < except.length) return { owner: 'session', only: [...own] };
  return { owner: 'session', ...(except.length > 0 && { except }) };
}

/** What a pull or checkout brings is nobody's, but uncommitted work that it threw away is the session's doing. */
function discardedBy({ call, live }: Step): string[] {
  const { dirty = [] } = call.found ?? {};
  if (dirty.length === 0 || call.shell?.irreversible?.length) return [];
  const still = dirtyFiles(live, true);
  return dirty.filter((path) => !still.includes(path));
}

const existed = (path: string, { found }: CallEvent): boolean =>
  Boolean(found?.sources?.some((source) => source.path === path && source.bytes !== undefined));

/** `rows.csv.gz` is new, and no checkpoint had a `rows.csv` that went. */
const packsUnheldFile = (path: string, { changes, live }: Step): boolean =>
  PACKED.test(path) &&
  !/\.tar\.\w+$/.test(path) &&
  !changes.some((change) => change.path === path.replace(PACKED, '')) &&
  !lookAt(join(live.root, path.replace(PACKED, '')));

const textOf = (version: FileChange['before'], { readBlob }: LiveContext): string =>
  (version && readBlob(version.blob)?.toString()) ?? '';

/** Files that come into view then may have been there all along. */
function liftsIgnoreRule({ changes, live }: Step): boolean {
  return changes
    .filter(({ path, before }) => before && /(?:^|\/)\.gitignore$/.test(path))
    .some(({ before, after }) => {
      const [was = [], is = []] = [before, after].map((version) => textOf(version, live).split(/\r?\n/));
      return (
        was.some((rule) => rule && !is.includes(rule)) || is.some((rule) => rule[0] === '!' && !was.includes(rule))
      );
    });
}

/** Tests do not write source code, though their script may format it. People do, while they wait for them. */
function isEditDuringTests({ path, before, after }: FileChange, { call, live }: Step): boolean {
  if (!call.shell?.runsTests || call.shell.effect !== 'checks' || !after) return false;
  if (changedCode(call.tool, [path], true).length === 0) return false;
  return !sameLetters([textOf(before, live)], [textOf(after, live)]);
}

/** Whether a file was as it is before the command began, though the earlier checkpoint does not show it. */
function predates({ path, before, after }: FileChange, { call, result, live }: Step, moved: Set<unknown>): boolean {
  const calledAt = (call.at ?? 0) - CLOCK_TICK_MS;
  // A call can wait minutes for permission, and what the user saves meanwhile is not the command's doing.
  const startedAt = result.durationMs === undefined ? 0 : (result.at ?? 0) - result.durationMs - START_SLACK_MS;
  if (!after || (before && startedAt < calledAt)) return false;
  const stats = lookAt(join(live.root, path));
  if (!stats) return false;
  if (before) return stats.ctimeMs < startedAt;
  // New to the checkpoints and yet old: it was ignored, or lay elsewhere. A rewind would delete the only copy.
  return (stats.birthtimeMs || stats.ctimeMs) < Math.max(calledAt, startedAt) && !moved.has(after.blob);
}
