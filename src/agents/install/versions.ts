// An agent may drop a whole settings file over one name that it does not know, so it gets only what its version reads.
import { tmpdir } from 'node:os';
import { execa } from 'execa';
import type { Host } from '../../base/system/host.ts';
import { findProgram } from '../../base/system/spawn.ts';
import { isOlder } from '../../base/text/version.ts';
import type { Installer, Placement } from './installer.ts';

const TIMEOUT_MS = 20_000;

/** Nothing where the program is not on the PATH, does not say, or was built from source and says 0.0.0. */
export async function versionOf(program: string, { env }: Host): Promise<string | undefined> {
  const path = findProgram(program, env);
  if (!path) return undefined;
  const options = { cwd: tmpdir(), env, extendEnv: false, timeout: TIMEOUT_MS, reject: false } as const;
  const { all, failed } = await execa(path, ['--version'], { ...options, all: true, stdin: 'ignore' });
  // Warnings, which may name versions of their own, are sentences or come after it.
  const version = failed ? undefined : /^(?:[\w-]+ ){0,3}v?(\d+\.\d+\.\d+)/m.exec(all)?.[1];
  return version === '0.0.0' ? undefined : version;
}

export const understands = ({ leastVersion }: Installer, version: string | undefined, { since }: Placement): boolean =>
  !isOlder(version, leastVersion) && !isOlder(version, since ?? leastVersion);
