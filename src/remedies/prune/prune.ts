import { sum } from 'simple-statistics';
import { UserError } from '../../base/system/errors.ts';
import { canKeepState, requireRoomForUndo } from '../../base/system/state-access.ts';
import { count, oneLine } from '../../base/text/plain.ts';
import { changeFiles } from '../../store/changes/undo.ts';
import { type FileWrite, isBlocked, readContent, sameContent } from '../../store/changes/work-tree.ts';
import type { Workspace } from '../../store/settings/load.ts';
import type { Base } from './base.ts';
import { withParts } from './history.ts';
import { appendToLedger, type Direction, type Effect, type LedgerEntry, readLedger } from './ledger.ts';
import { type Measured, type MeasureOptions, measure } from './measure.ts';
import { lineageOf } from './parts.ts';
import { withFunctions } from './places.ts';
import { reasonFor } from './reasons.ts';
import { asGitSeesIt } from './repository.ts';
import type { Removal } from './sampler.ts';
import { VERDICTS } from './search.ts';
import { purposeOf, purposesOf } from './standing.ts';
import { type Survey, survey } from './survey.ts';
import { warningsFor } from './warnings.ts';

export type JudgedChange = Omit<
  LedgerEntry,
  'time' | 'command' | 'stamp' | 'metric' | 'checkOnly' | 'direction' | 'unit'
> & {
  /** How many hunks of code a kept change has, where `--split` could weigh them. */
  parts?: number;
  holdout?: Effect;
  /** The end of what the failing run printed, where the verdict rests on one. */
  output?: string;
};

export type PruneReport = {
  changes: JudgedChange[];
  /** The changes that are listed as their parts. */
  wholes: Pick<LedgerEntry, 'id' | 'commit' | 'description'>[];
  base: Base;
  /** Absent where there is no metric, and the check alone decided. */
  direction?: Direction;
  /** Changed tests that were held as they now are, where the check alone decided. */
  held?: string[];
  /** The metric's usual value before anything is dropped, and the deviation of one run. */
  value?: number;
  noise: number;
  /** The unit of every figure here, where the metric prints one. */
  unit?: string;
  /** The check fails on the present files, so everything was measured without the changes that break it. */
  checkFailed: boolean;
  minEffect: number;
  runs: number;
  /** What the dropped changes were worth together, from fresh runs. */
  dropped?: Effect;
  /** Where earlier runs were used. */
  replayed?: Measured['replayed'];
  warnings: string[];
};

export type Pruning = {
  report: PruneReport;
  /** What taking out every `drop` does to the work tree. */
  writes: FileWrite[];
  /** Throws, and changes nothing, unless the files are still the ones that were measured. */
  apply(): void;
};

function judged(found: Survey, { rulings, holdouts, sampler }: Measured): JudgedChange[] {
  const { changes, candidates, benchmark, strays } = found;
  return changes.flatMap((change, index) => {
    const ruling = rulings[index];
    if (!ruling || ruling.why === 'unlisted') return [];
    const { id, linesId, description, commit, files, ranges, added, removed } = change;
    const hunks = change.edits.filter(({ path }) => !purposeOf(path, benchmark.files)).length;
    const isWhole = VERDICTS[ruling.why] === 'keep' && !found.split;
    const growth = sum(ruling.group.map((member) => candidates[member]?.growth ?? 0));
    const purposes = purposesOf(change, benchmark.files, strays);
    return {
      id,
      linesId,
      partOf: changes[lineageOf(changes, change.parent).at(-1) ?? -1]?.id,
      parts: isWhole && hunks > 1 ? hunks : undefined,
      files,
      verdict: VERDICTS[ruling.why],
      reason: reasonFor(ruling, { changes, index, purposes, growth, minEffect: sampler?.minEffect }),
      description,
      commit,
      ranges,
      added,
      removed,
      // A group's effect would be counted once for each of its members.
      effect: ruling.group.length === 1 ? ruling.effect : undefined,
      holdout: holdouts.find((holdout) => holdout.index === index)?.effect,
      output: ruling.failure?.output,
    };
  });
}

