import type { Detector } from './detector.ts';

// Not built yet.
export const deadWeight: Detector<object> = {
  name: 'dead-weight',
  scope: 'session',
  start: () => ({}),
  observe: () => undefined,
};
