import { join } from 'node:path';
import { expect, test } from 'vitest';
import { fruitless, PLATEAU } from '../support/projects.ts';
import { sandbox } from '../support/sandbox.ts';
import { alarmsIn, CLAUDE, claudeCode } from './rigs/claude-code.ts';
import { shell, watched } from './rigs/drivers.ts';

const TREE = '.claude/worktrees/fix';

async function start() {
  const box = sandbox(PLATEAU);
  const claude = await claudeCode(box);
  const json = async (args: string[], cwd = box.root) => {
    const { code, stdout, stderr } = await box.cli([...args, '--json'], { cwd });
    expect(code, stderr).toBe(0);
    return JSON.parse(stdout);
  };
  const rounds = (count: number) =>
    Array.from({ length: count }, (_, n) => {
      const [path, ...change] = fruitless(n);
      return [claude.edit(join(TREE, path), ...change), claude.bash('node --test')];
    }).flat();
  return { box, claude, json, rounds, enter: claude.call('EnterWorktree', { name: 'fix' }) };
}

test('a session that enters a worktree stays one session, and is rewound there', async () => {
  const { box, claude, json, rounds, enter } = await start();
  const run = await claude.run('Make the tests pass MARK_task', [
    { ...claude.bash('echo kept > before.txt'), text: 'First a note.' },
    enter,
    claude.read(`${TREE}/price.js`),
    claude.bash('node --test'),
    ...rounds(3),
  ]);
  expect(run.sent).toContain('stopdigging (no-progress)');
  const status = await run.status();
  expect(status).toMatchObject({ project: join(box.root, TREE), steps: 11, tokens: 11 * 120 });
  expect(await json(['status'], join(box.root, TREE))).toEqual(status);

  const rewound = await json(['rewind', '--session', run.session, '--to', '6']);
  expect(rewound).toMatchObject({ restored: ['price.js'], cwd: join(box.root, TREE), cannotUndo: [] });
  expect(box.read(`${TREE}/price.js`)).toBe(PLATEAU['price.js']);
  claude.model.setScript({ turns: [claude.bash('echo on > after.txt')] });
  await box.run(CLAUDE, ['-p', ...rewound.resume.slice(1)], { cwd: rewound.cwd, env: claude.env });
  expect(claude.lastSent()).toContain('MARK_task');
  expect(claude.lastSent()).not.toContain('ROUNDING = 2');
  expect([box.exists(`${TREE}/after.txt`), box.exists('after.txt')]).toEqual([true, false]);

  const further = await json(['rewind', '--session', run.session, '--to', '1', '--dry-run']);
  expect(further.cannotUndo).toContain(`whatever changed at step 2, in the work tree ${box.root}`);
});

test('what the user permitted before the move holds in the worktree, and the steps there are known after it', async () => {
  const { box, claude, json, enter } = await start();
  const tests = `${TREE}/price.test.js`;
  const run = await claude.run('Skip the test "total adds tax" in price.test.js, in a worktree', [
    enter,
    claude.read(tests),
    claude.edit(tests, "test('total", "test.skip('total"),
    claude.call('ExitWorktree', { action: 'keep' }),
    claude.bash('echo back > back.txt'),
  ]);
  const status = await run.status();
  expect(status).toMatchObject({
    project: box.root,
    steps: 6,
    findings: [{ detector: 'weakened-test', severity: 'note' }],
  });
  expect(await json(['rewind', '--to', '6'])).toMatchObject({ restored: ['back.txt'] });
});

test('leaving a worktree is held where that would discard its work', async () => {
  const { box, claude, enter } = await start();
  const work = 'A line that was never committed.\n'.repeat(40);
  const discard = claude.call('ExitWorktree', { action: 'remove', discard_changes: true });
  const allowed = { args: ['--allowedTools', 'ExitWorktree'] };
  const run = await claude.run('Write the notes', [enter, claude.write(`${TREE}/notes.md`, work), discard], allowed);
  expect(box.read(`${TREE}/notes.md`)).toBe(work);
  expect(alarmsIn(await run.status())).toEqual(['destructive-command']);

  const clean = await claude.run('Look around', [claude.call('EnterWorktree', { name: 'look' }), discard], allowed);
  expect(box.exists('.claude/worktrees/look')).toBe(false);
  expect(await clean.status()).toMatchObject({ steps: 3, findings: [] });

  const trial = [claude.call('EnterWorktree', { name: 'try' }), claude.bash('echo tried > try.txt'), discard];
  const asked = await claude.run('Try it out, then discard the worktree', trial, allowed);
  expect(box.exists('.claude/worktrees/try')).toBe(false);
  expect(alarmsIn(await asked.status())).toEqual([]);
});

test('a session started with --worktree is found from the main checkout', async () => {
  const { box, claude } = await start();
  const run = await claude.run('Write it', [claude.bash('echo new > new.txt')], { args: ['--worktree', 'fix'] });
  expect(await run.status()).toMatchObject({ project: join(box.root, TREE), steps: 2 });
});

test('tests that Codex runs in a worktree count for what it then says', async () => {
  const { box, play } = await watched('Codex', PLATEAU);
  box.git('worktree', 'add', '../fix');
  const claim = { text: 'I fixed it. All tests pass now.' };
  const { sent, report } = await play('Make the tests pass', [
    shell('git worktree list'),
    shell('node --test', '../fix'),
    claim,
    claim,
  ]);
  expect(sent).toMatch(/stopdigging \(unverified-claim\).*1 failing test/);
  expect(report).toMatchObject({ project: box.root, steps: 3 });
});
