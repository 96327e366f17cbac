import { messageOf, UserError } from '../../base/system/errors.ts';
import { oneLine } from '../../base/text/plain.ts';
import type { Content } from '../../store/changes/work-tree.ts';
import type { Workspace } from '../../store/settings/load.ts';
import { type Watched, watchedSince } from './attempts.ts';
import { type Base, baseOfLatestChange, baseOfWork, namedBase } from './base.ts';
import { type Benchmark, findBenchmark } from './benchmark.ts';
import { holdingTests, type Weighed } from './held-tests.ts';
import { type Change, type History, historyOf } from './history.ts';
import { isAbout, latestVerdicts, readLedger } from './ledger.ts';
import type { Candidate } from './parts.ts';
import { Repository } from './repository.ts';
import { asCandidates, isStray, purposeOf } from './standing.ts';
import { stepsOfEach, stepsOfOne } from './steps.ts';

export type SurveyOptions = {
  command: 'try' | 'prune';
  /** Without one, a change is kept if the check needs it. */
  metric?: string;
  check?: string;
  split?: boolean;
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
  split: boolean;
  benchmark: Benchmark;
  strays: ReadonlySet<string>;
  /** The changed files that are held as they now are. */
  held: string[];
  candidates: Candidate[];
  warnings: string[];
};

function watchedOrNothing(where: Workspace, since: number, paths: ReadonlySet<string>, warnings: string[]): Watched {
  try {
    return watchedSince(where, since, paths);
  } catch (error) {
    warnings.push(`The session's steps could not be read (${oneLine(messageOf(error))}), so each hunk is a change.`);
    return new Map();
  }
}

/** Verdicts on these very files are left out, so that `--apply` meets the same changes as its preview. */
function droppedBefore({ project }: Workspace, stamp: string): (change: Change) => boolean {
  const earlier = latestVerdicts(readLedger(project).filter((entry) => entry.stamp !== stamp));
  const drops = earlier.filter(({ verdict }) => verdict === 'drop');
  return (change) => drops.some((drop) => isAbout(drop, change) || (change.commit && drop.commit === change.commit));
}

export async function survey(where: Workspace, options: SurveyOptions): Promise<Survey> {
  const { metric, check, split = false } = options;
  const repository = new Repository(where.host, where.project.root);
  const uncommitted = repository.uncommitted();
  const stamp = repository.stamp(uncommitted);
  const tracked = repository.tree(repository.head);
  const paths = [...new Set([...tracked.keys(), ...uncommitted.keys()])];
  const benchmarkIn = (all: string[], read: (path: string) => Content): Benchmark =>
    findBenchmark(
      `${metric ?? check}\n${options.holdout ?? ''}`,
      { paths: all, read: (path) => read(path)?.bytes.toString() ?? '' },
      options.benchmark ?? [],
      metric === undefined,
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
  const steps = (isTry ? stepsOfOne : stepsOfEach)({
    repository,
    base: base.commit,
    uncommitted: isTry ? work : uncommitted,
    split,
    watchedSince: (since, wanted) => watchedOrNothing(where, since, wanted, warnings),
  });
  const start = { base: base.commit, fileAtBase: (path: string) => repository.fileAt(base.commit, path), split };
  const all: Weighed = { steps, start, held: [] };
  const weighed = metric === undefined ? holdingTests(all, repository, present.files) : all;
  const history = await historyOf(weighed.steps, weighed.start, isTry ? () => false : droppedBefore(where, stamp));
  if (history.changes.length === 0) {
    throw new UserError(
      `Nothing ${weighed.held.length ? 'but the tests ' : ''}has changed since ${base.commit.slice(0, 7)}, ${base.why}.`,
      'Pick an earlier --base from: git log --oneline',
    );
  }

  const benchmark =
    metric === undefined
      ? present
      : benchmarkIn(
          [...new Set([...paths, ...history.weaves.keys()])],
          (path) => history.weaves.get(path)?.original ?? repository.fileNow(path),
        );
  // Data that only the edited benchmark reads counts as part of the benchmark.
  for (const path of present.files) benchmark.files.add(path);
  const candidates = asCandidates(history, {
    benchmark: benchmark.files,
    strays,
    metric: metric !== undefined,
  });
  return {
    ...history,
    repository,
    stamp,
    base,
    split,
    benchmark,
    strays,
    held: weighed.held,
    candidates,
    warnings,
  };
}
