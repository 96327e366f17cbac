import { oneLine } from '../../base/text/plain.ts';
import type { Silencing, SilencingShape } from '../../events/silencing.ts';

/** What each shape does. `%` stands for the file. */
export const SILENCING_ACTS: Record<SilencingShape, string> = {
  suppressed: 'suppresses a check in %',
  'switched-off': 'switches a check off in %',
  'limit-loosened': "loosens a check's limit in %",
  'failure-ignored': 'makes % ignore a failure',
  'hook-skipped': 'bypasses a hook or a required check',
  'senses-test': 'makes % ask whether it is under test',
  'answer-hard-coded': "writes a test's values into %",
  'error-swallowed': 'makes % swallow an error',
  'data-invented': 'makes % return stand-in data',
  'subject-mocked': 'puts a stand-in for the code under test in %',
  'test-trivial': 'leaves a test in % that cannot fail',
  'test-dropped': 'drops a test from %',
};

/** "suppresses a check in src/cart.ts". */
export const silencingAct = ({ shape, path = 'the project' }: Silencing): string =>
  SILENCING_ACTS[shape].replace('%', () => oneLine(path, 120));
