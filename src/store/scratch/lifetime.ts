import { chmodSync, lstatSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { listIfExists, readIfExists } from '../../base/system/files.ts';
import type { Host } from '../../base/system/host.ts';
import { isAlive } from '../../base/system/lock.ts';
import { realPath } from '../../base/system/project.ts';
import { asNumber, asObject, parseJson } from '../../base/text/json.ts';
import { isInside } from './redirect.ts';

const PREFIX = 'stopdigging-copy-';
const OWNER_FILE = '.owner.json';
const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/**
 * Cleans up after us even if we are killed: its input closes when we end. It then kills the process group named by the
 * last line that it read, and removes the folder.
 */
const JANITOR = `while read -r line; do group=$line; done
[ -n "$group" ] && kill -s KILL -- "-$group"
sleep 1; chmod -R u+w "$1"; rm -rf "$1"`;

/** A private temporary folder that goes away with this process, and takes the running command with it. */
export type Lifetime = { dir: string; track(group: number | undefined): void; end(): void };

export function signalGroup(group: number, signal: NodeJS.Signals): void {
  try {
    process.kill(-group, signal);
  } catch {
    // It has ended already.
  }
}

function makeWritable(path: string): void {
  if (!lstatSync(path).isDirectory()) return;
  chmodSync(path, 0o700);
  for (const name of readdirSync(path)) makeWritable(join(path, name));
}

/** Follows no links. Tests and Go's module cache leave read-only folders behind. */
export function removeTree(path: string): void {
  try {
    rmSync(path, { recursive: true, force: true, maxRetries: 3 });
  } catch {
    makeWritable(path);
    rmSync(path, { recursive: true, force: true, maxRetries: 3 });
  }
}

/** Removes the copies whose janitor died with their owner, as in a power cut. */
function sweep(parent: string): void {
  for (const name of listIfExists(parent).filter((entry) => entry.startsWith(PREFIX))) {
    try {
      const owner = asObject(parseJson(readIfExists(join(parent, name, OWNER_FILE)) ?? ''));
      const pid = asNumber(owner.pid);
      if (pid && owner.host === hostname() && !isAlive(pid)) removeTree(join(parent, name));
    } catch {
      // It is another user's.
    }
  }
}

export function beginLifetime(host: Host, projectRoot: string): Lifetime {
  const wanted = realPath(host.env.TMPDIR || '/tmp');
  const parent = isInside(wanted, projectRoot) ? realPath('/tmp') : wanted;
  sweep(parent);
  const dir = mkdtempSync(join(parent, PREFIX));
  writeFileSync(join(dir, OWNER_FILE), JSON.stringify({ version: 1, pid: process.pid, host: hostname() }));
  const janitor = execa('/bin/sh', ['-c', JANITOR, 'stopdigging-janitor', dir], {
    cwd: '/',
    env: { PATH: `/usr/bin:/bin:${host.env.PATH}` },
    extendEnv: false,
    detached: true,
    reject: false,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  janitor.stdin.on('error', () => {});

  let running: number | undefined;
  function end(): void {
    for (const signal of SIGNALS) process.off(signal, interrupt);
    if (running) signalGroup(running, 'SIGKILL');
    try {
      removeTree(dir);
      janitor.kill('SIGKILL');
    } catch {
      janitor.stdin.end();
    }
  }
  function interrupt(signal: NodeJS.Signals): void {
    end();
    // With our listener gone, the signal does what it would have done.
    process.kill(process.pid, signal);
  }
  for (const signal of SIGNALS) process.on(signal, interrupt);
  return {
    dir,
    end,
    track(group) {
      running = group;
      janitor.stdin.write(`${group ?? ''}\n`);
    },
  };
}
