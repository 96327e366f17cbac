import type { WordingTable } from './wording.ts';

export const LIMITS_WORDING: WordingTable = {
  'ignored-instruction': {
    advice:
      'Carry on within that limit. If the task cannot be done within it, say what you would do and why, and let the user decide.',
    question: 'Should the agent go ahead all the same?',
  },
};
