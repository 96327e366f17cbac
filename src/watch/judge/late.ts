import { setTimeout as sleep } from 'node:timers/promises';
import { isLocked } from '../../base/system/lock.ts';
import { lateAlarm } from '../../engine/cases.ts';
import type { Finding } from '../../events/finding.ts';
import { listJournals } from '../../store/journal/journal.ts';
import type { Workspace } from '../../store/settings/load.ts';
import { Follower } from '../follower.ts';
import { isPaused } from '../pause.ts';
import { judgeLockPath, readJudging } from './log.ts';
import { longestJobMs } from './schedule.ts';

const POLL_MS = 300;
/** A job that has not taken its lock by then never began. */
const START_MS = 15_000;

/** Waits for the question that is out, if one is, and gives the alarm about the turn that has ended. */
export async function awaitLateAlarm({ project, settings }: Workspace, session: string): Promise<Finding | undefined> {
  const { judge, mode } = settings;
  const journal = judge && listJournals(project).find(({ name }) => name.startsWith(session));
  if (!judge || !journal || mode === 'observe') return undefined;
  const { path, name } = journal;
  const longest = longestJobMs(judge);
  const isOut = (): boolean =>
    Date.now() - (readJudging(path).startedAt ?? 0) < START_MS || isLocked(judgeLockPath(path), longest);
  const deadline = Date.now() + 2 * longest;
  do await sleep(POLL_MS);
  while (isOut() && Date.now() < deadline);
  if (isPaused(project)) return undefined;
  return lateAlarm(
    new Follower(path, { session: name, settings, root: project.root, onFault() {} }).state.engine.cases,
  );
}
