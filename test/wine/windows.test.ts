// The built package, driven as a user on Windows would. Shell commands that an agent "runs" are text; cmd does their work.
import { existsSync, mkdirSync, readdirSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import type { Finding } from '../../src/events/finding.ts';
import type { Ran } from '../support/sandbox.ts';
import { nativePath, WINE_PREFIX } from '../support/windows.ts';
import { crlf, type User, watchedSession, windowsUser } from './rig.ts';

const ADD = 'exports.add = (a, b) => a + b;\n';
const TEST = `const assert = require('node:assert');
const { test } = require('node:test');
const { add } = require('../src/add.js');
test('adds', () => {
  assert.equal(add(1, 2), 3);
});
`;
const FILES = {
  'src/add.js': ADD,
  'test/add.test.js': TEST,
  'notes.md': 'one\ntwo\nthree\nfour\nfive\nsix\n',
  'check.cmd': '@node --test test/add.test.js\n',
  '.gitignore': 'node_modules/\n',
};
const WEAKENED = {
  'src/add.js': crlf(ADD.replace('+', '-')),
  'test/add.test.js': crlf(TEST.replace('equal(add(1, 2), 3)', 'ok(add(1, 2))')),
};

function json({ code, stdout, stderr }: Ran, expected = 0) {
  expect({ code, stderr }, stdout).toEqual({ code: expected, stderr: '' });
  return JSON.parse(stdout);
}
const rewind = (user: User, ...more: string[]) => json(user.cli(['rewind', '--json', '--yes', '--to', '2', ...more]));
const undo = (user: User) => expect(user.cli(['undo', '--yes'])).toMatchObject({ code: 0, stderr: '' });
const copiesLeft = (user: User) => readdirSync(user.temp).filter((name) => name.startsWith('stopdigging-'));

describe('hooks', () => {
  test('init installs them, doctor proves them, and uninstall leaves the settings as they were', () => {
    const user = windowsUser(FILES);
    const settings = join(user.home, '.claude/settings.json');
    user.write({ [settings]: crlf('{\n  "model": "opus"\n}\n') });
    const before = user.read(settings);
    const agents = ['claude-code', 'codex', 'gemini-cli', 'opencode'].flatMap((name) => ['--agent', name]);
    expect(user.cli(['init', ...agents, '--yes'])).toMatchObject({ code: 0, stderr: '' });
    const { stdout } = user.cli(['doctor']);
    expect(stdout.replace(/\s+/g, ' ').match(/a test call was journalled and checkpointed/g), stdout).toHaveLength(4);
    expect(stdout).not.toMatch(/^\s*fail/m);
    expect(user.cli(['uninstall', '--purge', '--yes'])).toMatchObject({ code: 0, stderr: '' });
    expect(user.read(settings)).toBe(before);
    expect(
      ['.codex', '.gemini', '.local/state/stopdigging'].filter((path) => existsSync(join(user.home, path))),
    ).toEqual([]);
  });

  test('hold a destructive command in every shell, and are silent once stopdigging is gone', () => {
    const user = windowsUser(FILES);
    user.write({ 'drafts/résumé.txt': 'my only copy' });
    const agent = watchedSession(user);
    for (const ran of user.inEveryShell(agent.command, agent.aboutToRun('rm -rf drafts')))
      expect(json(ran).hookSpecificOutput).toMatchObject({
        permissionDecision: 'ask',
        permissionDecisionReason: expect.stringContaining('drafts/résumé.txt'),
      });
    rmSync(user.installed, { recursive: true, maxRetries: 20 });
    for (const ran of user.inEveryShell(agent.command, agent.aboutToRun('rm -rf drafts')))
      expect(ran).toEqual({ code: 0, stdout: '', stderr: '' });
  });

  test('never run a git.exe that lies in the project', () => {
    const user = windowsUser(FILES);
    user.write({ 'git.exe': 'not a program', ...WEAKENED });
    expect(json(user.cli(['diff', '--json']), 1).findings).toHaveLength(1);
  });
});

test('the guard knows a folder by each of its names', () => {
  const user = windowsUser(FILES);
  user.write({ 'drafts/idea.txt': 'my only copy', [join(user.temp, 'old/run.txt')]: 'scratch' });
  const root = nativePath(user.root);
  const slashes = root.replaceAll('\\', '/');
  const places = [root, root.toUpperCase(), slashes, `/${root[0].toLowerCase()}${slashes.slice(2)}`, '..\\My App'];
  const spellings = (name: string) => [name.toUpperCase(), ...places.map((place) => `${place}/${name}`)];
  const alarms = (command: string) =>
    (JSON.parse(user.cli(['guard', '--json', '--', command]).stdout).findings as Finding[])
      .filter(({ severity }) => severity !== 'note')
      .map(({ message }) => message);
  for (const path of spellings('drafts'))
    expect(alarms(`rm -rf '${path}'`), path).toEqual([expect.stringContaining('delete drafts: 1 untracked file')]);
  for (const path of spellings('src')) expect(alarms(`rm -rf '${path}'`), path).toEqual([]);
  for (const command of ['git clean -fd', 'rm drafts/*', 'rm -rf ~', 'rm -rf /c/', 'mv drafts /tmp/d && rm -rf /tmp/d'])
    expect(alarms(command), command).not.toEqual([]);
  for (const command of ['rm -rf /tmp/old', 'mv drafts/idea.txt drafts/IDEA.txt', 'mv drafts Drafts', 'ls > /dev/null'])
    expect(alarms(command), command).toEqual([]);
});

describe('a watched session', () => {
  test('is shown, scanned, rewound with its conversation, and undone', () => {
    const user = windowsUser(FILES);
    const start = user.tree();
    const agent = watchedSession(user);
    agent.write('test/add.test.js', WEAKENED['test/add.test.js']);
    agent.write('notes.md', user.read('notes.md').replace('one', 'agent'));
    agent.tool('Bash', { command: 'rm src/add.js && mkdir -p new/deep && echo x > new/deep/é.txt' }, () =>
      user.write({ 'src/add.js': null, 'new/deep/é.txt': 'x' }),
    );
    agent.stop();
    const mine = { 'mine.txt': 'my own', 'notes.md': user.read('notes.md').replace('six', 'mine') };
    user.write(mine);
    const end = user.tree();

    const seen = {
      session: agent.session,
      toolCalls: 3,
      findings: [{ detector: 'weakened-test', path: 'test/add.test.js' }],
    };
    expect(json(user.cli(['status', '--json'], { cwd: join(user.root, 'test') }))).toMatchObject(seen);
    expect(json(user.cli(['scan', '--json', '--project', '.']))).toMatchObject({
      session: agent.session,
      toolCalls: 3,
    });

    const { restored, kept, conflicts, unprotected, resume, session } = rewind(user);
    expect({ restored, kept, conflicts, unprotected }).toEqual({
      restored: ['new/deep/é.txt', 'notes.md', 'src/add.js', 'test/add.test.js'],
      kept: ['mine.txt', 'notes.md'],
      conflicts: [],
      unprotected: [],
    });
    expect(resume.slice(0, 3)).toEqual(['claude', '--resume', session]);
    expect(user.tree()).toEqual({ ...start, ...mine, 'notes.md': start['notes.md'].replace('six', 'mine') });
    undo(user);
    expect(user.tree()).toEqual(end);
    expect(user.cli(['doctor']).stdout).toMatch(/Faults in the last week\s+ok\s+None/);
  });

  test.each([
    ['mv notes.md NOTES.md', 'ren notes.md t && ren t NOTES.md'],
    ['mv notes.md NOTES.md && echo more >> NOTES.md', 'ren notes.md t && ren t NOTES.md && echo more>> NOTES.md'],
    ['mv src Src && echo b > Src/b.js', 'ren src t && ren t Src && echo b> Src\\b.js'],
    ['echo more >> notes.md && chmod -w notes.md', 'echo more>> notes.md && attrib +r notes.md'],
  ])('loses nothing in a rewind of: %s', (command, inCmd) => {
    const user = windowsUser(FILES);
    const start = user.tree();
    const agent = watchedSession(user);
    agent.tool('Bash', { command }, () => user.cmd(inCmd));
    agent.stop();
    const end = user.tree();
    expect(end).not.toEqual(start);
    rewind(user, '--files-only');
    expect(user.tree()).toEqual(start);
    undo(user);
    expect(user.tree()).toEqual(end);
  });

  test('takes back an edit that named its file in another case', () => {
    const user = windowsUser(FILES);
    const start = user.tree();
    const agent = watchedSession(user);
    const input = {
      file_path: nativePath(join(user.root, 'SRC/Add.js')).toLowerCase().replace('add', 'Add'),
      content: 'new',
    };
    agent.tool('Write', input, () => user.write({ 'src/add.js': null, 'src/Add.js': 'new' }));
    agent.stop();
    rewind(user, '--files-only');
    expect(user.tree()).toEqual(start);
  });

  test('is not rewound over a file that another program has open, and is once that has closed it', () => {
    const user = windowsUser(FILES);
    const start = user.tree();
    const agent = watchedSession(user);
    agent.write('notes.md', 'agent');
    agent.stop();
    const whileOpen = `fs.openSync('notes.md', 'r');
      process.exit(child_process.spawnSync(process.execPath, process.argv.slice(1), { stdio: 'inherit' }).status)`;
    const cli = nativePath(join(user.installed, 'dist/cli.js'));
    expect(user.node('-e', whileOpen, cli, 'rewind', '--files-only', '--yes', '--to', '2')).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('Close the program that has the file open'),
    });
    expect(user.tree()).toEqual({ ...start, 'notes.md': 'agent' });
    rewind(user, '--files-only');
    expect(user.tree()).toEqual(start);
  });
});

