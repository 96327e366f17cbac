import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, vi } from 'vitest';
import { isAlive } from '../../../src/base/system/lock.ts';
import type { Sandbox } from '../../support/sandbox.ts';

/** A program in a real terminal: a tmux server of the sandbox's own, ended with the test. */
export function terminal(box: Sandbox, argv: string[], env: Record<string, string> = {}) {
  const socket = join(box.dir, `tmux-${Date.now()}`);
  const tmux = (...args: string[]) =>
    execFileSync('tmux', ['-u', '-S', socket, '-f', '/dev/null', ...args], {
      cwd: box.root,
      env: { ...box.env, ...env },
      encoding: 'utf8',
    });
  tmux(
    'start-server',
    ';',
    'set',
    '-g',
    'remain-on-exit',
    'on',
    ';',
    'new-session',
    '-d',
    '-x',
    '140',
    '-y',
    '60',
    ...argv,
  );
  const pid = Number(tmux('display-message', '-p', '#{pane_pid}'));
  onTestFinished(async () => {
    tmux('kill-server');
    // It may still be writing to the sandbox, which is removed next.
    await vi.waitUntil(() => !isAlive(pid), { timeout: 30_000 }).catch(() => process.kill(pid, 'SIGKILL'));
  });

  const screen = () => tmux('capture-pane', '-p', '-J', '-S', '-500');
  const press = (...keys: string[]) => void tmux('send-keys', ...keys);
  const shows = (wanted: string | RegExp) =>
    vi.waitFor(() => expect(screen()).toMatch(wanted), { timeout: 120_000, interval: 200 });
  async function enter(text: string) {
    press('-l', text);
    await shows(text.slice(-30));
    // An Enter that arrives with the text would be taken for part of a paste.
    await sleep(500);
    press('Enter');
  }
  return { screen, press, shows, enter };
}
