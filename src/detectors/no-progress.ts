import type { Detector } from './detector.ts';

// Not built yet.
export const noProgress: Detector<object> = {
  name: 'no-progress',
  scope: 'session',
  start: () => ({}),
  observe: () => undefined,
};
