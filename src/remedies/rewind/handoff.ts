import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { readIfExists, writeAtomically } from '../../base/system/files.ts';
import type { Project } from '../../base/system/project.ts';
import { fingerprint } from '../../base/text/hash.ts';
import { parseJson } from '../../base/text/json.ts';

/** What a rewind that had the terminal leaves for the agent's plugin, which cannot read that command's output. */
export type Handoff = {
  summary: string;
  /** The session to switch to; none for an empty one. `command` is the way by hand. */
  next?: { session?: string; prompt: string; send: boolean; command: string };
};

const pathOf = (project: Project, session: string): string =>
  join(project.stateDir, `handoff-${fingerprint(session)}.json`);

export function leaveHandoff(project: Project, session: string, handoff: Handoff): void {
  writeAtomically(pathOf(project, session), JSON.stringify(handoff));
}

export function takeHandoff(project: Project, session: string): Handoff {
  const handoff = parseJson(readIfExists(pathOf(project, session)) ?? '') as Handoff | undefined;
  rmSync(pathOf(project, session), { force: true });
  return handoff ?? { summary: 'Nothing was changed.' };
}
