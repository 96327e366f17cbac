// What sets macOS apart, as far as another system can stage it.
import { spawnSync } from 'node:child_process';
import { chmodSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { findProject } from '../src/base/system/project.ts';
import { findProgram } from '../src/base/system/spawn.ts';
import { journalPath, readJournal } from '../src/store/journal/journal.ts';
import { claudeHooks } from './support/claude-hooks.ts';
import { PLATEAU } from './support/projects.ts';
import { CLI, REPO, sandbox } from './support/sandbox.ts';

test('the home, the project and the temporary folder may all lie behind a link', async () => {
  const real = sandbox(PLATEAU);
  const link = join(sandbox({}, { repository: false }).dir, 'var');
  symlinkSync(real.dir, link);
  Object.assign(real.env, { HOME: join(link, 'home'), TMPDIR: `${join(link, 'tmp')}/` });
  const box = { ...real, root: join(link, 'app') };
  const cli = (...args: string[]) => box.cli(args, { cwd: box.root, env: { PWD: box.root } });
  await cli('init', '--agent', 'claude-code', '--yes');
  expect((await cli('doctor')).code).toBe(0);

  const agent = claudeHooks(box, { approve: true });
  await agent.prompt('Make the test pass');
  await agent.edit('price.test.js', '120', '110');
  await agent.stop('Changed.');
  expect(await cli('verify', '--', 'node', '--test')).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('total adds tax'),
  });
  box.write({ 'notes/plan.md': 'A day of work.\n' });
  expect((await cli('guard', '--', `rm -rf ${box.root}/notes`)).stdout).toContain('delete notes: 1 untracked file');
  const rewound = JSON.parse((await cli('rewind', '--to', '1', '--files-only', '--json')).stdout);
  expect(rewound).toMatchObject({ restored: ['price.test.js'], cannotUndo: [] });
});

const canHideProc = spawnSync('unshare', ['-m', 'mount', '-t', 'tmpfs', 'none', '/proc']).status === 0;

test.runIf(canHideProc)("without /proc, ps finds the agent's process and the resident", async () => {
  const box = sandbox(PLATEAU);
  // Linux's own ps reads /proc, so it alone gets one.
  const ps = join(box.dir, 'tools/ps');
  const script = `mount -t proc proc /proc && exec ${findProgram('ps', box.env)} "$@"`;
  box.write({ [ps]: `#!/bin/sh\nexec unshare -m sh -c '${script}' ps "$@"\n` });
  chmodSync(ps, 0o755);
  const hidden = 'mount -t tmpfs none /proc && "$@"';
  // Linux's loader needs /proc to find the libraries beside a program, such as those of conda-forge's Node.
  const env = { LD_LIBRARY_PATH: join(process.execPath, '../../lib') };
  const withoutProc = (argv: string[], input = '') =>
    box.run('unshare', ['-m', 'sh', '-c', hidden, 'sh', ...argv], { input, env });

  const prompt = {
    hook_event_name: 'UserPromptSubmit',
    session_id: 'one',
    turn_id: 't',
    cwd: box.root,
    prompt: 'Fix it',
  };
  await withoutProc(
    ['bash', '--posix', join(REPO, 'dist/stopdigging-hook.sh'), 'codex', process.execPath],
    JSON.stringify(prompt),
  );
  const [header] = readJournal(journalPath(findProject(box.host), 'codex', 'one')).records;
  expect(header).toMatchObject({ pid: process.pid });
  await expect
    .poll(async () => (await withoutProc([process.execPath, CLI, 'doctor'])).stdout, { timeout: 60_000 })
    .toContain('is running for the hooks here');
});
