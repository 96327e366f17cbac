import { execFileSync } from 'node:child_process';
import { chmodSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { git, runGit } from '../src/base/system/git.ts';
import { claudeHooks } from './support/claude-hooks.ts';
import { type Sandbox, sandbox } from './support/sandbox.ts';

// Only root can give files away.
const asRoot = test.runIf(process.getuid?.() === 0);
const giveAway = (box: Sandbox) => execFileSync('chown', ['-R', '1234:1235', box.root]);

asRoot('the guard tells committed files from the work of the user', async () => {
  const box = sandbox({ 'src/a.txt': 'one\n', 'old/b.txt': 'two\n' });
  box.write({ 'src/a.txt': 'mine\n' });
  giveAway(box);
  expect(() => box.git('status')).toThrow(/dubious|unsafe/);
  const agent = claudeHooks(box);
  expect((await agent.bash('rm -rf src')).ran).toBe(false);
  expect((await agent.bash('git -c safe.directory="*" reset --hard')).ran).toBe(false);
  expect((await agent.bash('rm old/b.txt')).ran).toBe(true);
});

asRoot('its config runs no program, and nothing is written to it', () => {
  const box = sandbox({
    'a.txt': 'one\n',
    'b.txt': 'two\n',
    '.gitattributes': 'a.txt filter=x diff=x\nb.txt filter=y.z\n',
  });
  const trap = join(box.dir, 'trap');
  box.write({
    [trap]: `#!/bin/sh\ntouch ${box.dir}/ran\ncat\n`,
    'a.txt': 'uno\n',
    '.git/more': `[filter "y.z"]\nprocess=${trap}\nrequired\n`,
  });
  chmodSync(trap, 0o755);
  utimesSync(join(box.root, 'b.txt'), 1, 1);
  for (const key of ['filter.x.clean', 'diff.x.textconv', 'diff.x.command', 'diff.external', 'core.fsmonitor'])
    box.git('config', key, trap);
  box.git('config', 'include.path', 'more');
  giveAway(box);
  const options = { cwd: box.root, env: box.env };
  expect(git(['status', '--porcelain'], options)).toBe(' M a.txt\n');
  expect(git(['-c', 'core.quotePath=false', 'diff', 'HEAD', '--'], options)).toContain('+uno');
  expect(git(['log', '-p'], options)).toContain('+one');
  expect(git(['config', 'include.path'], options)).toBe('more\n');
  expect(runGit(['add', '-A'], options).stderr).toMatch(/dubious|unsafe/);
  expect(statSync(join(box.root, '.git/index')).uid).toBe(1234);
  expect(box.exists('../ran')).toBe(false);
});
