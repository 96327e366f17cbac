import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, test } from 'vitest';
import { DETECTORS } from '../src/engine/detectors/index.ts';
import { WORDING } from '../src/engine/policy/wording/index.ts';
import { DETECTOR_NAMES } from '../src/events/finding.ts';
import { COMMANDS } from '../src/fronts/cli/commands.ts';
import { HOOK } from './support/claude-hooks.ts';
import { REPO, sandbox } from './support/sandbox.ts';

test.each(DETECTOR_NAMES)('%s has its source, test table, page and wording', (name) => {
  const files = [`src/engine/detectors/${name}.ts`, `test/detectors/${name}.test.ts`, `docs/detectors/${name}.md`];
  expect(files.filter((path) => !existsSync(join(REPO, path)))).toEqual([]);
  expect(DETECTORS.filter((detector) => detector.name === name)).toHaveLength(1);
  expect(Object.keys(WORDING)).toContain(name);
});

const PUBLIC_COMMANDS = Object.keys(COMMANDS).filter((name) => !COMMANDS[name].hidden);

test.each(PUBLIC_COMMANDS)(
  '%s has an example in its help, a line in the README, and a next step for a wrong option',
  async (name) => {
    const box = sandbox({}, { repository: false });
    expect(await box.cli([name, '--help'])).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(new RegExp(`Examples?:[\\s\\S]*stopdigging ${name}`)),
    });
    expect(await box.cli([name, '--no-such-option'])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('--help'),
    });
    expect(readFileSync(join(REPO, 'README.md'), 'utf8')).toContain(`\`${name}`);
  },
);

test('a hook for a read-only command loads no parser, starts no process and opens no socket', async () => {
  const box = sandbox({
    'spy.cjs':
      "process.on('exit', () => require('fs').writeSync(2, JSON.stringify([...process.moduleLoadList, ...Object.keys(require.cache)])));",
  });
  const input = JSON.stringify({
    session_id: 's',
    cwd: box.root,
    hook_event_name: 'PreToolUse',
    tool_name: 'Bash',
    tool_use_id: 'a',
    tool_input: { command: 'git status' },
  });
  const loaded: string[] = JSON.parse(
    (await box.run(process.execPath, ['--require', './spy.cjs', HOOK, 'claude-code'], { input })).stderr,
  );
  expect(loaded).toContain(HOOK);
  expect(loaded.filter((name) => /^NativeModule (child_process|crypto|net|http|zlib)$/.test(name))).toEqual([]);
  // Each bundle that ran has left a compile cache.
  const caches = readdirSync(join(box.host.stateDir, 'cache'), { recursive: true, encoding: 'utf8' });
  const bundles = caches.filter((path) => path.endsWith('.bin')).map((path) => basename(path, '.cjs.bin'));
  expect(bundles.sort()).toEqual([
    'hook',
    'hook-agents.claude-code.live',
    'hook-evidence.shell.traits',
    'hook-secrets',
    'hook-unbash',
  ]);
  // A library that crept into the bundle that every hook reads would show here.
  expect(statSync(join(REPO, 'dist/hook.cjs')).size).toBeLessThan(200_000);
});
