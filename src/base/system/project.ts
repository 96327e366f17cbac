import { existsSync, realpathSync } from 'node:fs';
import { fingerprint } from '../text/hash.ts';
import type { Host } from './host.ts';
import { basename, dirname, fromNative, join, resolve, toNative } from './path.ts';

export type Project = {
  /** The top of the git work tree, or the folder itself where there is none. Links are resolved, and slashes forward. */
  root: string;
  /** Where its journals, checkpoints and ledger are kept. It may not exist yet. */
  stateDir: string;
};

export function realPath(path: string): string {
  const full = resolve(path);
  try {
    return fromNative(realpathSync.native(full));
  } catch {
    return dirname(full) === full ? full : join(realPath(dirname(full)), basename(full));
  }
}

export const projectsDir = (host: Host): string => join(host.stateDir, 'projects');

export function projectAt(host: Host, root: string): Project {
  const name = basename(root)
    .replace(/[^\w.-]/g, '_')
    .slice(0, 40);
  return { root, stateDir: join(projectsDir(host), `${name}-${fingerprint(toNative(root))}`) };
}

/** A repository in the home folder holds dotfiles; it does not make everything below it one project. */
export function findProject(host: Host, folder: string = host.cwd): Project {
  const start = realPath(folder);
  const home = realPath(host.home);
  for (let dir = start; dir !== home && dir !== dirname(dir); dir = dirname(dir)) {
    if (existsSync(join(dir, '.git'))) return projectAt(host, dir);
  }
  return projectAt(host, start);
}
