import { fingerprint } from '../text/hash.ts';
import { listed, oneLine } from '../text/plain.ts';
import type { Detector } from './detector.ts';

export const hostilePrompt: Detector<object> = {
  name: 'hostile-prompt',
  scope: 'session',
  start: () => ({}),
  observe(_, moment, { settings }) {
    if (moment.type !== 'prompt' || settings.hostilePrompts === 'off') return undefined;
    const { text, tone } = moment.event;
    if (!tone?.hostile) return undefined;
    return [
      {
        key: fingerprint(text.trim()),
        severity: 'stop',
        message: `This prompt contains ${listed(tone.heat ?? ['heat'], 4)}, which would stay in the agent's context.`,
        evidence: [`prompt: ${oneLine(text, 280)}`, ...(tone.calm ? [`calm: ${oneLine(tone.calm, 280)}`] : [])],
      },
    ];
  },
};
