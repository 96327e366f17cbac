import { appendLines, readLines } from '../../base/system/lines.ts';
import { asNumber } from '../../base/text/json.ts';
import { type Asked, REASONS, type Reason } from './schedule.ts';

/** `started` is written by the hook, and one of the others by the job that it started. */
export type Entry = {
  step: number;
  outcome: 'started' | 'failed' | 'nonsense' | 'healthy' | 'stale' | 'finding';
  reason?: Reason;
  tokens?: number;
};

/** What the judge has cost in one session. `failed` calls got no verdict that counts. */
export type Usage = { calls: number; failed: number; tokens: number };

const logPath = (journal: string): string => journal.replace(/\.jsonl$/, '.judge.log');
export const judgeLockPath = (journal: string): string => journal.replace(/\.jsonl$/, '.judge.lock');

export const logJudging = (journal: string, entry: Entry): void =>
  appendLines(logPath(journal), [{ version: 1, at: Date.now(), ...entry }]);

/** `spent` leaves out the calls that got no answer, which cost nothing. `startedAt` is of a question with no outcome yet. */
export type Judging = Usage & { spent: { calls: number; tokens: number }; asked: Asked; startedAt?: number };

export function readJudging(journal: string): Judging {
  const read = { calls: 0, failed: 0, tokens: 0 };
  let asked: Asked = { step: 0 };
  let unanswered = 0;
  let startedAt: number | undefined;
  for (const { at, step, outcome, reason, tokens } of readLines(logPath(journal)).records) {
    const reached = asNumber(step) ?? 0;
    if (reached >= asked.step) asked = { step: reached, reason: REASONS.find((known) => known === reason) };
    read.tokens += asNumber(tokens) ?? 0;
    startedAt = outcome === 'started' ? asNumber(at) : undefined;
    if (outcome !== 'started') read.calls++;
    if (outcome === 'failed' || outcome === 'nonsense') read.failed++;
    if (outcome === 'failed') unanswered++;
  }
  return { ...read, asked, startedAt, spent: { calls: read.calls - unanswered, tokens: read.tokens } };
}
