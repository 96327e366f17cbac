// `npm start`: builds, then scans your own sessions, or the bundled examples if you have none.
import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

// npm moves to the package's folder; paths and project histories are meant from where it was called.
const cwd = process.env.INIT_CWD ?? process.cwd();

function run(script, args, stdio) {
  const path = fileURLToPath(new URL(script, import.meta.url));
  const { status } = spawnSync(process.execPath, [path, ...args], { cwd, stdio });
  if (status !== 0) process.exit(status ?? 1);
}

run('build.mjs', [], ['ignore', 2, 2]);
run('../dist/cli.js', ['scan', '--or-examples', ...process.argv.slice(2)], 'inherit');
