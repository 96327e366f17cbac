import type { Action, Response } from '../../events/response.ts';

const DONE: Record<Action, string> = {
  nudge: 'nudged the agent',
  inform: 'told you',
  ask: 'held the call and asked you',
  deny: 'denied the call',
  halt: 'stopped the agent',
  'send-back': 'sent the agent back once',
  'hold-prompt': 'held the prompt',
  'rewrite-prompt': 'sent a calm version',
};

/** What a response did, for a timeline. Only the first request for a report is told to the user. */
export function whatWasDone({ action, stop, toUser }: Response): string {
  if (stop === 'report') return toUser ? 'stopped the agent and asked for a report' : 'asked again for a report';
  // A later release's journal may hold an action that this one does not know.
  return DONE[action] ?? 'answered';
}
