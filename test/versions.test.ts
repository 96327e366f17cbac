import { chmodSync, constants, copyFileSync, mkdirSync, readdirSync, realpathSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { checkSwitches } from '../src/agents/claude-code/install-switches.ts';
import { checkSandbox } from '../src/agents/gemini-cli/install-sandbox.ts';
import { versionOf } from '../src/agents/install/versions.ts';
import { CLI, type Sandbox, sandbox } from './support/sandbox.ts';

/** A program on the PATH that only says its version. */
function says(box: Sandbox, program: string, version: string) {
  const path = join(box.dir, 'tools', program);
  box.write({ [path]: `#!/bin/sh\nprintf '%s\\n' '${version}'\n` });
  chmodSync(path, 0o755);
}
const THEIRS = '{\n  "permissions": { "deny": ["Bash(rm:*)"] }\n}\n';

function withClaude(version: string) {
  const box = sandbox();
  const path = join(box.home, '.claude/settings.json');
  box.write({ [path]: THEIRS });
  const become = (next: string) => says(box, 'claude', `${next} (Claude Code)`);
  become(version);
  const init = () => box.cli(['init', '--agent', 'claude-code', '--yes']);
  return { box, become, init, settings: () => box.read(path), doctor: () => box.cli(['doctor']) };
}

test.each([
  ['2.1.358 (Claude Code)', '2.1.358'],
  ['WARNING: could not update the PATH for helper 1.2.3\ncodex-cli 0.177.3', '0.177.3'],
  ['GitHub Copilot CLI 1.0.102.\nRun copilot update to check for updates.', '1.0.102'],
  ['0.73.0-preview.1', '0.73.0'],
  ['codex-cli 0.0.0', undefined],
  ['local', undefined],
])('the version in %j is %s', async (printed, version) => {
  const box = sandbox();
  says(box, 'agent', printed);
  expect(await versionOf('agent', box.host)).toBe(version);
});

test('an agent that is too old gets nothing, and is named', async () => {
  const { box, init, settings } = withClaude('2.1.100');
  expect(await init()).toMatchObject({ code: 2, stderr: expect.stringMatching(/2\.1\.100 is too old.*2\.1\.118/) });
  expect([settings(), readdirSync(join(box.home, '.claude'))]).toEqual([THEIRS, ['settings.json']]);

  says(box, 'codex', 'codex-cli 0.177.3');
  const { code, stdout } = await box.cli(['init', '--yes']);
  expect({ code, stdout }).toEqual({ code: 0, stdout: expect.stringMatching(/now watches Codex.*too old/s) });
  expect(settings()).toBe(THEIRS);
});

test('hooks that a too old agent already has fail in doctor, and init takes them out', async () => {
  const { become, init, settings, doctor } = withClaude('2.1.358');
  await init();
  become('2.1.99');
  expect(await doctor()).toMatchObject({ code: 2, stderr: expect.stringContaining('your own rules included') });
  expect((await init()).stdout).toContain('remove: SessionStart hook');
  expect(settings()).toBe(THEIRS);
});

test('each version gets the hooks that it knows, through an upgrade and a downgrade', async () => {
  const { box, become, init, settings, doctor } = withClaude('2.1.250');
  const hasModule = () =>
    box.run('sh', ['-c', 'find ~/.claude -name stopdigging.js | grep -q .']).then(({ code }) => !code);
  await init();
  expect([/PostToolBatch/.test(settings()), /Interrupt/.test(settings()), await hasModule()]).toEqual([
    true,
    false,
    false,
  ]);
  expect(await doctor()).toMatchObject({ code: 0, stdout: expect.not.stringContaining('This version') });

  become('2.2.0');
  expect(await doctor()).toMatchObject({ code: 0, stdout: expect.stringContaining('could also use: Interrupt hook') });
  await init();
  expect([/Interrupt/.test(settings()), await hasModule()]).toEqual([true, true]);

  become('2.1.300');
  expect(await doctor()).toMatchObject({ code: 0, stdout: expect.stringContaining('does not know: Interrupt hook.') });
  await init();
  expect([/Interrupt/.test(settings()), await hasModule()]).toEqual([false, true]);
  await box.cli(['uninstall']);
  expect([settings(), readdirSync(join(box.home, '.claude'))]).toEqual([THEIRS, ['settings.json']]);
});

test('a version on which not everything works is watched, with a warning', async () => {
  const box = sandbox();
  says(box, 'gemini', '0.45.0');
  const warned = { code: 0, stdout: expect.stringMatching(/0\.45\.0 is watched, but before/) };
  expect(await box.cli(['init', '--agent', 'gemini-cli', '--yes'])).toMatchObject(warned);
  expect(await box.cli(['doctor'])).toMatchObject(warned);
});

test('an old git is named by init and doctor', async () => {
  const { box, init, doctor } = withClaude('2.1.358');
  says(box, 'git', 'git version 2.24.3 (Apple Git-128)');
  expect((await init()).stdout).toContain('git 2.24.3 is too old');
  expect(await doctor()).toMatchObject({ code: 2, stderr: expect.stringContaining('git 2.24.3 is too old') });
});

describe("Claude Code's managed settings", () => {
  test.each([
    [
      { 'managed-settings.d/10-hooks.json': { allowManagedHooksOnly: true } },
      /10-hooks\.json sets allowManagedHooksOnly/,
    ],
    [{ 'managed-settings.json': { strictPluginOnlyCustomization: true } }, /sets strictPluginOnlyCustomization/],
    [{ 'managed-settings.json': { strictPluginOnlyCustomization: ['mcp', 'hooks'] } }, /sets strictPlugin/],
    [{ 'managed-settings.json': { strictPluginOnlyCustomization: ['skills'] } }, /^$/],
    [
      { 'managed-settings.json': { disableAllHooks: true }, 'managed-settings.d/z.json': { disableAllHooks: false } },
      /^$/,
    ],
    [{ 'managed-settings.d/.hidden.json': { disableAllHooks: true } }, /^$/],
  ])('%j', (files, expected) => {
    const box = sandbox();
    const folder = join(box.dir, 'managed');
    for (const [name, settings] of Object.entries(files)) box.write({ [join(folder, name)]: JSON.stringify(settings) });
    expect(
      checkSwitches(box.host, box.root, folder)
        .map(({ text }) => text)
        .join(),
    ).toMatch(expected);
  });
});

describe("Gemini CLI's sandbox", () => {
  test.each([
    ['linux', undefined, {}, /^$/],
    ['linux', true, {}, /^fail It runs in a container/],
    ['darwin', 'docker', {}, /^fail It runs in a container/],
    ['darwin', 'docker', { GEMINI_SANDBOX: 'false' }, /^ok To be recorded/],
    ['darwin', undefined, { GEMINI_SANDBOX: '1' }, /^fail Its sandbox cannot write/],
    ['darwin', { enabled: true, allowedPaths: ['/home/dev/.local/sta'] }, {}, /^fail Its sandbox cannot write/],
    ['darwin', { enabled: true, allowedPaths: ['/home/dev/.local/state'] }, {}, /^$/],
  ] as const)('on %s with %j and %j', (platform, setting, env, expected) => {
    const host = { ...sandbox().host, env, stateDir: '/home/dev/.local/state/stopdigging' };
    expect(
      checkSandbox(host, setting, platform)
        .map(({ level, text }) => `${level} ${text}`)
        .join(),
    ).toMatch(expected);
  });
});

test("hooks and the MCP server outlive an upgrade of Homebrew's Node", async () => {
  const box = sandbox();
  const brew = join(box.dir, 'brew');
  function pour(version: string) {
    rmSync(brew, { recursive: true, force: true });
    const keg = join(brew, 'Cellar/node', version);
    for (const folder of [join(keg, 'bin'), join(brew, 'opt')]) mkdirSync(folder, { recursive: true });
    copyFileSync(process.execPath, join(keg, 'bin/node'), constants.COPYFILE_FICLONE);
    // A Node that is linked dynamically finds its libraries beside its own folder.
    symlinkSync(join(realpathSync(process.execPath), '../../lib'), join(keg, 'lib'));
    symlinkSync(keg, join(brew, 'opt/node'));
    return join(keg, 'bin/node');
  }
  await box.run(pour('22.1.0'), [CLI, 'init', '--agent', 'claude-code', '--mcp', '--yes']);
  const upgraded = pour('22.2.0');
  expect(await box.run(upgraded, [CLI, 'doctor'])).toMatchObject({
    code: 0,
    stdout: expect.not.stringContaining('earlier version'),
  });
  const { command, args } = JSON.parse(box.read(join(box.home, '.claude.json'))).mcpServers.stopdigging;
  expect((await box.run(command, [args[0], '--version'])).code).toBe(0);
});
