import type { Detector } from './detector.ts';

// Not built yet.
export const flakyTest: Detector<object> = {
  name: 'flaky-test',
  scope: 'session',
  start: () => ({}),
  observe: () => undefined,
};
