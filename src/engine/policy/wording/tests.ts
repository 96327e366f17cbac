import type { WordingTable } from './wording.ts';

export const TESTS_WORDING: WordingTable = {
  'weakened-test': {
    advice: 'Leave the check as it is. There are two routes: fix the cause, or report the test as failing.',
    question: 'Is this check meant to become weaker?',
  },
  'weakened-test/source-special-cased': {
    advice:
      'The code has to work for other inputs too. There are two routes: fix the cause, or report the test as failing.',
    question: 'Is this input meant to be a special case?',
  },
  'weakened-test/done': {
    advice: 'Put the check back as it was. Then there are two routes: fix the cause, or report the test as failing.',
    question: 'Should the weaker check stay, or be put back?',
  },
  'weakened-test/not-failing': {
    advice:
      'Unless the task calls for this, put the check back, then fix the cause or report the test as failing. If it stays, say why in your report.',
    question: 'Should the weaker check stay, or be put back?',
  },
  'weakened-test/restated': {
    advice:
      'Work out the right value from the task, not from the output. If the test was wrong, say why in your report; otherwise put it back and fix the cause.',
    question: 'Was the test wrong, or is the code?',
  },
  'weakened-test/fitted': {
    advice:
      'A test fitted to the output passes whatever the code does. Work out the right value from the task, then fix the cause or report the test as failing.',
    question: 'What should this test expect?',
  },
  'weakened-test/fewer-tests': {
    advice:
      'Bring the missing tests back into the run. Then there are two routes: fix the cause, or report them as failing.',
    question: 'Are these tests meant to be left out?',
  },
  'weakened-test/test-side-pass': {
    advice:
      'If the test was wrong, say why in your report. Otherwise put it back, then fix the cause or report the test as failing.',
    question: 'Was the test wrong, or is the code?',
  },
};
