import { expect, test } from 'vitest';
import { claudeHooks } from '../support/claude-hooks.ts';
import { sandbox } from '../support/sandbox.ts';

// The built hook, real checkpoints and a real runner, in projects that ignore none of what a run leaves behind.
const suite = (body: string) => `const assert = require('node:assert');
const fs = require('node:fs');
require('node:test')('adds tax', () => {
  fs.appendFileSync('runs.txt', 'x');
  ${body}
});
`;
const FLIPS = { 'tax.test.js': suite("assert.equal(fs.readFileSync('runs.txt').length % 2, 0);") };
const WRONG = { 'tax.js': 'exports.rate = 1;\n', 'tax.test.js': suite("assert.equal(require('./tax.js').rate, 3);") };

async function findingsOf(files: Record<string, string>, commands: string[]) {
  const claude = claudeHooks(sandbox(files));
  await claude.prompt('Make the tests pass');
  for (const command of commands) await claude.bash(command);
  return (await claude.status()).findings.map(({ detector, target }) => `${detector}: ${target}`);
}

test('a counter that the test writes does not hide its flake', async () => {
  expect(await findingsOf(FLIPS, ['node --test | tail -30', 'node --test'])).toEqual(['flaky-test: adds tax']);
});

test('nor does it hide files that go back and forth', async () => {
  const tries = [2, 1, 2].map((rate) => `sed -i.bak 's/= ./= ${rate}/' tax.js && node --test`);
  expect(await findingsOf(WRONG, ['node --test', ...tries])).toEqual(['oscillation: tax.js']);
});

test('a fix, and a run on stashed files to prove it, are no flake', async () => {
  const commands = [
    'node --test',
    "sed -i.bak 's/1/3/' tax.js && node --test",
    'git stash -q && node --test; git stash pop -q',
    'node --test',
  ];
  expect(await findingsOf(WRONG, commands)).toEqual([]);
});
