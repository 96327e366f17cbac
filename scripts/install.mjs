// Installs the dependencies where their list has changed since the last time. With --agents, the agent CLIs too.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

function install(dir, verb, list) {
  const stamp = join(dir, 'node_modules', '.installed');
  const wanted = createHash('sha256')
    .update(readFileSync(join(dir, list)))
    .digest('hex');
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === wanted) return;
  const args = [verb, '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund', '--loglevel=error'];
  const { status } = spawnSync('npm', args, { cwd: dir, stdio: ['ignore', 2, 2], shell: process.platform === 'win32' });
  if (status !== 0) process.exit(status ?? 1);
  writeFileSync(stamp, wanted);
}

const root = fileURLToPath(new URL('..', import.meta.url));
install(root, 'ci', 'package-lock.json');
// The tests find each CLI's binary in its platform package, so no install script has to run. The versions are exact
// but not locked: `npm ci` refuses a lock file made where the registry lacks another platform's package.
if (process.argv.includes('--agents')) install(join(root, 'test/agents/clis'), 'install', 'package.json');
