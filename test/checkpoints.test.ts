import {
  chmodSync,
  existsSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { findProject } from '../src/base/system/project.ts';
import { DEFAULT_SETTINGS } from '../src/events/settings/settings.ts';
import { changesBetween } from '../src/store/checkpoints/changes.ts';
import { catchUp, checkpointInHook, whyNoCheckpoints } from '../src/store/checkpoints/checkpoint.ts';
import { expireCheckpoints } from '../src/store/checkpoints/expire.ts';
import { layersOf, readModes, writeModes } from '../src/store/checkpoints/modes.ts';
import { snapshot } from '../src/store/checkpoints/snapshot.ts';
import { Store } from '../src/store/checkpoints/store.ts';
import { claudeHooks } from './support/claude-hooks.ts';
import { type Sandbox, sandbox } from './support/sandbox.ts';

const LIMITS = { ...DEFAULT_SETTINGS.checkpoints, maxFileMegabytes: 0.01, deadlineMs: 60_000 };

function open(box: Sandbox, folder = box.root) {
  const store = new Store(box.host, findProject(box.host, folder));
  const take = (paths?: string[]) => checkpointInHook(store, LIMITS, paths);
  const files = (tree = take().tree) =>
    store
      .git(['ls-tree', '-r', '-z', '--name-only', `${tree}`])
      .split('\0')
      .filter(Boolean);
  const text = (path: string, tree = take().tree) => store.git(['cat-file', 'blob', `${tree}:${path}`]);
  return { store, take, files, text };
}

const everythingIn = (dir: string) =>
  readdirSync(dir, { recursive: true, encoding: 'utf8' }).map((path) => [
    path,
    statSync(join(dir, path)).isFile() && readFileSync(join(dir, path), 'hex'),
  ]);

test("the user's repository, index and stash are never touched", () => {
  const box = sandbox({ 'a.txt': 'one' });
  box.write({ 'a.txt': 'stashed' });
  box.git('stash');
  box.write({ 'a.txt': 'two', 'b.txt': 'new' });
  const before = everythingIn(join(box.root, '.git'));
  expect(open(box).files()).toEqual(['a.txt', 'b.txt']);
  expect(everythingIn(join(box.root, '.git'))).toEqual(before);
  expect(readdirSync(box.root).sort()).toEqual(['.git', 'a.txt', 'b.txt']);
});

test('ignored files, secrets and caches are left out unless the repository tracks them', () => {
  const box = sandbox({ '.env.example': 'A=', 'built/kept.js': '1', 'fixtures/test.pem': 'x' });
  box.write({
    '.gitignore': 'built/\n!.env\n',
    '.git/info/exclude': 'mine.txt\n',
    [join(box.home, '.config/git/ignore')]: '*.bak\n',
  });
  box.write({
    '.env': 'KEY=1',
    'sub/.env.local': 'K=1',
    id_rsa: 'k',
    'built/other.js': '2',
    'mine.txt': '',
    'a.bak': '',
    '__pycache__/a.pyc': '',
  });
  expect(open(box).files()).toEqual(['.env.example', '.gitignore', 'built/kept.js', 'fixtures/test.pem']);
});

test('a change to a file that is not saved still changes the state', () => {
  const box = sandbox({ 'a.txt': 'a' });
  box.write({ '.env': 'A=1', 'big.bin': Buffer.alloc(20_000) });
  const { take } = open(box);
  const first = take();
  expect(first.unsaved).toEqual(['big.bin']);
  expect(take()).toEqual(first);
  box.write({ '.env': 'A=22' });
  expect(take()).toMatchObject({ tree: first.tree, unsavedStamp: expect.not.stringMatching(`${first.unsavedStamp}`) });
});

test('a file that grows past the limit is not taken for deleted', () => {
  const box = sandbox({ 'log.txt': 'short' });
  const { store, take } = open(box);
  const before = take();
  box.write({ 'log.txt': 'x'.repeat(20_000) });
  expect(changesBetween(store, [{ before, after: take() }])).toEqual([[]]);
});

test("line-end rules and filters in the project's attributes do not alter the bytes", () => {
  const box = sandbox({ '.gitattributes': '* text=auto eol=lf ident filter=upper\n' });
  box.git('config', 'filter.upper.clean', 'tr a-z A-Z');
  box.write({ 'a.txt': 'one\r\n$Id: x $\r\n' });
  expect(open(box).text('a.txt')).toBe('one\r\n$Id: x $\r\n');
});

test('it works in a folder that is no repository, with spaces, accents and glob characters in names', () => {
  const box = sandbox({ 'é [1]/a b*.txt': 'x', ':odd\nname': 'y' }, { repository: false, name: 'mon projet é' });
  const { take, files, text } = open(box);
  expect(files()).toEqual([':odd\nname', 'é [1]/a b*.txt']);
  box.write({ 'é [1]/a b*.txt': 'changed', ':odd\nname': 'not looked at' });
  const { tree } = take(['é [1]/a b*.txt']);
  expect([text('é [1]/a b*.txt', tree), text(':odd\nname', tree)]).toEqual(['changed', 'y']);
});

test('a git worktree is a project of its own', () => {
  const box = sandbox({ 'a.txt': 'main', '.env.example': '' });
  const other = join(box.dir, 'other');
  box.git('worktree', 'add', other);
  box.write({ [join(other, 'a.txt')]: 'branch' });
  expect([open(box, other).text('a.txt'), open(box).text('a.txt')]).toEqual(['branch', 'main']);
  expect(open(box, other).files()).toEqual(['.env.example', 'a.txt']);
});

test('the files of submodules and nested repositories are saved, and an empty one is harmless', () => {
  const library = sandbox({ 'lib.js': 'one', '.gitignore': 'out/\n' });
  const box = sandbox({ 'a.txt': 'a' });
  box.git('-c', 'protocol.file.allow=always', 'submodule', 'add', library.root, 'vendor');
  box.git('init', 'empty');
  box.git('clone', library.root, 'nested');
  const { files, text } = open(box);
  expect(files()).toEqual([
    '.gitmodules',
    'a.txt',
    'nested/.gitignore',
    'nested/lib.js',
    'vendor/.gitignore',
    'vendor/lib.js',
  ]);
  box.write({ 'vendor/lib.js': 'two', 'nested/new.js': 'new', 'nested/out/x': '' });
  expect([text('vendor/lib.js'), text('nested/new.js')]).toEqual(['two', 'new']);
  expect(files()).not.toContain('nested/out/x');
});

test('permissions, links, and a folder that becomes a link are recorded', () => {
  const box = sandbox({ 'private.txt': 'p', 'run.sh': 'r', 'dir/a': 'a', 'other/a': 'b' });
  const { store, take } = open(box);
  const before = take();
  chmodSync(join(box.root, 'private.txt'), 0o600);
  chmodSync(join(box.root, 'run.sh'), 0o750);
  rmSync(join(box.root, 'dir'), { recursive: true });
  symlinkSync('other', join(box.root, 'dir'));
  const [changes] = changesBetween(store, [{ before, after: take() }]);
  expect(Object.fromEntries(changes.map(({ path, after }) => [path, after?.mode]))).toEqual({
    dir: '120000',
    'dir/a': undefined,
    'private.txt': '100600',
    'run.sh': '100750',
  });
});

test('the home folder is never checkpointed', () => {
  const box = sandbox();
  expect(whyNoCheckpoints(open(box, box.home).store, LIMITS)).toMatch(/home folder/);
  expect(whyNoCheckpoints(open(box).store, LIMITS)).toBeUndefined();
});

test('a large first checkpoint goes to the background, and the state is unknown until it is done', async () => {
  const box = sandbox(Object.fromEntries(Array.from({ length: 3100 }, (_, n) => [`d${n % 30}/f${n}`, `${n}`])), {
    repository: false,
  });
  const { store, take, files } = open(box);
  expect(take()).toEqual({ tree: null });
  await vi.waitUntil(() => existsSync(store.path('index')) && !existsSync(store.path('catching-up')), {
    timeout: 120_000,
  });
  expect(files()).toHaveLength(3100);
});

test.each(['index', 'config', 'HEAD', 'objects', 'trees.jsonl', 'scope.json', 'store.json'])(
  'a store with a damaged %s mends itself',
  async (part) => {
    const box = sandbox({ 'a.txt': 'one', 'b.txt': 'same' });
    const agent = claudeHooks(box);
    await agent.bash('echo two > a.txt');
    const { store, text } = open(box);
    rmSync(store.path(part), { recursive: true });
    if (part !== 'objects') writeFileSync(store.path(part), '[garbage\0'.repeat(20));
    expect(await agent.bash('echo three > a.txt')).toMatchObject({ ran: true, before: undefined });
    await agent.bash('echo four >> a.txt');
    expect([text('a.txt'), text('b.txt')]).toEqual(['three\nfour\n', 'same']);
  },
);

test('past the size budget the oldest checkpoints go, and the latest stays whole', () => {
  const box = sandbox({ 'same.txt': 'always' });
  const { store, take, text } = open(box);
  const trees = Array.from({ length: 12 }, () => {
    box.write({ 'noise.bin': crypto.getRandomValues(new Uint8Array(9000)) });
    return take().tree;
  });
  expireCheckpoints(store, { since: 0, bytes: 1e9, graceMs: 0 });
  expect(text('same.txt', trees[0])).toBe('always');
  expireCheckpoints(store, { since: 0, bytes: 50_000, graceMs: 0 });
  expect(() => text('same.txt', trees[0])).toThrow();
  expect([text('same.txt', trees[10]), text('same.txt', trees[11])]).toEqual(['always', 'always']);
  expect(take().tree).toBe(trees[11]);
});

const manyFiles = (folder: string, amount: number, text = '') =>
  Object.fromEntries(Array.from({ length: amount }, (_, n) => [`${folder}/f${n}`, `${text}${n}`]));

test('thousands of tracked files under an ignore rule are saved, and are no work once they are', () => {
  const box = sandbox(manyFiles('node_modules/x', 3100));
  const { store, take, files, text } = open(box);
  catchUp(store, LIMITS);
  expect(files()).toHaveLength(3100);
  expect(snapshot(store, { maxFileBytes: 1000, budget: { files: 0, bytes: 0 } })).toEqual(take());
  box.write({ 'node_modules/x/f1': 'patched', 'node_modules/x/f2': null, 'node_modules/x/untracked': '' });
  expect([text('node_modules/x/f1'), files().length]).toEqual(['patched', 3099]);
  box.write({ 'node_modules/x/f2': 'back' });
  expect(text('node_modules/x/f2')).toBe('back');
});

test('a step that makes, changes or deletes thousands of files gets its checkpoint', () => {
  const box = sandbox({ 'a.txt': 'a' });
  const { store, take, files, text } = open(box);
  take();
  box.write(manyFiles('labels', 3100));
  expect(files()).toHaveLength(3101);
  expect(
    readdirSync(store.path('objects'), { recursive: true }).filter((name) => name.endsWith('.pack')).length,
  ).toBeLessThan(2);
  box.write(manyFiles('labels', 3100, 'new '));
  expect(text('labels/f7')).toBe('new 7');
  rmSync(join(box.root, 'labels'), { recursive: true });
  expect(files(snapshot(store, { maxFileBytes: 1000, budget: { files: 1, bytes: 1000 } }).tree)).toEqual(['a.txt']);
});

test('the tables of permissions grow with what changed, and outlive the expiry of earlier checkpoints', () => {
  const box = sandbox(manyFiles('src', 600), { repository: false });
  for (let n = 0; n < 600; n++) chmodSync(join(box.root, `src/f${n}`), 0o606);
  const { store, take } = open(box);
  const size = () =>
    readdirSync(store.path('modes')).reduce((sum, name) => sum + statSync(store.path('modes', name)).size, 0);
  const [first, whole] = [take(), size()];
  for (let n = 0; n < 10; n++) {
    box.write({ [`n${n}`]: 'x' });
    chmodSync(join(box.root, `n${n}`), 0o606);
    take();
  }
  expect(size()).toBeLessThan(whole * 1.5);
  expireCheckpoints(store, { since: Date.now() + 1, bytes: 1e9, graceMs: 0 });
  expect(readModes(store, take().modes).size).toBe(610);
  for (let n = 0; n < 10; n++) box.write({ [`n${n}`]: null });
  expect(take()).toEqual(first);
});

test('a table of permissions is what its changes add up to, in a few layers', () => {
  const { store } = open(sandbox({}, { repository: false }));
  const expected = new Map<string, number>();
  let name: string | undefined;
  for (let n = 0; n < 500; n++) {
    const changes: [string, number | null][] = [
      [`f${n}`, 0o600],
      [`f${n >> 1}`, n % 3 ? 0o640 : null],
    ];
    for (const [path, mode] of changes) mode === null ? expected.delete(path) : expected.set(path, mode);
    name = writeModes(store, layersOf(store, name) ?? [], changes);
  }
  expect(readModes(store, name)).toEqual(expected);
  expect(layersOf(store, name)?.length).toBeLessThan(6);
});

test('a lost table of permissions is made again', () => {
  const box = sandbox({ 'private.txt': 'p' });
  chmodSync(join(box.root, 'private.txt'), 0o600);
  const { store, take } = open(box);
  writeFileSync(store.path('modes', `${take().modes}.json`), '[["priv');
  expect(readModes(store, take().modes).get('private.txt')).toBe(0o600);
});
