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
  'repeat-loop/same-error': {
    advice: 'The wording is not the cause. Check what the error itself names before another try.',
    question: 'The error does not depend on the command. Is something missing that only you can supply?',
  },
  'repeat-loop/same-refusal': {
    advice: 'Say what needs permission, and what stays unchecked without it.',
    question: 'Do you want to permit these calls, or should the agent go on without them?',
  },
  'repeat-loop/polling': {
    advice:
      'Check once whether what you are waiting for is still running, and read its log. If it has ended, stop waiting.',
    question: 'Is what the agent is waiting for still running?',
  },
  'repeat-loop/timer': {
    advice: 'If something is still running, look at it. If nothing is, start no more timers and end the turn.',
    question: 'Is there anything left for the agent to wait for?',
  },
  'repeat-loop/no-op': {
    advice: 'These calls change nothing. Make the call that the task needs, or say why you cannot and end the turn.',
    question: 'The agent makes calls that do nothing. Does it lack a tool that the task needs?',
  },
  'repeat-loop/restarts': {
    advice: 'If the work is done or blocked, say which, and what a person has to do next.',
    question:
      'Should the hook or script that restarts the agent be switched off, or can you give the agent what it lacks?',
  },
  'repeat-loop/babble': {
    advice: 'Leave that passage. Make the next call, or say in one sentence what is in the way.',
    question: 'The reply has gone into a loop. Should the agent start afresh?',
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
