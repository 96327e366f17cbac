import { execa } from 'execa';
import { removeTree } from './lifetime.ts';

/** Copies a whole folder at once, with its links and times. False, with nothing left behind, where it could not. */
export type CloneFolder = (from: string, to: string) => Promise<boolean>;

export const cloningWith =
  (program: string, ...flags: string[]): CloneFolder =>
  async (from, to) => {
    const { failed } = await execa(program, [...flags, from, to], { stdio: 'ignore', reject: false });
    if (failed) removeTree(to);
    return !failed;
  };

/** On macOS, Node's copy never shares a file's blocks (nodejs/node#44747), and the system's `cp -c` does. */
export const SYSTEM_CLONE: CloneFolder | undefined =
  process.platform === 'darwin' ? cloningWith('/bin/cp', '-c', '-R', '-P', '-p') : undefined;
