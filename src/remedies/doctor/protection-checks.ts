import { accessSync, constants, existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Check } from '../../agents/install/installer.ts';
import { messageOf } from '../../base/system/errors.ts';
import { writeAtomically } from '../../base/system/files.ts';
import { runGit } from '../../base/system/git.ts';
import type { Host } from '../../base/system/host.ts';
import { type Project, projectsDir } from '../../base/system/project.ts';
import { checkpointInHook, isCatchingUp, type Limits, whyNoCheckpoints } from '../../store/checkpoints/checkpoint.ts';
import { mend } from '../../store/checkpoints/mend.ts';
import { Store } from '../../store/checkpoints/store.ts';
import { listJournals, readJournal, sessionsDir } from '../../store/journal/journal.ts';

/** So many steps in a row without a checkpoint point to a lasting fault, and not to a busy machine. */
const MISSES_IN_A_ROW = 3;

/** Throws unless a file can be written in that folder. */
export function tryWriting(folder: string): void {
  const probe = join(folder, 'doctor');
  writeAtomically(probe, Buffer.alloc(4096));
  rmSync(probe);
}

/** Whether a session in this very project would be journalled and checkpointed. Nothing where all is well. */
export function checkProtection(host: Host, project: Project, limits: Limits): Check[] {
  const next = `Make ${project.stateDir} a writable folder with room in it, or move it away.`;
  const failing = (lead: string, work: () => Check[]): Check[] => {
    try {
      return work();
    } catch (error) {
      return [{ level: 'fail', text: `${lead}: ${messageOf(error)}`, next }];
    }
  };
  const journals = failing('Sessions here cannot be recorded', () => checkJournals(host, project));
  return journals.length
    ? journals
    : failing('No checkpoint can be taken here', () => checkCheckpoints(new Store(host, project), project, limits));
}

function checkJournals(host: Host, project: Project): Check[] {
  const nearest = [sessionsDir(project), project.stateDir, projectsDir(host)].find((folder) => existsSync(folder));
  tryWriting(nearest ?? host.stateDir);
  const [latest] = listJournals(project);
  if (latest) {
    accessSync(latest.path, constants.W_OK);
    readJournal(latest.path);
  }
  return [];
}

function checkCheckpoints(store: Store, project: Project, limits: Limits): Check[] {
  const [latest] = listJournals(project);
  const why = whyNoCheckpoints(store, limits);
  if (why) {
    const text = `No checkpoints are taken: ${why}.`;
    const next = 'Start the agent in a narrower folder, or set checkpoints.enabled to false.';
    // Asked in the home folder, where no agent has worked, this is no fault.
    return [limits.enabled && latest ? { level: 'fail', text, next } : { level: 'warn', text }];
  }
  if (!latest && !existsSync(store.dir)) return [];
  if (isCatchingUp(store)) return [{ level: 'warn', text: 'A checkpoint is being taken in the background.' }];
  const { tree } = checkpointInHook(store, limits);
  if (tree) {
    tryWriting(store.path('objects'));
    return checkObjects(store, tree);
  }
  const taken = (latest ? readJournal(latest.path).records : []).flatMap((record) =>
    record.type === 'result' && record.checkpoint ? [record.checkpoint.tree] : [],
  );
  const isLasting = taken.length >= MISSES_IN_A_ROW && !taken.slice(-MISSES_IN_A_ROW).some(Boolean);
  return [
    {
      level: isLasting ? 'fail' : 'warn',
      text: `A checkpoint here takes more than a hook may spend${isLasting ? ', and the latest steps have none' : ''}.`,
      next: 'It is being finished in the background. If this stays, raise checkpoints.deadlineMs.',
    },
  ];
}

/** Hooks never read back what they saved, so this is the only check that finds a damaged object. */
function checkObjects(store: Store, tree: string): Check[] {
  const { status, stderr } = runGit(['rev-list', '--verify-objects', '--quiet', tree], store.options());
  // An older git names a damaged object and still exits 0.
  if (status === 0 && !/^error:/m.test(stderr)) return [];
  mend(store);
  return [
    {
      level: 'fail',
      text: `The latest checkpoint is damaged (${stderr.trim().split('\n')[0]}). Earlier steps may not rewind.`,
      next: `The next checkpoint starts afresh. If this stays, remove ${store.dir}`,
    },
  ];
}
