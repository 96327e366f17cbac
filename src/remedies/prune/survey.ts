import { messageOf, UserError } from '../../base/system/errors.ts';
import { oneLine } from '../../base/text/plain.ts';
import type { Content } from '../../store/changes/work-tree.ts';
import type { Workspace } from '../../store/settings/load.ts';
import { type Stage, stagesOf } from './attempts.ts';
import { type Base, baseOfLatestChange, baseOfWork, namedBase } from './base.ts';
import { type Benchmark, findBenchmark } from './benchmark.ts';
import type { Candidate } from './candidates.ts';
import { everyChange, type History, oneChange } from './history.ts';
import { latestVerdicts, readLedger } from './ledger.ts';
import { Repository } from './repository.ts';
import { asCandidates, isStray, purposeOf } from './standing.ts';

export type SurveyOptions = {
  command: 'try' | 'prune';
  metric: string;
  holdout?: string;
  base?: string;
  /** Patterns for the files that do the measuring. */
  benchmark?: readonly string[];
};

/** What there is to measure. */
export type Survey = History & {
  repository: Repository;
  /** Of the files, as they were read. */
  stamp: string;
  base: Base;
  benchmark: Benchmark;
  strays: ReadonlySet<string>;
  candidates: Candidate[];
  warnings: string[];
};

function stagesOrHunks(
  where: Workspace,
  repository: Repository,
  files: Map<string, Content>,
  warnings: string[],
): Stage[] {
  try {
    return stagesOf(where, repository, files);
  } catch (error) {
    warnings.push(`The session's steps could not be read (${oneLine(messageOf(error))}), so each hunk is a change.`);
    return [...files].map(([path, content]) => ({ path, content, at: 0 }));
  }
}

/** Verdicts on these very files are left out, so that `--apply` meets the same changes as its preview. */
function droppedBefore({ project }: Workspace, stamp: string): Set<string> {
  const earlier = latestVerdicts(readLedger(project).filter((entry) => entry.stamp !== stamp));
  return new Set(earlier.flatMap(({ id, verdict }) => (verdict === 'drop' ? id : [])));
}

export async function survey(where: Workspace, options: SurveyOptions): Promise<Survey> {
  const repository = new Repository(where.host, where.project.root);
  const uncommitted = repository.uncommitted();
  const stamp = repository.stamp(uncommitted);
  const tracked = repository.tree(repository.head);
  const paths = [...new Set([...tracked.keys(), ...uncommitted.keys()])];
  const benchmarkIn = (all: string[], read: (path: string) => Content): Benchmark =>
    findBenchmark(
      `${options.metric}\n${options.holdout ?? ''}`,
      { paths: all, read: (path) => read(path)?.bytes.toString() ?? '' },
      options.benchmark ?? [],
    );

  const present = benchmarkIn(paths, (path) => repository.fileNow(path));
  const untracked = [...uncommitted].filter(([path]) => !tracked.has(path));
  const strays = new Set(untracked.flatMap(([path, content]) => (isStray(path, content, present.files) ? path : [])));
  const work = new Map([...uncommitted].filter(([path]) => !strays.has(path)));
  const isDirty = [...work.keys()].some((path) => tracked.has(path) || !purposeOf(path, present.files));

  const isTry = options.command === 'try';
  const base =
    options.base !== undefined
      ? namedBase(repository, options.base)
      : isTry
        ? baseOfLatestChange(repository, isDirty)
        : baseOfWork(repository, where.project, isDirty);
  const warnings: string[] = [];
  const history = await (isTry
    ? oneChange(repository, base.commit, work)
    : everyChange(
        repository,
        base.commit,
        stagesOrHunks(where, repository, uncommitted, warnings),
        droppedBefore(where, stamp),
      ));
  if (history.changes.length === 0) {
    throw new UserError(
      `Nothing has changed since ${base.commit.slice(0, 7)}, ${base.why}.`,
      'Pick an earlier --base from: git log --oneline',
    );
  }

  const benchmark = benchmarkIn(
    [...new Set([...paths, ...history.weaves.keys()])],
    (path) => history.weaves.get(path)?.original ?? repository.fileNow(path),
  );
  // Data that only the edited benchmark reads counts as part of the benchmark.
  for (const path of present.files) benchmark.files.add(path);
  const candidates = asCandidates(history.changes, benchmark.files, strays);
  return {
    ...history,
    repository,
    stamp,
    base,
    benchmark,
    strays,
    candidates,
    warnings,
  };
}
