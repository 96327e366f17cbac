import type { ResponseEvent } from '../../events/event.ts';
import type { Response } from '../../events/response.ts';
import type { JournalRecord } from '../../store/journal/journal.ts';

/** The agent was stopped, is asked for its report, waits at a held call, or ended its turn on a question of ours. */
export function needsPerson({ action, stop, findings }: Response): boolean {
  return Boolean(stop) || action === 'ask' || (action === 'inform' && findings[0]?.severity === 'stop');
}

/** The response that began each stop, and each held call. The policy repeats a stop until the user lifts it. */
export function stopsIn(records: readonly JournalRecord[]): ResponseEvent[] {
  const stops: ResponseEvent[] = [];
  let inForce: string | undefined;
  for (const record of records) {
    if (record.type === 'prompt' || (record.type === 'allow' && record.finding === inForce)) inForce = undefined;
    if (record.type !== 'response' || !needsPerson(record)) continue;
    const finding = record.findings[0]?.id;
    if (!finding || finding === inForce) continue;
    if (record.action !== 'ask') inForce = finding;
    stops.push(record);
  }
  return stops;
}
