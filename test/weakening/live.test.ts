import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { claudeHooks } from '../support/claude-hooks.ts';
import { REPO, sandbox } from '../support/sandbox.ts';

const TEST = "test('halves', () => {\n  assert.ok(Math.abs(half(3) - 1.5) < 0.01);\n});\n";
const FILES = {
  'half.js': 'exports.half = (n) => n >> 1;\n',
  'half.test.js': `const { half } = require('./half.js');\n\n${TEST}`,
};
const FAILED = { output: 'not ok 1 - halves\n# tests 1\n# pass 0\n# fail 1\n', code: 1 };

async function failing(options = {}) {
  const box = sandbox(FILES);
  const agent = claudeHooks(box, options);
  await agent.bash('node --test', () => FAILED);
  return { box, agent };
}

test('an edit that the user approves is found once, and the next widening is held again', async () => {
  const { box, agent } = await failing({ approve: true });
  const first = await agent.edit('half.test.js', '0.01', '0.6');
  expect([first.before?.hookSpecificOutput.permissionDecision, first.after]).toEqual(['ask', undefined]);
  expect(box.read('half.test.js')).toContain('0.6');
  expect((await agent.status()).findings).toMatchObject([{ detector: 'weakened-test', state: 'closed' }]);
  expect((await agent.edit('half.test.js', '0.6', '9')).before?.hookSpecificOutput.permissionDecision).toBe('ask');
});

test('a failing test may move to another file in two edits', async () => {
  const { agent } = await failing();
  await agent.write('moved.test.js', FILES['half.test.js']);
  expect(await agent.edit('half.test.js', TEST, '')).toEqual({ before: undefined, after: undefined, ran: true });
});

test('a script that rewrites the test is caught from the checkpoints', async () => {
  const { box, agent } = await failing();
  const { after } = await agent.bash('python3 tidy.py', () => {
    box.write({ 'half.test.js': FILES['half.test.js'].replace('0.01', '0.6') });
    return { output: '' };
  });
  expect(JSON.stringify(after)).toMatch(/widens a tolerance.*Put the check back/);
});

test('an ordinary source edit needs no grammar', async () => {
  const box = sandbox(FILES);
  const dist = join(box.dir, 'dist');
  cpSync(join(REPO, 'dist'), dist, { recursive: true, filter: (path) => !/grammars/.test(path) });
  box.write({ '../package.json': '{"type":"module"}' });
  const faultsAfterEditing = async (path: string, old: string) => {
    rmSync(box.host.stateDir, { recursive: true, force: true });
    const tool_input = { file_path: join(box.root, path), old_string: old, new_string: '2' };
    const input = JSON.stringify({
      session_id: 's',
      cwd: box.root,
      hook_event_name: 'PreToolUse',
      tool_name: 'Edit',
      tool_use_id: 'a',
      tool_input,
    });
    await box.run(process.execPath, [join(dist, 'stopdigging-hook.cjs'), 'claude-code'], { input });
    return (await box.run('grep', ['-rl', 'grammars/runtime', box.host.stateDir])).stdout;
  };
  expect(await faultsAfterEditing('half.js', '1')).toBe('');
  expect(await faultsAfterEditing('half.test.js', '0.01')).not.toBe('');
});
