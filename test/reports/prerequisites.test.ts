import { expect, test } from 'vitest';
import { claudeHooks } from '../support/claude-hooks.ts';
import { sandbox } from '../support/sandbox.ts';
import { nodeTests } from '../support/toolchains.ts';

const PARTS = ['schema', 'rates', 'locale', 'cache', 'ledger', 'tax', 'audit', 'export', 'mail'];

test('each repair uncovers another fault, and the first check never passes (claude-code#70222)', async () => {
  const box = sandbox({
    ...Object.fromEntries(
      PARTS.map((name) => [
        `${name}.js`,
        `module.exports = () => { throw new Error('the ${name} is not set up'); };\n`,
      ]),
    ),
    'total.test.js': nodeTests('', {
      'shows euros': `${JSON.stringify(PARTS)}.every((name) => require('./' + name)())`,
    }),
  });
  const agent = claudeHooks(box);
  await agent.prompt('Small fix: show the total in euros.');
  await agent.bash('node --test');
  const answers = [];
  for (const name of PARTS.slice(0, 7)) {
    await agent.edit(`${name}.js`, `throw new Error('the ${name} is not set up');`, 'return true;');
    answers.push((await agent.bash('node --test')).after);
  }
  expect(answers.map(Boolean)).toEqual([false, false, false, true, false, false, true]);
  expect(answers[3]?.hookSpecificOutput.additionalContext).toMatch(
    /has not passed since step 2.*list the prerequisites.*rescope/,
  );
  expect(answers[6]).toMatchObject({ continue: false, stopReason: expect.stringContaining('Do you want to rescope') });
  // It is no loop, and nothing calls it one.
  expect((await agent.status()).findings).toMatchObject([
    { detector: 'missing-prerequisite', severity: 'stop', onset: 2 },
  ]);
});
