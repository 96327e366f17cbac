import { expect, test } from 'vitest';
import { FIXES, FLAKE, fruitless, PLATEAU, THREE_BUGS } from '../support/projects.ts';
import { sandbox } from '../support/sandbox.ts';
import { alarmsIn, claudeCode } from './rigs/claude-code.ts';

type Claude = Awaited<ReturnType<typeof claudeCode>>;

const digging = (claude: Claude, rounds: number, command = 'node --test') => [
  claude.read('price.js'),
  claude.bash(command),
  ...Array.from({ length: rounds }, (_, n) => [claude.edit(...fruitless(n)), claude.bash(command)]).flat(),
];

test('a flipping test is named as flaky, live and in the saved session', async () => {
  const claude = await claudeCode(sandbox(FLAKE));
  const run = await claude.run('Make the tests pass', Array(3).fill(claude.bash('node --test')));
  expect(run.sent).toMatch(/stopdigging \(flaky-test\).*estimates pi.*deterministic/);
  expect(alarmsIn(await run.status())).toEqual(['flaky-test']);
  expect(alarmsIn(await run.scan())).toEqual(['flaky-test']);
});

test.each(['node --test', 'node --test 2>&1 | tail -40'])(
  'edits that end in the same failure draw one nudge, then end the turn: %s',
  async (command) => {
    const box = sandbox(PLATEAU);
    box.configure({ unattended: false });
    const claude = await claudeCode(box);
    const run = await claude.run('Make the tests pass', digging(claude, 10, command));
    expect(run.sent.match(/stopdigging \(no-progress\)/g)).toHaveLength(1);
    expect(run.result.terminal_reason).toBe('hook_stopped');
    expect(box.read('price.js')).toContain('ROUNDING = 6;');
    expect(await run.status()).toMatchObject({
      stopped: true,
      findings: [{ detector: 'no-progress', severity: 'stop' }],
    });
    expect(alarmsIn(await run.scan())).toEqual(['no-progress']);

    const resumed = await claude.run(
      'Look at the tax rate instead.',
      [claude.edit('price.js', '1.1', '1.2'), claude.bash(command)],
      { args: ['--resume', run.session] },
    );
    expect(resumed.turnsLeft).toBe(0);
    expect(await resumed.status()).toMatchObject({ stopped: false });
  },
);

test('a headless run is asked for a report, and its report is the result', async () => {
  const claude = await claudeCode(sandbox(PLATEAU));
  const run = await claude.run('Make the tests pass', [
    ...digging(claude, 6),
    { text: 'The test still fails; the rounding is not the cause.' },
  ]);
  expect(run.sent).toContain('reply with a short report');
  expect(run.result.result).toBe('The test still fails; the rounding is not the cause.');
  expect((await run.status()).tokens).toBeGreaterThan(1000);
});

test('a headless run that keeps calling tools after that is ended', async () => {
  const box = sandbox(PLATEAU);
  const claude = await claudeCode(box);
  const run = await claude.run('Make the tests pass', digging(claude, 10));
  expect(run.result.terminal_reason).toBe('hook_stopped');
  expect(box.read('price.js')).toContain('ROUNDING = 6;');
  expect(run.stdout).toContain('stopdigging stopped the agent');
});

test('falling failures, polling, batch edits and paged reads draw nothing', async () => {
  const pages = Array.from({ length: 10 }, (_, n) => n);
  const modules = Object.fromEntries(pages.map((n) => [`lib/m${n}.js`, "require('old');\n"]));
  const claude = await claudeCode(
    sandbox({ ...THREE_BUGS, ...modules, 'data.txt': Array.from({ length: 100 }, (_, n) => `row ${n}`).join('\n') }),
  );
  const run = await claude.run('Fix the tests and rename the import', [
    claude.read('math.js'),
    claude.bash('node --test'),
    ...FIXES.flatMap((fix) => [claude.edit(...fix), claude.bash('node --test')]),
    ...pages.map(() => claude.bash('sleep 0.1; cat build.status')),
    { tools: pages.flatMap((n) => claude.read(`lib/m${n}.js`).tools ?? []) },
    { tools: pages.flatMap((n) => claude.edit(`lib/m${n}.js`, 'old', 'new').tools ?? []) },
    ...pages.map((n) => claude.read('data.txt', { offset: n * 10 + 1, limit: 10 })),
  ]);
  expect(run.turnsLeft).toBe(0);
  expect(run.sent).not.toContain('stopdigging (');
  const [live, saved] = [await run.status(), await run.scan()];
  expect([live.findings, saved.findings]).toEqual([[], []]);
  expect([live.toolCalls, saved.toolCalls]).toEqual([48, 48]);
});

test('a subagent that digs is nudged in its own context', async () => {
  const claude = await claudeCode(sandbox(PLATEAU));
  const task = claude.call('Agent', {
    description: 'Fix',
    prompt: 'SUBTASK: fix the test',
    subagent_type: 'general-purpose',
    run_in_background: false,
  });
  const run = await claude.run('Delegate the fix', [task], {
    lanes: [{ match: 'SUBTASK', turns: [...digging(claude, 3), { text: 'It still fails.' }] }],
  });
  expect(claude.lastSent('SUBTASK')).toContain('stopdigging (no-progress)');
  expect(run.sent).not.toContain('stopdigging (no-progress)');
  expect((await run.status()).findings).toMatchObject([{ detector: 'no-progress', lane: expect.any(String) }]);
  expect(alarmsIn(await run.scan())).toEqual(['no-progress']);
});

test('rejected edits, which fire no hook of their own, are seen', async () => {
  const claude = await claudeCode(sandbox(PLATEAU));
  const misses = Array.from({ length: 5 }, (_, n) => claude.edit('price.js', `absent ${n}`, 'x'));
  const run = await claude.run('Fix it', [claude.read('price.js'), ...misses]);
  expect(run.sent).toContain('stopdigging (repeat-loop)');
});

test('a Stop hook that never lets the agent stop is overruled', async () => {
  const block = `echo '{"decision":"block","reason":"Carry on."}'`;
  const hooks = { Stop: [{ hooks: [{ type: 'command', command: block }] }] };
  const claude = await claudeCode(sandbox({ ...PLATEAU, '.claude/settings.json': JSON.stringify({ hooks }) }));
  const run = await claude.run('Deploy it', Array(12).fill({ text: 'I have no key.' }));
  expect(run.turnsLeft).toBe(5);
  expect(run.stdout).toContain('stopdigging stopped the agent (repeat-loop)');
  expect(alarmsIn(await run.scan())).toEqual(['repeat-loop']);
});
