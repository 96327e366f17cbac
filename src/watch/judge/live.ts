import { statSync } from 'node:fs';
import { logFault } from '../../base/system/faults.ts';
import { takeLock } from '../../base/system/lock.ts';
import type { JudgeSettings } from '../../events/settings/settings.ts';
import { planInForce } from '../../store/current-plan.ts';
import { appendToJournal, type JournalFile, listJournals } from '../../store/journal/journal.ts';
import { scrub } from '../../store/journal/scrub.ts';
import type { Workspace } from '../../store/settings/load.ts';
import { isPaused } from '../pause.ts';
import { replay } from '../recorded.ts';
import { backOff, endBackOff, isBackingOff } from './back-off.ts';
import { type Entry, judgeLockPath, logJudging, readJudging } from './log.ts';
import { askModel } from './model.ts';
import { opinionOf } from './opinion.ts';
import { JudgeError } from './providers/provider.ts';
import { questionAbout, type Subject } from './question.ts';
import { isSpent, longestJobMs, type Reason } from './schedule.ts';
import type { Words } from './story.ts';
import { type Alarm, readVerdict } from './verdict.ts';

const MAX_REREADS = 5;

function subjectOf({ project, settings }: Workspace, journal: JournalFile): Subject {
  const { steps, records, report, header } = replay(project, journal, settings);
  const stepOf = new Map<unknown, number>(steps.map(({ step, prompt, call }) => [prompt ?? call, step]));
  const words: Words[] = [];
  let step = 0;
  for (const record of records) {
    step = stepOf.get(record) ?? step;
    if (record.type === 'message' || record.type === 'turn-end') words.push({ step, event: record });
  }
  return { steps, words, findings: report.findings, root: header.root };
}

/** The agent has gone on while the judge thought, and may go on while its journal is read again. */
function journalAlarm(where: Workspace, journal: JournalFile, alarm: Alarm, asked: number): boolean {
  for (let tries = 1; ; tries++) {
    const { size } = statSync(journal.path);
    const finding = opinionOf(alarm, asked, subjectOf(where, journal));
    if (!finding) return false;
    if (statSync(journal.path).size !== size && tries < MAX_REREADS) continue;
    appendToJournal(journal.path, [scrub({ type: 'opinion', source: 'judge', at: Date.now(), finding })]);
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
    const isNews = !isPaused(project) && journalAlarm(where, journal, alarm, step);
    return { step, tokens, outcome: isNews ? 'finding' : 'stale' };
  } catch (error) {
    if (!(error instanceof JudgeError)) throw error;
    fail(error.message, error.retryAfterMs);
    return { step, outcome: 'failed' };
  }
}

/** Asks one question about a live session, and journals what it finds for the next hook to deliver. */
export async function judgeLive(where: Workspace, path: string, reason?: Reason): Promise<void> {
  const { judge } = where.settings;
  const journal = listJournals(where.project).find((known) => known.path === path);
  if (!judge || !journal) return;
  const release = takeLock(judgeLockPath(path), { waitMs: 0, staleMs: longestJobMs(judge) });
  if (!release) return;
  try {
    if (isSpent(judge, readJudging(path).spent) || isBackingOff(where.host, judge)) return;
    logJudging(path, { ...(await ask(where, judge, journal, reason)), reason });
  } finally {
    release();
  }
}
