import { chmodSync, cpSync, lstatSync, mkdirSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Placement } from '../src/agents/install/installer.ts';
import { place, standing, unplace } from '../src/agents/install/placing.ts';
import { REPO, type Sandbox, sandbox } from './support/sandbox.ts';

const settingsOf = (box: Sandbox) => join(box.home, '.claude/settings.json');
const init = (box: Sandbox, ...more: string[]) => box.cli(['init', '--agent', 'claude-code', '--yes', ...more]);
const THEIRS = { hooks: [{ type: 'command', command: 'stopdigging diff || notify' }] };

test.each([
  ['other settings and hooks', JSON.stringify({ model: 'x', hooks: { Stop: [THEIRS], PreToolUse: [] } }, null, 4)],
  ['one line', '{"model":"x"}'],
  ['an empty hooks key', '{\n  "hooks": {}\n}\n'],
  ['comments and a trailing comma', '{\n\t// mine\n\t"model": "x", // why\n}\n'],
  ['a byte order mark and CRLF', '\uFEFF{\r\n  "model": "x"\r\n}\r\n'],
])('init keeps %s, can run twice, and uninstall gives the same bytes back', async (_, original) => {
  const box = sandbox();
  box.write({ [settingsOf(box)]: original });
  expect(await init(box)).toMatchObject({ code: 0, stdout: expect.stringContaining(settingsOf(box)) });
  const installed = box.read(settingsOf(box));
  expect(installed).toContain('PostToolBatch');
  expect((await init(box)).stdout).toContain('nothing to change');
  expect(box.read(settingsOf(box))).toBe(installed);
  expect(await box.cli(['doctor'])).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('a test call was journalled and checkpointed'),
  });
  await box.cli(['uninstall']);
  expect(box.read(settingsOf(box))).toBe(original);
});

test('placing and removing is the identity on any settings', () => {
  const placement: Placement = {
    kind: 'item',
    path: '',
    at: ['hooks', 'Stop'],
    value: { hooks: [{ command: 'stopdigging-hook' }] },
    label: '',
  };
  const settings = fc.record(
    {
      other: fc.jsonValue(),
      hooks: fc.record({ Stop: fc.array(fc.jsonValue()), More: fc.jsonValue() }, { requiredKeys: [] }),
    },
    { requiredKeys: [] },
  );
  fc.assert(
    fc.property(settings, fc.constantFrom(0, 2, '\t'), (value, indent) => {
      const draft = { text: JSON.stringify(value, null, indent), created: new Set<string>() };
      place(draft, placement);
      expect(standing(draft.text, placement)).toBe('present');
      expect(JSON.parse(draft.text).hooks.Stop).toHaveLength((value.hooks?.Stop?.length ?? 0) + 1);
      unplace(draft, placement, true);
      expect(draft.text).toBe(JSON.stringify(value, null, indent));
    }),
  );
});

test('what the user added since init survives uninstall, even inside our own group', async () => {
  const box = sandbox();
  await init(box);
  const settings = JSON.parse(box.read(settingsOf(box)));
  settings.hooks.Stop[0].hooks.push(THEIRS.hooks[0]);
  box.write({ [settingsOf(box)]: JSON.stringify({ ...settings, theme: 'dark' }) });
  await box.cli(['uninstall']);
  expect(JSON.parse(box.read(settingsOf(box)))).toEqual({ hooks: { Stop: [THEIRS] }, theme: 'dark' });
});

test('uninstall reaches project installs from anywhere, and --purge leaves nothing', async () => {
  const box = sandbox();
  await init(box, '--project');
  expect([box.exists('.claude/settings.json'), box.exists(settingsOf(box))]).toEqual([true, false]);
  await init(box);
  expect(await box.cli(['uninstall', '--purge'], { cwd: box.home })).toMatchObject({ code: 0 });
  expect(['.claude', join(box.home, '.claude'), box.host.stateDir].filter(box.exists)).toEqual([]);
});

