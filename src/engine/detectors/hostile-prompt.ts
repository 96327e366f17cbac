import { fingerprint } from '../../base/text/hash.ts';
import { listed, oneLine } from '../../base/text/plain.ts';
import type { Detector, Handling } from './detector.ts';

/** The last prompt that raised an alarm. */
type State = { last?: { key: string; length: number } };

export const hostilePrompt: Detector<State> = {
  name: 'hostile-prompt',
  scope: 'session',
  start: () => ({}),
  observe(state, moment, { settings }) {
    if (moment.type !== 'prompt' || settings.hostilePrompts === 'off') return undefined;
    const { text, tone } = moment.event;
    if (!tone?.hostile) return undefined;
    const prompt = text.trim();
    const key = fingerprint(prompt);
    const { last } = state;
    // The user has seen the calm version and chosen their own words, perhaps with more.
    const isResent = last && fingerprint(prompt.slice(0, last.length)) === last.key;
    if (isResent && settings.hostilePrompts !== 'rewrite') return undefined;
    const isOnlyLoud = tone.heat?.every((kind) => kind === 'shouting');
    if (!isOnlyLoud) state.last = { key, length: prompt.length };
    return [
      {
        key,
        severity: isOnlyLoud ? 'note' : 'stop',
        message: `This prompt contains ${listed(tone.heat ?? ['heat'], 4)}, which would stay in the agent's context.`,
        evidence: [`prompt: ${oneLine(text, 280)}`, ...(tone.calm ? [`calm: ${oneLine(tone.calm, 280)}`] : [])],
      },
    ];
  },
};

export const hostilePromptHandling: Handling = {
  topic: 'prompt',
  wording: {
    advice: 'Take the facts in the prompt as the correction, and continue from them.',
    question: 'Send the calm version, rewind to before the mistake, or send it as it is?',
  },
  nextStep: 'Plain facts work better. To reword a prompt: stopdigging calm',
};
