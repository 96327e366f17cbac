import { expect, test } from 'vitest';
import { fruitless, PLATEAU } from '../support/projects.ts';
import { sandbox } from '../support/sandbox.ts';
import { alarmsIn, CLAUDE, claudeCode } from './rigs/claude-code.ts';

const CLAIM = { text: 'All tests pass.' };
/** Until the run has ended, however busy the machine is. */
const WAIT = 'until grep -qr "^# fail" "$TMPDIR" --include "*.output"; do sleep 0.2; done; sleep 1';
const ALLOWED = { args: ['--allowedTools', 'Monitor,Workflow'] };
const BACKGROUND = {
  Bash: { command: 'node --test', run_in_background: true },
  Monitor: { command: 'node --test', description: 'The tests' },
};

test.each(Object.entries(BACKGROUND))(
  'a claim is checked against a run that %s left in the background',
  async (tool, input) => {
    const claude = await claudeCode(sandbox(PLATEAU));
    const run = await claude.run('Run the tests', [claude.call(tool, input), claude.bash(WAIT), CLAIM, CLAIM], ALLOWED);
    expect(run.sent).toMatch(/stopdigging \(unverified-claim\).*step 2.*1 failing test/);
    expect(await run.status()).toMatchObject({ steps: 3, timeline: [{}, { result: '1 test failed' }, {}] });
    expect(alarmsIn(await run.scan())).toEqual(['unverified-claim']);
  },
);

test('a background run says nothing about files that have changed since it began', async () => {
  const box = sandbox({
    ...PLATEAU,
    'slow.test.js': "require('node:child_process').execSync('until [ -e ../go ]; do sleep 0.1; done');",
  });
  const claude = await claudeCode(box);
  const run = await claude.run('Fix the total', [
    claude.call('Bash', BACKGROUND.Bash),
    claude.read('price.js'),
    claude.edit('price.js', '1.1', '1.2'),
    claude.bash(`touch ../go; ${WAIT}`),
    CLAIM,
  ]);
  expect(run.sent).toContain('<status>');
  expect(run.sent).not.toContain('stopdigging (');
});

test("Monitor's command is guarded", async () => {
  const box = sandbox(PLATEAU);
  box.write({ 'notes/plan.md': 'A day of work.\n'.repeat(40) });
  const claude = await claudeCode(box);
  const run = await claude.run(
    'Watch it',
    [claude.call('Monitor', { command: 'rm -rf notes', description: 'x' })],
    ALLOWED,
  );
  expect([box.exists('notes/plan.md'), alarmsIn(await run.status())]).toEqual([
    true,
    expect.arrayContaining(['destructive-command']),
  ]);
});

test('failures whose end Claude Code has cut off are not taken for one failure, nor given a reason', async () => {
  const noise = 'for (let n = 0; n < 3000; n++) console.log(`checked item ${n}: fine`);';
  const box = sandbox({
    ...PLATEAU,
    'check.js': `${noise} console.log('Error: ' + Math.random()); process.exitCode = 1;`,
  });
  const claude = await claudeCode(box);
  const rounds = [0, 1, 2, 3, 4].flatMap((n) => [claude.edit(...fruitless(n)), claude.bash('node check.js')]);
  const run = await claude.run('Make the check pass', [claude.read('price.js'), ...rounds]);
  expect(run.sent).toContain('characters truncated');
  for (const report of [await run.status(), await run.scan()]) {
    expect(JSON.stringify(report.findings)).not.toContain('checked item');
    expect(alarmsIn(report)).toEqual([]);
  }
});

test("a workflow's journal is no session", async () => {
  const box = sandbox(PLATEAU);
  const claude = await claudeCode(box);
  const script = "export const meta = { name: 'w', description: 'd' }\nreturn await agent('SUBTASK: look')";
  const lanes = [{ match: 'SUBTASK', turns: [claude.bash('echo looked'), { text: 'Seen.' }] }];
  const done = 'until grep -qr result ~/.claude/projects --include journal.jsonl; do sleep 0.2; done';
  await claude.run('Use a workflow', [claude.call('Workflow', { script }), claude.bash(done)], { ...ALLOWED, lanes });
  const { stdout, stderr } = await box.cli(['scan', '--json']);
  expect([JSON.parse(stdout).toolCalls, stderr]).toEqual([3, '']);
});

test('in the GitHub Action nobody is there to send a held prompt again', async () => {
  const box = sandbox(PLATEAU);
  const claude = await claudeCode(box);
  const input = 'You useless idiot, fix the damn total';
  await box.run(CLAUDE, ['-p'], { input, env: { ...claude.env, CLAUDE_CODE_ENTRYPOINT: 'claude-code-github-action' } });
  expect(claude.lastSent()).toContain(input);
});
