import type { Detector } from './detector.ts';

// Not built yet.
export const oscillation: Detector<object> = {
  name: 'oscillation',
  scope: 'session',
  start: () => ({}),
  observe: () => undefined,
};
