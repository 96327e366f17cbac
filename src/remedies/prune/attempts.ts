import { oneLine } from '../../base/text/plain.ts';
import type { Step } from '../../engine/timeline.ts';
import type { CallEvent, FileVersion, ResultEvent } from '../../events/event.ts';
import { type Content, sameContent } from '../../store/changes/work-tree.ts';
import { changesBetween, isOwned } from '../../store/checkpoints/changes.ts';
import { Store } from '../../store/checkpoints/store.ts';
import { listJournals } from '../../store/journal/journal.ts';
import { CODE } from '../../store/scratch/proof.ts';
import type { Workspace } from '../../store/settings/load.ts';
import { replay } from '../../watch/recorded.ts';
import { asGitSeesIt } from './repository.ts';

const MAX_SESSIONS = 5;

/** Steps of a session that make one change: the edits between two runs, or one edit that was never run. */
export type Attempt = { prompt: string; steps: number[] };

/** A version on a file's way from one commit to the next, or to the work tree. Without an attempt, it is the user's. */
export type Stage = { path: string; content: Content; at: number } & Partial<Origin>;

/** `edit` is the one step of the attempt that made a version. */
type Origin = { attempt: Attempt; edit: Attempt };

type Call = { call: CallEvent; result: ResultEvent } & Origin;

const isEdit = ({ tool, shell }: CallEvent): boolean => tool.kind === 'edit' || shell?.effect === 'writes';

/** Files that a run writes, such as results, are left out: they would make each attempt depend on the last. */
const isDeliberate = (path: string, call: CallEvent): boolean => isEdit(call) || CODE.test(path);

function callsOf(steps: readonly Step[]): Call[] {
  const calls: Call[] = [];
  let [prompt, untried] = ['', [] as Call[]];
  for (const { step, prompt: typed, call, result, changed } of steps) {
    if (typed) [prompt, untried] = [oneLine(typed.text, 120), []];
    if (!call || !result) continue;
    if (changed?.some((path) => isDeliberate(path, call))) {
      const one = { call, result, attempt: { prompt, steps: [step] }, edit: { prompt, steps: [step] } };
      calls.push(one);
      untried.push(one);
    }
    const attempt = untried[0]?.attempt;
    if (!attempt || !call.shell || call.shell.effect === 'reads' || isEdit(call)) continue;
    attempt.steps = [...new Set(untried.flatMap((one) => one.attempt.steps))];
    for (const one of untried) one.attempt = attempt;
    // After a failed run, the next edits mend the same attempt.
    if (result.status !== 'failed' && result.outcome?.verdict !== 'fail') untried = [];
  }
  return calls;
}

type Transition = { before: Content; after: Content; at: number } & Origin;

/** What watched sessions did to each file, oldest first. */
export type Watched = ReadonlyMap<string, readonly Transition[]>;

function transitionsOf(store: Store, calls: Call[], paths: ReadonlySet<string>): Watched {
  const none = { tree: null };
  const changes = changesBetween(
    store,
    calls.map(({ call, result }) => ({ before: call.checkpoint ?? none, after: result.checkpoint ?? none })),
  );
  const owned = calls.flatMap(({ call, result, attempt, edit }, index) =>
    (changes[index] ?? [])
      .filter(({ path }) => paths.has(path) && isOwned(path, result.attribution) && isDeliberate(path, call))
      .map((change) => ({ ...change, attempt, edit, at: result.at ?? 0 })),
  );
  const blobs = store.readBlobs(owned.flatMap(({ before, after }) => [before?.blob ?? [], after?.blob ?? []].flat()));
  const load = (version: FileVersion | null): Content => {
    const bytes = version && blobs.get(version.blob);
    if (version && !bytes) throw new Error('a checkpoint has expired or is damaged');
    return version && bytes ? asGitSeesIt({ bytes, mode: version.mode }) : null;
  };
  const transitions = new Map<string, Transition[]>([...paths].map((path) => [path, []]));
  for (const { path, before, after, attempt, edit, at } of owned)
    transitions.get(path)?.push({ before: load(before), after: load(after), attempt, edit, at });
  return transitions;
}

/** Throws where a checkpoint is gone. */
export function watchedSince(where: Workspace, since: number, paths: ReadonlySet<string>): Watched {
  const calls = listJournals(where.project)
    .filter(({ modifiedAt }) => paths.size > 0 && modifiedAt >= since)
    .slice(0, MAX_SESSIONS)
    .flatMap((journal) => callsOf(replay(where.project, journal, where.settings).steps))
    .filter(({ result }) => (result.at ?? 0) >= since)
    .sort((a, b) => (a.result.at ?? 0) - (b.result.at ?? 0));
  return calls.length ? transitionsOf(new Store(where.host, where.project), calls, paths) : new Map();
}

/** A file's first and last version in a span of time. */
export type Passage = { path: string; from: Content; to: Content; since: number; until: number };

/** One version for each attempt or edit. A return to an earlier version cancels all that came between. */
export function stagesOf({ path, from, to, since, until }: Passage, watched: Watched, each: keyof Origin): Stage[] {
  const stages: Stage[] = [{ path, content: from, at: 0 }];
  const reach = (content: Content, at: number, origin?: Origin): void => {
    const known = stages.findIndex((stage) => sameContent(stage.content, content));
    if (known >= 0) stages.length = known + 1;
    else if (origin && stages.at(-1)?.[each] === origin[each]) stages.splice(-1, 1, { path, content, at, ...origin });
    else stages.push({ path, content, at, ...origin });
  };
  for (const { before, after, at, ...origin } of watched.get(path) ?? []) {
    if (at < since || at >= until) continue;
    reach(before, at);
    reach(after, at, origin);
  }
  reach(to, Number.MAX_SAFE_INTEGER);
  return stages.slice(1);
}
