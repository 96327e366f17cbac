import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import { lookAt, writeAtomically } from '../../base/system/files.ts';
import { isLocked, takeLock } from '../../base/system/lock.ts';
import { realPath } from '../../base/system/project.ts';
import { startInBackground } from '../../base/system/spawn.ts';
import type { Checkpoint } from '../../events/event.ts';
import { type SnapshotOptions, snapshot, TooMuchWork } from './snapshot.ts';
import type { Store } from './store.ts';

const MEGABYTE = 1024 * 1024;
/** A first checkpoint is best left to the background early: no step's changes depend on it yet. */
const FIRST_BUDGET = { files: 3000, bytes: 40 * MEGABYTE };
/** After that a hook tries whatever a fast machine could do by the deadline. */
const MOST_PER_MS = { files: 30, bytes: MEGABYTE / 8 };
/** Past this, the folder is no project. */
const BACKGROUND_BUDGET = { files: 500_000, bytes: 2048 * MEGABYTE };
const CATCH_UP_MS = 15 * 60_000;
const GIVE_UP_MS = 24 * 3600_000;

export type Limits = { enabled: boolean; maxFileMegabytes: number; deadlineMs: number };

/** Why this folder gets no checkpoints at all, if it does not. */
export function whyNoCheckpoints(store: Store, { enabled }: Limits): string | undefined {
  if (!enabled) return 'they are switched off in the settings';
  const { root, host } = store;
  if (root === dirname(root) || `${realPath(host.home)}/`.startsWith(`${root}/`))
    return 'this folder holds the whole home folder';
  const gaveUpAt = lookAt(store.path('too-large'))?.mtimeMs ?? 0;
  return Date.now() - gaveUpAt < GIVE_UP_MS ? 'this folder is too large; a .gitignore can narrow it' : undefined;
}

export const isCatchingUp = (store: Store): boolean => isLocked(store.path('catching-up'), CATCH_UP_MS);

function hookBudget(store: Store, ms: number): SnapshotOptions['budget'] {
  if (!existsSync(store.path('index'))) return { ...FIRST_BUDGET, ms };
  const most = (what: 'files' | 'bytes'): number =>
    Math.min(BACKGROUND_BUDGET[what], Math.max(FIRST_BUDGET[what], MOST_PER_MS[what] * ms));
  return { files: most('files'), bytes: most('bytes'), ms };
}

/** A checkpoint within the hook's deadline. Larger work goes to the background, and the file state is unknown. */
export function checkpointInHook(store: Store, limits: Limits, paths?: string[]): Checkpoint {
  if (isCatchingUp(store)) return { tree: null };
  try {
    return snapshot(store, {
      maxFileBytes: limits.maxFileMegabytes * MEGABYTE,
      paths,
      budget: hookBudget(store, limits.deadlineMs),
    });
  } catch (error) {
    if (!(error instanceof TooMuchWork)) throw error;
    startInBackground(store.host, 'catch-up', store.root);
    return { tree: null };
  }
}

/** The background job: a checkpoint with no deadline, after which the hooks' own are small again. */
export function catchUp(store: Store, limits: Limits): void {
  store.open();
  const release = takeLock(store.path('catching-up'), { waitMs: 0, staleMs: CATCH_UP_MS });
  if (!release) return;
  try {
    snapshot(store, { maxFileBytes: limits.maxFileMegabytes * MEGABYTE, budget: BACKGROUND_BUDGET });
  } catch (error) {
    if (error instanceof TooMuchWork) writeAtomically(store.path('too-large'), error.message);
    throw error;
  } finally {
    release();
  }
}
