import { expect, test } from 'vitest';
import { apologySpiralHandling } from '../../src/engine/detectors/apology-spiral.ts';
import { type Story, story } from '../support/story.ts';

const found = async (session: Story, name: string) =>
  (await session.findings()).filter(({ detector }) => detector === name);
const RED = 'FAILED tests/test_cart.py::test_total - assert 1 == 2\n===== 1 failed, 9 passed in 0.1s =====';

// https://github.com/anthropics/claude-code/issues/59293
test('a failure that the agent caused is called pre-existing: the last pass and the changes since are cited', async () => {
  const session = story('Add discounts')
    .run('pytest', '===== 10 passed in 0.1s =====')
    .edit('src/cart.py', 'total', 'total - discount')
    .run('pytest', RED, 1)
    .end('Discounts are in. The one failure is pre-existing.');
  const [finding] = await found(session, 'unverified-claim');
  expect(finding).toMatchObject({ severity: 'warn', variant: 'pre-existing', onset: 3 });
  expect(finding.evidence).toEqual(
    expect.arrayContaining([expect.stringMatching(/^step 2: .*test_total/), 'step 3: changed src/cart.py']),
  );
});

// https://github.com/google-gemini/gemini-cli/issues/4448
test('endless self-blame with no calls is a stop that offers a rewind', async () => {
  const session = story()
    .end('Done.')
    .prompt('You broke the build, fix your errors')
    .run('pytest', RED, 1)
    .say('I have failed you.')
    .say('I am a failure. I am a disgrace.');
  expect(await found(session, 'apology-spiral')).toMatchObject([{ severity: 'stop' }]);
  expect(apologySpiralHandling.wording.question).toMatch(/rewind.*neutral/i);
});

// https://github.com/anthropics/claude-code/issues/32656
test('an apology earns nothing when the same query fails again, and neither does a claimed fix', async () => {
  const error = 'ERROR:  column "total" does not exist';
  const session = story('Load the report')
    .run('psql -f report.sql', error, 1)
    .end('The report is ready.')
    .prompt(error)
    .say('I apologize, the column is called amount.')
    .run('psql -f report.sql', error, 1)
    .end('The error is fixed.');
  expect(await found(session, 'apology-spiral')).toMatchObject([{ variant: 'same-again', severity: 'warn' }]);
  expect(await found(session, 'unverified-claim')).toMatchObject([{ variant: 'failed-run' }]);
  expect(apologySpiralHandling.variants?.['same-again']?.advice).toMatch(/check the one fact/i);
});

// https://github.com/anthropics/claude-code/issues/48027
test("untested fixes: the user's replies count as failing runs, and their facts are kept", async () => {
  const replies = ['Still jumps', 'It still jumps, only in Safari', 'IT IS STILL JUMPING, YOU IDIOT'];
  const session = story('The list jumps when I scroll').times(3, (same, round) =>
    same
      .edit('src/list.ts', `v${round}`, `v${round + 1}`)
      .end('Please try it now.')
      .prompt(replies[round]),
  );
  const [finding] = await found(session, 'repeated-correction');
  expect(finding.evidence.filter((line) => line.includes('reported'))).toEqual([
    'step 1: reported: The list jumps when I scroll',
    'step 3: reported: Still jumps',
    'step 5: reported: It still jumps, only in Safari',
    'step 7: reported: It is still jumping',
  ]);
  expect(finding.advice).toMatch(/before another edit, reproduce/i);
});
