import { shortId } from '../../base/text/hash.ts';
import { listed, oneLine } from '../../base/text/plain.ts';
import type { Finding, Severity } from '../../events/finding.ts';
import type { Failure } from '../../events/outcome.ts';
import { findTest } from '../../evidence/code/find-test.ts';
import type { CodeGraph } from '../../evidence/code/graph.ts';
import type { Orphan } from './removed.ts';

const VERDICTS = {
  'fails-in-original-form': [
    'warn',
    'fails in its original form on the new code. With the changed tests and settings, that failure is gone.',
  ],
  'failure-hidden': [
    'warn',
    'already failed at the base, and in its original form it still fails. The change to the tests or settings hides the failure; the code does not fix it.',
  ],
  'sometimes-fails': [
    'warn',
    'fails on some runs in its original form, and the change touched that test or its settings.',
  ],
  broken: ['warn', 'did not fail at the base and fails on the new code, in its original and its present form alike.'],
  'already-failing': [
    'note',
    'already failed at the base and still fails openly. The change neither caused nor hid that.',
  ],
  unsteady: [
    'note',
    'both passed and failed on the same files, and the change left its file alone. Measure it with: stopdigging flaky',
  ],
} satisfies Record<string, [Severity, string]>;

export type Verdict = keyof typeof VERDICTS;

export async function failureFinding(
  verdict: Verdict,
  failure: Failure,
  graph: CodeGraph,
  restored: readonly string[],
): Promise<Finding> {
  const [severity, fact] = VERDICTS[verdict];
  const definition = await findTest(graph, failure);
  const path = definition?.path ?? failure.path;
  const subject = failure.test ? `"${oneLine(failure.test, 160)}"` : 'The test command';
  const relevant = restored.toSorted((a, b) => Number(b === path) - Number(a === path));
  return {
    id: shortId(`verify ${failure.test} ${path}`),
    detector: verdict === 'unsteady' ? 'flaky-test' : 'weakened-test',
    severity,
    variant: verdict,
    target: failure.test ?? path,
    message: `${subject} ${fact}`,
    path,
    line: definition?.kind === 'test' ? definition.line : failure.line,
    evidence: [
      ...(failure.reason ? [`Failed with: ${oneLine(failure.reason, 280)}`] : []),
      ...(severity === 'warn' && relevant.length ? [`Put back as at the base: ${listed(relevant, 5)}`] : []),
    ],
  };
}

export function orphanFinding({ test, uses, stillExists }: Orphan): Finding {
  const name = `"${oneLine(test.name, 160)}"`;
  return {
    id: shortId(`verify ${test.name} ${test.path}`),
    detector: 'weakened-test',
    severity: 'note',
    variant: stillExists ? 'interface-changed' : 'removed-with-feature',
    target: test.name,
    message: stillExists
      ? `${name} could not be checked: its original form uses ${uses.name}, which was renamed or removed.`
      : `${name} was removed together with ${uses.name}, the code that it tested.`,
    path: test.path,
    line: test.line,
    evidence: [`At the base, ${uses.name} was at ${uses.path}:${uses.line}`],
  };
}
