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

test('the default rewind takes back the first bad edit, and brings no debug print back', async () => {
  const box = sandbox({ ...WRONG, 'tax.js': 'exports.rate = 3;\n' });
  const claude = claudeHooks(box);
  await claude.prompt('Add a note, then read the rate from a table');
  await claude.write('NOTES.md', 'Good work\n');
  await claude.bash('node --test');
  await claude.edit('tax.js', '3;', "1;\nconsole.log('debug');");
  await claude.bash('node --test');
  const answers = [];
  for (const [old, text] of [
    ["\nconsole.log('debug');", ''],
    ['1;', '2 - 1;'],
    ['2 - 1', '3 - 2'],
  ]) {
    await claude.edit('tax.js', old, text);
    answers.push((await claude.bash('node --test')).after?.hookSpecificOutput.additionalContext);
  }
  expect(answers.at(-1)).toMatch(
    /Tried: edits to tax\.js, checked with `node --test`\..*tax\.test\.js:\d+, not opened/,
  );
  expect(answers.at(-1).split(' ').length).toBeLessThanOrEqual(80);
  await claude.stop('It still fails.');
  const { stdout } = await box.cli(['rewind', '--files-only', '--json', '--yes', '--force']);
  expect(JSON.parse(stdout)).toMatchObject({ step: 4, restored: ['runs.txt', 'tax.js'] });
  expect([box.read('tax.js'), box.read('NOTES.md')]).toEqual(['exports.rate = 3;\n', 'Good work\n']);
});

test('turns that another hook keeps restarting are ended', async () => {
  const claude = claudeHooks(sandbox(WRONG), { headless: true });
  await claude.prompt('Deploy it');
  const ended = [];
  for (let turn = 0; turn < 7; turn++) ended.push((await claude.stop('I have no key.', turn > 0))?.continue === false);
  expect(ended).toEqual([...Array(6).fill(false), true]);
});

test('a prompt that a script keeps sending is held, and any other goes through', async () => {
  const claude = claudeHooks(sandbox(WRONG));
  const again = 'The task is not finished. Carry on with it.';
  for (let turn = 0; turn < 7; turn++) {
    expect((await claude.prompt(again))?.decision).toBeUndefined();
    await claude.stop('I have no key.');
  }
  expect(await claude.prompt(again)).toMatchObject({
    decision: 'block',
    reason: expect.stringContaining('same prompt'),
  });
  expect(await claude.prompt('The key is in the vault')).toBeUndefined();
});
