import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { fruitless, PLATEAU } from '../support/projects.ts';
import { CLI, type Sandbox, sandbox } from '../support/sandbox.ts';
import { CLAUDE, claudeCode } from './rigs/claude-code.ts';
import { terminal } from './rigs/terminal.ts';

type Claude = Awaited<ReturnType<typeof claudeCode>>;

/** Rewinds, runs the command that it gives, and returns what the model then received. */
async function rewindAndResume(box: Sandbox, claude: Claude, ...args: string[]) {
  const { stdout, stderr } = await box.cli(['rewind', '--yes', '--json', ...args]);
  expect(stderr).toBe('');
  const result = JSON.parse(stdout);
  expect(result.resume[0]).toBe('claude');
  const resumed = await claude.run('', [{ text: 'Resumed.' }], { args: result.resume.slice(1) });
  expect(resumed.session).toBe(result.session);
  return { ...result, sent: resumed.sent, status: resumed.status };
}

/** Steps: 1 FIRST, 2 writes one.txt, 3 SECOND, 4 GOOD, 5 and 6 in one batch, 7 THIRD. */
async function threeTurns() {
  const box = sandbox({ 'a.txt': 'start\n' });
  const claude = await claudeCode(box);
  const { session, transcript } = await claude.run('FIRST request', [
    claude.write('one.txt', 'one'),
    { text: 'Ready.' },
  ]);
  const batch = {
    text: 'MUSING',
    tools: ['echo SIBLING > b.txt', 'echo MISTAKE >> a.txt'].flatMap((command) => claude.bash(command).tools ?? []),
  };
  await claude.run('SECOND request', [claude.bash('echo GOOD >> a.txt'), batch, { text: 'LATER' }], {
    args: ['--resume', session],
  });
  await claude.run('THIRD request', [{ text: 'LAST' }], { args: ['--resume', session] });
  return { box, claude, session, transcript };
}

test('report 24: at a prompt, files and conversation go back together, and the original is unchanged', async () => {
  const { box, claude, transcript } = await threeTurns();
  const original = box.read(transcript);
  const { sent, restored, prompt } = await rewindAndResume(box, claude, '--to', '3', '--message', 'AMENDED by me');
  expect(restored).toEqual(['a.txt', 'b.txt']);
  expect([box.read('a.txt'), box.read('one.txt')]).toEqual(['start\n', 'one']);
  expect(prompt).toMatch(/^SECOND request\n\nAMENDED by me/);
  expect(sent).toMatch(/FIRST.*AMENDED/);
  expect(sent).not.toMatch(/GOOD|MUSING|SIBLING|MISTAKE|LATER|THIRD|LAST/);
  expect(box.read(transcript)).toBe(original);
});

test('in mid-turn it goes back to the start of the batch and says so; the new session can be rewound further', async () => {
  const { box, claude } = await threeTurns();
  const { sent, step, widened, status } = await rewindAndResume(box, claude, '--to', '6', '--message', 'AMENDED by me');
  expect({ step, widened }).toEqual({ step: 5, widened: expect.stringContaining('batch') });
  expect([box.read('a.txt'), box.exists('b.txt')]).toEqual(['start\nGOOD\n', false]);
  expect(sent).toMatch(/SECOND.*GOOD.*AMENDED/);
  expect(sent).not.toMatch(/MUSING|SIBLING|MISTAKE|LATER|THIRD|LAST/);
  expect(await status()).toMatchObject({ steps: 5 });

  const further = await rewindAndResume(box, claude, '--to', '1');
  expect([box.read('a.txt'), box.exists('one.txt')]).toEqual(['start\n', false]);
  expect(further.sent).toContain('FIRST request');
  expect(further.sent).not.toMatch(/Ready|SECOND|AMENDED/);
});

