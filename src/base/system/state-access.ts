// An agent's sandbox lets a command write to the project and to the temporary folder, but not to our state.
import { accessSync, constants, existsSync } from 'node:fs';
import { UserError } from './errors.ts';
import { dirname } from './path.ts';
import type { Project } from './project.ts';

export function isWritable(folder: string): boolean {
  if (!existsSync(folder) && folder !== dirname(folder)) return isWritable(dirname(folder));
  try {
    accessSync(folder, constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

export const canKeepState = ({ stateDir }: Project): boolean => isWritable(stateDir);

/** For whatever changes the user's files. */
export function requireRoomForUndo(project: Project): void {
  if (canKeepState(project)) return;
  throw new UserError(
    `${project.stateDir} cannot be written to, so no record could be kept for undo. Nothing was changed.`,
    "If this ran in an agent's sandbox, run it outside. Otherwise make that folder writable.",
  );
}
