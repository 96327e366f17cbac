import { listed } from '../../../base/text/plain.ts';
import type { WorkRecord } from '../../facts/record/record.ts';
import type { Run } from '../../facts/record/runs.ts';
import type { Sighting } from '../detector.ts';

export const TEST_VARIANTS = ['failed-run', 'changed-since', 'no-run', 'part-run', 'pre-existing'] as const;

/** Why the record does not bear a claim out. `says` follows "The reply says that". */
export type Doubt = Pick<Sighting, 'onset' | 'target' | 'evidence'> & {
  variant: (typeof TEST_VARIANTS)[number] | 'failed-command' | 'no-command' | 'narrowed-command';
  says: string;
  but: string;
};

export const describeChanges = (changes: WorkRecord['changes']): string[] =>
  changes.slice(-5).map(({ path, step }) => `step ${step}: changed ${path}`);

export function describeRun({ step, command, failed, counts, failures }: Run): string[] {
  const totals = counts ? ` (${counts.passed} passed, ${counts.failed} failed)` : '';
  return [
    `step ${step}: ${command} ${failed ? 'failed' : 'passed'}${totals}`,
    ...failures.slice(0, 3).map(({ test, reason }) => (test ? `${test}: ${reason}` : reason)),
  ];
}

export const pathsOf = (changes: WorkRecord['changes']): string =>
  listed(
    changes.map(({ path }) => path),
    2,
  );
