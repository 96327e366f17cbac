import { join } from 'node:path';
import { listIfExists, readIfExists, writeAtomically } from '../../base/system/files.ts';
import type { Host } from '../../base/system/host.ts';
import { type Project, projectsDir } from '../../base/system/project.ts';
import { asObject, asString, parseJson } from '../../base/text/json.ts';

const aboutPath = (stateDir: string): string => join(stateDir, 'project.json');

/** A state folder's name does not say where its project is; this does. */
export function registerProject({ root, stateDir }: Project): void {
  const text = JSON.stringify({ version: 1, root });
  if (readIfExists(aboutPath(stateDir)) !== text) writeAtomically(aboutPath(stateDir), text);
}

/** Every project that has been watched, measured or changed on this machine. */
export function listProjects(host: Host): Project[] {
  return listIfExists(projectsDir(host)).flatMap((name) => {
    const stateDir = join(projectsDir(host), name);
    const root = asString(asObject(parseJson(readIfExists(aboutPath(stateDir)) ?? '')).root);
    return root ? { root, stateDir } : [];
  });
}
