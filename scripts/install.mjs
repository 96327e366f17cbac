// Installs the dependencies where the lock file has changed since the last time. With --agents, the agent CLIs too.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

function install(dir, ...flags) {
  const stamp = join(dir, 'node_modules', '.installed');
  const wanted = createHash('sha256')
    .update(readFileSync(join(dir, 'package-lock.json')))
    .digest('hex');
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === wanted) return;
  const args = ['ci', '--include=dev', '--no-audit', '--no-fund', '--loglevel=error', ...flags];
  const { status } = spawnSync('npm', args, { cwd: dir, stdio: ['ignore', 2, 2], shell: process.platform === 'win32' });
  if (status !== 0) process.exit(status ?? 1);
  writeFileSync(stamp, wanted);
}

const root = fileURLToPath(new URL('..', import.meta.url));
install(root, '--ignore-scripts');
// The tests find each CLI's binary in its platform package, so no install script has to run.
if (process.argv.includes('--agents')) install(join(root, 'test/agents/clis'), '--ignore-scripts');
