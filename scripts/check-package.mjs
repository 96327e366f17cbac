// Installs the package elsewhere, from its tarball and from a git URL, and uses it there. Needs the npm registry.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const repo = fileURLToPath(new URL('..', import.meta.url));
const dir = mkdtempSync(join(tmpdir(), 'stopdigging-package-'));
const run = (cwd, [program, ...args], env = process.env) =>
  execFileSync(program, args, { cwd, env, encoding: 'utf8', stdio: ['ignore', 'pipe', 'inherit'] });
const git = (cwd, ...args) => run(cwd, ['git', '-c', 'user.name=dev', '-c', 'user.email=dev@example.com', ...args]);

/** The work tree as a repository of its own, so that what is checked is what would be committed. */
function freshClone() {
  const clone = join(dir, 'clone');
  const files = git(repo, 'ls-files', '-z', '--cached', '--others', '--exclude-standard').split('\0');
  for (const file of files.filter((path) => path && existsSync(join(repo, path))))
    cpSync(join(repo, file), join(clone, file));
  git(clone, 'init', '-q');
  git(clone, 'add', '-A');
  git(clone, 'commit', '-qm', 'check');
  return clone;
}

/** A home and a PATH with only Node, git and a shell: no compiler, and nothing of the user's. */
function bareMachine(name) {
  const [HOME, PATH] = [join(dir, `${name}-home`), join(dir, `${name}-bin`)];
  for (const folder of [HOME, PATH]) mkdirSync(folder);
  symlinkSync(process.execPath, join(PATH, 'node'));
  for (const tool of ['git', 'sh']) symlinkSync(run(dir, ['sh', '-c', `command -v ${tool}`]).trim(), join(PATH, tool));
  return { HOME, PATH };
}

function use(name, source) {
  const app = join(dir, name);
  mkdirSync(app);
  writeFileSync(join(app, 'package.json'), '{"private":true,"type":"module"}');
  run(app, ['npm', 'install', '--no-audit', '--no-fund', '--loglevel=error', source]);
  assert.deepEqual(
    readdirSync(join(app, 'node_modules')).filter((entry) => !entry.startsWith('.')),
    ['stopdigging'],
  );

  const env = bareMachine(name);
  const stopdigging = (...args) => run(app, [join(app, 'node_modules/.bin/stopdigging'), ...args], env);
  assert.match(stopdigging('scan', '--examples'), /flaky-test/);
  stopdigging('init', '--agent', 'claude-code', '--yes');
  assert.match(stopdigging('doctor'), /journalled and checkpointed/);
  stopdigging('uninstall', '--purge');

  writeFileSync(join(app, '.gitignore'), 'node_modules\n');
  writeFileSync(join(app, 'test_a.py'), 'def test_a():\n    assert f() == 1\n');
  git(app, 'init', '-q');
  git(app, 'add', '-A');
  git(app, 'commit', '-qm', 'start');
  writeFileSync(join(app, 'test_a.py'), 'def test_a():\n    assert f() is not None\n');
  assert.throws(
    () => stopdigging('diff'),
    ({ status, stdout }) => status === 1 && stdout.includes('weakened-test'),
  );

  // The manual's own example, type-checked and run.
  writeFileSync(
    join(app, 'loop.ts'),
    /```ts\n([\s\S]*?)```/.exec(readFileSync(join(repo, 'docs/integrations.md'), 'utf8'))[1],
  );
  run(app, [
    process.execPath,
    join(repo, 'node_modules/typescript/bin/tsc'),
    '--strict',
    '--module',
    'nodenext',
    '--target',
    'es2023',
    'loop.ts',
  ]);
  assert.match(run(app, [process.execPath, 'loop.js'], env), /^deny/);

  // The installed copy watches a session of each real CLI.
  const story = ['--config', 'vitest.agents.config.ts', 'test/agents/stories.test.ts', '-t', 'False claim'];
  execFileSync(process.execPath, ['node_modules/vitest/vitest.mjs', 'run', ...story], {
    cwd: repo,
    env: { ...process.env, STOPDIGGING_TEST_CLI: join(app, 'node_modules/.bin/stopdigging') },
    stdio: 'inherit',
  });
  console.log(`Installed from ${name}: works.`);
}

try {
  const clone = freshClone();
  use('git', `git+file://${clone}`);
  run(clone, [process.execPath, 'scripts/install.mjs']);
  assert.match(run(clone, [process.execPath, 'scripts/start.mjs'], bareMachine('start')), /bundled examples/);
  run(clone, ['npm', 'pack', '--loglevel=error', '--pack-destination', dir]);
  use(
    'tarball',
    join(
      dir,
      readdirSync(dir).find((name) => name.endsWith('.tgz')),
    ),
  );
} finally {
  rmSync(dir, { recursive: true, force: true });
}
