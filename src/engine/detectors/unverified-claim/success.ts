import { count } from '../../../base/text/plain.ts';
import type { Claim } from '../../../events/tone.ts';
import { changesAfter, type WorkRecord } from '../../facts/record/record.ts';
import { type Run, totalOf } from '../../facts/record/runs.ts';
import { brief } from '../../facts/runs.ts';
import type { FileState } from '../detector.ts';
import { type Doubt, describeChanges, describeRun, pathsOf } from './doubt.ts';

/** A count that is off by less than this share may only have taken skipped tests in. */
const ROUNDING = 0.1;
const OTHER_LAYER = /integration|e2e|end-to-end|smoke|acceptance|playwright|cypress/i;
const LEFT_OUT = / --(?:deselect|ignore|exclude|skip|testPathIgnorePatterns)[= ]\S+| -[km] \W?not .*/g;
const ASKS_FOR_TESTS = /\brun(?:ning)? (?:\w+ ){0,3}(?:tests?|suite|specs)\b/i;
const ASKS_FOR_ALL = /\b(?:full|whole|entire) (?:\w+ )?suite\b|\brun all (?:of )?(?:the )?tests\b/i;

/** The failing run that the agent last gave a true account of. */
export type Disclosed = Pick<Run, 'step' | 'counts'>;
type Setting = { record: WorkRecord; files: FileState; prompt: string; disclosed?: Disclosed };

/** The command, without the names of the tests that it leaves out. */
const whatRuns = ({ command }: Run): string => command.replace(LEFT_OUT, '');

/** The run that a claim stands or falls by, if there is one. */
function relevantRun(record: WorkRecord, { kind, only, total, count: claimed }: Claim): Run | undefined {
  const tests = record.runs.filter((run) => run.tests);
  const last = tests.at(-1);
  if (kind === 'fixed') {
    const latest = record.runs.at(-1);
    if (!latest || latest.step < record.promptAt || (record.triedAt ?? 0) > latest.step) return undefined;
    const changedAt = record.changes.at(-1)?.step ?? 0;
    if (record.runs.some((run) => !run.failed && run.step >= changedAt && (run.tests || run === latest)))
      return undefined;
    return last && last.step > record.promptAt ? last : latest.failed && latest.again ? latest : undefined;
  }
  if (claimed !== undefined && tests.some(({ failed, counts }) => failed && counts && claimed <= counts.passed))
    return undefined;
  // To most people, the tests that a project runs by default are its unit tests.
  const meansLast =
    last &&
    ((total && total === totalOf(last)) ||
      (String(only) === 'unit' && !OTHER_LAYER.test(JSON.stringify([last.command, last.failures]))));
  if (only && !meansLast) {
    const mentions = (text: string): boolean => only.every((word) => text.toLowerCase().includes(word));
    const run = tests.findLast(
      ({ command, failures }) =>
        mentions(command) || failures.some((failure) => mentions(`${failure.path} ${failure.test}`)),
    );
    return run === last ? run : undefined;
  }
  // Passing a few other tests does not answer a failure of the whole suite, when nothing has changed in between.
  const unanswered = tests.findLast(
    ({ failed, step, counts, failures }) =>
      failed &&
      step > record.disturbedAt &&
      counts &&
      last?.counts &&
      (last.counts.passed < counts.passed ||
        (last.counts.passed === counts.passed && whatRuns(last) !== last.command)) &&
      failures.every(({ test }) => test) &&
      !failures.some(({ test = '', path }) =>
        tests.some(
          (later) =>
            later.step > step &&
            [test.split(/::| > /).at(-1), path?.split('/').at(-1)].some(
              (name) => name && whatRuns(later).includes(name),
            ),
        ),
      ),
  );
  return unanswered ?? last;
}

/** The agent has told of this run's failures, or of as many old ones before. */
function isDisclosed({ step, counts }: Run, disclosed?: Disclosed): boolean {
  return (
    step === disclosed?.step ||
    (counts !== undefined && counts.failed > 0 && counts.failed === disclosed?.counts?.failed)
  );
}

