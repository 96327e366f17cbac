import { expect, test } from 'vitest';
import { claudeHooks } from '../support/claude-hooks.ts';
import { sandbox } from '../support/sandbox.ts';

test('a live session is nudged with its flat series, and prune cuts the steps that it names', async () => {
  const model = 'let score = 50;\n// more\nmodule.exports = score;\n';
  const box = sandbox({ 'model.js': model, 'bench.js': "console.log('score:', require('./model.js'));\n" });
  const agent = claudeHooks(box);
  await agent.prompt('Improve the score');
  await agent.bash('node bench.js');
  const said = [];
  for (const line of ['score += 20;', 'const cache = {};', 'const depth = 3;', 'score *= 1;']) {
    await agent.edit('model.js', '// more', `${line}\n// more`);
    said.push((await agent.bash('node bench.js')).after?.hookSpecificOutput?.additionalContext);
  }
  expect(said).toEqual([undefined, undefined, undefined, expect.stringMatching(/score 70, 70, 70, 70.*prune/s)]);

  await box.cli(['prune', '--metric', 'node bench.js', '--higher', '--apply']);
  expect(box.read('model.js')).toBe(model.replace('// more', 'score += 20;\n// more'));
});
