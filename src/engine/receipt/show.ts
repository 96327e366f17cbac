import type { Opening, Response } from '../../events/response.ts';
import type { Settings } from '../../events/settings/settings.ts';
import type { Engine } from '../engine.ts';

/** Adds the receipt to the answer that lets a turn end. Its words go to the user alone, and are no part of the journal. */
export function withReceipt(
  response: Response | undefined,
  engine: Engine,
  { point, lane, can }: Opening,
  { mode }: Settings,
): Response | undefined {
  const endsTurn = point === 'turn-end' && !lane && (!response || response.action === 'inform');
  if (!endsTurn || !can.includes('inform') || mode === 'observe' || !engine.state.ending?.isNew) return response;
  const lines = engine.receipt.map(({ message }) => message);
  if (lines.length === 0) return response;
  const receipt = ['stopdigging receipt:', ...lines].join(lines.length > 1 ? '\n  ' : ' ');
  const toUser = [response?.toUser, receipt].filter(Boolean).join('\n');
  return { action: 'inform', findings: [], ...response, toUser };
}
