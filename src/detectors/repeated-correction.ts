import type { Detector } from './detector.ts';

// Not built yet.
export const repeatedCorrection: Detector<object> = {
  name: 'repeated-correction',
  scope: 'session',
  start: () => ({}),
  observe: () => undefined,
};