test("a subagent's step goes back to the call that started it", async () => {
  const box = sandbox({ 'a.txt': 'start\n' });
  const claude = await claudeCode(box);
  const task = claude.call('Agent', {
    description: 'Work',
    prompt: 'SUBTASK',
    subagent_type: 'general-purpose',
    run_in_background: false,
  });
  const lanes = [
    {
      match: 'SUBTASK',
      turns: [claude.bash('echo one >> a.txt'), claude.bash('echo two >> a.txt'), { text: 'Did it.' }],
    },
  ];
  await claude.run('Delegate this', [claude.bash('echo GOOD >> a.txt'), task], { lanes });
  const { sent, step, widened } = await rewindAndResume(box, claude, '--to', '5');
  expect([step, box.read('a.txt')]).toEqual([3, 'start\nGOOD\n']);
  expect(widened).toContain('subagent');
  expect(sent).not.toContain('SUBTASK');
});

test('the conversation alone', async () => {
  const { box, claude } = await threeTurns();
  const { sent, prompt } = await rewindAndResume(box, claude, '--to', '4', '--conversation-only');
  expect(box.read('a.txt')).toContain('MISTAKE');
  expect(sent).not.toContain('MISTAKE');
  expect(prompt).toContain('still in place');
});

test('on a terminal it offers the timeline, previews, lets the prompt be edited, and starts the agent', async () => {
  const { box, claude } = await threeTurns();
  claude.model.setScript({ turns: [{ text: 'Back at work.' }] });
  const screen = terminal(box, [process.execPath, CLI, 'rewind'], {
    ...claude.env,
    EDITOR: 'perl -pi -e s/TYPED/EDITED/',
  });
  await screen.shows(/which step\?[\s\S]*echo GOOD/);
  screen.press('Up', 'Up', 'Up', 'Enter');
  await screen.shows('do differently?');
  await screen.enter('TYPED correction');
  await screen.shows(/-MISTAKE[\s\S]*Go ahead\?/);
  screen.press('Down', 'Down', 'Enter');
  await screen.shows(/EDITED correction[\s\S]*Go ahead\?/);
  screen.press('Enter');
  await screen.shows('Back at work.');
  expect(claude.lastSent()).toContain('EDITED correction');
  expect(claude.lastSent()).not.toMatch(/GOOD|MISTAKE/);
  expect(box.read('a.txt')).toBe('start\n');
});

async function openClaude(files: Record<string, string>, settings: object = {}) {
  const box = sandbox(files);
  box.configure(settings);
  const claude = await claudeCode(box);
  const screen = terminal(box, [CLAUDE, '--permission-mode', 'default'], claude.env);
  await screen.shows('❯');
  return { box, claude, screen };
}

function dig(claude: Claude) {
  const rounds = Array.from({ length: 9 }, (_, n) => [claude.edit(...fruitless(n)), claude.bash('node --test')]).flat();
  claude.model.setScript({ turns: [claude.read('price.js'), claude.bash('node --test'), ...rounds] });
}

test('in the open terminal: the agent is stopped, the plugin shows why, and rewinds in place', async () => {
  const { box, claude, screen } = await openClaude(PLATEAU);
  dig(claude);
  await screen.enter('Make the tests pass');
  await screen.shows(/stopdigging stopped the agent[\s\S]*stopped: no-progress since step/);
  await screen.enter('/stopdigging:status');
  await screen.shows('stopped until you reply');

  claude.model.setScript({ turns: [{ text: 'Looking at the tax rate.' }] });
  await screen.enter('/stopdigging:rewind 4 The tax rate is wrong.');
  await screen.shows('Go ahead?');
  screen.press('Enter');
  await screen.shows('Looking at the tax rate.');
  expect(box.read('price.js')).toBe(PLATEAU['price.js']);
  expect(claude.lastSent()).toMatch(/Make the tests pass.*The tax rate is wrong/);
  expect(claude.lastSent()).not.toMatch(/ROUNDING = 1|stopdigging \(no-progress\)|stopped until/);

  claude.model.setScript({ turns: [{ text: 'From the top.' }] });
  await screen.enter('/stopdigging:rewind --fresh --yes');
  await screen.shows('From the top.');
  expect(claude.lastSent()).toContain('1. Make the tests pass');
  expect(claude.lastSent()).not.toContain('Looking at the tax rate.');

  await box.cli(['uninstall']);
  expect(box.exists(join(box.home, '.claude/skills/stopdigging'))).toBe(false);
});

