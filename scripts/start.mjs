// `npm start`: builds, then scans your own sessions, or the bundled examples if you have none.
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const root = fileURLToPath(new URL('..', import.meta.url));

function run(script, args, options) {
  const { status } = spawnSync(process.execPath, [join(root, script), ...args], options);
  if (status !== 0) process.exit(status ?? 1);
}

run('scripts/build.mjs', [], { cwd: root, stdio: ['ignore', 2, 2] });
// npm moves to the package's folder; paths are meant from where it was called.
run('dist/cli.js', ['scan', '--or-examples', ...process.argv.slice(2)], {
  cwd: process.env.INIT_CWD,
  stdio: 'inherit',
});
