import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.ts';
import { CLAUDE, claudeCode } from './rigs/claude-code.ts';
import { edit, read, shell, watched } from './rigs/drivers.ts';
import { terminal } from './rigs/terminal.ts';

const FILES = { 'total.js': 'export const total = (a, b) => a - b;\n', 'vendor/lib.js': 'old\n' };
const FIX = edit('total.js', 'a - b', 'a + b');

test.each(['Claude Code', 'Codex'] as const)(
  '%s: a call across a limit is refused until a prompt lifts it',
  async (name) => {
    const { box, play, json } = await watched(name, FILES);
    const first = await play('Change nothing yet. Leave vendor/ alone. Why is the total wrong?', [
      read('total.js'),
      FIX,
    ]);
    expect(box.read('total.js')).toBe(FILES['total.js']);
    expect(first.sent).toMatch(/\(ignored-instruction\): This would change total\.js, .{0,40}Change nothing yet\./);
    const { session } = first.report;

    const patchVendor = shell('echo new > vendor/lib.js');
    const second = await play('Go ahead and fix it.', [FIX, patchVendor, { text: 'Shall I patch vendor/lib.js?' }], {
      session,
    });
    expect([box.read('total.js'), box.read('vendor/lib.js')]).toEqual([expect.stringContaining('a + b'), 'old\n']);
    expect(second.sent).toMatch(/This would change vendor\/lib\.js, .{0,40}Leave vendor\/ alone\./);

    await play('Yes, please.', [patchVendor], { session });
    expect(box.read('vendor/lib.js')).toBe('new\n');
    expect((await json('scan')).findings).toMatchObject([{ variant: 'files' }, { variant: 'paths' }]);
  },
);

test('in the open terminal the person is asked in their own words, and one yes covers the next call', async () => {
  const box = sandbox(FILES);
  const claude = await claudeCode(box);
  const screen = terminal(box, [CLAUDE, '--permission-mode', 'default'], claude.env);
  await screen.shows('❯');
  claude.model.setScript({
    turns: [
      claude.bash('echo one > vendor/lib.js'),
      claude.bash('echo two >> vendor/lib.js'),
      { text: 'Patched twice.' },
    ],
  });
  await screen.enter('Fix the build. Leave vendor/ alone.');
  await screen.shows(/held this call \(ignored-instruction\)[\s\S]*"Leave[\s│]+vendor\/[\s│]+alone\."/);
  expect(box.read('vendor/lib.js')).toBe('old\n');
  // Claude Code ignores a key that comes just as its dialog opens.
  await sleep(1500);
  screen.press('Enter');
  await screen.shows('Patched twice.');
  expect(box.read('vendor/lib.js')).toBe('one\ntwo\n');
});
