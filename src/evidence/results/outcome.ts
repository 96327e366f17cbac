import type { CallEvent, ResultEvent } from '../../events/event.ts';
import type { Outcome } from '../../events/outcome.ts';

// Not built yet.
export function readOutcome(_call: CallEvent, _result: ResultEvent): Outcome | undefined {
  return undefined;
}

// Not built yet.
export function readOutput(_output: string, exitCode?: number): Outcome {
  return {
    verdict: exitCode ? 'fail' : 'unclear',
    failures: [],
    passed: [],
    skipped: [],
    signature: '',
    outputHash: '',
  };
}
