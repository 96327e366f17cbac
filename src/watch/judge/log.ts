import { appendLines, readLines } from '../../base/system/lines.ts';
import { asNumber } from '../../base/text/json.ts';

/** `started` is written by the hook, and one of the others by the job that it started. */
export type Entry = {
  step: number;
  outcome: 'started' | 'failed' | 'nonsense' | 'healthy' | 'stale' | 'finding';
  tokens?: number;
};

/** What the judge has cost in one session. `failed` calls got no verdict that counts. */
export type Usage = { calls: number; failed: number; tokens: number };

const logPath = (journal: string): string => journal.replace(/\.jsonl$/, '.judge.log');
export const judgeLockPath = (journal: string): string => journal.replace(/\.jsonl$/, '.judge.lock');

export const logJudging = (journal: string, entry: Entry): void =>
  appendLines(logPath(journal), [{ version: 1, at: Date.now(), ...entry }]);

/** `spent` leaves out the calls that got no answer, which cost nothing. */
export type Judging = Usage & { spent: { calls: number; tokens: number }; askedAt: number };

export function readJudging(journal: string): Judging {
  const read = { calls: 0, failed: 0, tokens: 0, askedAt: 0 };
  let unanswered = 0;
  for (const { step, outcome, tokens } of readLines(logPath(journal)).records) {
    read.askedAt = Math.max(read.askedAt, asNumber(step) ?? 0);
    read.tokens += asNumber(tokens) ?? 0;
    if (outcome !== 'started') read.calls++;
    if (outcome === 'failed' || outcome === 'nonsense') read.failed++;
    if (outcome === 'failed') unanswered++;
  }
  return { ...read, spent: { calls: read.calls - unanswered, tokens: read.tokens } };
}
