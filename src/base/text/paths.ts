import { posix } from 'node:path';

export const isWindowsPath = (path: string): boolean => /^(?:[a-z]:[\\/]|\\\\)/i.test(path);

/** Forward slashes, so that a session saved on Windows reads like any other. */
export const slashed = (path: string): string =>
  isWindowsPath(path) ? path.replaceAll('\\', '/').replace(/^[a-z]:/, (drive) => drive.toUpperCase()) : path;

/** The same for each spelling of a folder. On Windows, agents save one with either slash, and some in lower case. */
export const folderId = (path: string): string => (isWindowsPath(path) ? slashed(path).toLowerCase() : path);

const isAbsolute = (path: string): boolean => path.startsWith('/') || isWindowsPath(path);

/** Nearly every path is normal already, and Node takes a while to find that out. */
const normal = (path: string): string => (/^$|\/\/|(?:^|\/)\.\.?(?:\/|$)/.test(path) ? posix.normalize(path) : path);

/** A folder on another Windows machine: `//server/share`. */
const isShared = (path: string): boolean => /^\/\/[^/]/.test(slashed(path));

/** For a path on Windows, where Git Bash calls the drive C: /c, and Cygwin /cygdrive/c. */
export const withDrive = (path: string): string =>
  path.replace(/^(?:\/cygdrive)?\/([a-z])(?:\/|$)/i, (_, letter: string) => `${letter.toUpperCase()}:/`);

/** Relative to the project where the path is inside it, absolute otherwise. Text only: it follows no links. */
export function projectPath(path: string, root: string | undefined, cwd: string | undefined = root): string {
  const isWindows = cwd !== undefined && (isWindowsPath(cwd) || isShared(cwd));
  const given = isWindows ? slashed(withDrive(path)).replaceAll('\\', '/') : slashed(path);
  const whole = isAbsolute(given) || !cwd ? given : `${slashed(cwd)}/${given}`;
  const full = normal(whole);
  const prefix = root && `${normal(slashed(root)).replace(/\/$/, '')}/`;
  const start = full.slice(0, prefix?.length);
  if (prefix && (isWindows ? start.toLowerCase() === prefix.toLowerCase() : start === prefix))
    return full.slice(prefix.length);
  return isWindows && isShared(whole) ? `/${full}` : full;
}

/** For a path that came from `projectPath`. */
export const isInProject = (path: string): boolean => !isAbsolute(path) && path !== '..' && !path.startsWith('../');

/** Whether a path is this folder or lies in it. */
export const isWithin = (path: string, folder: string): boolean =>
  `${path}/`.startsWith(`${folder.replace(/\/$/, '')}/`);
