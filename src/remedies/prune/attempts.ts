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
import { asGitSeesIt, type Repository } from './repository.ts';

const MAX_SESSIONS = 5;

/** Steps of a session that make one change: the edits between two runs, or one edit that was never run. */
export type Attempt = { prompt: string; steps: number[] };

/** A version on a file's way from the last commit to the work tree. Without an attempt, it is the user's. */
export type Stage = { path: string; content: Content; attempt?: Attempt; at: number };

type Call = { call: CallEvent; result: ResultEvent; attempt: Attempt };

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
      const one = { call, result, attempt: { prompt, steps: [step] } };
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

type Transition = { before: Content; after: Content; attempt: Attempt; at: number };

function transitionsOf(store: Store, calls: Call[], paths: ReadonlySet<string>): Map<string, Transition[]> {
  const none = { tree: null };
  const changes = changesBetween(
    store,
    calls.map(({ call, result }) => ({ before: call.checkpoint ?? none, after: result.checkpoint ?? none })),
  );
  const owned = calls.flatMap(({ call, result, attempt }, index) =>
    (changes[index] ?? [])
      .filter(({ path }) => paths.has(path) && isOwned(path, result.attribution) && isDeliberate(path, call))
      .map((change) => ({ ...change, attempt, at: result.at ?? 0 })),
  );
  const blobs = store.readBlobs(owned.flatMap(({ before, after }) => [before?.blob ?? [], after?.blob ?? []].flat()));
  const load = (version: FileVersion | null): Content => {
    const bytes = version && blobs.get(version.blob);
    if (version && !bytes) throw new Error('a checkpoint has expired or is damaged');
    return version && bytes ? asGitSeesIt({ bytes, mode: version.mode }) : null;
  };
  const transitions = new Map<string, Transition[]>([...paths].map((path) => [path, []]));
  for (const { path, before, after, attempt, at } of owned)
    transitions.get(path)?.push({ before: load(before), after: load(after), attempt, at });
  return transitions;
}

/** A return to an earlier version cancels all that came between. */
function stagesOfFile(path: string, committed: Content, now: Content, transitions: Transition[]): Stage[] {
  const stages: Stage[] = [{ path, content: committed, at: 0 }];
  const reach = (content: Content, at: number, attempt?: Attempt): void => {
    const known = stages.findIndex((stage) => sameContent(stage.content, content));
    if (known >= 0) stages.length = known + 1;
    else if (attempt && stages.at(-1)?.attempt === attempt) stages.splice(-1, 1, { path, content, attempt, at });
    else stages.push({ path, content, attempt, at });
  };
  for (const { before, after, attempt, at } of transitions) {
    reach(before, at);
    reach(after, at, attempt);
  }
  reach(now, Number.MAX_SAFE_INTEGER);
  return stages.slice(1);
}

/** How the uncommitted files came to be as they are, in order. Throws where a checkpoint is gone. */
export function stagesOf(where: Workspace, repository: Repository, uncommitted: Map<string, Content>): Stage[] {
  const committedAt = 1000 * Number(repository.ask('log', '-1', '--no-show-signature', '--format=%ct'));
  const calls = listJournals(where.project)
    .filter(({ modifiedAt }) => uncommitted.size > 0 && modifiedAt >= committedAt)
    .slice(0, MAX_SESSIONS)
    .flatMap((journal) => callsOf(replay(where.project, journal, where.settings).steps))
    .filter(({ result }) => (result.at ?? 0) >= committedAt)
    .sort((a, b) => (a.result.at ?? 0) - (b.result.at ?? 0));
  const paths = new Set(uncommitted.keys());
  const transitions = calls.length ? transitionsOf(new Store(where.host, where.project), calls, paths) : undefined;
  return [...uncommitted]
    .flatMap(([path, now]) =>
      stagesOfFile(path, repository.fileAt(repository.head, path), now, transitions?.get(path) ?? []),
    )
    .sort((a, b) => a.at - b.at);
}
