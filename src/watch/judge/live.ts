import { statSync } from 'node:fs';
import { logFault } from '../../base/system/faults.ts';
import { takeLock } from '../../base/system/lock.ts';
import { lateAlarm } from '../../engine/cases.ts';
import type { Cue } from '../../engine/facts/cues.ts';
import { isAlarm } from '../../events/finding.ts';
import type { JudgeSettings } from '../../events/settings/settings.ts';
import { planInForce } from '../../store/current-plan.ts';
import { appendToJournal, type JournalFile, type JournalRecord, listJournals } from '../../store/journal/journal.ts';
import { scrub } from '../../store/journal/scrub.ts';
import type { Workspace } from '../../store/settings/load.ts';
import { Follower } from '../follower.ts';
import { announce } from '../notify/announce.ts';
import { isPaused } from '../pause.ts';
import { replay } from '../recorded.ts';
import { backOff, endBackOff, isBackingOff } from './back-off.ts';
import { type Entry, judgeLockPath, logJudging, readJudging } from './log.ts';
import { askModel } from './model.ts';
import { opinionOf } from './opinion.ts';
import { JudgeError } from './providers/provider.ts';
import { questionAbout, type Subject } from './question.ts';
import { type Asked, cueSince, isSpent, longestJobMs, type Reason } from './schedule.ts';
import type { Words } from './story.ts';
import { type Alarm, readVerdict } from './verdict.ts';

const MAX_REREADS = 5;

/** Whether the main agent is waiting for the user. */
function isBetweenTurns(records: readonly JournalRecord[]): boolean {
  for (const record of records.toReversed()) {
    if (record.type === 'idle' || (record.type === 'turn-end' && !record.lane)) return true;
    if (record.type === 'prompt' || (record.type === 'call' && !record.lane)) return false;
    if (record.type === 'response' && record.action === 'send-back' && !record.lane) return false;
  }
  return false;
}

function subjectOf({ project, settings }: Workspace, journal: JournalFile): Subject & { late: boolean } {
  const { steps, records, report, header } = replay(project, journal, settings);
  const stepOf = new Map<unknown, number>(steps.map(({ step, prompt, call }) => [prompt ?? call, step]));
  const words: Words[] = [];
  let step = 0;
  for (const record of records) {
    step = stepOf.get(record) ?? step;
    if (record.type === 'message' || record.type === 'turn-end') words.push({ step, event: record });
  }
  return { steps, words, findings: report.findings, root: header.root, late: isBetweenTurns(records) };
}

/** The agent has gone on while the judge thought, and may go on while its journal is read again. */
function journalAlarm(where: Workspace, journal: JournalFile, alarm: Alarm, asked: Asked): boolean {
  for (let tries = 1; ; tries++) {
    const { size } = statSync(journal.path);
    const now = subjectOf(where, journal);
    const finding = opinionOf(alarm, asked, now);
    if (!finding) return false;
    if (statSync(journal.path).size !== size && tries < MAX_REREADS) continue;
    const late = (now.late && isAlarm(finding)) || undefined;
    appendToJournal(journal.path, [scrub({ type: 'opinion', source: 'judge', at: Date.now(), finding, late })]);
    return true;
  }
}

async function ask(where: Workspace, judge: JudgeSettings, journal: JournalFile, reason?: Reason): Promise<Entry> {
  const { host, project } = where;
  const subject = subjectOf(where, journal);
  const step = subject.steps.length;
  const fail = (cause: string, waitMs?: number): void => {
    backOff(host, judge, cause, waitMs);
    logFault(host, 'judge', cause);
  };
  try {
    const { text, tokens } = await askModel(
      host,
      judge,
      questionAbout({ ...subject, plan: planInForce(project, subject.steps) }, reason),
    );
    const { alarm, problem } = readVerdict(text, step);
    if (problem) fail(problem);
    else endBackOff(host, judge);
    if (!alarm) return { step, tokens, outcome: problem ? 'nonsense' : 'healthy' };
    const isNews = !isPaused(project) && journalAlarm(where, journal, alarm, { step, reason });
    return { step, tokens, outcome: isNews ? 'finding' : 'stale' };
  } catch (error) {
    if (!(error instanceof JudgeError)) throw error;
    fail(error.message, error.retryAfterMs);
    return { step, outcome: 'failed' };
  }
}

/** A turn that ends while a question is out has no later hook to ask about it. */
function cueMissed(
  { project: { root }, settings }: Workspace,
  { path, name }: JournalFile,
  asked: Asked,
): Cue | undefined {
  const { engine } = new Follower(path, { session: name, settings, root, onFault() {} }).state;
  return engine.cases.stop || lateAlarm(engine.cases) ? undefined : cueSince(engine, asked);
}

/** Asks about a live session, and journals what it finds for the next hook to deliver. */
export async function judgeLive(where: Workspace, path: string, first?: Reason): Promise<void> {
  const { host, project, settings } = where;
  const { judge } = settings;
  const journal = listJournals(project).find((known) => known.path === path);
  if (!judge || !journal) return;
  const startedAt = Date.now();
  let reason: Reason | undefined = first ?? 'routine';
  while (reason) {
    const release = takeLock(judgeLockPath(path), { waitMs: 0, staleMs: longestJobMs(judge) });
    if (!release) break;
    try {
      if (isSpent(judge, readJudging(path).spent) || isBackingOff(host, judge) || isPaused(project)) break;
      const asked: Entry = { ...(await ask(where, judge, journal, reason)), reason };
      logJudging(path, asked);
      reason = cueMissed(where, journal, asked);
    } finally {
      release();
    }
  }
  if (settings.notify) await announce(where, path, startedAt);
}
