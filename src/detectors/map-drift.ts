import type { Detector } from './detector.ts';

// Not built yet.
export const mapDrift: Detector<object> = {
  name: 'map-drift',
  scope: 'session',
  start: () => ({}),
  observe: () => undefined,
};