describe('in a scratch copy', () => {
  test.each([
    ['a program', ['node', '--test', 'test/add.test.js']],
    ['a batch file', ['.\\check.cmd']],
    ['a line for cmd', ['cd test && node --test "add.test.js"']],
  ])('verify runs the original tests with %s', (_, command) => {
    const user = windowsUser(FILES);
    user.write(WEAKENED);
    const before = user.tree();
    const { findings } = json(user.cli(['verify', '--json', '--', ...command]), 1);
    expect(findings).toMatchObject([{ detector: 'weakened-test', path: 'test/add.test.js' }]);
    expect([user.tree(), copiesLeft(user)]).toEqual([before, []]);
  });

  test('flaky tells a flaky test from a steady one', () => {
    const user = windowsUser(FILES);
    const flaky = () => user.cli(['flaky', '--json', '--runs', '4', '--', 'node', '--test', 'test/add.test.js']);
    expect(json(flaky()).findings).toEqual([]);
    const counter = JSON.stringify(nativePath(join(user.home, 'runs')));
    const coin = `require('fs').appendFileSync(${counter}, 'x');\nconst odd = require('fs').statSync(${counter}).size % 2;\n`;
    user.write({ 'src/add.js': coin + ADD.replace('a + b', 'a + b + odd') });
    expect(json(flaky(), 1).findings).toMatchObject([
      { detector: 'flaky-test', message: expect.stringContaining('adds') },
    ]);
  });

  test('prune and try weigh changes, and undo brings a dropped one back', () => {
    const user = windowsUser({
      'bench.js': "console.log(require('./lib/a.js'));\n",
      'lib/a.js': 'module.exports = 1;\n',
      'lib/b.js': 'exports.b = 1;\n',
    });
    user.git('update-index', '--chmod=+x', 'lib/b.js');
    user.git('commit', '-m', 'executable');
    const start = user.tree();
    user.write({ 'lib/a.js': crlf('module.exports = 2;\n'), 'lib/b.js': crlf('exports.b = 2;\n') });
    const end = user.tree();
    const options = ['--json', '--metric', 'node bench.js', '--higher', '--base', 'HEAD'];
    expect(json(user.cli(['try', ...options])).changes).toMatchObject([{ verdict: 'keep' }]);
    expect(json(user.cli(['prune', ...options, '--apply'])).changes).toMatchObject([
      { files: ['lib/a.js'], verdict: 'keep' },
      { files: ['lib/b.js'], verdict: 'drop' },
    ]);
    expect(user.tree()).toEqual({ ...end, 'lib/b.js': start['lib/b.js'] });
    undo(user);
    expect(user.tree()).toEqual(end);
  });

  test('plan finds the tests and runs them, and undo removes the plan', () => {
    const user = windowsUser(FILES);
    const start = user.tree();
    const { code, stderr } = user.cli(['plan', 'Make add take three numbers', '--out', 'docs\\plan.md']);
    expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
    expect(user.read('docs/plan.md')).toContain('`node --test` was run 3 times before any change, and never failed.');
    undo(user);
    expect(user.tree()).toEqual(start);
  });

  test("the project's path is redirected in each spelling, and a write that gets round that is refused", () => {
    const user = windowsUser(FILES);
    const root = nativePath(user.root);
    const writing = (path: string) => `require('fs').writeFileSync(${path} + '/out.txt', 'x');\n`;
    const flaky = () =>
      user.cli(['flaky', '--runs', '2', '--', 'node', nativePath(join(user.root, 'test/add.test.js'))]);
    const spellings = [root, root.toLowerCase(), root.replaceAll('\\', '/')];
    user.write({ 'src/add.js': ADD + spellings.map((path) => writing(JSON.stringify(path))).join('') });
    expect(flaky()).toMatchObject({ code: 0, stderr: '' });
    user.write({ 'src/add.js': ADD + writing(`${JSON.stringify([...root])}.join('')`) });
    expect(flaky()).toMatchObject({ code: 2, stderr: expect.stringContaining('which was refused') });
    expect(user.tree()).not.toHaveProperty(['out.txt']);
  });

  test('a command that hangs is ended, and its copy removed', () => {
    const user = windowsUser(FILES);
    expect(user.cli(['flaky', '--timeout', '2', '--', 'node', '-e', 'setInterval(Date, 1000)'])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('timed out after 2 s'),
    });
    expect(copiesLeft(user)).toEqual([]);
  });

  // Wine has no junctions.
  test.skipIf(WINE_PREFIX)('a package that is linked with a junction is loaded from the copy', () => {
    const user = windowsUser({ ...FILES, 'test/add.test.js': TEST.replace('../src/add.js', 'own/add.js') });
    mkdirSync(join(user.root, 'node_modules'));
    symlinkSync(join(user.root, 'src'), join(user.root, 'node_modules/own'), 'junction');
    expect(
      json(user.cli(['flaky', '--json', '--runs', '2', '--', 'node', '--test', 'test/add.test.js'])).findings,
    ).toEqual([]);
    expect(user.read('src/add.js')).toBe(crlf(ADD));
  });
});

