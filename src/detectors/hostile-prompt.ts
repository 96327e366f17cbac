import type { Detector } from './detector.ts';

// Not built yet.
export const hostilePrompt: Detector<object> = {
  name: 'hostile-prompt',
  scope: 'session',
  start: () => ({}),
  observe: () => undefined,
};
