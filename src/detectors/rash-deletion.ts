import type { Detector } from './detector.ts';

// Not built yet.
export const rashDeletion: Detector<object> = {
  name: 'rash-deletion',
  scope: 'session',
  start: () => ({}),
  observe: () => undefined,
};
