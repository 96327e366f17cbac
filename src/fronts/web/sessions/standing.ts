import { isAlive } from '../../../base/system/lock.ts';
import { wordingFor } from '../../../engine/policy/handling.ts';
import type { JournalRecord } from '../../../store/journal/journal.ts';
import type { Recorded } from '../../../watch/recorded.ts';
import { isAtWork } from '../../../watch/working.ts';
import type { Status } from './reader.ts';

type Session = Pick<Recorded, 'header' | 'records' | 'state'>;

const movesOn = (record: JournalRecord): boolean =>
  record.type === 'prompt' || (record.type === 'result' && record.status !== 'refused');

/** Whether a watched session waits for its user, and for what. */
export function standingOf(session: Session): Pick<Status, 'standing' | 'line'> {
  const { header, records, state } = session;
  const { list, stop } = state.cases;
  const stopped = list.find(({ finding }) => finding.id === stop?.finding)?.finding;
  if (stopped) return { standing: 'stopped', line: wordingFor(stopped).question };

  const last = records.findLast(({ type }) => type !== 'cursor' && type !== 'usage' && type !== 'allow');
  if (last?.type === 'idle' || (header.pid && !isAlive(header.pid))) return { standing: 'idle' };
  const asked = state.open.find(({ asked, step }) => asked && step === state.steps);
  const held = asked && list.find(({ pending }) => pending === asked.call.id)?.finding;
  if (held)
    return {
      standing: 'asking',
      line:
        held.state === 'allowed' ? 'You called this intended, and the call still waits.' : wordingFor(held).question,
    };
  const latest = records.findLast((record) => movesOn(record) || (record.type === 'response' && record.stop));
  if (latest?.type === 'response') return { standing: 'lifted', line: 'The stop is lifted.' };
  return { standing: isAtWork(session) ? 'working' : 'idle' };
}
