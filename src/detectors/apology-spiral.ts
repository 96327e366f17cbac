import type { Detector } from './detector.ts';

// Not built yet.
export const apologySpiral: Detector<object> = {
  name: 'apology-spiral',
  scope: 'session',
  start: () => ({}),
  observe: () => undefined,
};
