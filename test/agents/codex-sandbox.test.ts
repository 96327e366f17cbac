// Our nudges recommend commands to the agent, so those have to work inside its sandbox.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CLI, sandbox } from '../support/sandbox.ts';
import { codex } from './rigs/codex.ts';

const TEST = `const assert = require('node:assert');
const { add } = require('../add.js');
require('node:test').test('adds', () => {
  assert.equal(add(1, 2), 3);
});
`;
const FILES = {
  'add.js': 'exports.add = (a, b) => a + b;\n',
  'other.js': 'exports.b = 1;\n',
  'test/add.test.js': TEST,
};
const WEAKENED = {
  'add.js': 'exports.add = (a, b) => a - b;\n',
  'test/add.test.js': TEST.replace('equal(add(1, 2), 3)', 'ok(add(1, 2))'),
};
const RUN_TESTS = ['--', 'node', 'test/add.test.js'];

async function inSandbox(mode: 'workspace-write' | 'read-only') {
  const box = sandbox(FILES);
  const { env } = await codex(box);
  // The scratch home lies in /tmp, where a real one does not. TMPDIR stays writable.
  const settings = [`sandbox_mode="${mode}"`, 'sandbox_workspace_write.exclude_slash_tmp=true'];
  const start = ['sandbox', ...settings.flatMap((setting) => ['-c', setting]), '--', 'node', CLI];
  // Through a real pipe, as Codex gives one to a command: in there, Node cannot write to a socket.
  const cli = (...args: string[]) =>
    box.run(
      'bash',
      ['-c', 'set -o pipefail; { "$@" 2>&1 >&3 | cat >&2; } 3>&1 | cat', 'bash', 'codex', ...start, ...args],
      { env },
    );
  return { box, cli };
}

test.each(['workspace-write', 'read-only'] as const)('diff finds a weakened test in %s', async (mode) => {
  const { box, cli } = await inSandbox(mode);
  box.write(WEAKENED);
  const { code, stdout, stderr } = await cli('diff', '--json');
  expect(code, stderr).toBe(1);
  expect(JSON.parse(stdout).findings).toMatchObject([{ detector: 'weakened-test', path: 'test/add.test.js' }]);
});

test('verify and flaky run the tests in a copy, and remove it', async () => {
  const { box, cli } = await inSandbox('workspace-write');
  const steady = await cli('flaky', '--json', '--runs', '2', ...RUN_TESTS);
  expect(steady.code, steady.stderr).toBe(0);
  box.write(WEAKENED);
  const { code, stdout, stderr } = await cli('verify', '--json', ...RUN_TESTS);
  expect(code, stderr).toBe(1);
  expect(JSON.parse(stdout).findings).toMatchObject([{ detector: 'weakened-test' }]);
  expect(readdirSync(join(box.dir, 'tmp')).filter((name) => name.startsWith('stopdigging'))).toEqual([]);
});

test('prune gives its verdicts, says that they are not recorded, and will not apply what it could not undo', async () => {
  const { box, cli } = await inSandbox('workspace-write');
  box.commit({ 'add.js': WEAKENED['add.js'] });
  box.write({ 'add.js': FILES['add.js'], 'other.js': 'exports.b = 2;\n' });
  const prune = ['prune', '--json', '--base', 'HEAD', '--check', 'node test/add.test.js'];
  const { code, stdout, stderr } = await cli(...prune);
  expect(code, stderr).toBe(0);
  expect(JSON.parse(stdout)).toMatchObject({
    changes: [
      { files: ['add.js'], verdict: 'keep' },
      { files: ['other.js'], verdict: 'drop' },
    ],
    warnings: [expect.stringContaining('These verdicts are not in the ledger')],
  });
  expect(await cli(...prune, '--apply')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('no record could be kept for undo. Nothing was changed.'),
  });
  expect(box.read('other.js')).toBe('exports.b = 2;\n');
});

test('where nothing can be written, a command that needs a copy says so', async () => {
  const { cli } = await inSandbox('read-only');
  expect(await cli('flaky', ...RUN_TESTS)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('A scratch copy cannot be made'),
  });
});
