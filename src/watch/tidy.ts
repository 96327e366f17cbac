import { lstatSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { logFault } from '../base/system/faults.ts';
import { listIfExists } from '../base/system/files.ts';
import type { Host } from '../base/system/host.ts';
import { isAlive, takeLock } from '../base/system/lock.ts';
import type { Project } from '../base/system/project.ts';
import { endResident, isRunning, listResidents } from '../base/system/resident/control.ts';
import { removeSpentCaches } from '../store/cache.ts';
import { changesDir } from '../store/changes/undo.ts';
import { expireCheckpoints } from '../store/checkpoints/expire.ts';
import { Store } from '../store/checkpoints/store.ts';
import { activityPath } from '../store/journal/activity.ts';
import { listJournals, sessionsDir } from '../store/journal/journal.ts';
import { listProjects } from '../store/journal/projects.ts';
import { loadSettings } from '../store/settings/load.ts';

const DAY_MS = 24 * 3600_000;
const GRACE_MS = 30 * 60_000;
const CACHE_DAYS = 30;

const modifiedAt = (path: string): number => lstatSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

function removeOlder(dir: string, since: number, wanted: (name: string) => boolean = () => true): void {
  for (const name of listIfExists(dir)) {
    if (wanted(name) && modifiedAt(join(dir, name)) < since) rmSync(join(dir, name), { recursive: true, force: true });
  }
}

/** Applies each project's retention settings. Ledgers and approvals never expire. */
export async function tidy(host: Host, graceMs = GRACE_MS): Promise<void> {
  const release = takeLock(join(host.stateDir, 'tidying'), { waitMs: 0, staleMs: 3600_000 });
  if (!release) return;
  try {
    for (const resident of listResidents(host))
      if (modifiedAt(resident.dir) < Date.now() - graceMs && !isRunning(resident)) endResident(resident);
    // Version 1 of the hooks kept compiled code there.
    removeOlder(join(host.stateDir, 'cache'), Date.now() - CACHE_DAYS * DAY_MS, (name) => name.startsWith('hook-'));
    removeOlder(join(host.stateDir, 'switched-off'), Date.now(), (pid) => !isAlive(Number(pid)));
    for (const project of listProjects(host)) {
      // One damaged project must not keep the others from being cleaned.
      await tidyProject(host, project, graceMs).catch((error) => logFault(host, 'tidy', error));
    }
    removeSpentCaches(host);
  } finally {
    release();
  }
}

async function tidyProject(host: Host, project: Project, graceMs: number): Promise<void> {
  const { settings, problems } = loadSettings(host, project);
  // The settings that could not be read may be the ones that ask to keep more.
  if (problems.length) return;
  const since = Date.now() - settings.retention.days * DAY_MS;
  removeOlder(sessionsDir(project), since);
  removeOlder(changesDir(project), since);
  const activity = activityPath(project);
  if (modifiedAt(activity) < Date.now() - graceMs) rmSync(activity, { force: true });

  const store = new Store(host, project);
  if (store.exists && listJournals(project).length === 0 && modifiedAt(store.dir) < since) {
    // Renamed first, so that a hook starting now finds no store rather than half of one.
    rmSync(`${store.dir}.old`, { recursive: true, force: true });
    renameSync(store.dir, `${store.dir}.old`);
    rmSync(`${store.dir}.old`, { recursive: true, force: true });
  } else expireCheckpoints(store, { since, bytes: settings.retention.megabytes * 1024 * 1024, graceMs });
}
