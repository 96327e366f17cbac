// What the hooks add to one command in the real Claude Code CLI, in a project of 1,000 files: the time from one request
// to the scripted model to the next, less the same with no hooks.
//   node scripts/install.mjs --agents && node bench/real-cli.mjs [--safety-net PROGRAM]
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { build } from 'esbuild';
import { execa } from 'execa';
import { median, ROUNDS, row, scratchProject, sourceFiles } from './support.mjs';

const TURNS = 3;
const near = (path) => fileURLToPath(new URL(path, import.meta.url));
const CLAUDE = near(
  `../test/agents/clis/node_modules/@anthropic-ai/claude-code-${process.platform}-${process.arch}/claude`,
);
const { values: flags } = parseArgs({ options: { 'safety-net': { type: 'string' } } });

// The tests' scripted model, without their runner.
const { outputFiles } = await build({
  entryPoints: [near('../test/agents/rigs/anthropic.ts')],
  bundle: true,
  platform: 'node',
  format: 'esm',
  write: false,
  alias: { vitest: 'data:text/javascript,export const onTestFinished = () => {}' },
});
const { scriptedAnthropic } = await import(`data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`);
const model = await scriptedAnthropic();

function setUp(hooks) {
  const project = scratchProject(sourceFiles(1000));
  project.run(['git', 'init', '-q']);
  project.write({ '../home/.claude/settings.json': JSON.stringify({ permissions: { allow: ['Bash'] }, hooks }) });
  return project;
}
const projects = { none: setUp(), stopdigging: setUp() };
projects.stopdigging.cli('init', '--agent', 'claude-code', '--yes');
if (flags['safety-net']) {
  const command = `${resolve(flags['safety-net'])} hook --coding-cli`;
  projects['cc-safety-net'] = setUp({ PreToolUse: [{ matcher: 'Bash', hooks: [{ type: 'command', command }] }] });
}
await sleep(1100);

/** The time of each command but the first few, during which everything warms up. */
async function timeCommands({ root, env, home }, commandOf) {
  const turns = Array.from({ length: ROUNDS + 3 }, (_, n) => ({
    tools: [{ name: 'Bash', input: { command: commandOf(n) } }],
  }));
  model.setScript({ turns });
  model.requests.length = 0;
  const scripted = {
    ANTHROPIC_BASE_URL: model.url,
    ANTHROPIC_API_KEY: 'dummy-key-for-the-scripted-model',
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    CLAUDE_CODE_TMPDIR: join(home, 'tmp'),
    SHELL: '/bin/bash',
  };
  await execa(CLAUDE, ['-p'], { cwd: root, env: { ...env, ...scripted }, extendEnv: false, input: 'Look around.' });
  if (model.turnsLeft()) throw new Error('The session ended early.');
  const times = model.requests.filter(({ lane }) => lane === 'main').map(({ at }) => at);
  return times.slice(4).map((at, index) => at - times[index + 3]);
}

for (const [what, commandOf, limit] of [
  ['a read-only command', (n) => `grep value src/d0/f${n}.js`, 1.5],
  ['a command that writes', (n) => `echo ${Math.random()} > src/d1/f${100 + n}.js`, 2.5],
]) {
  const times = Object.fromEntries(Object.keys(projects).map((name) => [name, []]));
  const bare = [];
  for (let turn = 0; turn < TURNS; turn++)
    for (const [name, project] of Object.entries(projects)) {
      times[name].push(...(await timeCommands(project, commandOf)));
      bare.push(...Array.from({ length: 10 }, project.bareNode));
    }
  for (const name of Object.keys(projects).slice(1))
    row(
      `${name} adds to ${what}`,
      (median(times[name]) - median(times.none)) / median(bare),
      name === 'stopdigging' ? limit : undefined,
    );
}
if (!JSON.parse(projects.stopdigging.cli('status', '--json').stdout).toolCalls)
  throw new Error('The hooks did not run.');
process.exit(0);
