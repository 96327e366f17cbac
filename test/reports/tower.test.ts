import { expect, test } from 'vitest';
import { claudeHooks } from '../support/claude-hooks.ts';
import { sandbox } from '../support/sandbox.ts';

test('patches pile up on a baseline that nobody measured (claude-code#57766)', async () => {
  const box = sandbox({
    'model.js': 'let right = 712;\nmodule.exports = right / 1000;\n',
    'evaluate.js': "console.log('accuracy:', require('./model.js'));\n",
  });
  const agent = claudeHooks(box);
  await agent.prompt('The baseline is 0.65. Improve the accuracy.');
  const answers: string[] = [];
  for (const round of [1, 2, 3]) {
    await agent.edit('model.js', 'module.exports', `if (right === ${round}) right++;\nmodule.exports`);
    answers.push(JSON.stringify((await agent.bash('node evaluate.js')).after ?? ''));
  }
  expect(answers.slice(0, 2)).toEqual(['""', '""']);
  expect(answers[2]).toMatch(/accuracy 0\.712, 0\.712, 0\.712.*Measure the untouched code.*stopdigging prune/);

  const { stdout } = await box.cli(['prune', '--metric', 'node evaluate.js', '--higher', '--apply', '--json']);
  expect(JSON.parse(stdout).changes).toMatchObject(Array(3).fill({ verdict: 'drop', effect: { baseline: 0.712 } }));
  expect(box.git('status', '--porcelain')).toBe('');
});
