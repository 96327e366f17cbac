import { readOutcome } from '../evidence/results/outcome.ts';
import { shellTraits } from '../evidence/shell/traits.ts';
import { messageTone, promptTone } from '../evidence/tone/tone.ts';
import type { Probe } from './probe.ts';

/** The facts that an event's own text gives, read before that text is capped. */
export const textProbe: Probe = (event, { call }) => {
  if (event.type === 'prompt') event.tone ??= promptTone(event.text);
  else if (event.type === 'message' || event.type === 'turn-end') event.tone ??= messageTone(event.text);
  else if (event.type === 'call' && event.tool.kind === 'shell')
    event.shell ??= shellTraits(event.tool.command, event.tool.cwd);
  else if (event.type === 'result' && call) event.outcome ??= readOutcome(call, event);
};
