import type { Detector } from './detector.ts';

// Not built yet.
export const missingPrerequisite: Detector<object> = {
  name: 'missing-prerequisite',
  scope: 'session',
  start: () => ({}),
  observe: () => undefined,
};
