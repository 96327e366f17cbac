import { mkdirSync, readdirSync, symlinkSync, utimesSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import { redirect } from '../src/store/scratch/redirect.ts';
import { type Scratch, withScratch } from '../src/store/scratch/scratch.ts';
import { CLI, type Files, type Sandbox, sandbox } from './support/sandbox.ts';
import { editableBackend, everyFile } from './support/toolchains.ts';

const variantOf = (files: Files) =>
  new Map(
    Object.entries(files).map(([path, text]) => [
      path,
      text === null ? null : { content: Buffer.from(text), mode: 0o100644 },
    ]),
  );
const say = async (scratch: Scratch, line: string, files: Files = {}, prove = true) =>
  (await scratch.run([line], { timeoutMs: 60_000, variant: variantOf(files), prove })).output.trim();
const once = (box: Sandbox, line: string, files: Files = {}, prove = true) =>
  withScratch(box.host, box.root, (scratch) => say(scratch, line, files, prove));
const leftovers = (box: Sandbox) => readdirSync(box.env.TMPDIR).filter((name) => name.startsWith('stopdigging'));
const isRunning = async (box: Sandbox, pid: string) =>
  /^[^Z]/.test((await box.run('ps', ['-o', 'stat=', '-p', pid.trim()])).stdout.trim());

describe('the copy runs its own code', () => {
  test('npm workspaces, through package links and .bin', async () => {
    const box = sandbox({
      '.gitignore': 'node_modules\n',
      'package.json': '{"name":"top","workspaces":["packages/*"]}',
      'packages/price/package.json': '{"name":"@shop/price","version":"1.0.0","bin":{"price":"cli.js"}}',
      'packages/price/index.js': 'module.exports = "real";',
      'packages/price/cli.js': '#!/usr/bin/env node\nconsole.log(require("@shop/price"));',
    });
    expect((await box.run('npm', ['install', '--offline', '--no-audit', '--no-fund'])).code).toBe(0);
    symlinkSync(join(box.root, 'packages/price'), join(box.root, 'node_modules/absolute'));
    const before = await everyFile(box);
    const line = `${box.root}/node_modules/.bin/price && node -p 'require("absolute")' && mkdir node_modules/.cache && echo >> node_modules/.package-lock.json`;
    expect(await once(box, line, { 'packages/price/index.js': 'module.exports = "copy";' })).toBe('copy\ncopy');
    expect(await everyFile(box)).toBe(before);
  });

  test.each([
    ['pth', '.venv'],
    ['finder', '.venv'],
    ['pth', '../venv'],
    ['finder', '../venv'],
  ] as const)('pip install -e, %s style, in %s', async (style, place) => {
    const code = (word: string) => ({ 'src/shop/__init__.py': `def main():\n    print("${word}")\n` });
    const box = sandbox({ '.gitignore': '.venv\n', ...editableBackend(style), ...code('real') });
    const venv = join(box.root, place);
    await box.run('python3', ['-m', 'venv', '--without-pip', '--system-site-packages', venv]);
    const pip = ['-m', 'pip', 'install', '--no-index', '--no-build-isolation', '-e', '.'];
    expect(await box.run(`${venv}/bin/python`, pip)).toMatchObject({ code: 0 });
    const before = await everyFile(box);
    await withScratch(box.host, box.root, async (scratch) => {
      // The same size within one second, which a stale .pyc would pass for current.
      for (const word of ['aaaa', 'bbbb']) expect(await say(scratch, `${venv}/bin/shop`, code(word))).toBe(word);
      expect(await say(scratch, `PYTHONPATH=. ${place}/bin/shop`, code('cccc'))).toBe('cccc');
      if (place === '.venv') return;
      await expect(say(scratch, `unset PYTHONPATH; ${venv}/bin/shop`)).rejects.toThrow(/loaded .*src\/shop\/__init__/);
    });
    expect(await everyFile(box)).toBe(before);
  });

  test('NODE_PATH and PYTHONPATH, also through a link to the project', async () => {
    const box = sandbox({ 'lib/a.js': 'console.log("real")', 'lib/a.py': 'print("real")' });
    symlinkSync(box.root, join(box.dir, 'alias'));
    Object.assign(box.host.env, { NODE_PATH: join(box.root, 'lib'), PYTHONPATH: join(box.dir, 'alias/lib') });
    const files = { 'lib/a.js': 'console.log("copy")', 'lib/a.py': 'print("copy")' };
    expect(await once(box, `node -e 'require("a")'; python3 -c 'import a'`, files)).toBe('copy\ncopy');
  });

  test('make rebuilds when a file is switched, and when it is switched back', async () => {
    const box = sandbox({ '.gitignore': 'out\n', Makefile: 'out: in\n\t@cp in out\n', in: 'real' });
    await box.run('make', []);
    await withScratch(box.host, box.root, async (scratch) => {
      expect(await say(scratch, 'make -s; cat out', { in: 'copy' }, false)).toBe('copy');
      expect(await say(scratch, 'make -s; cat out', {}, false)).toBe('real');
    });
  });
});

describe('it refuses what it cannot show', () => {
  test.each([
    ['loads the real code', 'node a.js', /loaded .*app\/a\.js/],
    ['writes there from Node', `node -e 'fs.writeFileSync("new", "")'`, /tried to write/],
    ['writes there from Python', `python3 -c 'open("new", "w")'`, /tried to write/],
    ['never reads the code', 'true', /all the copy's code broken/],
  ])('a script outside the project that %s', async (_, line, complaint) => {
    const box = sandbox({ 'a.js': '' });
    box.write({ '../outside.sh': `cd ${box.root} && ${line}` });
    await expect(once(box, `sh ${box.dir}/outside.sh`)).rejects.toThrow(complaint);
    expect(box.exists('new')).toBe(false);
  });

  test('old build output, unless the command rebuilds it', async () => {
    const box = sandbox({ '.gitignore': 'dist\n', 'src/a.js': 'console.log(2)', 'dist/a.js': 'console.log(1)' });
    utimesSync(join(box.root, 'dist/a.js'), 1, 1);
    await expect(once(box, 'node dist/a.js')).rejects.toThrow('dist/a.js, which was built before src/a.js changed');
    expect(await once(box, 'cp src/a.js dist && node dist/a.js')).toBe('2');
  });

  test('an installed copy of the project', async () => {
    const box = sandbox({ 'src/shop/__init__.py': '', '../site-packages/shop/__init__.py': '' });
    await expect(once(box, `PYTHONPATH=${box.dir}/site-packages python3 -c 'import shop'`)).rejects.toThrow(
      'installed copy',
    );
  });
});

describe('the real tree is left alone', () => {
  test('git commands get a repository of their own, also from inside a git hook', async () => {
    const box = sandbox({ a: '1' });
    box.git('tag', 'v1');
    box.host.env.GIT_DIR = join(box.root, '.git');
    const line = 'git describe --tags && git rm -q a && git -c user.name=a -c user.email=a@example.com commit -qm gone';
    expect(await once(box, line, {}, false)).toBe('v1');
    expect(box.git('log', '--format=%s') + box.git('status', '--short')).toBe('start\n');
  });

  test('caches stay out of a node_modules that is a link', async () => {
    const box = sandbox({ '../store/a/index.js': 'console.log("a")', '../store/.cache/old': '' });
    symlinkSync('../store', join(box.root, 'node_modules'));
    const line = `node -e 'require("a")' && mkdir -p node_modules/.cache/new`;
    expect(await once(box, line, {}, false)).toBe('a');
    expect(box.exists('../store/.cache/new')).toBe(false);
  });

  test('each run sees the same files, whatever earlier runs and the user did', async () => {
    const box = sandbox({ a: '1', 'sub/b': '2', 'say "hi" é': '3' });
    await withScratch(box.host, box.root, async (scratch) => {
      await say(scratch, 'echo 9 > a; rm -r sub say*; mkdir -p new/deep; touch new/deep/c sub', { extra: '' }, false);
      box.write({ a: 'edited' });
      expect(await say(scratch, 'cat a sub/b say*; ls', {}, false)).toBe('123a\nsay "hi" é\nsub');
    });
    expect(leftovers(box)).toEqual([]);
  });

  test('a timeout ends the whole group, even what ignores SIGTERM', async () => {
    const box = sandbox();
    const run = await withScratch(box.host, box.root, (scratch) =>
      scratch.run(['trap "" TERM; sleep 300 & echo $!; wait'], { timeoutMs: 1000 }),
    );
    expect(run.timedOut).toBe(true);
    await vi.waitFor(async () => expect(await isRunning(box, run.output)).toBe(false), 30_000);
  });

  test.each(['SIGINT', 'SIGTERM', 'SIGKILL'] as const)('%s leaves no copy and no process', async (signal) => {
    const box = sandbox({ a: '1' });
    const before = await everyFile(box);
    const line = `rm a; sleep 300 & echo $! > ${box.dir}/pid; wait`;
    const { child, done } = box.start(process.execPath, [CLI, 'flaky', '--', line]);
    await vi.waitFor(() => expect(box.read('../pid')).toMatch(/\d\n/), 60_000);
    child.kill(signal);
    await done;
    await vi.waitFor(() => expect(leftovers(box)).toEqual([]), 30_000);
    expect(await isRunning(box, box.read('../pid'))).toBe(false);
    expect(await everyFile(box)).toBe(before);
  });

  test('a copy whose owner is gone is swept, and a live one is not', async () => {
    const box = sandbox();
    const ended = Number((await box.run('sh', ['-c', 'echo $$'])).stdout);
    for (const [name, pid] of Object.entries({ dead: ended, live: process.pid })) {
      mkdirSync(join(box.env.TMPDIR, `stopdigging-copy-${name}`));
      box.write({ [`../tmp/stopdigging-copy-${name}/.owner.json`]: JSON.stringify({ pid, host: hostname() }) });
    }
    await once(box, 'true', {}, false);
    expect(leftovers(box)).toEqual(['stopdigging-copy-live']);
  });
});

test('only whole mentions of the project are redirected', () => {
  const { text, words } = redirect('/srv/my app', '/copy');
  expect(text('/srv/my app/a:/srv/my app -I/srv/my app file:///srv/my app/b')).toBe(
    '/copy/a:/copy -I/copy file:///copy/b',
  );
  expect(text('/srv/my app2 /old/srv/my app ./srv/my app')).not.toContain('/copy');
  fc.assert(fc.property(fc.string({ unit: 'binary' }), (given) => words(given) === given));
});
