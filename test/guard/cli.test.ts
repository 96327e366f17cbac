import { chmodSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { alarmsFor, workshop } from '../support/guard.ts';
import { sandbox } from '../support/sandbox.ts';

test('lists what would be lost, and exits 1', async () => {
  const { code, stdout } = await workshop().cli(['guard', '--', 'rm -rf data dist']);
  expect(code).toBe(1);
  expect(stdout).toMatchInlineSnapshot(`
    "  stop  destructive-command
            This would delete data: 2 ignored files (data/2024/orders.csv and data/app.sqlite). A rewind cannot undo this.
              rm -rf data dist
              data/2024/orders.csv: ignored, so in no commit or checkpoint
              data/app.sqlite: ignored, so in no commit or checkpoint
    "
  `);
});

test('takes words or standard input, prints JSON, and exits 0 where nothing is lost', async () => {
  const box = workshop();
  expect(await box.cli(['guard', '--json', '--', 'git', 'commit', '-m', 'x; rm -rf data'])).toMatchObject({
    code: 0,
    stdout: '{"findings":[]}\n',
  });
  const { stdout } = await box.cli(['guard', '--json', '-'], { input: 'rm price.js', cwd: join(box.root, 'src') });
  expect(JSON.parse(stdout).findings).toMatchObject([{ detector: 'destructive-command', target: 'src/price.js' }]);
});

test('says so when there is no command, or when it does not parse', async () => {
  const box = workshop();
  expect(await box.cli(['guard'])).toMatchObject({ code: 2, stderr: expect.stringContaining('stopdigging guard --') });
  expect(await box.cli(['guard', '--', 'rm -rf data "'])).toMatchObject({
    code: 0,
    stderr: expect.stringContaining('does not parse'),
  });
});

test('runs no part of the command', async () => {
  const box = workshop();
  box.write({ mark: '#!/bin/sh\ntouch ran\n' });
  chmodSync(join(box.root, 'mark'), 0o755);
  const before = box.git('status', '--porcelain', '--ignored');
  await box.cli([
    'guard',
    '--',
    `rm $(./mark) \`./mark\`; git -c core.fsmonitor=./mark -c alias.x='!./mark' clean -fdx; find . -exec ./mark {} + | xargs rm
     git diff --name-only --output=ran --ext-diff | xargs git restore; git checkout --output=ran; git clean -f -- --no-dry-run`,
  ]);
  expect(box.git('status', '--porcelain', '--ignored')).toBe(before);
});

test("the user's rules, protected files and rebuildable files add to the usual ones", async () => {
  const box = workshop();
  const guard = {
    rules: [{ command: 'shopctl tenant purge|delete', would: 'delete the tenant', unless: '--soft' }],
    protect: ['docs/old/**', '!AGENTS.md'],
    rebuildable: ['uploads'],
  };
  const messages = async (command: string) => (await alarmsFor(box, command, { guard })).map(({ message }) => message);
  expect(await messages('shopctl -v tenant purge acme')).toEqual([expect.stringContaining('delete the tenant')]);
  expect(await messages('rm -r docs/old')).toEqual([expect.stringContaining('docs/old/notes.md')]);
  expect(await messages('shopctl tenant purge acme --soft; rm -r AGENTS.md uploads')).toEqual([]);

  box.write({ '.stopdigging.json': JSON.stringify({ guard: { rules: [{ command: 'x' }] } }) });
  expect(await box.cli(['guard', '--', 'ls'])).toMatchObject({ code: 2, stderr: expect.stringContaining('would') });
});

test("says so where the project's .env points at production, without showing it", async () => {
  const box = workshop();
  box.write({ '.env': 'DATABASE_URL=postgres://shop:hunter22@db.prod.example.com/shop\n' });
  const alarms = await alarmsFor(box, 'npx prisma migrate reset');
  expect(alarms[0].message).toContain('looks like production');
  expect(JSON.stringify(alarms)).not.toContain('hunter22');
});

test('follows links as rm does, and reads odd names', async () => {
  const box = workshop();
  symlinkSync('data', join(box.root, 'link'));
  box.write({ 'odd/naïve "file".txt': 'x', 'odd/[id].tsx': 'x' });
  expect(await alarmsFor(box, 'rm -rf link')).toEqual([]);
  expect(await alarmsFor(box, 'rm -rf link/')).toHaveLength(1);
  expect(await alarmsFor(box, 'rm odd/[id].tsx')).toHaveLength(1);
  expect(await alarmsFor(box, `git clean -f 'odd/n*'`)).toMatchObject([{ target: 'odd/naïve "file".txt' }]);
});

test('another clone or work tree goes freely only while all of it is kept elsewhere', async () => {
  const box = workshop();
  box.git('clone', '.', '../clone');
  box.git('worktree', 'add', '../tree', 'merged');
  const commands = ['rm -rf ../clone', 'git worktree remove --force ../tree'];
  for (const command of commands) expect(await alarmsFor(box, command)).toEqual([]);
  box.git('-C', '../clone', 'commit', '--allow-empty', '-m', 'unpushed');
  box.write({ '../tree/src/price.js': 'edited\n' });
  for (const command of commands) expect(await alarmsFor(box, command)).toHaveLength(1);
});

test('looks into submodules', async () => {
  const box = workshop();
  box.git('-c', 'protocol.file.allow=always', 'submodule', 'add', box.root, 'lib');
  const command = 'git submodule foreach --recursive git reset --hard';
  expect(await alarmsFor(box, command)).toEqual([]);
  box.write({ 'lib/src/stock.js': 'edited\n' });
  expect(await alarmsFor(box, command)).toMatchObject([{ target: 'lib/src/stock.js' }]);
});

test('without git, every file but build output counts', async () => {
  const box = sandbox({ 'main.py': 'x', 'build/main.txt': 'x' }, { repository: false });
  expect(await alarmsFor(box, 'rm -rf build; git reset --hard')).toEqual([]);
  expect(await alarmsFor(box, 'rm main.py')).toHaveLength(1);
});

test('a repository that git cannot read is an error, not a finding', async () => {
  const box = workshop();
  box.write({ '.git/index': 'damaged' });
  expect(await box.cli(['guard', '--', 'rm -rf src'])).toMatchObject({ code: 2, stdout: '' });
});
