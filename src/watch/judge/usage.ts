import type { Host } from '../../base/system/host.ts';
import { count } from '../../base/text/plain.ts';
import { type JudgeSettings, limitsOf } from '../../events/settings/settings.ts';
import { isBackingOff } from './back-off.ts';
import type { Judging } from './log.ts';
import { isSpent } from './schedule.ts';

/** What the judge has cost in a session, and whether it is still watching. */
export function describeUsage(
  host: Host,
  judge: JudgeSettings | undefined,
  { calls, failed, tokens, spent }: Judging,
): string {
  const made = judge ? `${calls} of ${count(limitsOf(judge).maxCalls, 'call')}` : count(calls, 'call');
  const used = `The judge: ${made}${failed ? ` (${failed} with no verdict)` : ''}, ${count(tokens, 'token')}.`;
  if (!judge) return `${used} It is now off.`;
  if (isSpent(judge, spent)) return `${used} Its budget for this session is spent.`;
  return isBackingOff(host, judge) ? `${used} It is backing off; for the cause, run: stopdigging doctor` : used;
}
