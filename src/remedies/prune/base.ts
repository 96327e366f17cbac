import { UserError } from '../../base/system/errors.ts';
import type { Project } from '../../base/system/project.ts';
import { oneLine } from '../../base/text/plain.ts';
import { listJournals, readJournal } from '../../store/journal/journal.ts';
import type { Repository } from './repository.ts';

const MAIN_BRANCHES = ['origin/HEAD', 'main', 'master', 'trunk', '@{upstream}'];
const RECENT_COMMITS = 20;

/** `why` completes "Since abc1234, …". */
export type Base = { commit: string; why: string };

export function namedBase(repository: Repository, revision: string): Base {
  const named = repository.resolve(revision);
  const commit = repository.ask('merge-base', named, repository.head);
  const name = oneLine(revision);
  if (!commit) throw new UserError(`"${name}" shares no history with HEAD.`, 'Pick a --base from: git log --oneline');
  return { commit, why: commit === named ? `named as ${name}` : `where this branch left ${name}` };
}

export function baseOfLatestChange(repository: Repository, isDirty: boolean): Base {
  if (isDirty) return { commit: repository.head, why: 'the last commit' };
  const commit = repository.ask('rev-parse', '--verify', '--quiet', 'HEAD^');
  if (commit) return { commit, why: 'the commit before the last' };
  throw new UserError('There is no change to try: one commit, and nothing uncommitted.', 'Make a change first.');
}

function sessionStart(project: Project): number | undefined {
  const [latest] = listJournals(project);
  return latest && readJournal(latest.path).records.find((record) => record.type === 'journal')?.startedAt;
}

/** The start of the work in hand: the branch, the session, the uncommitted changes, or else the latest commits. */
export function baseOfWork(repository: Repository, project: Project, isDirty: boolean): Base {
  const { head } = repository;
  const forks = MAIN_BRANCHES.flatMap((name) => {
    const commit = repository.ask('merge-base', name, head);
    const branch = repository.ask('rev-parse', '--abbrev-ref', name) ?? name;
    return commit && commit !== head ? { commit, why: `where this branch left ${oneLine(branch)}` } : [];
  });
  const [nearest] = forks.toSorted(
    (a, b) => repository.commitsSince(a.commit).length - repository.commitsSince(b.commit).length,
  );
  if (nearest) return nearest;

  const recent = repository.ask('rev-list', '--first-parent', `--max-count=${RECENT_COMMITS + 1}`, head)?.split('\n');
  const startedAt = sessionStart(project);
  const before = startedAt && repository.ask('rev-list', '-1', `--min-age=${Math.floor(startedAt / 1000)}`, head);
  if (before && before !== head && recent?.includes(before))
    return { commit: before, why: 'the last commit before the latest session' };
  if (isDirty) return { commit: head, why: 'the last commit' };
  const why = (recent?.length ?? 0) > RECENT_COMMITS ? `${RECENT_COMMITS} commits back` : 'the first commit';
  return { commit: recent?.at(-1) ?? head, why };
}