function writesFor({ changes, weaves, benchmark, repository }: Survey, removal: Removal): FileWrite[] {
  const woven = withParts(changes, removal);
  return [...weaves].flatMap(([path, weave]) => {
    const [from, to] = [readContent(repository.root, path), weave.without(woven)];
    // A benchmark that came in with a dropped change is still what the others are measured by.
    if (sameContent(weave.latest, to) || (!to && benchmark.files.has(path))) return [];
    const keepsMode = from && to && asGitSeesIt(from)?.mode === to.mode;
    return { path, from, to: keepsMode ? { bytes: to.bytes, mode: from.mode } : to };
  });
}

function assertApplicable({ repository, stamp, weaves }: Survey, writes: readonly FileWrite[]): void {
  if (repository.stamp() !== stamp) {
    throw new UserError(
      'The files changed while they were being measured, so the verdicts may not hold. Nothing was changed.',
      'Let the agent finish, then run this again.',
    );
  }
  const removed = new Set(writes.filter(({ to }) => !to).map(({ path }) => path));
  // git does not report edits to a file marked assume-unchanged, nor an ignored file where a deleted one was.
  const unexpected = writes.find(
    ({ path, from, to }) =>
      !sameContent(asGitSeesIt(from), weaves.get(path)?.latest ?? null) ||
      (to && isBlocked(repository.root, path, removed)),
  );
  if (unexpected) {
    throw new UserError(
      `${oneLine(unexpected.path, 300)} is not as git has it, or something else is in its place. Nothing was changed.`,
      'Commit it or move it away, then run this again.',
    );
  }
}

/** Measures the changes and writes the verdicts to the ledger. The work tree changes only with `apply()`. */
export async function prune(where: Workspace, options: MeasureOptions): Promise<Pruning> {
  if (options.apply) requireRoomForUndo(where.project);
  const found = await survey(where, options);
  const measured = await measure(where, found, options);
  const { sampler, removed, rulings, replayed, unit } = measured;
  const changes = judged(found, measured);
  const warnings = warningsFor(found, measured, options, readLedger(where.project));
  const { command, metric, check, direction } = options;
  const time = Date.now();
  if (!canKeepState(where.project))
    warnings.push(
      `These verdicts are not in the ledger: ${where.project.stateDir} cannot be written to, as in an agent's sandbox. --apply needs it too.`,
    );
  else if (replayed !== 'preview') {
    const entries = changes.map(({ output: _, parts: __, ...rest }) => ({
      time,
      command,
      stamp: found.stamp,
      ...rest,
      metric: metric ?? check ?? '',
      checkOnly: metric === undefined || undefined,
      direction,
      unit,
    }));
    appendToLedger(where.project, await withFunctions(found.repository.root, entries));
  }

  const writes = writesFor(found, removed);
  const start = new Set(rulings.flatMap(({ why }, index) => (why === 'breaks-check' ? index : [])));
  return {
    report: {
      changes,
      wholes: [...new Set(changes.map(({ partOf }) => partOf))]
        .flatMap((id) => found.changes.filter((change) => change.id === id))
        .map(({ id, commit, description }) => ({ id, commit, description })),
      base: found.base,
      ...(sampler ? { direction } : { held: found.held }),
      value: sampler?.valueOf(start),
      noise: sampler?.noise.deviation ?? 0,
      unit: unit || undefined,
      checkFailed: start.size > 0,
      minEffect: sampler?.minEffect ?? 0,
      runs: measured.runs,
      dropped: measured.confirmation,
      replayed,
      warnings,
    },
    writes,
    apply() {
      if (writes.length === 0) return;
      assertApplicable(found, writes);
      changeFiles(where.project, { what: `the removal of ${count(removed.size, 'change')} by ${command}`, writes });
    },
  };
}