test('without --yes and without a terminal, init shows its plan and changes nothing', async () => {
  const box = sandbox();
  expect(await box.cli(['init', '--agent', 'claude-code'])).toMatchObject({
    code: 2,
    stdout: expect.stringContaining('PreToolUse'),
    stderr: expect.stringContaining('--yes'),
  });
  expect(box.exists(settingsOf(box))).toBe(false);
});

test.each([
  ['{\n  "model": \n}', 'line 3'],
  ['{"hooks": []}', '"hooks" should be a JSON object'],
  ['[]', 'should be a JSON object'],
])('settings that cannot take hooks are left alone: %j', async (text, cause) => {
  const box = sandbox();
  box.write({ [settingsOf(box)]: text });
  const { code, stderr } = await init(box);
  expect([code, box.read(settingsOf(box))]).toEqual([2, text]);
  for (const part of [settingsOf(box), cause]) expect(stderr).toContain(part);
});

test('a linked settings file stays a link and keeps its permissions; CLAUDE_CONFIG_DIR is honoured', async () => {
  const box = sandbox({ 'dotfiles.json': '{}' });
  const dir = join(box.home, 'elsewhere');
  mkdirSync(dir);
  chmodSync(join(box.root, 'dotfiles.json'), 0o600);
  symlinkSync(join(box.root, 'dotfiles.json'), join(dir, 'settings.json'));
  await box.cli(['init', '--agent', 'claude-code', '--yes'], { env: { CLAUDE_CONFIG_DIR: dir } });
  expect(lstatSync(join(dir, 'settings.json')).isSymbolicLink()).toBe(true);
  expect([
    box.read('dotfiles.json').includes('PreToolUse'),
    statSync(join(box.root, 'dotfiles.json')).mode & 0o777,
  ]).toEqual([true, 0o600]);
});

test('hooks that outlive their copy of stopdigging are silent; doctor says so, and init mends them', async () => {
  const box = sandbox();
  const copy = join(box.dir, "an old côpy's dist");
  cpSync(join(REPO, 'dist'), copy, { recursive: true });
  box.write({ [join(copy, 'package.json')]: '{"type":"module"}' });
  await box.run(process.execPath, [join(copy, 'cli.js'), 'init', '--agent', 'claude-code', '--yes']);
  expect(await box.run(process.execPath, [join(copy, 'cli.js'), 'doctor'])).toMatchObject({ code: 0 });
  rmSync(copy, { recursive: true });
  const hooks = () => JSON.parse(box.read(settingsOf(box))).hooks.Stop;
  expect(await box.run('sh', ['-c', hooks()[0].hooks[0].command], { input: '{}' })).toEqual({
    code: 0,
    stdout: '',
    stderr: '',
  });
  expect(await box.cli(['doctor'])).toMatchObject({ code: 2, stderr: expect.stringContaining('stopdigging init') });
  await init(box);
  expect(hooks()).toHaveLength(1);
  expect(await box.cli(['doctor'])).toMatchObject({ code: 0 });
});

test('doctor fails with no hooks, and where the project disables them', async () => {
  const box = sandbox({ '.claude/settings.local.json': '{"disableAllHooks": true}' });
  expect(await box.cli(['doctor'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('No hooks are installed'),
  });
  await init(box);
  expect(await box.cli(['doctor'])).toMatchObject({ code: 2, stderr: expect.stringContaining('disableAllHooks') });
});

test("a newer release's record of its installs is refused by name, and left alone", async () => {
  const box = sandbox();
  const [path, text] = [join(box.host.stateDir, 'installs.json'), '{"version":2,"installs":[]}'];
  box.write({ [path]: text });
  expect(await box.cli(['init', '--agent', 'codex', '--yes'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('installs.json was written by a newer stopdigging'),
  });
  expect([box.read(path), box.exists(join(box.home, '.codex'))]).toEqual([text, false]);
});

test('scan suggests init only until it has been run', async () => {
  const box = sandbox();
  expect((await box.cli(['scan', '--examples'])).stdout).toContain('run: stopdigging init');
  await box.cli(['init', '--agent', 'codex', '--yes']);
  expect((await box.cli(['scan', '--examples'])).stdout).not.toContain('stopdigging init');
});
