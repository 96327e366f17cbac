import { statSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import type { Env } from './host.ts';

/** Where a program is on the PATH, without running it. */
export function findProgram(name: string, env: Env): string | undefined {
  const endings = process.platform === 'win32' ? ['.exe', '.cmd'] : [''];
  const isFile = (path: string): boolean => {
    try {
      return statSync(path).isFile();
    } catch {
      return false;
    }
  };
  return (env.PATH ?? env.Path ?? '')
    .split(delimiter)
    .flatMap((dir) => (dir ? endings.map((ending) => join(dir, name + ending)) : []))
    .find(isFile);
}