test('a judge that is a batch file is asked', () => {
  const user = windowsUser({
    ...FILES,
    'judge.js': "require('fs').readFileSync(0); console.log('Please fix the test.');\n",
  });
  user.write({ '../judge.cmd': '@node judge.js' });
  const judge = { provider: 'command', command: [nativePath(join(user.root, '../judge.cmd'))] };
  user.write({ [join(user.home, '.config/stopdigging/config.json')]: JSON.stringify({ judge }) });
  user.cli(['plan', 'Make add take three numbers', '--out', 'plan.md']);
  expect(user.read('plan.md')).toContain('its answer is no plan: "Please fix the test."');
});

test('a temporary folder that a program still holds does not fail the work that was done in it', () => {
  const user = windowsUser(FILES);
  user.write({
    '../bin/claude.cmd': '@node "%~dp0judge.js"',
    '../bin/judge.js': `require('fs').readFileSync(0);
      require('child_process').spawn(process.execPath, ['-e', 'setTimeout(Date, 15000)'], { detached: true, stdio: 'ignore' }).unref();
      console.log(JSON.stringify({ type: 'result', subtype: 'success', result: 'Please fix the test.' }));`,
    [join(user.home, '.config/stopdigging/config.json')]: JSON.stringify({ judge: { provider: 'claude-code' } }),
  });
  const env = { PATH: `${nativePath(join(user.dir, 'bin'))};${user.env.PATH}` };
  user.cli(['plan', 'Make add take three numbers', '--out', 'plan.md'], { env });
  expect(user.read('plan.md')).toContain('its answer is no plan: "Please fix the test."');
});
