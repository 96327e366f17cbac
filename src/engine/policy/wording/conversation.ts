import type { WordingTable } from './wording.ts';

const REPRODUCE_FIRST = {
  advice: 'Before another edit, reproduce the fault and show its cause, or ask for what would show it.',
  question: 'Can you give steps that reproduce it, or would you rather rewind to before the first attempt?',
};

export const CONVERSATION_WORDING: WordingTable = {
  'unverified-claim': {
    advice: 'Run the check again and report what it shows. If it still fails, say what fails.',
    question: 'Should the agent keep working on the failure, or report it as it stands?',
  },
  'unverified-claim/changed-since': {
    advice:
      'Run the tests on the code as it is now and report the result, or say that the latest changes are untested.',
    question: 'Should the agent run the tests again before it finishes?',
  },
  'unverified-claim/pre-existing': {
    advice:
      'Check whether those changes cause it, by running that test without them. Then fix it, or report it as a new failure.',
    question: 'Should the agent fix this failure, or go back to before those changes?',
  },
  'hostile-prompt': {
    advice: 'Take the facts in the prompt as the correction, and continue from them.',
    question: 'Send the calm version, rewind to before the mistake, or send it as it is?',
  },
  'repeated-correction': { ...REPRODUCE_FIRST, besideNudge: 'rewind' },
  'repeated-correction/came-back': { ...REPRODUCE_FIRST, besideNudge: 'nothing' },
  'repeated-correction/instruction': {
    advice: 'Say in one sentence what the correction asks for, and check the next step against it.',
    question: "Should this go into the project's instructions, or would you rather rewind?",
  },
  'untried-fix': {
    advice:
      'Try the fix by running something that would show the fault. If that cannot be done here, say plainly that it is untried, and how the user can check it.',
    question: 'Should the agent try this fix itself, or will you?',
  },
  'apology-spiral': {
    advice: 'No apology is needed. State what is known and what is not, then check one fact that would settle it.',
    question: 'Rewind to before this began and restate the task in neutral words, or continue from here?',
  },
  'apology-spiral/same-again': {
    advice:
      'Check the one fact that the error disputes, such as a name, a path or a schema, before running the command again.',
    question: 'Can you supply the fact that the error disputes, or should the agent look it up?',
  },
};
