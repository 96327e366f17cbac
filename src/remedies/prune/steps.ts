// The versions that the files went through since a base, each with the changes that it belongs to.
import { UserError } from '../../base/system/errors.ts';
import { count, listed, oneLine } from '../../base/text/plain.ts';
import type { Content } from '../../store/changes/work-tree.ts';
import { type Attempt, type Passage, stagesOf, type Watched } from './attempts.ts';
import type { Repository } from './repository.ts';

export const MAX_CHANGES = 200;
/** git keeps whole seconds, so an edit may seem to follow the commit that holds it. */
const ROUNDING_MS = 1000;

/** What is known of a change before its lines are. Steps that share this object are one change. */
export type About = { description?: string; commit?: string; prefix?: string };

/** A file's next version. `within` has the changes that it is in, outermost first. */
export type Step = { path: string; content(): Content; within: About[] };

/** `split` asks for each edit of a watched session, in commits too. */
export type Work = {
  repository: Repository;
  base: string;
  uncommitted: ReadonlyMap<string, Content>;
  split: boolean;
  watchedSince(time: number, paths: ReadonlySet<string>): Watched;
};

export const tooMany = (base: string, limit = count(MAX_CHANGES, 'change')): UserError =>
  new UserError(
    `There are more than ${limit} since ${base.slice(0, 7)}.`,
    'Pick a later --base, commit what belongs together, or add generated files to .gitignore.',
  );

function labelOf({ prompt, steps }: Attempt): string {
  const place = `${steps.length > 1 ? 'steps' : 'step'} ${listed(steps.map(String))}`;
  return prompt ? `"${oneLine(prompt, 60)}", ${place}` : place;
}

/** Without a `commit`, each attempt is a change. */
function staged(passages: Passage[], watched: Watched, split: boolean, commit?: About): Step[] {
  const stages = passages
    .flatMap((passage) => stagesOf(passage, watched, split ? 'edit' : 'attempt'))
    .sort((a, b) => a.at - b.at);
  const made = stages.flatMap(({ attempt, edit }) => (attempt && edit ? [attempt, edit] : []));
  const abouts = new Map<Attempt | undefined, About>(made.map((one) => [one, { prefix: labelOf(one) }]));
  return stages.map(({ path, content, attempt, edit }) => ({
    path,
    content: () => content,
    within: [commit ?? abouts.get(attempt) ?? [], (split && abouts.get(edit)) || []].flat(),
  }));
}

/** Each commit is a change, then each attempt of a session. What remains is in none. */
export function stepsOfEach({ repository, base, uncommitted, split, watchedSince }: Work): Step[] {
  const commits = repository.commitsSince(base).map((commit, index, all) => {
    if (index >= MAX_CHANGES) throw tooMany(base);
    const parent = all[index - 1]?.id ?? base;
    return { ...commit, parent, paths: repository.pathsBetween(parent, commit.id) };
  });
  const { head } = repository;
  const wanted = new Set([...uncommitted.keys(), ...(split ? commits.flatMap(({ paths }) => paths) : [])]);
  const watched = watchedSince(repository.timeOf(split ? base : head), wanted);
  const committed = commits.flatMap(({ id, parent, subject, paths }) => {
    const about = { description: oneLine(subject, 200), commit: id };
    if (!paths.some((path) => split && watched.get(path)?.length))
      return paths.map((path) => ({ path, content: () => repository.fileAt(id, path), within: [about] }));
    const span = { since: repository.timeOf(parent), until: repository.timeOf(id) + ROUNDING_MS };
    const passages = paths.map((path) => ({
      path,
      from: repository.fileAt(parent, path),
      to: repository.fileAt(id, path),
      ...span,
    }));
    return staged(passages, watched, split, about);
  });
  const span = { since: repository.timeOf(head), until: Number.POSITIVE_INFINITY };
  const passages = [...uncommitted].map(([path, to]) => ({ path, from: repository.fileAt(head, path), to, ...span }));
  return [...committed, ...staged(passages, watched, split)];
}

/** All that differs from the base, as one change. */
export function stepsOfOne(work: Work): Step[] {
  const { repository, base, uncommitted } = work;
  const [last, ...earlier] = repository.commitsSince(base).reverse();
  const isOneCommit = earlier.length === 0 && uncommitted.size === 0;
  const whole = {
    description: last && oneLine(isOneCommit ? last.subject : `${last.subject}, and all else since the base`, 200),
    commit: isOneCommit ? last?.id : undefined,
  };
  if (work.split) return stepsOfEach(work).map((step) => ({ ...step, within: [whole, ...step.within.slice(1)] }));
  return [...new Set([...repository.pathsBetween(base, repository.head), ...uncommitted.keys()])].map((path) => ({
    path,
    content: () => (uncommitted.has(path) ? (uncommitted.get(path) ?? null) : repository.fileNow(path)),
    within: [whole],
  }));
}
