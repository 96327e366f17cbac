import type { Detector } from './detector.ts';

// Not built yet.
export const unverifiedClaim: Detector<object> = {
  name: 'unverified-claim',
  scope: 'session',
  start: () => ({}),
  observe: () => undefined,
};
