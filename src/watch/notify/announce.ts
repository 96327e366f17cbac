import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { logFault } from '../../base/system/faults.ts';
import type { Host } from '../../base/system/host.ts';
import { takeLock } from '../../base/system/lock.ts';
import type { Project } from '../../base/system/project.ts';
import { fingerprint } from '../../base/text/hash.ts';
import { lateAlarm } from '../../engine/cases.ts';
import { type NotifySettings, wantsWebhook } from '../../events/settings/settings.ts';
import { listJournals } from '../../store/journal/journal.ts';
import type { Workspace } from '../../store/settings/load.ts';
import { replay } from '../recorded.ts';
import { showOnDesktop } from './desktop.ts';
import { type Notice, noticeOf } from './notice.ts';
import { claim, keepUnsent, readUnsent } from './outbox.ts';
import { stopsIn } from './stops.ts';
import { post, webhookUrl } from './webhook.ts';

const LOCK = { waitMs: 45_000, staleMs: 10 * 60_000 };

/** Announces the stops that began in this journal from `since` on and any late verdict, and posts what the webhook missed before. */
export async function announce(where: Workspace, journal?: string, since = 0): Promise<void> {
  const { host, project, settings } = where;
  const { notify } = settings;
  if (!notify) return;
  const onFault = (error: unknown): void => logFault(host, 'notify', error);
  const notices = claimNotices(where, journal, since);
  if (wantsWebhook(notify) && journal) for (const [key, notice] of notices) keepUnsent(journal, key, notice);
  // The desktop is started first, so that it never waits for a webhook.
  const shown = notify.desktop ? [...notices.values()].map((one) => showOnDesktop(one, host.env).catch(onFault)) : [];
  if (wantsWebhook(notify)) {
    const problem = await postUnsent(host, project, notify).catch(onFault);
    if (problem) onFault(`${problem} The notification is kept, and is posted later.`);
  }
  await Promise.all(shown);
}

function claimNotices(
  { project, settings }: Workspace,
  journal: string | undefined,
  since: number,
): Map<string, Notice> {
  const notices = new Map<string, Notice>();
  const file = listJournals(project).find(({ path }) => path === journal);
  if (!file) return notices;
  const recorded = replay(project, file, settings);
  for (const stop of stopsIn(recorded.records)) {
    const key = fingerprint(`${stop.at} ${stop.findings[0]?.id} ${stop.held}`);
    if ((stop.at ?? 0) >= since && claim(file.path, key)) notices.set(key, noticeOf(stop, recorded));
  }
  const late = settings.mode === 'observe' ? undefined : lateAlarm(recorded.state.cases);
  const key = fingerprint(`late ${late?.id} ${late?.lastStep}`);
  if (late && claim(file.path, key))
    notices.set(key, noticeOf({ type: 'response', action: 'inform', findings: [late] }, recorded));
  return notices;
}

/** Posts what is waiting, oldest first. Returns why any of it stays. */
export async function postUnsent(host: Host, project: Project, notify: NotifySettings): Promise<string | undefined> {
  const url = webhookUrl(notify, host.env);
  if (readUnsent(project).length === 0) return undefined;
  const release = takeLock(join(project.stateDir, 'notify.lock'), LOCK);
  if (!release) return `The webhook at ${url.host} is still busy with an earlier notification.`;
  try {
    let problem: string | undefined;
    for (const { path, notice } of readUnsent(project)) {
      const refusal = await post(url, notice);
      if (!refusal) rmSync(path, { force: true });
      else if (refusal.ofMessage) problem = refusal.problem;
      else return refusal.problem;
    }
    return problem;
  } finally {
    release();
  }
}
