import { posix } from 'node:path';

const WINDOWS_PATH = /^(?:[a-z]:[\\/]|\\\\)/i;

/** Forward slashes, so that a session saved on Windows reads like any other. */
export const slashed = (path: string): string =>
  WINDOWS_PATH.test(path) ? path.replaceAll('\\', '/').replace(/^[a-z]:/, (drive) => drive.toUpperCase()) : path;

const isAbsolute = (path: string): boolean => path.startsWith('/') || WINDOWS_PATH.test(path);

/** Nearly every path is normal already, and Node takes a while to find that out. */
const normal = (path: string): string => (/^$|\/\/|(?:^|\/)\.\.?(?:\/|$)/.test(path) ? posix.normalize(path) : path);

/** Relative to the project where the path is inside it, absolute otherwise. Text only: it follows no links. */
export function projectPath(path: string, root: string | undefined, cwd: string | undefined = root): string {
  const given = cwd && WINDOWS_PATH.test(cwd) ? slashed(path).replaceAll('\\', '/') : slashed(path);
  const full = normal(isAbsolute(given) || !cwd ? given : `${slashed(cwd)}/${given}`);
  const prefix = root && `${normal(slashed(root)).replace(/\/$/, '')}/`;
  return prefix && full.startsWith(prefix) ? full.slice(prefix.length) : full;
}

/** For a path that came from `projectPath`. */
export const isInProject = (path: string): boolean => !isAbsolute(path) && path !== '..' && !path.startsWith('../');

/** Whether a path is this folder or lies in it. */
export const isWithin = (path: string, folder: string): boolean =>
  `${path}/`.startsWith(`${folder.replace(/\/$/, '')}/`);
