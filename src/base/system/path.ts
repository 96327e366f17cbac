// Node's path functions, but on Windows too they give forward slashes. That is how git and the journal spell a path, so
// paths from any source can be compared as text.

import { posix, win32 } from 'node:path';
import { withDrive } from '../text/paths.ts';
import { WINDOWS } from './platform.ts';

type PathFunctions = Pick<typeof posix, 'basename' | 'dirname' | 'isAbsolute' | 'join' | 'relative' | 'resolve'> & {
  /** Our spelling of a path that the system gave. */
  fromNative(path: string): string;
  toNative(path: string): string;
};

const forward = (path: string): string =>
  path
    .replaceAll('\\', '/')
    .replace(/^\/\/\?\/(?=[a-z]:)/i, '')
    .replace(/^[a-z]:/, (drive) => drive.toUpperCase());

export const WINDOWS_PATHS: PathFunctions = {
  ...win32,
  join: (...parts) => forward(win32.join(...parts)),
  relative: (from, to) => forward(win32.relative(from, to)),
  resolve: (...parts) => forward(win32.resolve(...parts.map((part) => withDrive(forward(part))))),
  fromNative: forward,
  toNative: (path) => path.replaceAll('/', '\\'),
};

const POSIX_PATHS: PathFunctions = { ...posix, fromNative: (path) => path, toNative: (path) => path };

export const { basename, dirname, fromNative, isAbsolute, join, relative, resolve, toNative }: PathFunctions = WINDOWS
  ? WINDOWS_PATHS
  : POSIX_PATHS;
