import type { Detector } from './detector.ts';

// Not built yet.
export const weakenedTest: Detector<object> = {
  name: 'weakened-test',
  scope: 'session',
  start: () => ({}),
  observe: () => undefined,
};
