import type { Detector } from './detector.ts';

// Not built yet.
export const destructiveCommand: Detector<object> = {
  name: 'destructive-command',
  scope: 'session',
  start: () => ({}),
  observe: () => undefined,
};
