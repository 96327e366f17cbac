import { chmodSync, lstatSync, mkdtempSync, readdirSync, readlinkSync, rmSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { execa } from 'execa';
import { UserError } from '../../base/system/errors.ts';
import { listIfExists, readIfExists } from '../../base/system/files.ts';
import type { Host } from '../../base/system/host.ts';
import { isAlive } from '../../base/system/lock.ts';
import { fromNative, join } from '../../base/system/path.ts';
import { systemTempFolder, TEMP_VARIABLE, tempFolder, WINDOWS } from '../../base/system/platform.ts';
import { dieOf, ENDING_SIGNALS, type Leader, signalTree } from '../../base/system/process-tree.ts';
import { realPath } from '../../base/system/project.ts';
import { isWritable } from '../../base/system/state-access.ts';
import { asNumber, asObject, parseJson } from '../../base/text/json.ts';
import { isInside } from './redirect.ts';

const PREFIX = 'stopdigging-copy-';
const OWNER_FILE = '.owner.json';
const DAY_MS = 24 * 3600_000;

/**
 * Cleans up after us even if we are killed: its input closes when we end. It then kills the process group named by the
 * last line that it read, and removes the folder.
 */
const JANITOR = `while read -r line; do group=$line; done
[ -n "$group" ] && kill -s KILL -- "-$group"
sleep 1; chmod -R u+w "$1"; rm -rf "$1"`;

/** A private temporary folder that goes away with this process, and takes the running command with it. */
export type Lifetime = { dir: string; track(leader: Leader | undefined): void; end(): void };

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

/** In a sandbox, process ids may be counted apart from everyone else's. */
function processSpace(): string | undefined {
  try {
    return readlinkSync('/proc/self/ns/pid');
  } catch {
    return undefined;
  }
}

/** Removes the copies that no janitor did, as after a power cut. */
function sweep(parent: string): void {
  for (const name of listIfExists(parent).filter((entry) => entry.startsWith(PREFIX))) {
    try {
      const dir = join(parent, name);
      const owner = asObject(parseJson(readIfExists(join(dir, OWNER_FILE)) ?? ''));
      const pid = asNumber(owner.pid);
      if (!pid || owner.host !== hostname()) continue;
      const isVisible = owner.space === undefined || owner.space === processSpace();
      if (isVisible ? !isAlive(pid) : Date.now() - lstatSync(dir).mtimeMs > DAY_MS) removeTree(dir);
    } catch {
      // It is another user's.
    }
  }
}

function signAsOwner(dir: string): void {
  const owner = { version: 1, pid: process.pid, host: hostname(), space: processSpace() };
  writeFileSync(join(dir, OWNER_FILE), JSON.stringify(owner));
}

type Janitor = { watch(group: number | undefined): void; dismiss(): void; takeOver(): void };

function startJanitor(host: Host, dir: string): Janitor {
  // Windows has no shell to count on, so there the next run's sweep cleans up.
  if (WINDOWS) return { watch() {}, dismiss() {}, takeOver: () => signAsOwner(dir) };
  const janitor = execa('/bin/sh', ['-c', JANITOR, 'stopdigging-janitor', dir], {
    cwd: '/',
    env: { PATH: `/usr/bin:/bin:${host.env.PATH}` },
    extendEnv: false,
    detached: true,
    reject: false,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  janitor.stdin.on('error', () => {});
  return {
    watch: (group) => janitor.stdin.write(`${group ?? ''}\n`),
    dismiss: () => janitor.kill('SIGKILL'),
    takeOver: () => janitor.stdin.end(),
  };
}

export function beginLifetime(host: Host, projectRoot: string): Lifetime {
  const wanted = realPath(tempFolder(host.env));
  const parent = isInside(wanted, projectRoot) ? realPath(systemTempFolder(host.env)) : wanted;
  if (!isWritable(parent))
    throw new UserError(
      `A scratch copy cannot be made, because ${parent} cannot be written to.`,
      `If this ran in an agent's sandbox, run it outside. Otherwise set ${TEMP_VARIABLE} to a writable folder.`,
    );
  sweep(parent);
  const dir = fromNative(mkdtempSync(join(parent, PREFIX)));
  signAsOwner(dir);
  const janitor = startJanitor(host, dir);

  let running: Leader | undefined;
  function end(): void {
    for (const signal of ENDING_SIGNALS) process.off(signal, interrupt);
    if (running) signalTree(running, 'SIGKILL', host.env);
    try {
      removeTree(dir);
      janitor.dismiss();
    } catch {
      janitor.takeOver();
    }
  }
  function interrupt(signal: NodeJS.Signals): void {
    end();
    dieOf(signal);
  }
  for (const signal of ENDING_SIGNALS) process.on(signal, interrupt);
  return {
    dir,
    end,
    track(leader) {
      running = leader;
      janitor.watch(leader?.pid);
    },
  };
}
