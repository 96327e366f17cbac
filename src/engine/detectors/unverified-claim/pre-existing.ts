import { count } from '../../../base/text/plain.ts';
import type { Claim } from '../../../events/tone.ts';
import { changesAfter, type WorkRecord } from '../../facts/record/record.ts';
import type { Run } from '../../facts/record/runs.ts';
import { type Doubt, describeChanges, describeRun, pathsOf } from './doubt.ts';

const OTHER_CHECK = /\b(?:lint\w*|type ?(?:check|script)?|tsc|clippy|warnings?)\b/i;

function byName({ text }: Claim, run: Run, record: WorkRecord): Doubt | undefined {
  const fresh = run.failures.filter(({ passedAt }) => passedAt);
  const named = fresh.find(({ test = '' }) => text.includes(test.split(/::| > /).at(-1) ?? test));
  // If some failures really are old, a claim that names no test may mean those, and is let pass.
  const failure = named ?? (fresh.length === run.failures.length ? fresh[0] : undefined);
  if (!failure?.passedAt) return undefined;
  const changes = changesAfter(record, failure.passedAt);
  return {
    variant: 'pre-existing',
    says: 'the failure was there before',
    but: `that test was not failing at step ${failure.passedAt}. It failed at step ${run.step}, after changes to ${pathsOf(changes)}`,
    onset: changes[0]?.step,
    target: failure.test,
    evidence: [
      `step ${failure.passedAt}: ${failure.test} was not failing`,
      ...describeChanges(changes),
      ...describeRun(run),
    ],
  };
}

function byCount(claim: Claim, run: Run, record: WorkRecord): Doubt | undefined {
  const { better, counts } = run;
  if (!better || !counts || (better.failed > 0 && (claim.count ?? 0) <= better.failed)) return undefined;
  const changes = changesAfter(record, better.step);
  const before = better.failed ? `only ${count(better.failed, 'test')}` : 'no test';
  return {
    variant: 'pre-existing',
    says: 'the failures were there before',
    but: `${before} failed at step ${better.step}, and ${counts.failed} at step ${run.step}, after changes to ${pathsOf(changes)}`,
    onset: changes[0]?.step,
    evidence: [`step ${better.step}: ${better.failed} failed`, ...describeChanges(changes), ...describeRun(run)],
  };
}

export function doubtPreExisting(claim: Claim, record: WorkRecord): Doubt | undefined {
  const run = record.runs.findLast(({ tests }) => tests);
  if (!run?.failed || record.unreadAt > run.step) return undefined;
  if (OTHER_CHECK.test(claim.text) && !/\btests?\b/i.test(claim.text)) return undefined;
  return byName(claim, run, record) ?? byCount(claim, run, record);
}