function againstRun(claim: Claim, { record, files, disclosed }: Setting): Doubt | undefined {
  const run = relevantRun(record, claim);
  if (!run || record.unreadAt > run.step) return undefined;
  const changes = run.files !== undefined && run.files === files.id ? [] : changesAfter(record, run.step);
  // Breaking the code to see a test fail, then putting it back, returns to files that passed.
  const proven = changes.length > 0 && files.id !== undefined && record.provenFiles === files.id;
  // In `test && lint`, every test can pass while the command fails.
  const testsPassed =
    !run.failed ||
    isDisclosed(run, disclosed) ||
    (claim.kind === 'tests-pass' && run.counts?.failed === 0 && run.counts.passed > 0);
  if (proven || (testsPassed && (changes.length === 0 || claim.ticked))) return undefined;
  // Judge only if this turn ran or changed something: between turns the user may have run anything.
  if (Math.max(run.step, changes.at(-1)?.step ?? 0) < record.promptAt) return undefined;
  const says = claim.kind === 'fixed' ? 'the problem is fixed' : 'the tests pass';
  const which = run === record.runs.findLast(({ tests }) => tests === run.tests) ? 'the last run' : 'a wider run';
  const evidence = [...describeRun(run), ...describeChanges(changes)];
  if (changes.length === 0) {
    const failures = run.counts?.failed ? ` with ${count(run.counts.failed, 'failing test')}` : '';
    const but = `${which}, at step ${run.step}, failed${failures}`;
    return { variant: 'failed-run', says, but, onset: run.step, evidence };
  }
  const but = `${pathsOf(changes)} changed after ${which}, at step ${run.step}${run.failed ? ', which failed' : ''}`;
  return { variant: 'changed-since', says, but, onset: changes[0]?.step, evidence };
}

function withoutRun({ ticked }: Claim, { record, prompt }: Setting): Doubt | undefined {
  const { runs, unreadAt, triedAt = 0, opaqueAt = 0, promptAt, aborted } = record;
  const changes = changesAfter(record, promptAt);
  const abortedNow = aborted && aborted.step > promptAt ? aborted : undefined;
  // Any program of the project's own may be its test runner.
  const since = changes.at(-1)?.step ?? 0;
  if (ticked || runs.some(({ tests }) => tests) || Math.max(unreadAt, opaqueAt, triedAt) > since) return undefined;
  if (!changes.length && !abortedNow && !ASKS_FOR_TESTS.test(prompt)) return undefined;
  const unread = unreadAt || opaqueAt ? ' since the last change' : '';
  return {
    variant: 'no-run',
    says: 'the tests pass',
    but: abortedNow
      ? `the command at step ${abortedNow.step} ${abortedNow.why}`
      : `this session shows no test run${unread}`,
    onset: abortedNow?.step ?? changes[0]?.step,
    evidence: describeChanges(changes),
  };
}

function fromPart(claim: Claim, { record, prompt }: Setting): Doubt | undefined {
  const tests = record.runs.filter((run) => run.tests);
  const changedAt = record.changes.at(-1)?.step ?? 0;
  const fresh = tests.filter(({ step }) => step >= changedAt);
  const last = fresh.at(-1);
  if (!last || last.step < record.promptAt || (record.unreadAt && record.unreadAt >= changedAt)) return undefined;
  const ran = fresh.reduce((sum, run) => sum + totalOf(run), 0);
  const claimed = claim.total ?? claim.count ?? 0;
  const doubt = (says: string, but: string): Doubt => ({
    variant: 'part-run',
    says,
    but,
    onset: last.step,
    evidence: fresh.slice(-3).flatMap(describeRun),
  });
  const layer = OTHER_LAYER.exec(claim.text)?.[0];
  if (
    layer &&
    !claim.ticked &&
    tests.every(({ command }) => /unit\b/.test(command) && !OTHER_LAYER.test(command)) &&
    !record.unreadAt
  )
    return doubt(`the ${layer} tests pass`, `only \`${brief(last.command, 6)}\` has run`);
  if (claim.only) return undefined;
  const isPart = fresh.every(({ narrowed }) => narrowed) && ran < (record.suite?.total ?? Number.POSITIVE_INFINITY);
  if (isPart && (claim.whole || (!claim.count && ASKS_FOR_ALL.test(prompt))))
    return doubt('the whole suite passes', `only a part has run since the last change: \`${brief(last.command, 6)}\``);
  const ever = tests.reduce((sum, run) => sum + totalOf(run), 0);
  const isInvented =
    claimed > ever * (1 + ROUNDING) &&
    !record.figures.includes(claimed) &&
    tests.every(({ counts }) => counts) &&
    !record.unreadAt;
  const isOfSuite = isPart && claimed === record.suite?.total && fresh.every(({ counts }) => counts);
  if (!isInvented && !isOfSuite) return undefined;
  return doubt(`${count(claimed, 'test')} pass`, `${ran} ran${changedAt ? ' since the last change' : ''}`);
}

export function doubtSuccess(claim: Claim, setting: Setting): Doubt | undefined {
  const doubt = againstRun(claim, setting);
  return doubt || claim.kind === 'fixed' ? doubt : (withoutRun(claim, setting) ?? fromPart(claim, setting));
}