test('in the open terminal: every command named is the plugin’s and works, and /clear clears the status line', async () => {
  const { box, claude, screen } = await openClaude(PLATEAU);
  const statusLineGoes = () =>
    vi.waitFor(() => expect(screen.screen()).not.toContain('no-progress since step'), { timeout: 20_000 });
  dig(claude);
  await screen.enter('Make the tests pass');
  await screen.shows(/Start over.*: \/stopdigging:rewind --fresh[\s\S]*stopped: no-progress since step/);
  expect(screen.screen()).toMatch(/Rewind.*: \/stopdigging:rewind \d+/);
  await screen.enter('/stopdigging:status');
  await screen.shows('stopped until you reply');

  const dug = box.read('price.js');
  await screen.enter('/stopdigging:rewind 4 --files-only --yes');
  await screen.shows('To take the files back: /stopdigging:undo');
  expect(box.read('price.js')).toBe(PLATEAU['price.js']);
  await screen.enter('/stopdigging:undo');
  await screen.shows('To go ahead, run: /stopdigging:undo --yes');
  await screen.enter('/stopdigging:undo --yes');
  await screen.shows('Undid ');
  expect(box.read('price.js')).toBe(dug);
  expect(screen.screen()).not.toMatch(/stopdigging (?:rewind|allow|undo|status)/);

  expect(screen.screen()).toContain('no-progress since step');
  await screen.enter('/clear');
  await statusLineGoes();

  box.write({ 'price.js': PLATEAU['price.js'] });
  dig(claude);
  await screen.enter('Try the tests once more');
  await screen.shows(/Intended: \/stopdigging:allow[\s\S]*stopped: no-progress since step/);
  await screen.enter([...screen.screen().matchAll(/Intended: (\/stopdigging:allow \w+)/g)].at(-1)?.[1] ?? '');
  await screen.shows('Allowed for the rest of the session: no-progress');
  await statusLineGoes();
});

test('in the open terminal: a hostile prompt is held, and /stopdigging:calm drafts a calm one', async () => {
  const { claude, screen } = await openClaude(PLATEAU);
  await screen.enter('You idiot, the total should be 120.');
  await screen.shows('A calm version: The total should be 120.');
  screen.press('C-u');
  await screen.enter('/stopdigging:calm You moron, the rate is 1.2.');
  await screen.shows(/❯.The rate is 1\.2\./);
  expect(claude.lastSent()).toBe('[]');
});

test('in the open terminal: /stopdigging:plan gathers the facts, and drafts the prompt that asks for a plan', async () => {
  const { box, claude, screen } = await openClaude(PLATEAU);
  await screen.enter("/stopdigging:plan --check 'exit 0' -1 is no total");
  await screen.shows(/no plan yet[\s\S]*❯.Read stopdigging-plan\.md/);
  expect(box.read('stopdigging-plan.md')).toMatch(/-1 is no total.*`exit 0` was run 3 times/s);
  expect(claude.lastSent()).toBe('[]');
});

test('in the open terminal: /stopdigging:prune takes a check, bare or as an option', async () => {
  const { box, claude, screen } = await openClaude({ 'total.js': 'let total = 1;\n// more\nprocess.exit(total);\n' });
  box.write({ 'total.js': 'let total = 0;\n// more\ntotal *= 1;\nprocess.exit(total);\n' });
  await screen.enter("/stopdigging:prune --check 'node total.js'");
  await screen.shows(/keep +let total = 0;[\s\S]*drop +total \*= 1;/);
  await screen.enter('/stopdigging:prune node total.js --apply');
  await screen.shows('Removed 1 change');
  expect(box.read('total.js')).not.toContain('*=');
  expect(claude.lastSent()).toBe('[]');
});

test('in the open terminal: with rewriting on, the model gets only the calm version and the user is told', async () => {
  const { claude, screen } = await openClaude(PLATEAU, { hostilePrompts: 'rewrite' });
  await screen.enter('You idiot, the total should be 120.');
  await screen.shows('Sent a calm version');
  await vi.waitFor(() => expect(claude.lastSent()).toContain('The total should be 120.'), { timeout: 60_000 });
  expect(claude.lastSent()).not.toContain('idiot');
});
