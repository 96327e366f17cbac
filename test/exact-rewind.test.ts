import { execFileSync } from 'node:child_process';
import { chmodSync, lstatSync, readdirSync, readFileSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { findProject } from '../src/base/system/project.ts';
import { applyUndo, changeFiles, changesDir, newChangeDir, planUndo } from '../src/store/changes/undo.ts';
import { readContent } from '../src/store/changes/work-tree.ts';
import { claudeHooks } from './support/claude-hooks.ts';
import { type Sandbox, sandbox } from './support/sandbox.ts';

// Other systems refuse names that are not UTF-8, and only root can give files away.
const onLinux = test.runIf(process.platform === 'linux');
const asRoot = test.runIf(process.getuid?.() === 0);

const shell = (box: Sandbox, script: string) =>
  execFileSync('bash', ['-ec', script], { cwd: box.root, env: box.env, encoding: 'latin1' });

const DESCRIBE = 'printf "%s %o %d:%d\\n", $_, (lstat)[2, 4, 5] for @ARGV';

/** Every name, type, mode, owner and content. */
const everything = (box: Sandbox) =>
  shell(box, `find . -name .git -prune -o -exec perl -e '${DESCRIBE}' {} + -type f -exec cksum {} + | LC_ALL=C sort`);

function start(box: Sandbox) {
  box.configure({ checkpoints: { deadlineMs: 60_000 } });
  const agent = claudeHooks(box, { approve: true });
  async function rewind() {
    await agent.stop('Finished.');
    const { stdout, stderr } = await box.cli(['rewind', '--to', '1', '--files-only', '--json']);
    expect(stderr).toBe('');
    return JSON.parse(stdout);
  }
  return { agent, rewind };
}

async function expectExactBothWays(box: Sandbox, commands: string[]) {
  const before = everything(box);
  const { agent, rewind } = start(box);
  for (const command of commands) await agent.bash(command);
  const after = everything(box);
  expect(after).not.toBe(before);
  await rewind();
  expect(everything(box)).toBe(before);
  expect((await box.cli(['undo', '--yes'])).code).toBe(0);
  expect(everything(box)).toBe(after);
}

onLinux.each([
  [['rm -rf private']],
  [['chmod 755 private']],
  [['chmod 700 open', 'echo more >> open/b.txt']],
  [['chmod 750 private', 'rm -rf private']],
  [['rm -rf private', 'mkdir private; echo new > private/c.txt']],
  [['mv private moved']],
  [['mkdir -m 700 made; echo new > made/c.txt']],
  [['echo more >> open/b.txt; chmod 500 open']],
])('the permissions of folders come back, and go again with undo: %j', async (commands) => {
  const box = sandbox({ 'private/inner/a.txt': 'a', 'open/b.txt': 'b' });
  shell(box, 'chmod 700 private; chmod 2750 private/inner');
  onTestFinished(() => void shell(box, 'chmod -R u+w .'));
  await expectExactBothWays(box, commands);
});

test("the user's own chmod stays, and so does a private folder that held no saved file", async () => {
  const box = sandbox({ 'src/a.txt': 'a', '.gitignore': '*.log\n' });
  shell(box, 'mkdir -m 700 logs; touch logs/x.log');
  const { agent, rewind } = start(box);
  await agent.bash('echo more >> src/a.txt; echo new > logs/note.txt');
  chmodSync(join(box.root, 'src'), 0o710);
  await agent.bash('echo again >> src/a.txt');
  expect((await rewind()).restored).toEqual(['logs/note.txt', 'src/a.txt']);
  expect(['src', 'logs'].map((folder) => statSync(join(box.root, folder)).mode & 0o777)).toEqual([0o710, 0o700]);
});

onLinux.each([['rm -rf src'], ['rm src/*.txt'], [`rm $'src/caf\\xe9.txt'`], ['git clean -fd'], ['rm -r src/d*']])(
  'a name that is not UTF-8 is guarded, named and brought back: %s',
  async (command) => {
    const box = sandbox({ 'src/a.txt': 'a' });
    shell(box, `echo one > $'src/caf\\xe9.txt'; mkdir $'src/d\\xfc'; echo two > $'src/d\\xfc/caf\\xe8.txt'`);
    const { before } = await claudeHooks(box, { session: 'asked' }).bash(command);
    expect(before?.hookSpecificOutput.permissionDecisionReason).toMatch(/\\x(e9|fc)/);
    await expectExactBothWays(box, [command]);
  },
);

onLinux('abandoned.diff keeps Latin-1 text and odd names, and applies', async () => {
  const box = sandbox({ 'l.txt': Buffer.from('caf\xe9\n', 'latin1') });
  const { agent, rewind } = start(box);
  await agent.bash(`printf 'na\\xefve\\n' | tee -a l.txt $'n\\xe9.txt' $'tab\\t"q".txt' 'a b é.txt' | wc -c`);
  const abandoned = everything(box);
  box.git('apply', (await rewind()).diff);
  expect(everything(box)).toBe(abandoned);
});

asRoot('files in a repository of another owner go back to that owner', async () => {
  const box = sandbox({ 'a.txt': 'a', 'b.txt': 'b', 'c.txt': 'c', 'dir/d.txt': 'd', 'built/e.js': 'e' });
  box.commit({ '.gitignore': 'built/\n' });
  shell(box, 'ln -s a.txt dir/link; chown -hR 1234:1235 .; chown 0:0 c.txt');
  await expectExactBothWays(box, [
    'echo 1 >> a.txt; echo 2 > t; mv t b.txt; echo 3 >> c.txt; rm -r dir; echo 4 > built/e.js; echo 5 > new.txt',
  ]);
  expect(lstatSync(join(box.root, 'new.txt')).uid).toBe(0);
});

function changing() {
  const box = sandbox({ 'a.txt': 'start' });
  const project = findProject(box.host);
  const change = (text: string, dir?: string) => {
    const from = readContent(box.root, 'a.txt');
    changeFiles(project, {
      what: text,
      dir,
      writes: [{ path: 'a.txt', from, to: { mode: '100644', bytes: Buffer.from(text) } }],
    });
  };
  const undo = () => {
    applyUndo(project, planUndo(box.host, project));
    return box.read('a.txt');
  };
  return { project, change, undo };
}

test('undo goes by the order of application, whatever the clock did and whenever a change was planned', () => {
  const { project, change, undo } = changing();
  vi.useFakeTimers({ toFake: ['Date'] });
  onTestFinished(() => void vi.useRealTimers());
  const plannedFirst = newChangeDir(project);
  vi.setSystemTime(Date.now() + 86_400_000);
  change('one');
  vi.setSystemTime(Date.now() - 2 * 86_400_000);
  change('two');
  change('three');
  change('four', plannedFirst);
  expect([undo(), undo(), undo(), undo()]).toEqual(['three', 'two', 'one', 'start']);
});

test('a record without an order is undone after those that have one', () => {
  const { project, change, undo } = changing();
  change('early');
  const dir = join(changesDir(project), '29990101000000000-1');
  renameSync(join(changesDir(project), readdirSync(changesDir(project))[0]), dir);
  const { version, what, files } = JSON.parse(readFileSync(join(dir, 'change.json'), 'utf8'));
  writeFileSync(join(dir, 'change.json'), JSON.stringify({ version, at: Date.parse('2999-01-01'), what, files }));
  change('late');
  expect([undo(), undo()]).toEqual(['early', 'start']);
});
