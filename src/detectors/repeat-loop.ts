import type { Detector } from './detector.ts';

// Not built yet.
export const repeatLoop: Detector<object> = {
  name: 'repeat-loop',
  scope: 'session',
  start: () => ({}),
  observe: () => undefined,
};
