import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { writeAtomically } from '../base/system/files.ts';
import type { Project } from '../base/system/project.ts';

const marker = (project: Project): string => join(project.stateDir, 'paused');

export const isPaused = (project: Project): boolean => existsSync(marker(project));

export function setPaused(project: Project, paused: boolean): void {
  if (paused) writeAtomically(marker(project), '');
  else rmSync(marker(project), { force: true });
}
