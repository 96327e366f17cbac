import type { WordingTable } from './wording.ts';

export const PREREQUISITES_WORDING: WordingTable = {
  'missing-prerequisite': {
    advice:
      'Before another repair, list the prerequisites in the order that they are needed, and ask the user whether to rescope the task.',
    question:
      'Do you want to rescope: do the prerequisites first as a task of their own, narrow the task, or carry on?',
  },
  'missing-prerequisite/blocked': {
    advice: 'The user has the question, and will decide what comes first.',
    question: 'Should the agent do that first, work around it, or stop here?',
  },
};
