import { withinTime } from '../../base/system/time-limit.ts';
import { lazily } from './lazily.ts';
import type { Probe } from './probe.ts';

const SHELL_MS = 300;

// A hook needs one of these at most.
const withPromptTone = lazily(() => import('../../evidence/tone/tone.ts'));
const withMessageTone = lazily(() => import('../../evidence/tone/message-tone.ts'));
const withTraits = lazily(() => import('../../evidence/shell/traits.ts'));
const withOutcome = lazily(() => import('../../evidence/results/outcome.ts'));

/** The facts that an event's own text gives, read before that text is capped. */
export const textProbe: Probe = {
  find(event, { call }) {
    if (event.type === 'prompt' && !event.tone)
      return withPromptTone(({ promptTone }) => ({ tone: promptTone(event.text) }));
    if ((event.type === 'message' || event.type === 'turn-end') && !event.tone)
      return withMessageTone(({ messageTone }) => ({ tone: messageTone(event.text) }));
    if (event.type === 'result' && call && !event.outcome)
      return withOutcome(({ readOutcome }) => ({ outcome: readOutcome(call, event) }));
    if (event.type !== 'call' || event.tool.kind !== 'shell' || event.shell) return undefined;
    const { command, cwd } = event.tool;
    const unread = { effect: 'may-write', core: command.slice(0, 600), environment: cwd ?? '' } as const;
    return withTraits(({ shellTraits }) => ({
      shell: withinTime(command, SHELL_MS, () => shellTraits(command, cwd)) ?? unread,
    }));
  },
};
