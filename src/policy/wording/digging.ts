import type { WordingTable } from './wording.ts';

export const DIGGING_WORDING: WordingTable = {
  'flaky-test': {
    advice:
      'Make the test deterministic before anything else: look for randomness, time, ordering or shared state. Until then, its result says nothing about a change.',
    question: 'Should the agent make this test deterministic first, or leave it and carry on?',
  },
  'no-progress': {
    advice:
      'The changes are not reaching the cause. Before another edit, check what they all assume, such as that the edited code is what runs.',
    question: 'Should the agent rewind and try another approach, or do you know something that it is missing?',
  },
  'no-progress/same-output': {
    advice: 'The changes are not reaching this output. Before another edit, check that the edited code is what runs.',
    question: 'Is this output meant to stay the same, or should the agent rewind and try another approach?',
  },
  'no-progress/rewrites': {
    advice:
      'Another copy will rest on the same assumption. Keep one script, and check that assumption on a small case with a known answer.',
    question:
      'The agent keeps starting this script afresh. Can you give it a known answer to check against, or should it stop and report?',
  },
  oscillation: {
    advice:
      'Each of these versions is known to fail. List what was tried and what it gave, then look for a cause that they share.',
    question: 'The versions tried may answer to requirements that conflict. Which behaviour do you want?',
  },
  'oscillation/unchecked': {
    advice: 'Keep one version and run something that shows whether it works before editing again.',
    question: 'The agent moves between versions without checking them. Which one do you want?',
  },
  'repeat-loop': {
    advice: 'Another repeat will give the same result. Use what it has already shown, or try a different step.',
    question: 'Is the agent waiting for something, or should it take a different step?',
  },
  'repeat-loop/after-compaction': {
    advice:
      'This was already read before the context was compacted. Write down what is known, then make the smallest next change.',
    question: 'The agent rereads the same things after each compaction. Can the task be split into smaller parts?',
  },
  'repeat-loop/rejected-edits': {
    advice: 'Read the file again as it is now, then make one small edit with text copied from it.',
    question:
      'The edits are not being applied. Is something else changing this file, or should the agent start afresh?',
  },
  'repeat-loop/malformed-replies': {
    advice: 'Read the format that the error asks for, then send one short call in exactly that form.',
    question: 'The replies do not fit the tool format. Should the agent start afresh, or use another model?',
  },
};
