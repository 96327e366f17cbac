import { withinTime } from '../../base/system/time-limit.ts';
import { readOutcome } from '../../evidence/results/outcome.ts';
import { shellTraits } from '../../evidence/shell/traits.ts';
import { messageTone } from '../../evidence/tone/message-tone.ts';
import { promptTone } from '../../evidence/tone/tone.ts';
import type { Probe } from './probe.ts';

const SHELL_MS = 300;

/** The facts that an event's own text gives, read before that text is capped. */
export const textProbe: Probe = {
  find(event, { call }) {
    if (event.type === 'prompt' && !event.tone) return { tone: promptTone(event.text) };
    if ((event.type === 'message' || event.type === 'turn-end') && !event.tone)
      return { tone: messageTone(event.text) };
    if (event.type === 'result' && call && !event.outcome) return { outcome: readOutcome(call, event) };
    if (event.type !== 'call' || event.tool.kind !== 'shell' || event.shell) return undefined;
    const { command, cwd } = event.tool;
    const unread = { effect: 'may-write', core: command.slice(0, 600), environment: cwd ?? '' } as const;
    return { shell: withinTime(command, SHELL_MS, () => shellTraits(command, cwd)) ?? unread };
  },
};
