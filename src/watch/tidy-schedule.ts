import { statSync } from 'node:fs';
import { join } from 'node:path';
import { writeAtomically } from '../base/system/files.ts';
import type { Host } from '../base/system/host.ts';
import type { Project } from '../base/system/project.ts';
import { startInBackground } from '../base/system/spawn.ts';

const EVERY_MS = 3600_000;

/** Starts the clean-up of old journals and checkpoints, at most once an hour. */
export function scheduleTidying(host: Host, project: Project): void {
  const stamp = join(host.stateDir, 'tidied');
  const last = statSync(stamp, { throwIfNoEntry: false })?.mtimeMs;
  if (last && Date.now() - last < EVERY_MS) return;
  writeAtomically(stamp, '');
  if (last) startInBackground(host, 'tidy', project.root);
}
