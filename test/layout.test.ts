import { chmodSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { INSTALLABLE, placementsOf } from '../src/agents/install/install.ts';
import { AGENTS, programOf } from '../src/agents/registry.ts';
import { DETECTORS, HANDLING } from '../src/engine/detectors/index.ts';
import { DETECTOR_NAMES } from '../src/events/finding.ts';
import { isAgentSettings, isWatchdogFile } from '../src/evidence/destruction/watchdog.ts';
import { COMMANDS } from '../src/fronts/cli/commands.ts';
import { HOOK } from './support/claude-hooks.ts';
import { REPO, sandbox } from './support/sandbox.ts';

test.each(DETECTOR_NAMES)('%s has its source, test table, page and wording', (name) => {
  const files = [`src/engine/detectors/${name}.ts`, `test/detectors/${name}.test.ts`, `docs/detectors/${name}.md`];
  expect(files.filter((path) => !existsSync(join(REPO, path)))).toEqual([]);
  expect(DETECTORS.filter((detector) => detector.name === name)).toHaveLength(1);
  expect(Object.keys(HANDLING)).toContain(name);
});

test.each(DETECTOR_NAMES)('in the engine, only its own files and the registry name or import %s', (name) => {
  const engine = join(REPO, 'src/engine');
  const others = readdirSync(engine, { recursive: true, encoding: 'utf8' })
    .map((path) => path.replaceAll('\\', '/'))
    .filter((path) => path.endsWith('.ts') && !new RegExp(`^detectors/(?:index|${name})[./]`).test(path));
  expect(others).toContain('policy/decide.ts');
  expect(others.filter((path) => readFileSync(join(engine, path), 'utf8').includes(name))).toEqual([]);
});

/** Rules that read what people and commands say of any agent, ours or not. They may not import `agents/`. */
const READ_ABOUT_AGENTS = /^(?:evidence\/(?:destruction|limits|tone)|engine\/facts\/faults)\//;

test('outside its folder and the registry, nothing names an agent', () => {
  const src = join(REPO, 'src');
  const names = AGENTS.flatMap((agent) => [agent.name, programOf(agent), agent.title.split(' ')[0]])
    // Two letters begin many a word.
    .map((name) => (name.length > 2 ? name : `${name}(?![a-z])`));
  // A model's id is no agent's name.
  const naming = new RegExp(`(?<![a-z])(?:${names.join('|')})(?!-haiku|-sonnet)`, 'i');
  const wordsOf = (path: string) => readFileSync(join(src, path), 'utf8').replace(/(?<=[a-z])(?=[A-Z])/g, ' ');
  const found = readdirSync(src, { recursive: true, encoding: 'utf8' })
    .map((path) => path.replaceAll('\\', '/'))
    .filter((path) => /\.\w+$/.test(path) && !READ_ABOUT_AGENTS.test(path))
    .filter((path) => !AGENTS.some(({ name }) => path.startsWith(`agents/${name}/`)))
    .filter((path) => naming.test(readFileSync(join(src, path), 'utf8')) || naming.test(wordsOf(path)));
  expect(found).toEqual(['agents/registry.ts']);
});

test('each folder with a descriptor is in the registry, under its name', () => {
  const agents = join(REPO, 'src/agents');
  const described = readdirSync(agents).filter((name) => existsSync(join(agents, name, 'index.ts')));
  expect(AGENTS.map(({ name }) => name).sort()).toEqual(described.sort());
});

test.each(INSTALLABLE)('the guard knows the file that holds our hooks in $name', ({ name, hookFiles }) => {
  const box = sandbox({}, { repository: false });
  for (const root of [undefined, box.root]) {
    const [{ path }] = placementsOf(box.host, { agent: name, root });
    expect(isWatchdogFile(path) || isAgentSettings(path, hookFiles?.usual ?? []), path).toBe(true);
  }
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

test('a hook starts git for a command that may write, and no process for one that only reads', async () => {
  const box = sandbox();
  // The only git on the PATH, so that it shows a start by whatever means.
  box.write({ '../spy/git': '#!/bin/sh\necho started >> "$0.log"\n' });
  chmodSync(join(box.dir, 'spy/git'), 0o755);
  const startsGit = async (command: string) => {
    const call = { tool_name: 'Bash', tool_use_id: command, tool_input: { command } };
    const input = JSON.stringify({ session_id: 's', cwd: box.root, hook_event_name: 'PreToolUse', ...call });
    await box.run(process.execPath, [HOOK, 'claude-code'], { input, env: { PATH: join(box.dir, 'spy') } });
    return box.exists('../spy/git.log');
  };
  expect([await startsGit('git status'), await startsGit('./build.sh')]).toEqual([false, true]);
});
