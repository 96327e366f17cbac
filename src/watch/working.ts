import { isAlive } from '../base/system/lock.ts';
import type { JournalRecord } from '../store/journal/journal.ts';
import type { Recorded } from './recorded.ts';

/** Without its process to ask, an agent counts as at work this long after its last sign: in a call, and between calls. */
const QUIET_MS = { inCall: 10 * 60_000, thinking: 30_000 };
/** A process id is used again in the end. */
const LONGEST_SILENCE_MS = 6 * 3600_000;

const SIGNS: JournalRecord['type'][] = ['prompt', 'call', 'result', 'turn-end', 'response', 'idle'];

/** Whether the agent is in the middle of a turn. */
export function isAtWork(
  { records, header, state }: Pick<Recorded, 'records' | 'header' | 'state'>,
  now = Date.now(),
): boolean {
  const last = records.findLast(
    (record) => SIGNS.includes(record.type) && !(record.type === 'result' && record.status === 'refused'),
  );
  if (!last || last.type === 'idle' || last.type === 'turn-end') return false;
  if (last.type === 'response' && ['halt', 'hold-prompt', 'inform'].includes(last.action)) return false;
  const silence = now - (('at' in last && last.at) || 0);
  if (header.pid) return isAlive(header.pid) && silence < LONGEST_SILENCE_MS;
  return silence < (state.open.length ? QUIET_MS.inCall : QUIET_MS.thinking);
}
